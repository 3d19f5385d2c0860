"""The contexts behind a vector or a similarity, ranked by their evidence and grouped."""
