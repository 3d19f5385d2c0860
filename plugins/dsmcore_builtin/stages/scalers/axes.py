"""Sums and weights along the rows or the columns of a block, be it sparse or dense."""

from collections.abc import Callable

import numpy as np

from dsmcore.stages import Space
from dsmcore.toolkit import Array, Matrix, is_sparse, parallel, row_blocks, values, with_values


def by_row(matrix: Matrix, figures: Array) -> Array:
    """For each stored number, its row's figure."""
    return np.repeat(figures, np.diff(matrix.indptr)) if is_sparse(matrix) else figures[:, np.newaxis]


def by_column(matrix: Matrix, figures: Array) -> Array:
    """For each stored number, its column's figure."""
    return figures.take(matrix.indices) if is_sparse(matrix) else figures


def row_sums(matrix: Matrix, numbers: Array) -> Array:
    """The sum in each row of `numbers`, which has an entry for each stored number."""
    return np.asarray(with_values(matrix, numbers).sum(axis=1, dtype=np.float64))


def column_sums(space: Space, numbers: Callable[[Matrix], Array]) -> Array:
    """The sum in each column of what `numbers` gives for a block's stored numbers."""

    def of_block(rows: tuple[int, int]) -> Array:
        matrix = space.block(*rows).matrix
        if is_sparse(matrix):
            return np.bincount(matrix.indices, numbers(matrix), len(space.columns))
        return np.asarray(numbers(matrix).sum(axis=0))

    return sum(parallel(of_block, row_blocks(space.cells)), np.zeros(len(space.columns)))


def filled(matrix: Matrix) -> Array:
    """For each stored number, whether it is other than zero."""
    return np.asarray(values(matrix) != 0)


def or_one(divisors: Array) -> Array:
    """Divisors that leave alone what has no length or spread."""
    return np.where(divisors > 0, divisors, 1)
