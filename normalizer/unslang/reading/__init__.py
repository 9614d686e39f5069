"""The first half of normalizing: from a batch of texts to results so far, and the words left to decide."""
