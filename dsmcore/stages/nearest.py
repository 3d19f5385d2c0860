"""Finding the rows of a space that are closest to some vectors: a rough pass over all, then an exact one."""

from collections.abc import Iterator, Sequence
from numbers import Integral

import numpy as np

from dsmcore._base.arrays import Array, Matrix, cut, is_sparse, offsets_of, row_range, sparse, stored_like
from dsmcore._base.runtime import progress
from dsmcore.errors import DsmError
from dsmcore.stages.metric import Scorer
from dsmcore.stages.shortlists import SCORES_AT_ONCE

_QUERIES_AT_ONCE = 1024
_SPARE = 16  # Rounding in the rough pass may misplace a few rows.


def nearest(
    scorer: Scorer, queries: Matrix, n: int, leave_out: Sequence[Sequence[int]]
) -> Iterator[tuple[Array, Array]]:
    """For each row of `queries`, yield the `n` closest rows of the scorer's space, and their scores.

    The closest comes first, and ties go by row. `leave_out[i]` lists the rows that query i may not find.
    """
    if not isinstance(n, Integral) or n < 1:
        raise DsmError(f"Ask for a whole number of neighbours, at least one, not {n!r}.")
    queries, total = stored_like(queries, scorer.space.matrix), queries.shape[0]
    count = min(n + _SPARE, len(scorer.space.rows))
    batch = max(1, min(_QUERIES_AT_ONCE, SCORES_AT_ONCE // (4 * count)))
    for start in range(0, total, batch):
        some = row_range(queries, start, start + batch)
        lists = [np.sort(rows) for rows in scorer.shortlists(some, count, leave_out[start : start + batch])]
        for rows, scores in zip(lists, _exact(scorer, some, lists), strict=True):
            order = np.argsort(scores if scorer.metric.is_distance else -scores, kind="stable")[:n]
            yield rows[order], scores[order]
        if total > batch:
            progress(min(start + batch, total), total)


def _exact(scorer: Scorer, queries: Matrix, lists: Sequence[Array]) -> list[Array]:
    """The exact scores of each query's candidates, so that a neighbour's score equals the pair's own."""
    matrix, sizes = scorer.space.matrix, [len(rows) for rows in lists]
    owners, rows = np.repeat(np.arange(len(lists)), sizes), np.concatenate(lists)
    cells = np.full(len(rows), matrix.shape[1])
    if is_sparse(matrix):
        cells = np.diff(sparse(queries).indptr)[owners] + matrix.indptr[rows + 1] - matrix.indptr[rows]
    blocks = (slice(*ends) for ends in cut(offsets_of(cells), 1 << 16))
    scores = np.concatenate([scorer.paired(queries[owners[block]], matrix[rows[block]]) for block in blocks])
    return np.split(scores, np.cumsum(sizes[:-1], dtype=np.int64))
