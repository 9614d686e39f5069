"""Builds and scores packs. Only `evaluation` and `corpora` work without the `train` extra."""
