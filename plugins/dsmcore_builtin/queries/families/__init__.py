"""Queries that only one family of models can answer."""
