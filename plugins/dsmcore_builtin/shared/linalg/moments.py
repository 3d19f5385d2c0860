"""Sums over a matrix of any size, in double precision and without a copy of it."""

import numpy as np

from dsmcore.toolkit import is_sparse, parallel, row_blocks, values
from dsmcore_builtin.shared.linalg.types import Doubles, Matrix
from dsmcore_builtin.shared.sums import column_sums


def squared_norm(matrix: Matrix) -> float:
    def squares(rows: tuple[int, int]) -> float:
        first, stop = matrix.indptr[list(rows)] if is_sparse(matrix) else rows
        numbers = values(matrix)[first:stop].ravel()
        return float(np.einsum("i,i", numbers, numbers, dtype=np.float64))

    return sum(parallel(squares, row_blocks(matrix, 1 << 20)))


def column_means(matrix: Matrix) -> Doubles:
    return np.asarray(column_sums(matrix) / max(1, matrix.shape[0]))


def column_variances(matrix: Matrix) -> Doubles:
    """With n as the denominator."""
    if not is_sparse(matrix):
        means = column_means(matrix)
        return np.asarray(column_sums(matrix, lambda rows: (rows - means) ** 2) / max(1, len(matrix)))
    return np.asarray(
        column_sums(matrix, np.square) / max(1, matrix.shape[0]) - column_means(matrix) ** 2
    ).clip(0)
