"""Writers of counts, which list only the cells that are filled."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore.stages import Space
from dsmcore.toolkit import Array, csv_cell, drafted, drafted_together, row_blocks, row_range, sparse, tracked
from dsmcore_builtin.queries.outputs import opened
from dsmcore_builtin.queries.sharing.vector_writers import CELL, check_keys, guard_of, is_listed, receipt


def triples(counts: Space, path: Path) -> list[Path]:
    check_keys((*counts.terms, *counts.features), CELL, "triples")
    terms, features = (np.array(list(map(csv_cell, own)), object) for own in (counts.terms, counts.features))
    with drafted(path) as draft, opened(draft) as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(("target", "feature", "count"))
        for rows, columns, numbers in _cells(counts):
            writer.writerows(zip(terms[rows], features[columns], numbers, strict=True))
    return [path]


def matrix_market(counts: Space, path: Path) -> list[Path]:
    check_keys((*counts.terms, *counts.features), CELL, "matrix-market")
    stem = path.name.partition(".mtx")[0]
    lists = [path.parent / f"{stem}.{axis}.txt" for axis in ("rows", "columns")]
    with drafted_together({path: True} | {own: is_listed(own, path) for own in lists}) as (main, *drafts):
        for draft, labels in zip(drafts, (counts.terms, counts.features), strict=True):
            with opened(draft) as file:
                file.write(guard_of(labels) + "".join(label + "\n" for label in labels))
        with opened(main) as file:
            file.writelines(_matrix_text(counts, receipt(drafts)))
    return [path, *lists]


def _matrix_text(counts: Space, comment: str) -> Iterator[str]:
    yield f"%%MatrixMarket matrix coordinate {'integer' if _whole(counts) else 'real'} general\n"
    yield f"% {comment}\n{len(counts.rows)} {len(counts.columns)} {sparse(counts.cells).nnz}\n"
    for rows, columns, numbers in _cells(counts):
        yield "".join(map("{} {} {}\n".format, (rows + 1).tolist(), (columns + 1).tolist(), numbers))


def _whole(counts: Space) -> bool:
    return counts.denominator == 1 and counts.cells.dtype.kind != "f"


def _cells(counts: Space) -> Iterator[tuple[Array, Array, list[Any]]]:
    ranges = row_blocks(counts.cells)
    for start, stop in tracked(ranges, len(ranges)):
        block = sparse(row_range(counts.cells, start, stop))
        numbers = block.data if _whole(counts) else block.data.astype(np.float64) / counts.denominator
        yield np.repeat(np.arange(start, stop), np.diff(block.indptr)), block.indices, numbers.tolist()
