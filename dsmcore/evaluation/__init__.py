"""Scoring models on tasks: finding the data, matching its words, and saying how sure a score is."""
