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


@kernel
def dense_core(row_starts: Array, columns: Array, column_starts: Array, rows: Array, least: int) -> Array:
    """Which rows, and then which columns, keep `least` cells once all with fewer are gone.

    Each dropped row or column is visited once, so a long chain of drops costs no more than one pass.
    """
    height = len(row_starts) - 1
    cells = np.concatenate((row_starts[1:] - row_starts[:-1], column_starts[1:] - column_starts[:-1]))
    waiting = list(np.flatnonzero(cells < least))
    while waiting:
        gone = waiting.pop()
        if gone < height:
            crossing = columns[row_starts[gone] : row_starts[gone + 1]].astype(np.int64) + height
        else:
            crossing = rows[column_starts[gone - height] : column_starts[gone - height + 1]].astype(np.int64)
        for other in crossing:
            cells[other] -= 1
            if cells[other] == least - 1:
                waiting.append(other)
    return np.asarray(cells >= least)
