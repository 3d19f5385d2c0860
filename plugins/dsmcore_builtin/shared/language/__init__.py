"""Language models: the probability of a word, given those before it."""
