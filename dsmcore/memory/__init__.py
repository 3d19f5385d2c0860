"""Keeping a build within a budget: large arrays move to files, and their pages are handed back."""
