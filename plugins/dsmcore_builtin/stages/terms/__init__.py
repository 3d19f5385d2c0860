"""Term stages, which say what counts as the same word."""
