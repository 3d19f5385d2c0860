"""The order in which to search documents for a cell. A bad guess here costs time, never a line."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from dsmcore.toolkit import SHARD_TOKENS, Array, cut
from dsmcore_builtin.queries.evidence.occurrences import Finder

_NEAR = 12
_POSITIONS_AT_ONCE = 1 << 12
_PIECE = re.compile(r"[^\W_]+")


def likeliest_first(found: Finder, term: str, label: str) -> Iterator[tuple[int, int]]:
    """Ranges of documents that cover the corpus once, beginning with those likeliest to hold the cell."""
    target, *others = _words_in(found, term) or [term]
    positions, others = found.positions(target), [*others, *_words_in(found, label)]
    untried = np.diff(found.corpus.offsets["document"]) > 0
    named = found.corpus.documents.positions([label, label.rpartition(", ")[0]])  # A unit as a feature.
    for documents in chain([named[named >= 0]], _suspects(found, positions, others)):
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
