"""The steps that a batch goes through. `batch` runs them in order; docs/architecture.md traces a word."""
