"""The queue of words that await a decision, and what a reviewer decides them with."""
