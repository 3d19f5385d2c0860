"""The file formats of other tools, behind the vector readers and the `export` query."""
