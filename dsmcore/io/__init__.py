"""The user's files: found, known by their content, read and written."""
