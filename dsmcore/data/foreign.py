"""Checks on matrices that come from other tools, or go to them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from dsmcore._base.arrays import Matrix, csr, is_sparse, sparse, values
from dsmcore.data.labels import Labels
from dsmcore.data.space import Axis, Counts, Space
from dsmcore.errors import DsmError

MAX_DENSE_CELLS = 50_000_000


def checked_space(matrix: Any, terms: Iterable[Any], features: Iterable[Any] | None = None) -> Space:
    """A `Space` of any numpy or scipy matrix and its labels. Without `features`, columns are numbered.

    Raises `DsmError` for labels that repeat or do not fit, and for numbers that are not finite. Numbers
    become float32 if their type allows that without loss.
    """
    cells = _as_matrix(matrix)
    rows = _axis(terms, cells.shape[0], "terms", "rows")
    width = cells.shape[1]
    columns = Axis.numbered(width) if features is None else _axis(features, width, "features", "columns")
    if not (finite := np.isfinite(values(cells))).all():
        place = int(np.argmin(finite))
        row = int(np.searchsorted(cells.indptr, place, "right")) - 1 if is_sparse(cells) else place // width
        value = values(cells).flat[place]
        raise DsmError(f"{rows.labels[row]!r} has the value {value}, which is not finite.")
    return Space(cells, rows, columns)


def checked_counts(matrix: Any, terms: Iterable[Any], features: Iterable[Any] | None = None) -> Counts:
    """`Counts` of any matrix, checked as in `checked_space` and for negative numbers.

    The marginals are the matrix's sums.
    """
    space = checked_space(matrix, terms, features)
    cells = sparse(space.cells.astype(np.float64, copy=False))
    if not cells.nnz or cells.data.min() < 0:
        raise DsmError("Counts cannot be negative, or all zero.")
    if cells.data.max() < 2**53 and not (cells.data % 1).any():
        cells = cells.astype(np.int64)
    return Counts.of(cells, space.terms, space.features)


def check_dense_size(space: Space, advice: str) -> None:
    """Raise `DsmError`, ending in `advice`, if a sparse space is too large to be made dense."""
    height, width = space.shape
    if space.is_sparse and height * width > MAX_DENSE_CELLS:
        size = f"{height:,} by {width:,} is {height * width:,} numbers"
        raise DsmError(f"This model is sparse, and with all its zeros {size}. {advice}")


def _as_matrix(matrix: Any) -> Matrix:
    is_scipy = hasattr(matrix, "tocsr")
    try:
        matrix = matrix if is_scipy else np.asarray(matrix)
    except ValueError as error:
        raise DsmError("The rows of the matrix differ in length.") from error
    if matrix.ndim != 2 or 0 in matrix.shape or matrix.dtype.kind not in "biuf":
        raise DsmError(
            f"Expected rows and columns of real numbers, not {matrix.dtype} of shape {matrix.shape}."
        )
    dtype = np.float32 if np.can_cast(matrix.dtype, np.float32) else np.float64
    if not is_scipy:
        return np.ascontiguousarray(matrix, dtype)
    matrix = matrix.astype(dtype).tocsr()  # A copy, so the caller's matrix stays as it is.
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return csr(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1])


def _axis(given: Iterable[Any], size: int, what: str, along: str) -> Axis:
    labels = Labels(
        label.decode(errors="replace") if isinstance(label, bytes) else str(label) for label in given
    )
    if len(labels) != size:
        raise DsmError(f"There are {len(labels):,} {what} for {size:,} {along}.")
    label, times = Counter(labels).most_common(1)[0]
    if times > 1:
        raise DsmError(f"The {what} must be distinct, but {label!r} comes {times} times.")
    return Axis(labels)
