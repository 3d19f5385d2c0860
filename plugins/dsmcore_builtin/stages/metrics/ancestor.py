"""Closeness in a taxonomy."""

import numpy as np

from dsmcore.stages import Metric, Scorer, Space
from dsmcore.toolkit import Array, Matrix, sparse
from dsmcore_builtin.shared.sums import ratio, row_maxima, row_sums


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
        return _Scorer(self, space)


class _Scorer(Scorer):
    def places(self, x: Matrix) -> Array:
        return row_sums(x) > 0
