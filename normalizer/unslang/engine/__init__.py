"""The steps that a batch goes through. `batch` runs them in order; normalizer/README.md traces a word."""
