"""The singular value decomposition, in two steps so that one serves every smaller size and every power."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.runtime import warn
from dsmcore.stages.base import param
from dsmcore.stages.reducer import Reducer
from dsmcore.values.space import Axis, Space


@frozen
class Svd(Reducer):
    """Truncated SVD, M ≈ UΣVᵀ, with vectors UΣ^power. Each column of U has its largest entry positive."""

    name = "svd"

    dimensions: int = param(300, "How many dimensions to keep.", at_least=1)
    power: float = param(1.0, "The power of the singular values.", at_least=-2, at_most=4)
    rank: int | None = param(
        None, "Cut the space from an SVD this large, which others may share.", at_least=1
    )
    seed: int = param(0, "Decides the solver's start.", at_least=0)

    def steps(self) -> Sequence[Reducer]:
        rank = max(self.rank or 0, self.dimensions)
        return _Decomposition(rank, self.seed), _Cut(self.dimensions, self.power)

    def apply(self, space: Space) -> Space:
        decomposition, cut = self.steps()
        return cut.apply(decomposition.apply(space))


@frozen
class _Decomposition(Reducer):
    name = "svd"

    rank: int
    seed: int

    def apply(self, space: Space) -> Space:
        from dsmcore_builtin.linalg import truncated_svd

        u, singular_values, v = truncated_svd(space.matrix, self.rank, seed=self.seed)
        if not len(singular_values):
            raise DsmError(
                "The matrix is all zero after scaling, so it has no SVD. Add text, or change scalers."
            )
        parts = {"singular_values": singular_values, "loadings": v, "features": space.features}
        return space.with_matrix(u, Axis.numbered(len(singular_values)), **parts)


@frozen
class _Cut(Reducer):
    name = "cut"
    costly = False

    dimensions: int
    power: float

    def apply(self, space: Space) -> Space:
        kept = min(self.dimensions, len(space.columns))
        if kept < self.dimensions:
            warn(f"{self.dimensions} dimensions were asked for. Keeping {kept}, the rank of the matrix.")
        singular_values = np.asarray(space.parts["singular_values"])[:kept]
        vectors = space.matrix[:, :kept] * (singular_values**self.power).astype(np.float32)
        loadings = np.asarray(space.parts["loadings"])[:, :kept]
        return space.with_matrix(
            vectors, Axis.numbered(kept), singular_values=singular_values, loadings=loadings
        )
