"""Association measures: scalers that are one formula over a contingency table."""

from abc import abstractmethod
from typing import ClassVar, Literal

import numpy as np
from attrs import evolve, frozen

from dsmcore._base.arrays import Matrix, dense, sparse, values, with_values
from dsmcore.data.contingency import Contingency, Floats
from dsmcore.data.space import Space
from dsmcore.errors import DsmError
from dsmcore.stages.base import Traits, param
from dsmcore.stages.scaler import RowScaler

_AT_ONCE = 1 << 15  # A formula's many temporaries should fit the processor's cache together.


@frozen
class Measure(RowScaler):
    """An association measure: a scaler that is one formula. A subclass needs `name` and `score`.

    It scores the cells that were seen. The others stay zero.
    """

    negative: ClassVar[Literal["never", "below expectation", "often"] | None] = None
    """When a score is below zero. If this is stated, a spec with an unfit metric is refused unbuilt."""

    positive: bool = param(False, "Keep only the cells seen more often than expected.")

    @abstractmethod
    def score(self, t: Contingency) -> Floats:
        """Return a score for each table in `t`, as in `np.log2(t.a / t.E)`. It may divide by zero."""

    def scores(self, table: Contingency) -> Floats:
        """The values of `score`. Where one is not finite, the table is scored with 0.5 added to every cell.

        But if the target or the feature makes up the whole sample, nothing can be told, and that scores 0.
        """
        with np.errstate(all="ignore"):
            scores = np.asarray(self.score(table), np.float64)
            if not (finite := np.isfinite(scores)).all():
                scores, undefined = scores.copy(), table.take(~finite)
                telling = np.maximum(undefined.R, undefined.C) < table.N
                scores[~finite] = np.where(telling, self.score(undefined.plus(0.5)), 0)
        return scores * (table.a > table.E) if self.positive else scores

    def scale(self, block: Space) -> Matrix:
        if not block.is_sparse:
            return dense(self.scale(_seen(block)))
        if not values(block.matrix).all():
            block = _seen(block)
        table = Contingency.of(block)
        scores = np.empty(len(table.a))
        for start in range(0, len(scores), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            scores[part] = self.scores(table.take(part))
        return with_values(block.matrix, scores)

    def after(self, before: Traits) -> Traits:
        if not before.counts:
            raise DsmError(
                f"the association measure {self.name!r} needs counts, but here they are already rescaled. "
                "Make it the first scaler, and the only association measure."
            )
        known = {"never": True, "below expectation": self.positive, "often": False, None: None}
        return Traits(non_negative=known[self.negative], dense=before.dense)


def _seen(block: Space) -> Space:
    """The block as a sparse matrix that stores no zero."""
    cells = sparse(block.cells).copy()
    cells.eliminate_zeros()
    return evolve(block, cells=cells)
