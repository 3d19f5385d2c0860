"""Names for array types, and the few operations that must treat sparse and dense alike."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array
    from typing_extensions import TypeIs

    Sparse: TypeAlias = csr_array[Any, tuple[int, int]]
else:

    class Sparse:
        """A scipy CSR array with sorted columns. This stands in at run time, as scipy is slow to load."""


Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
"""A numpy array."""
Matrix: TypeAlias = Array | Sparse
"""A two-dimensional numpy array, or a scipy CSR array with sorted columns."""
M = TypeVar("M", bound=Matrix)


def is_sparse(matrix: Matrix) -> "TypeIs[Sparse]":
    """Whether a matrix is a scipy array, and not a numpy one."""
    return not isinstance(matrix, np.ndarray)  # Asking scipy would import it.


def sparse(matrix: Matrix) -> Sparse:
    """The matrix as a CSR array. One that is sparse already is not copied."""
    from scipy.sparse import csr_array

    return matrix if isinstance(matrix, csr_array) else csr_array(matrix)


def dense(matrix: Matrix) -> Array:
    """The matrix as a numpy array. A sparse one gets all its zeros, so give this only a few rows."""
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix)


def values(matrix: Matrix) -> Array:
    """The numbers that a matrix stores, uncopied: a sparse one's filled cells, or a dense one whole."""
    return np.asarray(matrix.data if is_sparse(matrix) else matrix)


def index_type(cells: int, width: int) -> Any:
    """The integer type that can index a sparse matrix with so many filled cells and columns."""
    return np.int32 if max(cells, width) < 2**31 else np.int64


def csr(data: Array, columns: Array, starts: Array, width: int) -> Sparse:
    """A sparse matrix of `width` columns over the given arrays, with 32-bit indices where they suffice.

    Row r has the numbers `data[starts[r] : starts[r + 1]]`, in the same range of `columns`.
    """
    from scipy.sparse import csr_array

    index = index_type(len(data), width)
    indices = columns.astype(index, copy=False), starts.astype(index, copy=False)
    return csr_array((data, *indices), shape=(len(starts) - 1, width), copy=False)


def arrays_of(matrix: Sparse) -> tuple[Array, Array, Array]:
    """A sparse matrix's cells, columns and row offsets."""
    return matrix.data, matrix.indices, matrix.indptr


def with_values(matrix: M, data: Array) -> M:
    """A matrix laid out like `matrix` that holds `data`, which has the shape of `values(matrix)`."""
    return cast(M, csr(data, matrix.indices, matrix.indptr, matrix.shape[1]) if is_sparse(matrix) else data)


def row_range(matrix: M, start: int, stop: int) -> M:
    """Rows `start` to `stop` of a matrix. They share its memory, where scipy's slice would copy."""
    if not is_sparse(matrix):
        return cast(M, matrix[start:stop])
    if start == 0 and stop >= matrix.shape[0]:
        return cast(M, matrix)
    starts = matrix.indptr[start : stop + 1]
    cells = slice(starts[0], starts[-1])
    return cast(M, csr(matrix.data[cells], matrix.indices[cells], starts - starts[0], matrix.shape[1]))


def stack_rows(blocks: Sequence[M]) -> M:
    """One matrix of the rows of several, which are all sparse or all dense."""
    if not is_sparse(blocks[0]):
        return cast(M, np.concatenate([dense(block) for block in blocks]))
    data, columns, offsets = zip(*(arrays_of(sparse(block)) for block in blocks), strict=True)
    starts = offsets_of(np.concatenate([np.diff(own) for own in offsets]))
    return cast(M, csr(np.concatenate(data), np.concatenate(columns), starts, blocks[0].shape[1]))


def offsets_of(sizes: Array | Sequence[int]) -> Array:
    """Where consecutive runs of these sizes start, and where the last ends: [2, 3] gives [0, 2, 5]."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def cut(offsets: Array, size: int) -> list[tuple[int, int]]:
    """Group consecutive runs, given by their `offsets`, into ranges of about `size` items each.

    Returns the first run and the stop of each range. No run is split, and there is always a range.
    """
    marks = np.searchsorted(offsets, np.arange(size, offsets[-1], size))
    return list(pairwise(sorted({0, *marks.tolist(), len(offsets) - 1}))) or [(0, 0)]


def row_blocks(matrix: Matrix, cells: int = 1 << 18) -> list[tuple[int, int]]:
    """The start and stop of ranges of rows that store about `cells` numbers each.

    By default they are small enough for their temporaries to stay in the processor's cache.
    """
    height, width = matrix.shape
    return cut(matrix.indptr if is_sparse(matrix) else np.arange(height + 1) * width, cells)


def stored_like(rows: Matrix, matrix: M) -> M:
    """`rows` as a sparse matrix if `matrix` is sparse, and as a dense one if not."""
    return cast(M, sparse(rows) if is_sparse(matrix) else dense(rows))
