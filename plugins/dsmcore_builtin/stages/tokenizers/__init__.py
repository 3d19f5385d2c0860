"""Tokenizers, which split raw text into tokens, sentences and paragraphs."""
