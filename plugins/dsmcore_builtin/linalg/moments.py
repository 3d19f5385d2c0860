"""Sums over a matrix of any size, in double precision and without a copy of it."""

import numpy as np

from dsmcore.runtime import parallel
from dsmcore.values.arrays import row_blocks, row_range, values
from dsmcore_builtin.linalg.arrays import Matrix


def squared_norm(matrix: Matrix) -> float:
    def squares(rows: tuple[int, int]) -> float:
        numbers = values(row_range(matrix, *rows)).ravel()
        return float(np.einsum("i,i", numbers, numbers, dtype=np.float64))

    return sum(parallel(squares, row_blocks(matrix, 1 << 20)))
