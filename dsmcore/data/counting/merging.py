"""The sum of counts that were made apart: by threads, one after another within a budget, or by machines."""

import math
from collections.abc import Iterable

import numpy as np
from attrs import evolve

from dsmcore._base.arrays import Array, offsets_of, row_blocks, row_range, with_values
from dsmcore._base.memory.spool import Spool
from dsmcore.data.counting.rows import Occurrences, count_rows
from dsmcore.data.layer import GrowingLayer, Layer
from dsmcore.data.space import Axis, Counts
from dsmcore.data.vocabulary import OTHER, Vocabulary


def sum_counts(parts: Iterable[Counts]) -> Counts:
    """The sum of several `Counts`, with terms and features matched by label.

    Labels come in the order in which they first appear. Only one part is in memory at a time.
    """
    from dsmcore.data.counting.kernels import sum_runs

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
    occurrences, runs = Occurrences.of(terms.ids, height), (starts, factors, features.ids, cells.array())
    total = count_rows(sum_runs, occurrences, work, len(features.labels), *runs, limited=False)
    return Counts.of(total, terms.labels, features.labels, denominator)


def commonest_first(counts: Counts, vocabulary: Vocabulary) -> Counts:
    """The counts with a context's own labels by falling total, whichever way the corpus was cut."""
    return counts.take(
        None if counts.terms == vocabulary.targets else counts.rows.commonest_first(),
        None if counts.features == vocabulary.features else counts.columns.commonest_first(),
    )


def finish(counts: Counts, vocabulary: Vocabulary) -> Counts:
    """Drop what was counted only for the marginals, and add what the vocabulary knows about the words."""
    counts = counts.take(_chosen(counts.rows), _chosen(counts.columns))
    cells, placed = counts.cells, vocabulary.types.take(np.flatnonzero(vocabulary.holds_place))
    if cells.dtype == np.int64 and cells.data.max(initial=0) < 2**31:
        cells = with_values(cells, cells.data.astype(np.int32))
    return evolve(
        counts,
        cells=cells,
        rows=_described(counts.rows, placed),
        columns=_described(counts.columns, placed),
        documents=counts.documents or vocabulary.documents,
    )


def _chosen(axis: Axis) -> Array | None:
    wanted = np.array([OTHER not in label for label in axis.labels], bool)
    return None if wanted.all() else np.flatnonzero(wanted)


def _described(axis: Axis, types: Axis) -> Axis:
    """The axis with its words' frequencies, if it has only plain words and its context supplied none."""
    if axis.frequencies is not None or axis.document_frequencies is not None:
        return axis
    positions = types.labels.positions(axis.labels)
    return axis if (positions < 0).any() else evolve(types.take(positions), totals=axis.totals)
