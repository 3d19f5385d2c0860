"""The contexts that best explain each of very many pairs of neighbours, ranked as `explain` ranks them."""

from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.stages import Labels
from dsmcore.toolkit import Array, Sparse, cut, offsets_of, parallel, shown, sparse, tracked, with_values
from dsmcore_builtin.queries.evidence.counting.counts import feature_places, model_sources
from dsmcore_builtin.queries.evidence.explaining.reasons import ATTESTED, SHARED_POWER, STRAY, Reasons
from dsmcore_builtin.queries.evidence.features import feature_space, filled
from dsmcore_builtin.queries.sharing.webpage.packing import Rounded
from dsmcore_builtin.queries.sharing.webpage.words import Words
from dsmcore_builtin.shared.sums import run_totals

REASONS = 4
_CELLS_AT_ONCE = 1 << 19


@frozen(eq=False)
class SharedContexts:
    """A pair is a word with one of its neighbours. A cell is a word with one of the model's features."""

    words: Words
    cells: Array
    """For each pair and each of its `REASONS`, the word's cell and the neighbour's, or -1 for both."""
    parts: Array
    """Each reason's part of all that the pair shares."""
    sizes: Array
    """How many features each pair shares."""
    owners: Array
    """Each cell's word. Cells are in the order of their words."""
    features: Labels
    counts: Array | None
    """How often the text has each cell, if that can be told."""

    @classmethod
    def of(cls, words: Words, only_words: bool) -> "SharedContexts":
        """With `only_words`, a reason is one of the model's words, and so never a document or a sentence."""
        rows = _Rows(words, only_words)
        costs = np.diff(rows.places.indptr)[words.neighbours].sum(axis=1) + rows.places.shape[1] // 8
        blocks = cut(offsets_of(costs), _CELLS_AT_ONCE)
        found = tracked(parallel(rows.best, blocks), len(blocks))
        places, parts, sizes = map(np.concatenate, zip(*found, strict=True))
        is_used = np.bincount(places[places >= 0], minlength=1) > 0
        used, cells = np.flatnonzero(is_used), np.where(places < 0, -1, np.cumsum(is_used)[places] - 1)
        features = feature_space(words.model).features.take(rows.places.indices[used])
        counts = None if rows.counts is None else rows.counts[used]
        return cls(words, cells, parts, sizes, rows.owners[used], features, counts)

    def data(self, kept: Array, cells: Array) -> dict[str, Any]:
        """Only the reasons that are `kept`, which have these `cells`. Each is a place in its word's cells."""
        labels = Labels(dict.fromkeys(features := self.features.take(cells)))
        starts = np.searchsorted(self.owners[cells], np.arange(len(self.words) + 1))
        own = np.searchsorted(cells, self.cells[..., 0]).reshape(len(self.words), -1) - starts[:-1, None]
        return {
            "most": REASONS,
            "cells": np.where(kept, own.reshape(kept.shape), -1),
            "percents": Rounded(100 * self.parts * kept, 1),
            "sizes": self.sizes,
            "starts": starts,
            "labels": list(map(shown, labels)),
            "features": labels.positions(features),
            "counts": None if self.counts is None else Rounded(self.counts[cells], 2 * self.has_fractions),
            "are": "weight" if self.has_fractions else "count",
        }

    @property
    def has_fractions(self) -> bool:
        """Ready counts may have them, and are then no numbers of occurrences."""
        return self.counts is not None and bool((self.counts % 1).any())


class _Rows:
    """The words' rows of features. The arrays have an entry for each cell that is not zero."""

    def __init__(self, words: Words, only_words: bool) -> None:
        space = feature_space(words.model)
        rows = sparse(space.cells[space.terms.positions(words.terms)])
        self.neighbours = words.neighbours
        self.places = with_values(rows, np.arange(1, rows.nnz + 1, dtype=rows.indptr.dtype))
        self.owners = np.repeat(np.arange(len(words), dtype=np.int32), np.diff(rows.indptr))
        self.weights = rows.data.astype(np.float32)
        self.counts = _true_counts(words, rows)
        self.evidence = self._evidence(words, only_words)

    def _evidence(self, words: Words, only_words: bool) -> Array:
        """Above 0 for a well-attested cell. -1 for one that is no reason, such as the word itself."""
        features, everything = self.places.indices, np.arange(self.places.shape[1])
        about = Reasons(words.model, (), None, everything, np.ones(len(everything))).words(everything)
        found = np.zeros(len(features), np.float32)
        if (counts := self.counts) is not None:
            is_stray = np.array([bool(STRAY.fullmatch(word)) for word in about])
            is_attested = (counts >= ATTESTED) & ~is_stray[features]
            found = np.log1p(counts, dtype=np.float32) ** SHARED_POWER * is_attested
            found[(counts <= 0) | (self.owners == words.terms.positions(about)[features])] = -1
        if only_words:
            found[words.model.terms.positions(about)[features] < 0] = -1
        return found

    def best(self, block: tuple[int, int]) -> tuple[Array, Array, Array]:
        """For the pairs of some words: their reasons' two cells and their parts, and how many they share."""
        count = self.neighbours[slice(*block)].size
        pairs, cells, shares = self._shared(*block)
        starts = pairs.searchsorted(np.arange(count + 1))
        sizes, totals = np.diff(starts), run_totals(shares.astype(np.float64), starts)
        merits = self._merits(cells, shares, shares >= np.repeat(totals / sizes.clip(1), sizes))
        best = _largest(merits, pairs, starts)
        places, parts = np.full((count, REASONS, 2), -1), np.zeros((count, REASONS))
        places[best >= 0] = cells.T[chosen := best[best >= 0]]
        parts[best >= 0] = shares[chosen] / totals[pairs[chosen]]
        return places, parts, sizes

    def _shared(self, first: int, stop: int) -> tuple[Array, Array, Array]:
        """Every feature that adds to a pair's cosine: the pair, the two cells, and how much it adds."""
        others = self.neighbours[first:stop].ravel()
        theirs = self.places[others[others >= 0]]
        present, sizes, block = np.flatnonzero(others >= 0), np.diff(theirs.indptr), self.places[first:stop]
        beginnings = np.repeat(present // self.neighbours.shape[1] * block.shape[1], sizes)
        ours = block.toarray().take(beginnings + theirs.indices)
        both = np.flatnonzero(ours > 0)
        pairs, cells = (
            np.repeat(present, sizes).take(both),
            np.array([ours.take(both), theirs.data.take(both)]),
        )
        cells -= 1
        shares = np.multiply(*self.weights.take(cells))
        adds = slice(None) if (shares > 0).all() else shares > 0
        return pairs[adds], cells[:, adds], shares[adds]

    def _merits(self, cells: Array, shares: Array, telling: Array) -> Array:
        """Well-attested features rank above all others."""
        least = np.minimum(*self.evidence.take(cells))
        attested = shares * least + shares.max(initial=0)
        return np.asarray(np.where((least > 0) & telling, attested, shares * (least >= 0)))


def _largest(merits: Array, pairs: Array, starts: Array) -> Array:
    """For each pair, the positions of its `REASONS` highest merits above zero, and then -1."""
    best, merits, sizes = np.full((len(starts) - 1, REASONS), -1), merits.copy(), np.diff(starts)
    for place in range(REASONS if len(merits) else 0):
        highest = np.maximum.reduceat(merits, starts[:-1][sizes > 0])
        winners = np.flatnonzero(
            merits == np.repeat(np.where(highest > 0, highest, np.nan), sizes[sizes > 0])
        )
        winners = winners[np.diff(pairs[winners], prepend=-1) > 0]
        best[pairs[winners], place], merits[winners] = winners, 0
    return best


def _true_counts(words: Words, rows: Sparse) -> Array | None:
    """How often the text has each of the cells of `rows`."""
    if not (sources := model_sources(words.model)):
        return None
    (numbers, columns), found = feature_places(words.model), np.zeros(rows.nnz)
    for number, source in enumerate(sources):
        table, places = source.all_counts(), np.full(len(numbers), -1)
        own, row = np.flatnonzero(numbers == number), np.zeros(len(table.columns) + 1)  # The last is for -1.
        places[own] = table.features.positions(source.features.take(columns[own]))
        for word, term in enumerate(words.terms):
            span = slice(*rows.indptr[word : word + 2])
            seen, counts = filled(table, term)
            row[seen] = counts
            found[span] += row[places[rows.indices[span]]]
            row[seen] = 0
    return found
