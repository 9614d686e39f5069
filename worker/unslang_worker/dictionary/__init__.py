"""The operator's decisions: their store, their cache in Redis, and the queue of words that await one."""
