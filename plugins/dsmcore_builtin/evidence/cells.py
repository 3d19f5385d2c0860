"""The very occurrences that were counted in a cell.

The model's own context runs again, on a few documents. Labels only suggest which to try first: the search
ends when it has enough lines or has found the cell's whole count, so it is right for any plugin's context.
"""

import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.model import Model
from dsmcore.stages.context import Context
from dsmcore.values.arrays import Array, cut
from dsmcore.values.corpus import SHARD_TOKENS
from dsmcore.values.labels import Labels
from dsmcore.values.pairs import Pairs, Shard
from dsmcore_builtin.evidence.features import Cell, find_cell
from dsmcore_builtin.evidence.lines import Hit, Line, line_of
from dsmcore_builtin.evidence.memory import per_model
from dsmcore_builtin.evidence.occurrences import Finder, finder

_NEAR = 12
_POSITIONS_AT_ONCE = 1 << 13
_PIECE = re.compile(r"[^\W_]+")


def cell_lines(model: Model, term: str, feature: str, n: int | None = None) -> list[Line]:
    """Up to `n` of a cell's occurrences, in the corpus's order. Those whose two words stand close go first."""
    found, cell = finder(model), find_cell(model, term, feature)
    if cell is None or not cell.count:
        return []
    hits, missing = list[Hit](), cell.count
    for first, stop in _likeliest_first(found, term, cell.label):
        new = _hits(_contexts(model)[cell.context], found, first, stop, term, cell)
        hits += new
        missing -= math.fsum(hit.count for hit in new)
        if (complete := abs(missing) <= 1e-9 * cell.count) or missing < 0 or (n and len(hits) >= n):
            break
    if not complete and (missing < 0 or not n or len(hits) < n):
        raise DsmError(
            f"The context no longer finds what it counted for {term!r} and {feature!r}. "
            "Its plugin or its files have changed: build the model again."
        )
    chosen = sorted(sorted(hits, key=lambda hit: hit.gap)[:n], key=lambda hit: (hit.target, hit.feature or 0))
    return [line_of(found, hit, feature) for hit in chosen]


@per_model
def _contexts(model: Model) -> list[Context]:
    return model.stages("context")


def _hits(context: Context, found: Finder, first: int, stop: int, term: str, cell: Cell) -> list[Hit]:
    """The pairs of one cell in documents `first` to `stop`."""
    vocabulary, start = found.vocabulary, int(found.corpus.offsets["document"][first])
    hits: list[Hit] = []
    for pairs in context.pairs(Shard(found.corpus.part(first, stop), vocabulary)):
        chosen = np.flatnonzero(_is(pairs.targets, pairs.target_labels or vocabulary.targets, term))
        if len(chosen):
            labels = pairs.feature_labels or vocabulary.features
            hits += _placed(context, pairs, chosen[_is(pairs.features[chosen], labels, cell.label)], start)
    return hits


def _is(ids: Array, labels: Labels, label: str) -> Array:
    position = labels.position(label)
    return np.asarray(ids == (-1 if position is None else position))


def _placed(context: Context, pairs: Pairs, chosen: Array, start: int) -> Iterator[Hit]:
    if pairs.target_positions is None:
        raise DsmError(
            f"The context {context.name!r} does not say where its pairs stand, so it has no lines."
        )
    weights = np.ones(len(chosen)) if pairs.weights is None else pairs.weights[chosen]
    counts = (weights.astype(int) if pairs.denominator == 1 else weights / pairs.denominator).tolist()
    features = (
        np.full(len(chosen), -1) if pairs.feature_positions is None else pairs.feature_positions[chosen]
    )
    for target, feature, count in zip(pairs.target_positions[chosen], features, counts, strict=True):
        if count:
            yield Hit(start + int(target), start + int(feature) if feature >= 0 else None, count)


def _likeliest_first(found: Finder, term: str, label: str) -> Iterator[tuple[int, int]]:
    """Ranges of documents that cover the corpus once, beginning with those likeliest to hold the cell."""
    target, *others = _words_in(found, term) or [term]
    positions, others = found.positions(target), [*others, *_words_in(found, label)]
    untried = np.diff(found.corpus.offsets["document"]) > 0
    for documents in _suspects(found, positions, others):
        for document in documents[untried[documents]].tolist():
            if untried[document]:
                untried[document] = False
                yield document, document + 1
    yield from _runs(found.corpus.offsets["document"], untried)


def _suspects(found: Finder, positions: Array, others: list[str]) -> Iterator[Array]:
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


def _runs(offsets: Array, wanted: Array) -> Iterator[tuple[int, int]]:
    """The wanted documents, as ranges no longer than a shard."""
    changes = np.flatnonzero(np.diff(wanted)) + 1
    edges = np.union1d(changes, list(chain.from_iterable(cut(offsets, SHARD_TOKENS))))
    return ((first, stop) for first, stop in pairwise(edges.tolist()) if wanted[first])
