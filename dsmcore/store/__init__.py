"""Immutable objects under their keys, and names with a history."""
