"""Names for array types, and the few operations that must treat sparse and dense alike."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Matrix: TypeAlias = Any
"""A two-dimensional numpy array, or a scipy CSR array with sorted columns."""


def is_sparse(matrix: Matrix) -> bool:
    return not isinstance(matrix, np.ndarray)  # Asking scipy would import it.


def dense(matrix: Matrix) -> Array:
    """A few rows as a numpy array."""
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix)


def values(matrix: Matrix) -> Array:
    """The numbers that a matrix stores."""
    return np.asarray(matrix.data if is_sparse(matrix) else matrix)


def index_type(cells: int, width: int) -> Any:
    return np.int32 if max(cells, width) < 2**31 else np.int64


def csr(data: Array, columns: Array, starts: Array, width: int) -> Matrix:
    """A CSR array over the given arrays, with 32-bit indices wherever they suffice."""
    from scipy.sparse import csr_array

    index = index_type(len(data), width)
    indices = columns.astype(index, copy=False), starts.astype(index, copy=False)
    return csr_array((data, *indices), shape=(len(starts) - 1, width), copy=False)


def arrays_of(matrix: Matrix) -> tuple[Array, Array, Array]:
    """A sparse matrix's cells, columns and row offsets."""
    return matrix.data, matrix.indices, matrix.indptr


def with_values(matrix: Matrix, data: Array) -> Matrix:
    """A matrix with the same cells as `matrix`, holding `data`."""
    return csr(data, matrix.indices, matrix.indptr, matrix.shape[1]) if is_sparse(matrix) else data


def row_range(matrix: Matrix, start: int, stop: int) -> Matrix:
    """Rows `start` to `stop`, without scipy's cell-by-cell copy."""
    if not is_sparse(matrix):
        return matrix[start:stop]
    if start == 0 and stop >= matrix.shape[0]:
        return matrix
    starts = matrix.indptr[start : stop + 1]
    cells = slice(starts[0], starts[-1])
    return csr(matrix.data[cells], matrix.indices[cells], starts - starts[0], matrix.shape[1])


def stack_rows(blocks: Sequence[Matrix]) -> Matrix:
    if not is_sparse(blocks[0]):
        return np.concatenate(blocks)
    starts = offsets_of(np.concatenate([np.diff(block.indptr) for block in blocks]))
    data = np.concatenate([block.data for block in blocks])
    return csr(data, np.concatenate([block.indices for block in blocks]), starts, blocks[0].shape[1])


def offsets_of(sizes: Array | Sequence[int]) -> Array:
    """Where each of consecutive runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def cut(offsets: Array, size: int) -> list[tuple[int, int]]:
    """Group consecutive runs into ranges that hold about `size` items each. There is always one range."""
    marks = np.searchsorted(offsets, np.arange(size, offsets[-1], size))
    return list(pairwise(sorted({0, *marks.tolist(), len(offsets) - 1}))) or [(0, 0)]


def row_blocks(matrix: Matrix, cells: int = 1 << 18) -> list[tuple[int, int]]:
    """Ranges of rows small enough for their temporaries to stay in the processor's cache."""
    height, width = matrix.shape
    return cut(matrix.indptr if is_sparse(matrix) else np.arange(height + 1) * width, cells)


def row_sums(matrix: Matrix, of: Callable[[Array], Array] = np.asarray) -> Array:
    """For each row, the sum of a function of its stored numbers, in double precision."""

    def sums(start: int, stop: int) -> Array:
        if not is_sparse(matrix):
            return np.asarray(of(matrix[start:stop].astype(np.float64)).sum(axis=1, dtype=np.float64))
        starts = matrix.indptr[start : stop + 1]
        return run_totals(of(matrix.data[starts[0] : starts[-1]].astype(np.float64)), starts - starts[0])

    return np.concatenate([sums(*rows) for rows in row_blocks(matrix)])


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


def scaled_by(matrix: Matrix, by_row: Array, by_column: Array | None = None) -> Matrix:
    """The matrix with each row, and each column, multiplied by a factor of its own. Its type stays."""
    sparse, by_row = is_sparse(matrix), by_row.astype(matrix.dtype)
    data = values(matrix) * (np.repeat(by_row, np.diff(matrix.indptr)) if sparse else by_row[:, None])
    if by_column is not None:
        data *= by_column.astype(matrix.dtype)[matrix.indices if sparse else slice(None)]
    return with_values(matrix, data)


def stored_like(rows: Matrix, matrix: Matrix) -> Matrix:
    """A few rows, sparse if `matrix` is and dense if not."""
    if not is_sparse(matrix):
        return dense(rows)
    from scipy.sparse import csr_array

    return rows if isinstance(rows, csr_array) else csr_array(rows)


def ratio(above: Array | float, below: Array) -> Array:
    """`above / below`, or zero where `below` is."""
    return np.asarray(np.divide(above, np.where(below == 0, np.inf, below)))
