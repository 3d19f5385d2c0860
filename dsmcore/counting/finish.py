"""What every context's counts go through before they are stored."""

import numpy as np
from attrs import evolve

from dsmcore.values.arrays import Array, with_values
from dsmcore.values.space import Axis, Counts
from dsmcore.values.vocabulary import OTHER, Vocabulary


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
    """An axis of plain words gets their frequencies, unless its context has supplied some."""
    if axis.frequencies is not None or axis.document_frequencies is not None:
        return axis
    positions = types.labels.positions(axis.labels)
    return axis if (positions < 0).any() else evolve(types.take(positions), totals=axis.totals)
