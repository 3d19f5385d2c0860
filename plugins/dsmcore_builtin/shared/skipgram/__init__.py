"""Improving word vectors on skip-gram's objective, from counts, with one result for any number of threads."""
