"""The first scalers."""

from collections.abc import Callable

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages.base import Traits, param
from dsmcore.stages.measure import Contingency, Measure
from dsmcore.stages.scaler import RowScaler
from dsmcore.values.arrays import Array, Matrix, values, with_values
from dsmcore.values.space import Space


@frozen
class Ppmi(Measure):
    """Positive pointwise mutual information: max(0, log₂(P(xy) / (P(x) Pα(y))) − log₂ shift)."""

    name = "ppmi"

    alpha: float = param(1.0, "Raise the features' totals to this power.", above=0, at_most=1)
    shift: float = param(1.0, "Subtract the logarithm of this.", above=0)

    def fit(self, space: Space) -> Callable[[Space], Matrix]:
        assert space.columns.totals is not None
        smoothed = space.columns.totals**self.alpha
        columns = evolve(space.columns, totals=smoothed * (space.sample_size / smoothed.sum()))
        return self.scale if self.alpha == 1 else lambda block: self.scale(evolve(block, columns=columns))

    def score(self, table: Contingency) -> Array:
        return np.asarray(np.maximum(np.log2(table.a / (table.E * self.shift)), 0))

    def after(self, before: Traits) -> Traits:
        return evolve(super().after(before), non_negative=True)


@frozen
class Log(RowScaler):
    """ln(1 + x), keeping the sign."""

    name = "log"

    def scale(self, block: Space) -> Matrix:
        data = values(block.matrix)
        return with_values(block.matrix, np.sign(data) * np.log1p(np.abs(data)))


@frozen
class Normalize(RowScaler):
    """Scales each row to length one."""

    name = "normalize"
    whole_rows = True

    def scale(self, block: Space) -> Matrix:
        matrix = block.matrix
        lengths = np.sqrt((matrix * matrix).sum(axis=1))
        lengths[lengths == 0] = 1
        spread = np.repeat(lengths, np.diff(matrix.indptr)) if block.is_sparse else lengths[:, None]
        return with_values(matrix, values(matrix) / spread)


@frozen
class Center(RowScaler):
    """Subtracts the mean vector from every row that is not zero."""

    name = "center"
    whole_rows = True

    def fit(self, space: Space) -> Callable[[Space], Matrix]:
        mean = space.matrix.sum(axis=0, dtype=np.float64) / max(1, space.matrix.any(axis=1).sum())
        return lambda block: block.matrix - mean * block.matrix.any(axis=1, keepdims=True)

    def scale(self, block: Space) -> Matrix:
        return self.fit(block)(block)
