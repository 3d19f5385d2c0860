"""Queries about phrases, documents and senses."""
