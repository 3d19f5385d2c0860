"""Reducers that take a singular value decomposition: SVD, PCA and correspondence analysis.

SVD and PCA run in two steps, so that one decomposition serves every smaller size and every power.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, Self

import numpy as np
from attrs import evolve, frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Reducer, Space, Traits, param
from dsmcore.toolkit import Array, Matrix, dense, row_blocks, warn, zeros
from dsmcore_builtin.shared.linalg.svd import column_signs, truncated_svd
from dsmcore_builtin.shared.sizes import TOO_FEW_TOKENS, suited_to
from dsmcore_builtin.shared.sums import (
    column_means,
    column_sums,
    column_variances,
    ratio,
    row_sums,
    scaled_by,
    squared_norm,
)
from dsmcore_builtin.stages.reducers.axes import (
    SignedReducer,
    attainable,
    axes_of,
    dimensions_param,
    loadings_of,
    need_non_negative,
    parts_for,
    power_param,
    seed_param,
)

_CHANGES = {2: "has a faster solver, whose results differ in their last digits"}


@frozen
class Svd(SignedReducer):
    """Truncated SVD, M ≈ UΣVᵀ, with vectors UΣ^power. Each column of U has its largest entry positive."""

    name = "svd"
    version = 2
    changes: ClassVar[Mapping[int, str]] = _CHANGES

    dimensions: int | Literal["auto"] = param(
        300, "How many dimensions to keep. `auto` follows the corpus's size.", at_least=1
    )
    power: float = power_param()
    skip: int = param(0, "Leave out so many leading dimensions, and keep the next ones.", at_least=0)
    rank: int | None = param(
        None, "Cut the space from an SVD this large, which others may share.", at_least=1
    )
    seed: int = seed_param()

    def for_size(self, tokens: int | None) -> Self:
        if self.dimensions != "auto":
            return self
        if tokens is not None and tokens < TOO_FEW_TOKENS:
            warn(
                f"The corpus has fewer than {TOO_FEW_TOKENS:,} words, which is too few for any recipe: "
                "neighbours will be mostly chance. Counts and concordances are still exact."
            )
        return evolve(self, dimensions=suited_to(tokens).dimensions)

    def steps(self) -> Sequence[Reducer]:
        return self._decomposition(), _Cut(self._size, self.power, self.skip)

    def shared_with(self, others: Sequence[Reducer]) -> Reducer:
        alike = (other for other in (self, *others) if isinstance(other, Svd) and other.name == self.name)
        return evolve(self, rank=max(other._rank() for other in alike))

    def apply(self, space: Space) -> Space:
        decomposition, cut = self.steps()
        return cut.apply(decomposition.apply(space))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        weights = np.asarray(after.parts["singular_values"]) ** self.power
        return np.asarray(self._decomposition().project(rows, before, after) * weights)

    @property
    def _size(self) -> int:
        return suited_to(None).dimensions if self.dimensions == "auto" else self.dimensions

    def _rank(self) -> int:
        return max(self.rank or 0, self.skip + self._size)

    def _decomposition(self) -> Reducer:
        return _Decomposition(self._rank(), self.seed)


@frozen
class Pca(Svd):
    """Principal components: the SVD of the matrix less its column means, which is never formed.

    The variance of a component is σ² / (n − 1). With `power: 0` the components are whitened.
    Each component's largest loading is positive, as in scikit-learn.
    """

    name = "pca"

    def _decomposition(self) -> Reducer:
        return _CentredDecomposition(self._rank(), self.seed)


@frozen
class CorrespondenceAnalysis(SignedReducer):
    """The SVD of the residuals (P − rcᵀ) / √(rcᵀ), where P is the matrix over its sum and r, c its marginals.

    Vectors are UΣ^power / √r. At power 1 their distances approximate the chi-squared distances between
    the rows' profiles. Loadings are V / √c, and the variance is the inertia (Benzécri 1973).
    """

    name = "correspondence-analysis"
    version = 2
    changes: ClassVar[Mapping[int, str]] = _CHANGES

    dimensions: int = dimensions_param(300)
    power: float = power_param()
    seed: int = seed_param()

    def apply(self, space: Space) -> Space:
        need_non_negative(self.name, space)
        by_row, by_column = row_sums(space.matrix), column_sums(space.matrix)
        ratios = scaled_by(space.matrix, ratio(1, np.sqrt(by_row)), ratio(1, np.sqrt(by_column)))
        root_r, root_c = (np.sqrt(ratio(totals, totals.sum())) for totals in (by_row, by_column))
        u, s, v = truncated_svd(ratios, self.dimensions, seed=self.seed, offset=(root_r, root_c))
        attainable(self.dimensions, len(s))
        return space.with_dimensions(
            scaled_by(u, ratio(1, root_r), s**self.power),
            singular_values=s,
            variance_explained=s**2 / (squared_norm(ratios) - 1),
            mean=root_c**2,
            **loadings_of(space, scaled_by(v, ratio(1, root_c))),
        )

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        profiles = scaled_by(rows.astype(np.float32), ratio(1, row_sums(rows)))
        weights = np.asarray(after.parts["singular_values"]) ** (self.power - 1)
        return np.asarray(profiles @ axes_of(after) * weights)

    def after(self, before: Traits) -> Traits:
        need_non_negative(self.name, before)
        return super().after(before)


@frozen
class _Decomposition(Reducer):
    """The costly first step of `svd`. Its vectors are U, and Σ and V are among its parts."""

    name = "svd"
    version = Svd.version
    changes: ClassVar[Mapping[int, str]] = _CHANGES

    rank: int
    seed: int

    def apply(self, space: Space) -> Space:
        u, s, v = truncated_svd(space.matrix, self.rank, seed=self.seed)
        if not len(s):
            raise DsmError("The scaled matrix is all zero, so it has no SVD. Add text, or change scalers.")
        shares = s**2 / squared_norm(space.matrix)
        return space.with_dimensions(u, singular_values=s, variance_explained=shares, **loadings_of(space, v))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        singular_values = np.asarray(after.parts["singular_values"])
        return np.asarray(rows.astype(np.float32) @ axes_of(after) / singular_values)


class _CentredDecomposition(_Decomposition):
    """The costly first step of `pca`."""

    name = "pca"
    version = Pca.version

    def apply(self, space: Space) -> Space:
        u, s, v, mean, shares = principal_components(space.matrix, self.rank, self.seed)
        parts = {"singular_values": s, "variance_explained": shares, "mean": mean}
        return space.with_dimensions(u, **parts, **loadings_of(space, v))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        mean = np.asarray(after.parts["mean"])
        return dense(super().project(rows, before, after)) - dense(super().project(mean, before, after))


def principal_components(matrix: Matrix, rank: int, seed: int) -> tuple[Array, Array, Array, Array, Array]:
    """U, Σ and V of the centred matrix, its mean row, and each component's share of the variance."""
    height, mean = matrix.shape[0], column_means(matrix)
    u, s, v = truncated_svd(matrix, rank, seed=seed, offset=(np.ones(height), mean))
    if not len(s):
        raise DsmError("All the scaled rows are the same, so they have no components. Add text.")
    signs = column_signs(v)
    return u * signs, s, v * signs, mean, s**2 / (height * column_variances(matrix).sum())


@frozen
class _Cut(Reducer):
    """The cheap second step: keeps some columns of U, and weights them by their singular values."""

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
        vectors = zeros((len(space.rows), kept.stop - kept.start), np.float32)
        with np.errstate(over="ignore", invalid="ignore"):
            for start, stop in row_blocks(vectors):
                vectors[start:stop] = self.project(space.matrix[start:stop], space, space)
        if not np.isfinite([vectors.min(), vectors.max()]).all():
            raise DsmError(
                f"`power: {self.power:g}` makes these singular values too large. Scale the matrix."
            )
        return space.with_dimensions(vectors, **parts_for(space, kept))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        kept = slice(self.skip, self.skip + self.dimensions)
        weights = np.asarray(before.parts["singular_values"])[kept] ** self.power
        return np.asarray(rows[:, kept] * weights.astype(np.float32))
