"""Queries that write a model for other people and tools."""
