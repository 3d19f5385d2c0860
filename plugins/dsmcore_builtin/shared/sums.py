"""Sums and factors along the rows or columns of a matrix, be it sparse or dense."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from dsmcore.toolkit import Array, Matrix, is_sparse, row_blocks, row_range, values, with_values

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
    totals = np.zeros(matrix.shape[1])
    for rows in row_blocks(matrix, max(1 << 18, len(totals))):
        block = row_range(matrix, *rows)
        numbers = of(values(block).astype(np.float64))
        totals += (
            np.bincount(block.indices, numbers, len(totals)) if is_sparse(block) else numbers.sum(axis=0)
        )
    return totals


def run_totals(numbers: Array, offsets: Array, combine: np.ufunc = np.add) -> Array:
    """The sum of each of consecutive runs, or zero for an empty one."""
    filled, totals = np.diff(offsets) > 0, np.zeros(len(offsets) - 1)
    totals[filled] = combine.reduceat(numbers, offsets[:-1][filled], dtype=np.float64)
    return totals


def scaled_by(matrix: _M, by_row: Array, by_column: Array | None = None) -> _M:
    """The matrix with each row, and each column, multiplied by a factor of its own. Its type stays."""
    by_row = by_row.astype(matrix.dtype)
    data = values(matrix) * (
        np.repeat(by_row, np.diff(matrix.indptr)) if is_sparse(matrix) else by_row[:, None]
    )
    if by_column is not None:
        data *= by_column.astype(matrix.dtype)[matrix.indices if is_sparse(matrix) else slice(None)]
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
