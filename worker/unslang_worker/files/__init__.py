"""The pipeline over files and standard input, and the files that hold a user's own entries."""
