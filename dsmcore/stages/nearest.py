"""Finding the rows of a space that are closest to some vectors: a rough pass over all, then an exact one."""

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from dsmcore._base.arrays import Array, Matrix, cut, is_sparse, offsets_of, row_range, stored_like
from dsmcore._base.runtime import progress
from dsmcore.errors import DsmError

if TYPE_CHECKING:
    from dsmcore.stages.metric import Scorer

_QUERIES_AT_ONCE = 1024
_SCORES_AT_ONCE = 1 << 21
_SPARE = 16  # Rounding in the rough pass may misplace a few rows.


def nearest(
    scorer: "Scorer", queries: Matrix, n: int, leave_out: Sequence[Sequence[int]]
) -> Iterator[tuple[Array, Array]]:
    """For each query, the `n` closest rows but those it leaves out, and their scores. Ties go by row."""
    if not isinstance(n, Integral) or n < 1:
        raise DsmError(f"Ask for a whole number of neighbours, at least one, not {n!r}.")
    queries, total = stored_like(queries, scorer.space.matrix), queries.shape[0]
    count = min(n + _SPARE, len(scorer.space.rows))
    batch = max(1, min(_QUERIES_AT_ONCE, _SCORES_AT_ONCE // (4 * count)))
    for start in range(0, total, batch):
        some = row_range(queries, start, start + batch)
        lists = [np.sort(rows) for rows in scorer.shortlists(some, count, leave_out[start : start + batch])]
        for rows, scores in zip(lists, _exact(scorer, some, lists), strict=True):
            order = np.argsort(scores if scorer.metric.is_distance else -scores, kind="stable")[:n]
            yield rows[order], scores[order]
        if total > batch:
            progress(min(start + batch, total), total)


def _exact(scorer: "Scorer", queries: Matrix, lists: Sequence[Array]) -> list[Array]:
    """Scoring the few candidates again makes a neighbour's score equal the pair's own."""
    matrix, sizes = scorer.space.matrix, [len(rows) for rows in lists]
    owners, rows = np.repeat(np.arange(len(lists)), sizes), np.concatenate(lists)
    cells = np.full(len(rows), matrix.shape[1])
    if is_sparse(matrix):
        cells = np.diff(queries.indptr)[owners] + matrix.indptr[rows + 1] - matrix.indptr[rows]
    blocks = (slice(*ends) for ends in cut(offsets_of(cells), 1 << 16))
    scores = np.concatenate([scorer.paired(queries[owners[block]], matrix[rows[block]]) for block in blocks])
    return np.split(scores, np.cumsum(sizes[:-1], dtype=np.int64))


def shortlists(
    scorer: "Scorer", queries: Matrix, count: int, leave_out: Sequence[Sequence[int]]
) -> list[Array]:
    """For each query, the `count` rows with the best rough scores."""
    height, total = queries.shape[0], len(scorer.space.rows)
    leaders = _Leaders(height, count, scorer.metric.is_distance)
    barred_for = np.repeat(np.arange(height), [len(rows) for rows in leave_out])
    barred = np.concatenate([np.asarray(rows, np.int64) for rows in leave_out])
    comparable, step = scorer.comparable, max(count, _SCORES_AT_ONCE // height)
    for start in range(0, total, step):
        stop = min(start + step, total)
        scores, here = scorer.against(queries, start, stop), (start <= barred) & (barred < stop)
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
