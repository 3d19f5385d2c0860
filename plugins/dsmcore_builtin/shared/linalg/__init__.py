"""The truncated singular value decomposition, for matrices of any size."""

from dsmcore_builtin.shared.linalg.svd import truncated_svd

__all__ = ["truncated_svd"]
