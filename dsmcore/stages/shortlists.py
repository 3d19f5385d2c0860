"""The rough pass of a search for neighbours, which keeps a few candidates for each query."""

from collections.abc import Callable, Sequence

import numpy as np

from dsmcore._base.arrays import Array

SCORES_AT_ONCE = 1 << 21


def shortlists(
    against: Callable[[int, int], Array],
    comparable: Array,
    lowest_wins: bool,
    count: int,
    leave_out: Sequence[Sequence[int]],
) -> list[Array]:
    """For each query, the `count` rows with the best scores, which `against` gives for a range of rows."""
    height, total = len(leave_out), len(comparable)
    leaders = _Leaders(height, count, lowest_wins)
    barred_for = np.repeat(np.arange(height), [len(rows) for rows in leave_out])
    barred = np.concatenate([np.asarray(rows, np.int64) for rows in leave_out])
    step = max(count, SCORES_AT_ONCE // height)
    for start in range(0, total, step):
        stop = min(start + step, total)
        scores, here = against(start, stop), (start <= barred) & (barred < stop)
        scores[:, np.flatnonzero(~comparable[start:stop])] = leaders.worst
        scores[barred_for[here], barred[here] - start] = leaders.worst
        leaders.offer(scores, start)
    return leaders.rows()


class _Leaders:
    """The best rows so far for each query. Few of the later rows beat them, so little needs sorting."""

    def __init__(self, queries: int, count: int, lowest_wins: bool) -> None:
        self._count, self._sign = count, 1 if lowest_wins else -1
        self._beats = np.less if lowest_wins else np.greater
        self.worst = self._sign * np.inf
        self._bars = np.full(queries, self.worst)
        self._found: list[tuple[Array, Array, Array]] = []

    def offer(self, scores: Array, first_row: int) -> None:
        """Take the scores of every query with the next rows."""
        bars = self._bars.astype(scores.dtype) if first_row else self._first_bars(scores)
        hits = np.flatnonzero(self._beats(scores, bars[:, None]))
        queries, rows = np.divmod(hits, scores.shape[1])
        self._found.append((queries, rows + first_row, scores[queries, rows]))
        if not first_row or sum(len(found[0]) for found in self._found) > 2 * self._count * len(bars):
            self._prune()

    def rows(self) -> list[Array]:
        if len(self._found) > 1:
            self._prune()
        queries, rows, _ = self._found[0]
        return np.split(rows, np.searchsorted(queries, np.arange(1, len(self._bars))))

    def _first_bars(self, scores: Array) -> Array:
        """What at least `count` scores of each query beat: a hair worse than the best of the early rows."""
        early = scores[:, : 256 * self._count]
        place = min(self._count, early.shape[1]) - 1
        last = self._sign * np.partition(self._sign * early, place)[:, place]
        return np.asarray(np.nextafter(last, self.worst))

    def _prune(self) -> None:
        queries, rows, scores = map(np.concatenate, zip(*self._found, strict=True))
        order = np.lexsort((self._sign * scores, queries.astype(np.uint16)))  # Stable, so ties go by row.
        places = np.arange(len(order)) - np.searchsorted(queries[order], queries[order])
        kept, last = order[places < self._count], order[places == self._count - 1]
        self._found = [(queries[kept], rows[kept], scores[kept])]
        self._bars[queries[last]] = scores[last]
