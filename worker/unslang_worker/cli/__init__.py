"""The `unslang` command: one module for each subcommand."""
