"""Bringing two spaces of the same terms into one set of coordinates."""

import numpy as np
from attrs import frozen

from dsmcore.stages import Space
from dsmcore.toolkit import Array, Matrix, dense

ANCHORS_PER_DIMENSION = 3
_FOLDS = 10


@frozen(eq=False)
class Aligned:
    """The unit vectors of the same terms in two spaces, in one set of coordinates."""

    method: str
    x: Matrix
    y: Matrix

    def cosines(self) -> Array:
        """The cosine of each term's vector in one space with its vector in the other."""
        return np.asarray((self.x * self.y).sum(axis=1).clip(-1, 1))

    def by_chance(self, count: int) -> float:
        """The mean cosine of two different terms among the first `count`, one from each space."""
        x, y = self.x[:count], self.y[:count]
        return float((x.sum(axis=0) @ y.sum(axis=0) - (x * y).sum()) / (count * (count - 1)))


def aligned(a: Space, b: Space, anchors: int) -> Aligned | None:
    """Put two spaces in the same coordinates, or return None. Dense ones are fitted by their first rows."""
    if not (a.is_sparse or b.is_sparse):
        return _rotated(_centred(dense(a.matrix), anchors), _centred(dense(b.matrix), anchors), anchors)
    if a.is_sparse and b.is_sparse:
        in_b = b.features.positions(a.features)
        if len(in_a := np.flatnonzero(in_b >= 0)):
            x, y = _unit(a.matrix[:, in_a]), _unit(b.matrix[:, in_b[in_a]])
            return Aligned(f"{len(in_a):,} shared features", x, y)
    return None


def procrustes(x: Array, y: Array) -> Array:
    """The orthogonal R that brings xR closest to y: UVᵀ, where xᵀy = UΣVᵀ (Schönemann 1966).

    For unequal widths this is the same as padding the narrower matrix with zeros.
    """
    u, _, vt = np.linalg.svd(x.T @ y, full_matrices=False)
    return np.asarray(u @ vt)


def _rotated(x: Array, y: Array, anchors: int) -> Aligned | None:
    """Rotate x onto y. A row's rotation is fitted without it, since one fitted to it would match noise."""
    is_anchor = np.arange(len(x)) < anchors
    folds = np.where(is_anchor, np.arange(len(x)) % _FOLDS, _FOLDS)
    if (is_anchor & (folds != 0)).sum() <= min(x.shape[1], y.shape[1]):
        return None  # So few rows leave the rotation open.
    turned = np.empty_like(y)
    for fold in np.unique(folds):
        others = is_anchor & (folds != fold)
        turned[folds == fold] = x[folds == fold] @ procrustes(x[others], y[others])
    return Aligned("Procrustes", turned, y)


def _centred(matrix: Array, anchors: int) -> Array:
    """Take out the direction that all vectors share, since any two spaces would agree on it."""
    unit = _unit(matrix)
    return np.asarray(_unit(unit - unit[:anchors].mean(axis=0)))


def _unit(matrix: Matrix) -> Matrix:
    from sklearn.preprocessing import normalize

    unit: Matrix = normalize(matrix.astype(np.float64))
    return unit
