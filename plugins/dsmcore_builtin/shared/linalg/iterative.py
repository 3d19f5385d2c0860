"""The solver for large matrices: eigenvectors of the shorter side's Gram matrix, which is never formed."""

import numpy as np

from dsmcore.toolkit import zeros
from dsmcore_builtin.shared.linalg import tall
from dsmcore_builtin.shared.linalg.lanczos import right_vectors
from dsmcore_builtin.shared.linalg.panels import WIDTH, new_panel
from dsmcore_builtin.shared.linalg.products import Operator, as_operator
from dsmcore_builtin.shared.linalg.types import Matrix, Offset, Triplets

# Bounds on a residual, relative to its eigenvalue. Singular values err by about the square of this.
FINE = 1e-6  # All that float32 can give.
COARSE = 5e-3  # Enough to settle more than 99.5% of a word space's top-ten neighbours.
FINE_SIZE = 4_000_000  # Up to so many cells in the matrix and its vectors, the last digits are cheap.


def iterative_svd(matrix: Matrix, rank: int, offset: Offset | None, seed: int) -> Triplets:
    """The `rank` largest triplets. The shorter side must have room for the Lanczos basis and a panel."""
    operator = as_operator(matrix, offset)
    tolerance = FINE if matrix.size + min(matrix.shape) * rank <= FINE_SIZE else COARSE
    if matrix.shape[0] < matrix.shape[1]:
        v, s, u = _tall_svd(operator.transposed(), rank, tolerance, seed)
        return u, s, v
    return _tall_svd(operator, rank, tolerance, seed)


def _tall_svd(operator: Operator, rank: int, tolerance: float, seed: int) -> Triplets:
    rows, columns = operator.shape
    v = right_vectors(operator, rank, tolerance, seed)

    # Lengths of A v give small singular values more exactly than roots of eigenvalues do.
    u, s = zeros((rows, rank), np.float32), np.empty(rank)
    panel, image = new_panel(columns), new_panel(rows)
    for start in range(0, rank, WIDTH):
        width = min(WIDTH, rank - start)
        part = slice(start, start + width)
        panel[:, :width] = v[:, part]
        operator.forward(panel, image)
        s[part] = np.sqrt(tall.gram(image).diagonal()[:width])
        np.divide(image[:, :width], np.where(s[part] > 0, s[part], 1).astype(np.float32), out=u[:, part])

    order = np.argsort(-s, kind="stable")  # Rounding can swap near ties.
    for vectors in () if np.array_equal(order, np.arange(rank)) else (u, v):
        for strip in tall.strips(len(vectors)):
            vectors[strip] = vectors[strip, order]
    return u, s[order], v
