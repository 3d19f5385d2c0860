"""Reading and writing the user's files: texts, tables and figures."""
