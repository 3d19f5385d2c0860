"""The compiled count of terms."""

from dsmcore.kernels import kernel
from dsmcore.values.arrays import Array


@kernel
def count_types(ids: Array, type_of: Array, documents: Array, tally: Array) -> None:
    """Fill `tally`, whose rows are types: occurrences, documents, and the last document seen plus one."""
    for document in range(1, len(documents)):
        for token in range(documents[document - 1], documents[document]):
            kind = type_of[ids[token]]
            if kind >= 0:
                tally[kind, 0] += 1
                tally[kind, 1] += tally[kind, 2] != document
                tally[kind, 2] = document
