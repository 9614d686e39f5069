"""Makes examples from held-out text, by putting a short form, a name or a typo in a word's place."""
