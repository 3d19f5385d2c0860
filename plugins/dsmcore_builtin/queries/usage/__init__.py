"""How words are used in different parts of one corpus."""
