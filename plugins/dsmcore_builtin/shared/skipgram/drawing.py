"""Drawing the pairs of a sweep from a matrix of counts, in blocks that share no word and no feature."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from attrs import frozen

from dsmcore.toolkit import Array, Sparse, kernel, offsets_of, release_mapped_pages, row_blocks, zeros
from dsmcore_builtin.shared.skipgram.descent import FEATURES, NOISE, SIZE, WORD

PARTS = 16
"""Words and features are each dealt into so many parts, so at most so many threads have work."""
_SPAN = 1 << 21  # Cells between releases. Skipping along a mapped file takes in the pages between too.
_GOLDEN = (5**0.5 - 1) / 2
_MOST_NOISE = 8  # Of one bundle. More would make its step too long.


def dealt(count: int, chance: np.random.Generator) -> Array:
    """A part for each of `count` rows. Each run of rows has one of every part, so parts weigh alike."""
    runs = np.tile(np.arange(PARTS, dtype=np.int8), (-(-count // PARTS), 1))
    return chance.permuted(runs, axis=1).ravel()[:count]


def phases(rows: int, sweeps: int, chance: np.random.Generator) -> Iterator[Array]:
    """For each sweep, where each row's draws start, as a share of their spacing.

    Together the sweeps draw at even steps, so a cell is drawn as often as it should be, give or take once.
    Starts by lot would add noise to the counts. The golden ratio spreads a cell's draws over the sweeps.
    """
    first, turns = chance.random(rows), np.argsort(np.argsort(np.arange(sweeps) * _GOLDEN % 1))
    return ((first + turn / sweeps) % 1 for turn in turns)


@frozen(eq=False)
class Urn:
    """Counts from which a pair is drawn at every `spacing`, with each row's sum and its phase."""

    cells: Sparse
    totals: Array
    spacing: float
    phases: Array

    def blocks(self, rows: Array, part_of: Array, chance: np.random.Generator) -> list[Array]:
        """The bundles of the ascending `rows` in random order, as a table for each part of the features."""
        most = (self.totals[rows] / self.spacing).astype(np.int64) + 2
        room = np.empty((int(np.minimum(2 * most, most // 2 + 2 * PARTS).sum()), FEATURES + 4), np.int32)
        drawn, sizes = np.empty((PARTS, most.max(initial=1)), np.int32), np.empty(PARTS, np.int64)
        drawn[:, 0] = -1
        drawn[part_of[:PARTS], 0] = np.arange(len(part_of[:PARTS]))
        cells, count = (self.cells.indptr, self.cells.indices, self.cells.data), 0
        starts = self.phases[rows] * self.spacing
        for span in row_blocks(self.cells, _SPAN):
            places = np.arange(*rows.searchsorted(span))
            count += _draw(*cells, rows, places, starts, self.spacing, part_of, drawn, sizes, room[count:])
            release_mapped_pages()
        order = chance.permutation(count)
        parts = part_of.take(room[:count, FEATURES]).take(order)
        bundles = zeros((count, FEATURES + 4), np.int32)
        room.take(order.take(np.argsort(parts, kind="stable")), axis=0, out=bundles, mode="clip")
        return [bundles[start:stop] for start, stop in pairwise(offsets_of(np.bincount(parts, None, PARTS)))]


def noise_among(features: Array, weights: Array, count: int, chance: np.random.Generator) -> Array:
    """`count` of the features in random order, each as often as its weight asks, give or take one."""
    shares = np.cumsum(weights)
    ends = (shares / shares[-1] * count + chance.random()).astype(np.int64)
    return chance.permutation(np.repeat(features.astype(np.int32), np.diff(ends, prepend=0)))


@kernel
def _draw(
    offsets: Array,
    columns: Array,
    counts: Array,
    rows: Array,
    places: Array,
    starts: Array,
    spacing: float,
    part_of: Array,
    drawn: Array,
    sizes: Array,
    bundles: Array,
) -> int:
    """Walk along the `rows` at some `places`, draw at every `spacing`, and return how many bundles it made.

    A bundle's features lie in one part, and far apart in the row. The row's noise is spread evenly over the
    parts, wherever its draws fell. `drawn` and `sizes` are room for one row's draws, by part. `drawn` starts
    with any feature of each part, for bundles that have only noise, or with -1 if the part has none.
    """
    filled = 0
    for at in places:
        row = rows[at]
        for part in range(PARTS):
            sizes[part] = 0
        ahead, total = starts[at], 0
        for cell in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            ahead -= counts[cell]
            while ahead < 0:
                own = np.uint64(part_of[np.uint64(columns[cell])])
                drawn[own, np.uint64(sizes[own])] = columns[cell]
                sizes[own] += 1
                ahead, total = ahead + spacing, total + 1
        for part in range(PARTS):
            noise = (total + (at + part) % PARTS) // PARTS if drawn[part, 0] >= 0 else 0
            count = max((sizes[part] + 3) // 4, (noise + _MOST_NOISE - 1) // _MOST_NOISE)
            for first in range(count):
                size, feature = 0, drawn[part, 0]
                for slot in range(4):  # An empty slot repeats the one before.
                    if first + slot * count < sizes[part]:
                        size, feature = size + 1, drawn[part, first + slot * count]
                    bundles[filled, FEATURES + slot] = feature
                bundles[filled, WORD], bundles[filled, SIZE] = row, size
                bundles[filled, NOISE] = (noise + first) // count
                filled += 1
    return filled
