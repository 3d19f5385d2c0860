"""Neighbour rank: a distance made of places in another metric's lists of neighbours."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import FittedMetric, Metric, ParameterError, Scorer, Space, param
from dsmcore.toolkit import Array, Matrix, make_stage, progress, row_range, stack_rows, stored_like
from dsmcore_builtin.shared.sums import row_sums

BACKWARD_LIMIT = 20_000
_SCORES_AT_ONCE = 1 << 23
_ROUGH, _EXACT = 1e-3, 1e-12  # How far apart two equal scores may come out, relative to the largest.


@frozen
class NeighbourRank(FittedMetric):
    """y's place among x's neighbours under another metric: 1 for the nearest, and 0 for x itself.

    Tied neighbours share the better place. To list neighbours by backward rank takes the scores of all
    pairs, and is refused for more than 20,000 terms.
    """

    name = "neighbour-rank"
    is_distance = True

    metric: str = param("cosine", "The metric that ranks: a name, or '{type: minkowski, p: 3}' in quotes.")
    direction: Literal["forward", "backward", "mean"] = param(
        "forward", "y's place among x's neighbours, x's among y's, or the mean of both."
    )

    def __attrs_post_init__(self) -> None:
        if isinstance(self._ranking(), NeighbourRank):
            raise ParameterError("metric", "must be another metric than neighbour-rank.")

    @property
    def symmetric(self) -> bool:  # type: ignore[override]
        return self.direction == "mean"

    @property
    def needs_non_negative(self) -> bool:  # type: ignore[override]
        return self._ranking().needs_non_negative

    def scorer(self, space: Space) -> Scorer:
        return _RankScorer(self, self._ranking().scorer(space))

    def _ranking(self) -> Metric:
        ranking: Metric = make_stage("metric", self.metric)
        return ranking


class _RankScorer(Scorer):
    metric: NeighbourRank

    def __init__(self, metric: NeighbourRank, ranking: Scorer) -> None:
        super().__init__(metric, ranking.space)
        self._ranking, self._sign = ranking, 1 if ranking.metric.is_distance else -1

    @property
    def comparable(self) -> Array:
        return self._ranking.comparable

    def places(self, x: Matrix) -> Array:
        return self._ranking.places(x)

    def between(self, x: Matrix, y: Matrix) -> Array:
        def forward(x: Matrix, y: Matrix) -> Array:
            ranks = [self._ranks(*listed, y) for listed in self._lists(x)]
            return np.array(ranks).reshape(x.shape[0], y.shape[0])

        return self._directed(lambda: forward(x, y), lambda: forward(y, x).T)

    def paired(self, x: Matrix, y: Matrix) -> Array:
        def forward(x: Matrix, y: Matrix) -> Array:
            firsts = np.flatnonzero(np.append(1, row_sums(x[1:] - x[:-1], np.abs)))  # Repeats share a list.
            runs = zip(self._lists(x[firsts]), pairwise([*firsts, x.shape[0]]), strict=True)
            return np.concatenate([self._ranks(*listed, row_range(y, *run)) for listed, run in runs])

        if not x.shape[0]:
            return np.zeros(0)
        return self._directed(lambda: forward(x, y), lambda: forward(y, x))

    def shortlists(self, x: Matrix, count: int, leave_out: Sequence[Sequence[int]]) -> Sequence[Array]:
        if self.metric.direction == "forward":
            return self._ranking.shortlists(x, count, leave_out)
        if self.metric.direction == "mean":
            return [self._mutual(row_range(x, i, i + 1), count, rows) for i, rows in enumerate(leave_out)]
        if len(self.space.rows) > BACKWARD_LIMIT:
            raise DsmError(
                f"Neighbours by backward rank compare all pairs, which is refused for more than "
                f"{BACKWARD_LIMIT:,} terms. This model has {len(self.space.rows):,}. Use `direction: mean`."
            )
        return super().shortlists(x, count, leave_out)

    def _mutual(self, x: Matrix, count: int, leave_out: Sequence[int]) -> Array:
        """The `count` rows of best mean rank. That is at least half the forward rank, so few are tried."""
        depth = 2 * count
        while True:
            rows = self._ranking.shortlists(x, depth, [leave_out])[0]
            ranks = self.between(x, self.space.matrix[rows])[0]
            best = np.lexsort((rows, ranks))[:count]
            if len(rows) < depth or 2 * ranks[best[-1]] <= depth:
                return np.asarray(rows[best])
            depth = min(2 * depth, int(2 * ranks[best[-1]]))

    def _directed(self, forward: Callable[[], Array], backward: Callable[[], Array]) -> Array:
        if self.metric.direction == "mean":
            return np.asarray((forward() + backward()) / 2)
        return forward() if self.metric.direction == "forward" else backward()

    def _lists(self, x: Matrix) -> Iterator[tuple[Matrix, Array]]:
        """Each row of `x`, and how far it is from every row of the space."""
        x, step = stored_like(x, self.space.matrix), max(1, _SCORES_AT_ONCE // len(self.space.rows))
        for start in range(0, x.shape[0], step):
            scores = self._sign * self._ranking.against_all(row_range(x, start, start + step))
            scores[:, ~self.comparable] = np.nan  # Neither closer nor farther than anything.
            yield from ((row_range(x, i, i + 1), row) for i, row in enumerate(scores, start))
            if x.shape[0] > step:
                progress(start + len(scores), x.shape[0])

    def _ranks(self, x: Matrix, rough: Array, y: Matrix) -> Array:
        """The place of each row of `y` among the neighbours of the one row `x`."""
        asked = stack_rows([stored_like(y, x), x])
        exact = self._sign * self._ranking.between(x, asked)[0]
        scale = np.nanmax(np.abs(rough), initial=np.abs(exact).max())
        scores = np.sort(self._settled(x, rough, np.sort(exact), _ROUGH * scale))
        closer = np.searchsorted(scores, exact - _EXACT * scale)
        is_listed = np.searchsorted(scores, exact[-1] + _EXACT * scale, "right") > closer[-1]
        ranks = 1.0 + closer - (is_listed & (closer > closer[-1]))  # x is no neighbour of its own.
        alike = np.flatnonzero(np.abs(exact - exact[-1]) <= _EXACT * scale)
        ranks[alike[row_sums(asked[alike] - x[0 * alike], np.abs) == 0]] = 0
        return np.asarray(ranks[:-1])

    def _settled(self, x: Matrix, rough: Array, marks: Array, doubt: float) -> Array:
        """The rough scores, made exact wherever they are too close to a mark to tell the side."""
        low, high = np.searchsorted(marks, rough - doubt), np.searchsorted(marks, rough + doubt, "right")
        near = np.flatnonzero(high > low)
        near = near[(high[near] - low[near] > 1) | (marks[low[near]] != rough[near])]  # Spares the zeros.
        scores = rough.astype(np.float64)
        if len(near):
            scores[near] = self._sign * self._ranking.between(x, self.space.matrix[near])[0]
        return scores
