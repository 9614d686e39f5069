"""Builds the language identifier's model."""
