"""From a context's pairs to a matrix of counts."""
