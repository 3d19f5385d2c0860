"""Finding the rows of a space that are closest to some vectors."""

from collections.abc import Iterator, Sequence

import numpy as np

from dsmcore.stages.metric import Scorer
from dsmcore.values.arrays import Array, Matrix

_SCORES_AT_ONCE = 1 << 24
_SPARE = 16


def nearest(
    scorer: Scorer, queries: Matrix, n: int, leave_out: Sequence[Sequence[int]]
) -> Iterator[tuple[Array, Array]]:
    """For each query, the `n` closest rows but those it leaves out, and their scores. Ties go by row."""
    sign = 1 if scorer.metric.is_distance else -1
    unplaced = np.flatnonzero(~scorer.comparable)
    batch = max(1, _SCORES_AT_ONCE // len(scorer.space.rows))
    for start in range(0, queries.shape[0], batch):
        for index, rough in enumerate(sign * scorer.against_all(queries[start : start + batch]), start):
            rough[unplaced] = rough[list(leave_out[index])] = np.inf
            rows = _lowest(rough, n + _SPARE)
            # Scoring the few candidates again makes a neighbour's score equal the pair's own.
            scores = scorer.between(queries[index : index + 1], scorer.space.matrix[rows])[0]
            order = np.argsort(sign * scores, kind="stable")[:n]
            yield rows[order], scores[order]


def _lowest(scores: Array, count: int) -> Array:
    """The positions of the `count` lowest finite scores, in rising order of position."""
    count = min(count, len(scores))
    rows = np.flatnonzero((scores <= np.partition(scores, count - 1)[count - 1]) & (scores < np.inf))
    return np.sort(rows[np.argsort(scores[rows], kind="stable")[:count]])
