"""The compiled loops of the vocabulary."""

import numpy as np

from dsmcore.toolkit import Array, kernel, prefetch


@kernel
def count_types(ids: Array, type_of: Array, documents: Array, tally: Array) -> None:
    """Fill `tally`, whose rows are types: occurrences, documents, and the last document seen plus one."""
    for document in range(1, len(documents)):
        for token in range(documents[document - 1], documents[document]):
            if token + 32 < len(ids):
                prefetch(type_of, ids[np.uint64(token + 32)])
                prefetch(tally, 3 * np.int64(type_of[np.uint32(ids[np.uint64(token + 16)])]))
            kind = np.uint32(type_of[np.uint32(ids[np.uint64(token)])])
            tally[kind, 0] += 1
            tally[kind, 1] += tally[kind, 2] != document
            tally[kind, 2] = document


def dense_core(row_starts: Array, columns: Array, column_starts: Array, rows: Array, least: int) -> Array:
    """Which rows, and then which columns, keep `least` cells once all with fewer are gone.

    Each dropped row or column is visited once, so a long chain of drops costs no more than one pass.
    """
    cells = np.concatenate([np.diff(row_starts), np.diff(column_starts)])
    dropped = np.argsort(cells >= least, kind="stable")
    _drop(row_starts, columns, column_starts, rows, least, cells, dropped, int((cells < least).sum()))
    return np.asarray(cells >= least)


@kernel
def _drop(
    row_starts: Array,
    columns: Array,
    column_starts: Array,
    rows: Array,
    least: int,
    cells: Array,
    dropped: Array,
    waiting: int,
) -> None:
    """Take the first `waiting` of `dropped` out of `cells`, and then those that this leaves with too few."""
    height = len(row_starts) - 1
    while waiting:
        waiting -= 1
        gone = dropped[waiting]
        is_row = gone < height
        first = row_starts[gone] if is_row else column_starts[gone - height]
        stop = row_starts[gone + 1] if is_row else column_starts[gone - height + 1]
        for cell in range(first, stop):
            other = columns[cell] + height if is_row else rows[cell]
            cells[other] -= 1
            if cells[other] == least - 1:
                dropped[waiting] = other
                waiting += 1
