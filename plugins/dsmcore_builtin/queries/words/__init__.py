"""Queries about words and their vectors."""
