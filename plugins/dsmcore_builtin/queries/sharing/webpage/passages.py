"""The sentences that a report quotes. It holds each once, however many quotations it serves."""

from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.toolkit import Array, offsets_of, shown
from dsmcore_builtin.queries.evidence.extents import extents
from dsmcore_builtin.queries.sharing.webpage.packing import Rounded
from dsmcore_builtin.shared.text.occurrences import Finder

_LONGEST = 300
"""A longer sentence is quoted in pieces, since a text without full stops is one sentence."""


@frozen(eq=False)
class Passages:
    """A corpus in passages, which are its sentences."""

    found: Finder

    @cached_property
    def starts(self) -> Array:
        """The token at which each starts, and the number of tokens."""
        sentences = np.asarray(self.found.corpus.offsets["sentence"], np.int64)
        long = np.flatnonzero(np.diff(sentences) > _LONGEST)
        cuts = [np.arange(sentences[i], sentences[i + 1], _LONGEST // 4)[1:-1] for i in long]
        return np.sort(np.concatenate([sentences, *cuts]))

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def at(self, tokens: Array) -> Array:
        """The passage of each token, or -1 for the token -1."""
        return np.searchsorted(self.starts, tokens, "right") - 1

    def within(self, wanted: Array, tokens: int) -> Array:
        """For each passage, whether it is among the first of some `wanted` ones that have so many tokens."""
        firsts, fits = np.full(len(self.lengths), wanted.size), np.zeros(len(self.lengths), bool)
        np.minimum.at(firsts, wanted.ravel(), np.arange(wanted.size))
        numbers = wanted.ravel()[np.sort(firsts[firsts < wanted.size])]
        fits[numbers[np.cumsum(self.lengths[numbers]) <= tokens]] = True
        return fits


@frozen(eq=False)
class Anthology:
    """Some passages in their order. The page numbers their tokens from end to end."""

    passages: Passages
    numbers: Array

    @cached_property
    def tokens(self) -> Array:
        lengths = self.passages.lengths[self.numbers]
        shifts = self.passages.starts[self.numbers] - offsets_of(lengths)[:-1]
        return np.asarray(np.arange(lengths.sum()) + np.repeat(shifts, lengths))

    @cached_property
    def documents(self) -> tuple[Array, Array]:
        """The documents that are quoted, and each passage's place among them."""
        return np.unique(
            self.passages.found.documents(self.passages.starts[self.numbers]), return_inverse=True
        )

    def data(self) -> dict[str, Any]:
        """A token is a place in `forms`, which are commonest first and end in any blank that follows."""
        corpus, starts = self.passages.found.corpus, self.passages.starts
        form = corpus.layers["form"]
        written = 2 * form.ids[self.tokens].astype(np.int64) + (corpus.spaces[self.tokens] > 0)
        counts = np.bincount(written)
        order = np.argsort(-counts, kind="stable")
        used, is_whole = order[: np.count_nonzero(counts)], np.isin(starts, corpus.offsets["sentence"])
        spelled = zip(form.labels.take(used // 2), (used % 2).tolist(), strict=True)
        return {
            "forms": [shown(label) + " " * blank for label, blank in spelled],
            "tokens": np.argsort(order)[written],
            "lengths": self.passages.lengths[self.numbers],
            "follows": np.diff(self.numbers, prepend=-2) == 1,
            "opens": is_whole[self.numbers],
            "closes": is_whole[self.numbers + 1],
            "documents": self.documents[1],
        }

    def places(self, tokens: Array) -> Array:
        """For each of some tokens, how many of those that are quoted come before it."""
        starts, lengths = self.passages.starts[self.numbers], self.passages.lengths[self.numbers]
        own = (np.searchsorted(starts, tokens, "right") - 1).clip(0)
        return np.asarray(offsets_of(lengths)[own] + (tokens - starts[own]).clip(0, lengths[own]))

    def quotations(self, words: Array, marks: Array) -> dict[str, Any]:
        """Where the page finds some tokens of words, or none for -1, each with a token to mark beside it."""
        there, places = words >= 0, np.full((4, len(words)), np.nan)
        if there.any():
            spans = (extents(self.passages.found, own[there], own[there] + 1) for own in (words, marks))
            start, stop, mark, end = self.places(np.vstack(list(spans)))
            places[:, there] = start, stop - start, mark - start, end - mark
        return dict(zip(("starts", "lengths", "gaps", "markLengths"), map(Rounded, places), strict=True))
