"""Vectors for more than one word: sums of words, texts, documents, phrases and the contexts of a word."""
