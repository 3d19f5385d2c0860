"""Similarities, from 0 to 1, that measure how much of two vectors is shared."""

from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.stages import Metric, Scorer, Space, param
from dsmcore.toolkit import Array, Matrix, sparse
from dsmcore_builtin.shared.sums import ratio, row_maxima, row_sums
from dsmcore_builtin.stages.metrics.cellwise import Cellwise


class Shared(Cellwise):
    """A metric of Σ min(x, y), unless it has another `cell`."""

    needs_non_negative = True

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return np.minimum(x, y)


class Lin(Shared):
    """Σ (x + y) over the features where both are positive, divided by Σ x + Σ y (Lin 1998)."""

    name = "lin"

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return x * (y > 0) + y * (x > 0)

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return share(sums, x_sizes + y_sizes)


@frozen
class Dice(Shared):
    """Twice the number of features where both are not zero, divided by the sum of their numbers of features.

    Weighted, it is 2 Σ min(x, y) / (Σ x + Σ y).
    """

    name = "dice"

    weighted: bool = param(False, "Use the numbers in the cells, not only which cells are filled.")

    @property
    def needs_non_negative(self) -> bool:  # type: ignore[override]
        return self.weighted

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return k * np.minimum(x, y) + (1 - k) * ((x != 0) & (y != 0))

    def constants(self, space: Space) -> float:
        return float(self.weighted)

    def sizes(self, matrix: Matrix) -> Array:
        return row_sums(matrix) if self.weighted else row_sums(matrix, lambda numbers: numbers != 0)

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return share(2 * sums, x_sizes + y_sizes)


class Jaccard(Shared):
    """How much two vectors share, of all that either has: Σ min(x, y) / Σ max(x, y)."""

    name = "jaccard"
    triangle_inequality = True

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return share(sums, x_sizes + y_sizes - sums)


class Ancestor(Metric):
    """How near two words are in a taxonomy: 1 / (1 + the shortest way between them), for `wordnet` models.

    It is the largest 1 / (1/x + 1/y − 1) over the shared features, with each row divided by its largest
    number. A feature is an ancestor, and its number is 1 / (1 + the way up to it).
    """

    name = "ancestor"
    needs_non_negative = True

    def between(self, x: Matrix, y: Matrix) -> Array:
        x, by_column, tops = sparse(x), sparse(y).tocsc(), row_maxima(y)
        scores = np.zeros((x.shape[0], y.shape[0]))
        for row in np.flatnonzero(row_sums(x)):
            own = slice(x.indptr[row], x.indptr[row + 1])
            shared = by_column[:, x.indices[own]].tocoo()
            a = (x.data[own] / x.data[own].max())[shared.col].astype(np.float64)
            b = ratio(shared.data, tops[shared.row].astype(np.float64))
            np.maximum.at(scores[row], shared.row, ratio(a * b, a + b - a * b))
        return scores

    def scorer(self, space: Space) -> Scorer:
        return _AncestorScorer(self, space)


class _AncestorScorer(Scorer):
    def places(self, x: Matrix) -> Array:
        return row_sums(x) > 0


def share(part: Array, whole: Array) -> Array:
    return np.asarray(np.minimum(ratio(part, whole), 1))
