"""Linear algebra: the truncated singular value decomposition of any matrix, and kernel regression."""
