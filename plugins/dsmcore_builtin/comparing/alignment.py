"""Bringing two spaces of the same terms into one set of coordinates."""

import numpy as np

from dsmcore.values.arrays import Array, Matrix
from dsmcore.values.space import Space


def aligned_cosines(a: Space, b: Space) -> tuple[str, Array | None]:
    """How the spaces were aligned, if they can be, and then the cosine of each term with itself."""
    if not (a.is_sparse or b.is_sparse):
        x, y = (_unit(space.matrix) for space in (a, b))
        return "Procrustes", np.vecdot(x @ procrustes(x, y), y).clip(-1, 1)
    if a.is_sparse and b.is_sparse:
        in_b = b.features.positions(a.features)
        if len(in_a := np.flatnonzero(in_b >= 0)):
            x, y = _unit(a.matrix[:, in_a]), _unit(b.matrix[:, in_b[in_a]])
            return f"{len(in_a):,} shared features", (x * y).sum(axis=1).clip(-1, 1)
    return "none", None


def procrustes(x: Array, y: Array) -> Array:
    """The orthogonal R that brings xR closest to y: UVᵀ, where xᵀy = UΣVᵀ (Schönemann 1966).

    For unequal widths this is the same as padding the narrower matrix with zeros.
    """
    u, _, vt = np.linalg.svd(x.T @ y, full_matrices=False)
    return np.asarray(u @ vt)


def _unit(matrix: Matrix) -> Matrix:
    from sklearn.preprocessing import normalize

    return normalize(matrix.astype(np.float64))
