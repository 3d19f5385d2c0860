"""Correspondence analysis."""

import numpy as np
from attrs import frozen

from dsmcore.stages import Space, Traits
from dsmcore.toolkit import Matrix
from dsmcore_builtin.shared.sums import column_sums, ratio, row_sums, scaled_by
from dsmcore_builtin.stages.reducers.axes import (
    SignedReducer,
    attainable,
    axes_of,
    dimensions_param,
    loadings_of,
    need_non_negative,
    power_param,
    seed_param,
)


@frozen
class CorrespondenceAnalysis(SignedReducer):
    """The SVD of the residuals (P − rcᵀ) / √(rcᵀ), where P is the matrix over its sum and r, c its marginals.

    Vectors are UΣ^power / √r. At power 1 their distances approximate the chi-squared distances between
    the rows' profiles. Loadings are V / √c, and the variance is the inertia (Benzécri 1973).
    """

    name = "correspondence-analysis"

    dimensions: int = dimensions_param(300)
    power: float = power_param()
    seed: int = seed_param()

    def apply(self, space: Space) -> Space:
        from dsmcore_builtin.shared.linalg import truncated_svd
        from dsmcore_builtin.shared.linalg.moments import squared_norm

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
