"""The sum of counts that were made apart: by threads, one after another within a budget, or by machines."""

import math
from collections.abc import Iterable

import numpy as np

from dsmcore.counting.kernels import sum_runs
from dsmcore.counting.rows import Occurrences, fill_rows
from dsmcore.memory.spool import Spool
from dsmcore.values.arrays import Array, offsets_of, row_blocks, row_range
from dsmcore.values.layer import GrowingLayer, Layer
from dsmcore.values.space import Axis, Counts
from dsmcore.values.vocabulary import Vocabulary


def summed(parts: Iterable[Counts]) -> Counts:
    """Terms and features are matched by label, and come in the order in which they first appear.

    The parts' rows are spooled as they come, so only one part is in hand at a time.
    """
    rows, columns, cells = GrowingLayer(), GrowingLayer(), Spool(np.int32)
    sizes, denominators = [], []
    for part in parts:
        lengths = np.diff(part.cells.indptr)
        rows.add(Layer(np.flatnonzero(lengths), part.terms))
        sizes.append(lengths[lengths > 0])
        denominators.append(part.denominator)
        for span in row_blocks(part.cells, 1 << 20):
            block = row_range(part.cells, *span)
            columns.add(Layer(block.indices, part.features))
            cells.add(block.data)
    terms, features, denominator = rows.layer(), columns.layer(), math.lcm(*denominators)
    factors = np.repeat([denominator // own for own in denominators], list(map(len, sizes)))
    starts, height = offsets_of(np.concatenate(sizes)), len(terms.labels)
    work = np.bincount(terms.ids, np.diff(starts), height).astype(np.int64)
    runs = starts, factors, features.ids, cells.array()
    total = fill_rows(
        sum_runs, Occurrences.of(terms.ids, height), work, len(features.labels), *runs, limited=False
    )
    return Counts.of(total, terms.labels, features.labels, denominator)


def commonest_first(counts: Counts, vocabulary: Vocabulary) -> Counts:
    """Labels of a context's own get an order that does not depend on how the corpus was cut."""
    return counts.take(
        None if counts.terms == vocabulary.targets else commonest(counts.rows),
        None if counts.features == vocabulary.features else commonest(counts.columns),
    )


def commonest(axis: Axis) -> Array:
    """The positions of the labels that were seen, by falling total."""
    assert axis.totals is not None
    order = axis.labels.ranked(axis.totals)
    return np.asarray(order[axis.totals[order] != 0])
