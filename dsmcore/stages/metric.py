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
    """A metric declares what it is with four attributes. One that depends on a parameter is a property."""

    kind = "metric"
    is_distance: bool = False
    """Whether a lower score means closer."""
    symmetric: bool = True
    triangle_inequality: bool = False
    """Whether its `distance` obeys the triangle inequality."""
    needs_non_negative: bool = False

    @abstractmethod
    def between(self, x: Matrix, y: Matrix) -> Array:
        """The score of every row of `x` with every row of `y`. Both are sparse, or both dense."""

    def similarity(self, scores: Array) -> Array:
        return 1 / (1 + scores) if self.is_distance else scores

    def distance(self, scores: Array) -> Array:
        return scores if self.is_distance else 1 - scores

    def check(self, traits: Traits) -> None:
        """Refuse vectors that this metric cannot compare."""
        if self.needs_non_negative and traits.non_negative is False:
            raise DsmError(
                f"{self.name!r} needs vectors with no negative numbers, and these can have some. Use counts "
                "or positive scores, unreduced or reduced by `select` or `nmf`, or choose another metric."
            )

    def check_vectors(self, space: Space) -> None:
        if self.needs_non_negative:
            self.check(Traits(non_negative=bool(values(space.cells).min(initial=0) >= 0)))

    def scorer(self, space: Space) -> "Scorer":
        """What answers queries about one space. Override it to prepare something once for all of them."""
        return Scorer(self, space)


MetricLike: TypeAlias = str | Metric | Mapping[str, Any] | None
"""A metric, its name, or a mapping with its `type` and parameters. None is a model's own."""


class Scorer:
    """A metric at work on one space. Subclasses may replace any method with a faster one."""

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
        row = (vector if hasattr(vector, "tocsr") else np.asarray(vector, np.float64)).reshape(1, -1)
        row, width = stored_like(row, self.space.matrix), len(self.space.columns)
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
        """The score of every row of `x` with a range of the space's rows. It may be as rough as float32."""
        y = row_range(self.space.matrix, start, stop)
        return np.hstack([self.between(x, row_range(y, *rows)) for rows in row_blocks(y)], dtype=np.float64)

    def against_all(self, x: Matrix) -> Array:
        return self.against(x, 0, len(self.space.rows))

    def shortlists(self, x: Matrix, count: int, leave_out: Sequence[Sequence[int]]) -> Sequence[Array]:
        """For each row of `x`, some rows of the space that include its `count` closest."""
        return shortlists(
            partial(self.against, x), self.comparable, self.metric.is_distance, count, leave_out
        )


class FittedMetric(Metric):
    """A metric whose scorer does the work. Without a space, the rows being compared stand in for one."""

    @abstractmethod
    def scorer(self, space: Space) -> Scorer: ...

    def between(self, x: Matrix, y: Matrix) -> Array:
        rows = stack_rows([stored_like(x, y), y])
        return self.scorer(Space(rows, Axis.numbered(rows.shape[0]), Axis.numbered(rows.shape[1]))).between(
            x, y
        )
