"""Writers of counts, which list only the cells that are filled."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore.files.outputs import drafted
from dsmcore.runtime import tracked
from dsmcore.values.arrays import Array, row_blocks, row_range
from dsmcore.values.space import Space
from dsmcore_builtin.exchange.writing import CELL, all_opened, check_keys, guard_of, opened


def triples(counts: Space, path: Path) -> list[Path]:
    check_keys((*counts.terms, *counts.features), CELL, "triples")
    with drafted(path) as draft, opened(draft) as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(("target", "feature", "count"))
        for rows, columns, numbers in _cells(counts):
            writer.writerows(
                zip(counts.terms.take(rows), counts.features.take(columns), numbers, strict=True)
            )
    return [path]


def matrix_market(counts: Space, path: Path) -> list[Path]:
    check_keys((*counts.terms, *counts.features), CELL, "matrix-market")
    stem = path.name.partition(".mtx")[0]
    paths = [path, path.parent / f"{stem}.rows.txt", path.parent / f"{stem}.columns.txt"]
    with all_opened(paths) as (matrix, *label_files):
        matrix.write(f"%%MatrixMarket matrix coordinate {'integer' if _whole(counts) else 'real'} general\n")
        matrix.write(f"{len(counts.rows)} {len(counts.columns)} {counts.cells.nnz}\n")
        for rows, columns, numbers in _cells(counts):
            matrix.write(
                "".join(map("{} {} {}\n".format, (rows + 1).tolist(), (columns + 1).tolist(), numbers))
            )
        for file, labels in zip(label_files, (counts.terms, counts.features), strict=True):
            file.write(guard_of(labels) + "".join(label + "\n" for label in labels))
    return paths


def _whole(counts: Space) -> bool:
    return counts.denominator == 1 and counts.cells.dtype.kind != "f"


def _cells(counts: Space) -> Iterator[tuple[Array, Array, list[Any]]]:
    ranges = row_blocks(counts.cells)
    for start, stop in tracked(ranges, len(ranges)):
        block = row_range(counts.cells, start, stop)
        numbers = (
            block.data if _whole(counts) else np.divide(block.data, counts.denominator, dtype=np.float64)
        )
        yield np.repeat(np.arange(start, stop), np.diff(block.indptr)), block.indices, numbers.tolist()
