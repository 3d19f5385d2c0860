"""Queries that lead from a number back to the features, cells and sentences behind it."""
