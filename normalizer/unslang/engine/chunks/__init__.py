"""What is worked out once for each distinct chunk, the text between two spaces, and then remembered."""
