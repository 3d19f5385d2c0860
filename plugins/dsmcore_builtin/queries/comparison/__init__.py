"""Queries that compare two models, or one with rebuilds of itself."""
