"""The operator's decisions: their files, their store, their cache in Redis, and a worker's live copy."""
