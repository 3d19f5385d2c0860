"""Association measures: scalers that are one formula over a contingency table."""

from abc import abstractmethod
from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages.base import Traits, param
from dsmcore.stages.scaler import RowScaler
from dsmcore.values.arrays import Array, Matrix, with_values
from dsmcore.values.space import Space


@frozen(eq=False)
class Contingency:
    """The two-by-two tables of many cells at once: the count, both marginals and the sample size."""

    a: Array
    R: Array
    C: Array
    N: float

    @classmethod
    def of(cls, block: Space) -> "Contingency":
        cells, by_row, by_column = block.matrix, block.rows.totals, block.columns.totals
        assert by_row is not None and by_column is not None
        rows = np.repeat(by_row, np.diff(cells.indptr))
        return cls(cells.data, rows, by_column.take(cells.indices), block.sample_size)

    @cached_property
    def E(self) -> Array:
        """The count expected if target and feature were independent."""
        return np.asarray(self.R * self.C / self.N)


@frozen
class Measure(RowScaler):
    positive: bool = param(False, "Keep only the cells seen more often than expected.")

    @abstractmethod
    def score(self, table: Contingency) -> Array: ...

    def scale(self, block: Space) -> Matrix:
        table = Contingency.of(block)
        scores = self.score(table)
        return with_values(block.matrix, np.where(table.a > table.E, scores, 0) if self.positive else scores)

    def after(self, before: Traits) -> Traits:
        if not before.counts:
            raise DsmError(f"{self.name!r} needs counts, but they were already rescaled. Put it first.")
        return Traits()
