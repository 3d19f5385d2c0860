"""What terms and vocabularies both know about words: lists of them, and their parts of speech."""
