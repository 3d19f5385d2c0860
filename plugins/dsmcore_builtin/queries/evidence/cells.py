"""The very occurrences that were counted in a cell, found by running the model's own context again."""

import math
from collections.abc import Iterator

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Context, Labels
from dsmcore.toolkit import Array
from dsmcore_builtin.queries.evidence.counts import Cell, find_cell
from dsmcore_builtin.queries.evidence.lines import Hit, Line, line_of
from dsmcore_builtin.queries.evidence.occurrences import Finder, finder
from dsmcore_builtin.queries.evidence.recounting import contexts, recount
from dsmcore_builtin.queries.evidence.search_order import likeliest_first


def cell_lines(model: Model, term: str, feature: str, n: int | None = None) -> list[Line]:
    """A cell's occurrences in the corpus's order, or `n` of them in which the two words stand close."""
    found, cell = finder(model), find_cell(model, term, feature)
    if cell is None or not cell.count:
        return []
    hits = sorted(_search(contexts(model)[cell.context], found, term, cell, n), key=lambda hit: hit.gap)
    chosen = sorted(hits[:n], key=lambda hit: (hit.target, hit.feature or 0))
    return [line_of(found, hit, feature) for hit in chosen]


def _search(context: Context, found: Finder, term: str, cell: Cell, n: int | None) -> list[Hit]:
    """Find a cell's occurrences, until there are `n` or their weights make up its count."""
    hits, missing = list[Hit](), cell.count
    for documents in likeliest_first(found, term, cell.label):
        new = list(_hits(context, found, documents, term, cell.label))
        hits += new
        missing -= math.fsum(hit.count or 0 for hit in new)
        if abs(missing) <= 1e-11 * cell.count or (missing > 0 and n and len(hits) >= n):
            return hits
        if missing < 0:
            break
    raise DsmError(
        f"The context {context.name!r} no longer finds what it counted for {term!r} and {cell.label!r}. "
        "Its plugin or its files have changed: build the model again."
    )


def _hits(
    context: Context, found: Finder, documents: tuple[int, int], term: str, label: str
) -> Iterator[Hit]:
    focus = found.positions(term) if term in found.vocabulary.targets else None
    for pairs in recount(context, found, documents, focus):
        chosen = np.flatnonzero(_is(pairs.targets, pairs.target_labels, term))
        if len(chosen):
            yield from pairs.hits(chosen[_is(pairs.features[chosen], pairs.feature_labels, label)])


def _is(ids: Array, labels: Labels, label: str) -> Array:
    position = labels.position(label)
    return np.asarray(ids == (-1 if position is None else position))
