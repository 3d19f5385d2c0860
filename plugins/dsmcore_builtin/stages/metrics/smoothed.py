"""The cell of one word with another, as a reduced matrix restores it."""

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.stages import Metric, Scorer, Space
from dsmcore.toolkit import Array, Matrix
from dsmcore_builtin.shared.sums import row_sums
from dsmcore_builtin.stages.metrics.cosine import exact_products


class Smoothed(Metric):
    """How strongly x has y as a feature, after `two-sided-svd`: the first half of x times the second of y.

    Its distance is the negative, which only serves to rank.
    """

    name = "smoothed"
    symmetric = self_similar = False

    def between(self, x: Matrix, y: Matrix) -> Array:
        half = x.shape[1] // 2
        return exact_products(x[:, :half].astype(np.float64), y[:, y.shape[1] - half :])

    def distance(self, scores: Array) -> Array:
        return 0 - scores

    def check_vectors(self, space: Space) -> None:
        if "sides" not in space.parts:
            raise DsmError("'smoothed' needs the vectors of the reducer `two-sided-svd`, as in `hearst-svd`.")

    def scorer(self, space: Space) -> Scorer:
        return _SmoothedScorer(self, space)


class _SmoothedScorer(Scorer):
    def places(self, x: Matrix) -> Array:
        return row_sums(x, np.abs) > 0
