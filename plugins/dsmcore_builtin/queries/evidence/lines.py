"""From places in the corpus to lines of text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from attrs import astuple, frozen

from dsmcore.stages import Corpus
from dsmcore.toolkit import Array, offsets_of
from dsmcore_builtin.queries.evidence.extents import extents
from dsmcore_builtin.shared.text.occurrences import Finder

_REACH = 16
_BESIDE_FAR_FEATURE = 3
_SENTENCE_REACH = 200  # A text without full stops is one sentence.
_LINES_AT_ONCE = 1 << 12
_NONE = np.zeros(0, np.int64)
_AFTER_TOKEN = np.array(["", " ", " … "], object)


@frozen(eq=False)
class Hits:
    """Occurrences of a word or phrase: where each starts and stops, and the feature that it stands with."""

    starts: Array
    stops: Array
    partners: Array
    """The token of each feature, or -1 if it has none, as a document has not."""
    features: Array
    """The name of each feature, or None."""

    @classmethod
    def of(cls, starts: Array, stops: Array, partners: Array | int = -1, features: object = None) -> "Hits":
        """Hits that may all have the same partner or feature."""
        return cls(starts, stops, np.full(len(starts), partners), np.full(len(starts), features, object))

    @classmethod
    def joined(cls, batches: Iterable["Hits"]) -> "Hits":
        """All the hits, in the corpus's order."""
        columns = zip(
            *(astuple(hits, recurse=False) for hits in (cls.of(_NONE, _NONE), *batches)), strict=True
        )
        hits = cls(*map(np.concatenate, columns))
        return hits.take(np.lexsort((hits.partners, hits.starts)))

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, chosen: Array | slice) -> "Hits":
        return Hits(self.starts[chosen], self.stops[chosen], self.partners[chosen], self.features[chosen])


class Line(NamedTuple):
    """One occurrence in the corpus. `left + word + right` is the text as written."""

    document: str
    """The name of its document."""
    left: str
    """The text before the word."""
    word: str
    """The word as it is written there."""
    right: str
    """The text after the word."""
    feature: str | None = None
    """The feature that it stands with, if one was asked for."""
    count: float | None = None  # type: ignore[assignment]
    """What it adds to the count of that feature, which is 1."""
    mark: tuple[int, int] | None = None
    """Where the feature starts and ends in the line's text."""


def lines_at(found: Finder, positions: Array, *, sentences: bool = False) -> list[Line]:
    """The text around single tokens."""
    return lines_of(found, Hits.of(positions, positions + 1), sentences=sentences)


def lines_of(found: Finder, hits: Hits, *, sentences: bool = False) -> list[Line]:
    """The text around each hit, within its document. The way to a distant feature is left out, as `…`."""
    batches = (hits.take(slice(at, at + _LINES_AT_ONCE)) for at in range(0, len(hits), _LINES_AT_ONCE))
    return [line for batch in batches for line in _lines(found, batch, sentences)]


def _lines(found: Finder, hits: Hits, sentences: bool) -> Iterator[Line]:
    word = extents(found, hits.starts, hits.stops)
    marked = (hits.partners >= 0) & ((hits.partners < word[0]) | (hits.partners >= word[1]))
    mark = np.where(marked, extents(found, hits.partners.clip(0), hits.partners.clip(0) + 1), word)
    around = _around(found, word, _REACH, sentences), _around(found, mark, _BESIDE_FAR_FEATURE, sentences)
    text = _Text.of(found.corpus, *around)
    places = (*text.lines, *text.span(*word), *text.span(*mark), marked, found.documents(hits.starts))
    written, names = text.written, found.corpus.documents
    for feature, (first, last, start, end, low, high, has_mark, document) in zip(
        hits.features.tolist(), zip(*(column.tolist() for column in places), strict=True), strict=True
    ):
        left, right = written[first:start].lstrip(" "), written[end:last].rstrip(" ")
        at = (low - start + len(left), high - start + len(left)) if has_mark else None
        yield Line(
            names[document], left, written[start:end], right, feature, None if feature is None else 1, at
        )


def _around(found: Finder, spans: Array, words: int, sentences: bool) -> Array:
    """Two rows: the start and the stop of the tokens that are shown around each span."""
    unit, reach = ("sentence", _SENTENCE_REACH) if sentences else ("document", words)
    reach *= found.tokens_a_word
    first, last = found.bounds(spans[0], unit)[0], found.bounds(spans[1] - 1, unit)[1]
    return np.array([np.maximum(spans[0] - reach, first), np.minimum(spans[1] + reach, last)])


@frozen(eq=False)
class _Text:
    """Many lines written end to end. Each has two runs of tokens, of which the second is mostly empty."""

    written: str
    characters: Array
    """Where each token, and then what follows it, starts in `written`."""
    starts: Array
    """For each line, the tokens of the corpus at which its two runs start."""
    places: Array
    """For each run, how many tokens were written before it."""

    @classmethod
    def of(cls, corpus: Corpus, one: Array, other: Array) -> "_Text":
        starts, stops = np.sort([one[0], other[0]], axis=0), np.sort([one[1], other[1]], axis=0)
        apart = stops[0] < starts[1]
        stops[0], starts[1] = np.where(apart, stops[0], stops[1]), np.where(apart, starts[1], stops[1])
        sizes = (stops - starts).T.ravel()
        places, form = offsets_of(sizes), corpus.layers["form"]
        tokens = np.arange(places[-1]) + np.repeat(starts.T.ravel() - places[:-1], sizes)
        after = np.minimum(corpus.spaces[tokens], 1)
        after[places[1::2][apart] - 1] = 2
        pieces, lengths = [""] * (2 * len(tokens)), np.empty(2 * len(tokens), np.int64)
        pieces[::2] = words = form.labels.take(form.ids[tokens])
        pieces[1::2] = _AFTER_TOKEN[after].tolist()
        lengths[::2], lengths[1::2] = np.fromiter(map(len, words), np.int64), after + (after == 2)
        return cls("".join(pieces), offsets_of(lengths), starts, places)

    @property
    def lines(self) -> tuple[Array, Array]:
        """The characters at which each line starts and ends."""
        edges = self.characters[2 * self.places[::2]]
        return edges[:-1], edges[1:]

    def span(self, starts: Array, stops: Array) -> tuple[Array, Array]:
        """The characters at which some tokens of each line start and end."""
        run, lines = (starts >= self.starts[1]).astype(int), np.arange(len(starts))
        shift = self.places[2 * lines + run] - self.starts[run, lines]
        return self.characters[2 * (starts + shift)], self.characters[2 * (stops + shift) - 1]
