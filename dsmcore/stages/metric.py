"""Metrics say how close two vectors are."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.stages.base import Stage, Traits
from dsmcore.values.arrays import Array, Matrix, row_blocks, row_range, values
from dsmcore.values.space import Space


class Metric(Stage):
    kind = "metric"
    is_distance: ClassVar[bool] = False
    """Whether a lower score means closer."""
    symmetric: ClassVar[bool] = True
    triangle_inequality: ClassVar[bool] = False
    needs_non_negative: ClassVar[bool] = False

    @abstractmethod
    def between(self, x: Matrix, y: Matrix) -> Array:
        """The score of every row of `x` with every row of `y`."""

    def similarity(self, scores: Array) -> Array:
        return 1 / (1 + scores) if self.is_distance else scores

    def distance(self, scores: Array) -> Array:
        return scores if self.is_distance else 1 - scores

    def check(self, traits: Traits) -> None:
        """Refuse vectors that this metric cannot compare."""
        if self.needs_non_negative and traits.non_negative is False:
            raise DsmError(f"{self.name!r} needs vectors with no negative numbers, and these can have some.")

    def check_vectors(self, space: Space) -> None:
        if self.needs_non_negative:
            self.check(Traits(non_negative=bool(values(space.cells).min(initial=0) >= 0)))

    def scorer(self, space: Space) -> "Scorer":
        """What answers queries about one space. Override it to prepare something once for all of them."""
        return Scorer(self, space)


class Scorer:
    """A metric at work on one space."""

    def __init__(self, metric: Metric, space: Space) -> None:
        self.metric, self.space = metric, space

    @property
    def comparable(self) -> Array:
        """For each row, whether the metric can place it. Under cosine, a zero vector has no place."""
        return np.ones(len(self.space.rows), bool)

    def against_all(self, x: Matrix) -> Array:
        """The score of every row of `x` with every row of the space. It may be as rough as float32."""
        matrix = self.space.matrix
        return np.hstack([self.metric.between(x, row_range(matrix, *rows)) for rows in row_blocks(matrix)])

    def between(self, x: Matrix, y: Matrix) -> Array:
        """The exact score of every row of `x` with every row of `y`."""
        return self.metric.between(x, y)

    def paired(self, x: Matrix, y: Matrix) -> Array:
        """The exact score of each row of `x` with the same row of `y`."""
        steps = range(0, x.shape[0], 32)
        return np.concatenate([[], *(self.between(x[i : i + 32], y[i : i + 32]).diagonal() for i in steps)])
