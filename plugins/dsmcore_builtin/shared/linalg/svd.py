"""The truncated singular value decomposition: exact for a small matrix, and by Lanczos for a large one."""

from typing import Any

import numpy as np

from dsmcore.toolkit import dense, one_blas_thread, parallel, row_blocks
from dsmcore_builtin.shared.linalg.tall import strips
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
            u, s, v = _direct_svd(matrix, rank, offset)
        else:
            from dsmcore_builtin.shared.linalg.lanczos import iterative_svd  # Loads numba.

            u, s, v = iterative_svd(matrix, rank, offset, seed)

    kept = _numerical_rank(s, offset)
    u, s, v = np.ascontiguousarray(u[:, :kept]), s[:kept], np.ascontiguousarray(v[:, :kept])
    if offset is None:
        u[_empty_rows(matrix)] = 0
    signs = column_signs(u)
    u *= signs
    v *= signs
    return u, s, v


def _direct_svd(matrix: Matrix, rank: int, offset: Offset | None) -> Triplets:
    """The exact solver: LAPACK on the Gram matrix of the shorter side, which is summed a strip at a time.

    Squaring the matrix costs half the digits of a float64, which leaves all those of a float32.
    """
    from scipy.linalg import eigh

    rows, columns = matrix.shape
    if rows < columns:
        transposed = matrix.T if isinstance(matrix, np.ndarray) else matrix.T.tocsr()
        v, s, u = _direct_svd(transposed, rank, (offset[1], offset[0]) if offset else None)
        return u, s, v

    def filled(strip: slice) -> Doubles:
        cells = dense(matrix[strip].astype(np.float64))
        return cells - np.outer(offset[0][strip].astype(np.float64), offset[1]) if offset else cells

    def gram(strip: slice) -> Doubles:
        cells = filled(strip)
        return cells.T @ cells

    rank = min(rank, columns)
    total = np.asarray(sum(parallel(gram, strips(rows))))
    squares, axes = eigh(total, subset_by_index=(columns - rank, columns - 1), overwrite_a=True)
    s, v = np.sqrt(squares[::-1].clip(0)), axes[:, ::-1]
    scaled = v / np.where(s > 0, s, np.inf)
    u = np.empty((rows, rank), np.float32)

    def project(strip: slice) -> None:
        u[strip] = filled(strip) @ scaled

    list(parallel(project, strips(rows)))
    return u, s, v.astype(np.float32)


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
        nonzero = matrix.data[starts[0] : starts[-1]] != 0  # A sparse matrix may store zeros.
        return run_totals(nonzero, starts - starts[0], np.maximum) > 0

    return np.flatnonzero(~np.concatenate(list(parallel(filled, row_blocks(matrix, 1 << 20)))))


def column_signs(u: Singles) -> Singles:
    """For each column, the sign of its first entry of largest magnitude."""
    highest, lowest = u.max(axis=0), u.min(axis=0)  # Far faster than an argmax down the columns.
    positive = highest > -lowest
    for column in np.flatnonzero(highest == -lowest):
        positive[column] = u[:, column].argmax() <= u[:, column].argmin()
    return np.where(positive, 1, -1).astype(np.float32)
