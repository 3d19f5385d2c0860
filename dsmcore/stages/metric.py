"""Metrics say how close two vectors are."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from dsmcore._base.arrays import Array, Matrix, row_blocks, row_range, stack_rows, stored_like, values
from dsmcore.data.space import Axis, Space
from dsmcore.errors import DsmError
from dsmcore.stages.base import Stage, Traits
from dsmcore.stages.shortlists import shortlists


class Metric(Stage):
    """Says how close two vectors are. A subclass needs only `name` and `between`.

    Five attributes declare what sort it is. One that depends on a parameter can be a property.
    """

    kind = "metric"
    is_distance: bool = False
    """Whether a lower score means closer."""
    symmetric: bool = True
    """Whether x scores with y as y does with x."""
    self_similar: bool = True
    """Whether a vector is closer to itself than to most others. Under "is a kind of", it is not."""
    triangle_inequality: bool = False
    """Whether its `distance` obeys the triangle inequality."""
    needs_non_negative: bool = False
    """Whether vectors with negative numbers are refused."""

    @abstractmethod
    def between(self, x: Matrix, y: Matrix) -> Array:
        """Return a numpy array whose cell (i, j) is the score of row i of `x` with row j of `y`.

        Both are sparse, or both dense. They hold only a block of rows, and must be left as they are.
        """

    def similarity(self, scores: Array) -> Array:
        """Scores as similarities, where higher is closer. By default a distance d becomes 1 / (1 + d)."""
        return 1 / (1 + scores) if self.is_distance else scores

    def distance(self, scores: Array) -> Array:
        """Scores as distances, where lower is closer. By default a similarity s becomes 1 − s."""
        return scores if self.is_distance else 1 - scores

    def check(self, traits: Traits) -> None:
        """Raise `DsmError` if this metric cannot compare vectors with these traits."""
        if self.needs_non_negative and traits.non_negative is False:
            raise DsmError(
                f"{self.name!r} needs vectors with no negative numbers, and these can have some. Use counts "
                "or positive scores, unreduced or reduced by `select` or `nmf`, or choose another metric."
            )

    def check_vectors(self, space: Space) -> None:
        """Raise `DsmError` if this metric cannot compare the vectors of a finished space."""
        if self.needs_non_negative:
            self.check(Traits(non_negative=bool(values(space.cells).min(initial=0) >= 0)))

    def scorer(self, space: Space) -> "Scorer":
        """The `Scorer` that answers queries about a space. Override it to prepare something once for all."""
        return Scorer(self, space)


MetricLike: TypeAlias = str | Metric | Mapping[str, Any] | None
"""A metric, its name, or a mapping with its `type` and parameters. None is a model's own."""


class Scorer:
    """A `metric` at work on one `space`. Subclasses may replace any method with a faster one."""

    def __init__(self, metric: Metric, space: Space) -> None:
        self.metric, self.space = metric, space

    @property
    def comparable(self) -> Array:
        """For each row of the space, whether the metric can place it."""
        return self.places(self.space.matrix)

    def places(self, x: Matrix) -> Array:
        """For each row of `x`, whether the metric can place it. Under cosine, a zero vector has no place."""
        return np.ones(x.shape[0], bool)

    def checked(self, vector: Matrix) -> Matrix:
        """A vector from outside as a matrix of one row, or an error if it cannot be compared."""
        given: Any = vector if hasattr(vector, "tocsr") else np.asarray(vector, np.float64)
        row, width = stored_like(given.reshape(1, -1), self.space.matrix), len(self.space.columns)
        if row.shape[1] != width or not np.isfinite(values(row)).all():
            raise DsmError(f"A vector of this model is {width:,} finite numbers.")
        self.metric.check(Traits(non_negative=bool(values(row).min(initial=0) >= 0)))
        if not self.places(row)[0]:
            raise DsmError(f"The vector is all zero, so {self.metric.name} cannot compare it.")
        return row

    def between(self, x: Matrix, y: Matrix) -> Array:
        """The exact score of every row of `x` with every row of `y`."""
        return self.metric.between(stored_like(x, y), y)

    def paired(self, x: Matrix, y: Matrix) -> Array:
        """The exact score of each row of `x` with the same row of `y`."""
        steps = range(0, x.shape[0], 32)
        return np.concatenate([[], *(self.between(x[i : i + 32], y[i : i + 32]).diagonal() for i in steps)])

    def against(self, x: Matrix, start: int, stop: int) -> Array:
        """The score of every row of `x` with rows `start` to `stop` of the space, to float32's precision."""
        y = row_range(self.space.matrix, start, stop)
        return np.hstack([self.between(x, row_range(y, *rows)) for rows in row_blocks(y)], dtype=np.float64)

    def against_all(self, x: Matrix) -> Array:
        """The score of every row of `x` with every row of the space, to float32's precision."""
        return self.against(x, 0, len(self.space.rows))

    def shortlists(self, x: Matrix, count: int, leave_out: Sequence[Sequence[int]]) -> Sequence[Array]:
        """For each row i of `x`, some rows that include its `count` closest, and none of `leave_out[i]`."""
        against = partial(self.against, x)
        return shortlists(against, self.comparable, self.metric.is_distance, count, leave_out)


class FittedMetric(Metric):
    """A metric whose scorer does the work, as when it depends on the whole space.

    A subclass needs `name` and `scorer`. Without a space, the rows being compared stand in for one.
    """

    @abstractmethod
    def scorer(self, space: Space) -> Scorer:
        """Return a `Scorer` for the space. It must override `between`."""

    def between(self, x: Matrix, y: Matrix) -> Array:
        rows = stack_rows([stored_like(x, y), y])
        space = Space(rows, Axis.numbered(rows.shape[0]), Axis.numbered(rows.shape[1]))
        return self.scorer(space).between(x, y)
