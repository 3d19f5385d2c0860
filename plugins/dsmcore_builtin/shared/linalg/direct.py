"""The exact solver: LAPACK on the Gram matrix of the shorter side, in double precision.

Squaring the matrix costs half the digits of a float64, which leaves all those of a float32.
"""

import numpy as np
from scipy.linalg import eigh

from dsmcore.toolkit import dense, parallel
from dsmcore_builtin.shared.linalg.tall import strips
from dsmcore_builtin.shared.linalg.types import Doubles, Matrix, Offset, Triplets


def direct_svd(matrix: Matrix, rank: int, offset: Offset | None) -> Triplets:
    """The `rank` largest triplets, with only a few strips of the matrix dense at a time."""
    rows, columns = matrix.shape
    if rows < columns:
        transposed = matrix.T if isinstance(matrix, np.ndarray) else matrix.T.tocsr()
        v, s, u = direct_svd(transposed, rank, (offset[1], offset[0]) if offset else None)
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
