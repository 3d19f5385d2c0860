"""The singular value decomposition, in two steps so that one serves every smaller size and every power."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from dsmcore.errors import DsmError
from dsmcore.stages.base import param
from dsmcore.stages.reducer import Reducer
from dsmcore.values.arrays import Array, Matrix
from dsmcore.values.space import Space
from dsmcore_builtin.reducers._axes import attainable, axes_of, dimensions_param, loadings_of, seed_param


@frozen
class Svd(Reducer):
    """Truncated SVD, M ≈ UΣVᵀ, with vectors UΣ^power. Each column of U has its largest entry positive."""

    name = "svd"

    dimensions: int = dimensions_param(300)
    power: float = param(1.0, "The power of the singular values.", at_least=-2, at_most=4)
    skip: int = param(0, "Leave out so many leading dimensions, and keep the next ones.", at_least=0)
    rank: int | None = param(
        None, "Cut the space from an SVD this large, which others may share.", at_least=1
    )
    seed: int = seed_param()

    def steps(self) -> Sequence[Reducer]:
        return _Decomposition(self._rank(), self.seed), _Cut(self.dimensions, self.power, self.skip)

    def shared_with(self, others: Sequence[Reducer]) -> Reducer:
        return evolve(self, rank=max(other._rank() for other in (self, *others) if isinstance(other, Svd)))

    def _rank(self) -> int:
        return max(self.rank or 0, self.skip + self.dimensions)

    def apply(self, space: Space) -> Space:
        decomposition, cut = self.steps()
        return cut.apply(decomposition.apply(space))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        return _through_u(rows, after) * np.asarray(after.parts["singular_values"]) ** self.power


@frozen
class _Decomposition(Reducer):
    name = "svd"
    version = 2

    rank: int
    seed: int

    def apply(self, space: Space) -> Space:
        from dsmcore_builtin.linalg import truncated_svd
        from dsmcore_builtin.linalg.moments import squared_norm

        u, s, v = truncated_svd(space.matrix, self.rank, seed=self.seed)
        if not len(s):
            raise DsmError("The scaled matrix is all zero, so it has no SVD. Add text, or change scalers.")
        shares = s**2 / squared_norm(space.matrix)
        return space.with_dimensions(u, singular_values=s, variance_explained=shares, **loadings_of(space, v))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        return _through_u(rows, after)


@frozen
class _Cut(Reducer):
    name = "cut"
    costly = False

    dimensions: int
    power: float
    skip: int

    def apply(self, space: Space) -> Space:
        rank = len(space.columns)
        if rank <= self.skip:
            raise DsmError(f"`skip: {self.skip}` leaves no dimension: the rank of the matrix is {rank}.")
        kept = slice(self.skip, attainable(self.skip + self.dimensions, rank))
        parts = {
            n: part[..., kept] if isinstance(part, np.ndarray) else part for n, part in space.parts.items()
        }
        return space.with_dimensions(self.project(space.matrix, space, space), **parts)

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        kept = slice(self.skip, self.skip + self.dimensions)
        weights = np.asarray(before.parts["singular_values"])[kept] ** self.power
        return rows[:, kept] * weights.astype(np.float32)


def _through_u(rows: Matrix, decomposed: Space) -> Array:
    """Rows of U for rows of M, since U = MV / Σ."""
    return np.asarray(rows.astype(np.float32) @ axes_of(decomposed) / decomposed.parts["singular_values"])
