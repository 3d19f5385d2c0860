"""Sequences of terms: those of a corpus, and those of a new text."""
