"""Feature selection."""

from typing import Literal

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import Reducer, Space, Traits, param
from dsmcore.toolkit import Array, Matrix
from dsmcore_builtin.shared.sums import column_sums, column_variances, ratio, row_sums, scaled_by
from dsmcore_builtin.stages.reducers.axes import dimensions_param, need_non_negative, parts_for


@frozen
class Select(Reducer):
    """Keeps the best columns, in their old order. Of two that tie, the earlier stays.

    `frequency` is a feature's total before scaling. The rest are measured on the matrix as it comes:
    `nonzero` cells, `variance`, `entropy` over the terms, and `chi-squared`, the column's Σ (O − E)² / E.
    """

    name = "select"
    costly = False

    dimensions: int = dimensions_param(2000)
    by: Literal["frequency", "nonzero", "variance", "entropy", "chi-squared"] = param(
        "frequency", "What ranks the columns."
    )
    keep: Literal["highest", "lowest"] = param("highest", "Which end of the ranking stays.")

    def apply(self, space: Space) -> Space:
        self._check(space)
        merits = self._merits(space).astype(np.float64) * (-1 if self.keep == "highest" else 1)
        kept = np.sort(np.argsort(merits, kind="stable")[: self.dimensions])
        return evolve(space.take(columns=kept), parts=parts_for(space, kept))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        return rows[:, before.features.positions(after.features)]

    def after(self, before: Traits) -> Traits:
        self._check(before)
        return evolve(before, unit_rows=False)

    def _check(self, given: Traits | Space) -> None:
        if self.by in ("entropy", "chi-squared"):
            need_non_negative(f"select by {self.by}", given)

    def _merits(self, space: Space) -> Array:
        """The figure by which each column is ranked."""
        match self.by:
            case "frequency":
                totals = space.columns.totals
                return column_sums(space.matrix, np.abs) if totals is None else totals
            case "nonzero":
                return column_sums(space.cells, lambda numbers: numbers != 0)
            case "variance":
                return column_variances(space.matrix)
            case "entropy":
                return _entropy(space)
            case "chi-squared":
                return _chi_squared(space)


def _entropy(space: Space) -> Array:
    from scipy.special import entr

    totals = column_sums(space.matrix)
    return ratio(column_sums(space.matrix, entr) - entr(totals), totals)


def _chi_squared(space: Space) -> Array:
    """Each column's Σ (O − E)² / E, computed as Σ O² / E − Σ O, which needs only the filled cells."""
    totals, by_row = column_sums(space.matrix), ratio(1, np.sqrt(row_sums(space.matrix)))
    squares = column_sums(scaled_by(space.matrix, by_row), np.square)
    return np.asarray(ratio(squares * totals.sum(), totals) - totals)
