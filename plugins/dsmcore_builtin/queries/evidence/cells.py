"""The occurrences that were counted in a cell, found by running the model's own context again."""

import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Context, Corpus, Labels
from dsmcore.toolkit import Array, offsets_of
from dsmcore_builtin.queries.evidence.counts import Cell, find_cell
from dsmcore_builtin.queries.evidence.lines import Hit, Line, line_of
from dsmcore_builtin.queries.evidence.occurrences import Finder, finder
from dsmcore_builtin.queries.evidence.recounting import contexts, recount

_NEAR = 12
_POSITIONS_AT_ONCE = 1 << 12
_PIECE = re.compile(r"[^\W_]+")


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
    for documents in _likeliest_first(found, term, cell.label):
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


def _likeliest_first(found: Finder, term: str, label: str) -> Iterator[tuple[int, int]]:
    """Ranges of documents that cover the corpus once, beginning with those likeliest to hold the cell.

    A bad guess here costs time, never a line.
    """
    target, *others = _words_in(found, term) or [term]
    positions, others = found.positions(target), [*others, *_words_in(found, label)]
    untried = np.diff(found.corpus.offsets["document"]) > 0
    named = found.corpus.documents.positions([label, label.rpartition(", ")[0]])  # A unit as a feature.
    for documents in chain([named[named >= 0]], _likely_documents(found, positions, others)):
        for document in documents[untried[documents]].tolist():
            if untried[document]:
                untried[document] = False
                yield document, document + 1
    yield from _runs(found.corpus, untried)


def _likely_documents(found: Finder, positions: Array, others: list[str]) -> Iterator[Array]:
    """Documents where another word is near the target, then those with both, then those with the target."""
    ids, tokens = found.ids(others[:1]), np.asarray(found.corpus.term_ids)
    for start in range(0, len(positions) if others else 0, _POSITIONS_AT_ONCE):
        some = positions[start : start + _POSITIONS_AT_ONCE]
        near, inside = found.around(some, _NEAR)
        rows, columns = np.nonzero(np.isin(tokens[near], ids) & inside)
        yield found.documents(some[rows[np.argsort(abs(near[rows, columns] - some[rows]), kind="stable")]])
    if others and len(positions) and len(partners := found.positions(others[0])):
        after = np.searchsorted(partners, positions)
        nearest = partners[np.clip([after - 1, after], 0, len(partners) - 1)]
        documents = found.documents(positions)
        gaps = np.where(found.documents(nearest) == documents, abs(nearest - positions), np.inf).min(axis=0)
        yield documents[np.argsort(gaps, kind="stable")]
    yield found.documents(positions)


def _words_in(found: Finder, label: str) -> list[str]:
    """The corpus's terms in a label such as `bite-nsubj` or `dog:cat`, the longest first."""
    types = found.vocabulary.types.labels
    if label in types:
        return [label]
    pieces = [piece.span() for piece in _PIECE.finditer(label)][:12]
    spans = [(start, stop) for i, (start, _) in enumerate(pieces) for _, stop in pieces[i:]]
    known = [(start, stop) for start, stop in spans if label[start:stop] in types]
    outer = [s for s in known if not any(t != s and t[0] <= s[0] and s[1] <= t[1] for t in known)]
    return sorted((label[start:stop] for start, stop in outer), key=len, reverse=True)


def _runs(corpus: Corpus, wanted: Array) -> Iterator[tuple[int, int]]:
    """The wanted documents, as ranges no longer than a shard."""
    changes = np.flatnonzero(np.diff(wanted)) + 1
    edges = np.union1d(changes, offsets_of([len(shard.documents) for shard in corpus.shards()]))
    return ((first, stop) for first, stop in pairwise(edges.tolist()) if wanted[first])
