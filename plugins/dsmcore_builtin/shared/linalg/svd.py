"""The entry point: picks a solver by shape, and gives every answer the same form."""

from typing import Any

import numpy as np

from dsmcore.toolkit import one_blas_thread, parallel, row_blocks
from dsmcore_builtin.shared.linalg.direct import direct_svd
from dsmcore_builtin.shared.linalg.types import Doubles, Integers, Matrix, Offset, Singles, Triplets
from dsmcore_builtin.shared.sums import run_totals

# Below this share of the matrix's norm, a singular value is the rounding error of float32 cells.
NEGLIGIBLE = 1e-6
# The most multiplications the direct solver may spend on its Gram matrix: a second or two.
DIRECT_WORK = 4e10


def truncated_svd(matrix: Matrix, rank: int, *, seed: int = 0, offset: Offset | None = None) -> Triplets:
    """The largest singular triplets (U, s, V) of `matrix`, or of `matrix - outer(*offset)`.

    There are `rank` of them, or the numerical rank if that is less. The values fall, and in each column
    of U the first entry of largest magnitude is positive. The bytes do not depend on the thread count.
    """
    if rank < 1:
        raise ValueError(f"rank must be at least 1, not {rank}")
    rows, columns = matrix.shape
    if min(rows, columns) == 0:
        return np.zeros((rows, 0), np.float32), np.zeros(0), np.zeros((columns, 0), np.float32)

    # BLAS sums in an order that depends on its thread count, so the solvers share out the work themselves.
    with one_blas_thread():
        if _is_small(rows, columns, rank):
            u, s, v = direct_svd(matrix, rank, offset)
        else:
            from dsmcore_builtin.shared.linalg.iterative import iterative_svd  # Loads numba.

            u, s, v = iterative_svd(matrix, rank, offset, seed)

    kept = _numerical_rank(s, offset)
    u, s, v = np.ascontiguousarray(u[:, :kept]), s[:kept], np.ascontiguousarray(v[:, :kept])
    if offset is None:
        u[_empty_rows(matrix)] = 0
    signs = column_signs(u)
    u *= signs
    v *= signs
    return u, s, v


def _is_small(rows: int, columns: int, rank: int) -> bool:
    """Whether the Gram matrix is cheap, or not much larger than the basis that Lanczos would need."""
    short, long = sorted((rows, columns))
    return long * short**2 <= DIRECT_WORK or short <= 2 * rank + 640


def _numerical_rank(s: Doubles, offset: Offset | None) -> int:
    # Rounding happens before the offset cancels, so its norm counts too.
    cancelled = np.linalg.norm(offset[0]) * np.linalg.norm(offset[1]) if offset else 0.0
    return int(np.count_nonzero(s > NEGLIGIBLE * (s[0] + cancelled)))


def _empty_rows(matrix: Matrix) -> Integers:
    def filled(rows: tuple[int, int]) -> Any:
        if isinstance(matrix, np.ndarray):
            return matrix[slice(*rows)].any(axis=1)
        starts = matrix.indptr[rows[0] : rows[1] + 1]
        return (
            run_totals(matrix.data[starts[0] : starts[-1]] != 0, starts - starts[0], np.maximum) > 0
        )  # Stored zeros.

    return np.flatnonzero(~np.concatenate(list(parallel(filled, row_blocks(matrix, 1 << 20)))))


def column_signs(u: Singles) -> Singles:
    """For each column, the sign of its first entry of largest magnitude."""
    highest, lowest = u.max(axis=0), u.min(axis=0)  # Far faster than an argmax down the columns.
    positive = highest > -lowest
    for column in np.flatnonzero(highest == -lowest):
        positive[column] = u[:, column].argmax() <= u[:, column].argmin()
    return np.where(positive, 1, -1).astype(np.float32)
