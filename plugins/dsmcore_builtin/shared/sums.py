"""Sums and factors along the rows or columns of a matrix, be it sparse or dense."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from dsmcore.toolkit import Array, Matrix, is_sparse, parallel, row_blocks, row_range, values, with_values

_M = TypeVar("_M", bound=Matrix)


def row_sums(matrix: Matrix, of: Callable[[Array], Array] = np.asarray) -> Array:
    """For each row, the sum of a function of its stored numbers, in double precision."""

    def sums(start: int, stop: int) -> Array:
        if not is_sparse(matrix):
            return np.asarray(of(matrix[start:stop].astype(np.float64)).sum(axis=1, dtype=np.float64))
        starts = matrix.indptr[start : stop + 1]
        return run_totals(of(matrix.data[starts[0] : starts[-1]].astype(np.float64)), starts - starts[0])

    return np.concatenate([sums(*rows) for rows in row_blocks(matrix)])


def row_maxima(matrix: Matrix) -> Array:
    """Each row's largest number."""
    return np.asarray(matrix.max(axis=1).toarray() if is_sparse(matrix) else matrix.max(axis=1)).ravel()


def column_sums(matrix: Matrix, of: Callable[[Array], Array] = np.asarray) -> Array:
    """For each column, the sum of a function of its stored numbers, in double precision."""
    totals = np.zeros(width := matrix.shape[1])
    for rows in row_blocks(matrix, max(1 << 18, width)):
        block = row_range(matrix, *rows)
        numbers = of(values(block).astype(np.float64))
        totals += np.bincount(block.indices, numbers, width) if is_sparse(block) else numbers.sum(axis=0)
    return totals


def squared_norm(matrix: Matrix) -> float:
    """The sum of the squares of all cells, in double precision."""

    def squares(rows: tuple[int, int]) -> float:
        first, stop = matrix.indptr[list(rows)] if is_sparse(matrix) else rows
        numbers = values(matrix)[first:stop].ravel()
        return float(np.einsum("i,i", numbers, numbers, dtype=np.float64))

    return sum(parallel(squares, row_blocks(matrix, 1 << 20)))


def column_means(matrix: Matrix) -> Array:
    return np.asarray(column_sums(matrix) / max(1, matrix.shape[0]))


def column_variances(matrix: Matrix) -> Array:
    """The variance of each column, with n as the denominator."""
    means, height = column_means(matrix), max(1, matrix.shape[0])
    if is_sparse(matrix):
        return np.asarray(column_sums(matrix, np.square) / height - means**2).clip(0)
    return np.asarray(column_sums(matrix, lambda rows: (rows - means) ** 2) / height)


def run_totals(numbers: Array, offsets: Array, combine: np.ufunc = np.add) -> Array:
    """The sum of each run of `numbers` between two `offsets`. An empty run gives zero."""
    filled, totals = np.diff(offsets) > 0, np.zeros(len(offsets) - 1)
    totals[filled] = combine.reduceat(numbers, offsets[:-1][filled], dtype=np.float64)
    return totals


def by_row(matrix: Matrix, figures: Array) -> Array:
    """For each stored number, its row's figure."""
    return np.repeat(figures, np.diff(matrix.indptr)) if is_sparse(matrix) else figures[:, np.newaxis]


def by_column(matrix: Matrix, figures: Array) -> Array:
    """For each stored number, its column's figure."""
    return figures.take(matrix.indices) if is_sparse(matrix) else figures


def scaled_by(matrix: _M, rows: Array, columns: Array | None = None) -> _M:
    """The matrix with each row, and each column, multiplied by a factor of its own. Its type stays."""
    data = values(matrix) * by_row(matrix, rows.astype(matrix.dtype))
    if columns is not None:
        data *= by_column(matrix, columns.astype(matrix.dtype))
    return with_values(matrix, data)


def ratio(above: Array | float, below: Array) -> Array:
    """`above / below`, or zero where `below` is."""
    return np.asarray(np.divide(above, np.where(below == 0, np.inf, below)))


def largest(numbers: Array, n: int) -> Array:
    """The positions of the `n` largest positive numbers, largest first. Ties go by position."""
    chosen = np.flatnonzero(numbers > 0)  # Among many equal zeros, partitioning is slow.
    if 0 < n < len(chosen):
        chosen = chosen[numbers[chosen] >= np.partition(numbers[chosen], -n)[-n]]
    return chosen[np.argsort(-numbers[chosen], kind="stable")[:n]]
