"""How well models of separate parts of one corpus agree about some words."""

from collections.abc import Iterable
from itertools import permutations

import numpy as np

from dsmcore.stages import Labels, Scorer
from dsmcore.toolkit import Array


class Agreement:
    """Gathers how well the parts of a corpus agree, over all the splits into parts of one size.

    Each figure is an array with a place for each of `words`. `scores` and `near` are about the first word.
    Only `terms` can be neighbours: a part also has words that are too rare for the whole corpus's model.
    """

    def __init__(self, terms: Labels, words: Array, followed: Array, n: int) -> None:
        self._terms, self._words, self._followed, self._n = terms, words, followed, n
        self._kept, self._moves, self._squares, self._gaps = (_Mean(len(words)) for _ in range(4))
        self.scores: list[Array] = []
        """For each split and part, the similarity of each followed term, or NaN if the part lacks it."""
        self.near: list[Array] = []
        """For each part, whether each followed term is among the nearest."""

    def add(self, parts: Iterable[Scorer]) -> None:
        """Take in the models of one split."""
        scores = np.array([self._similarities(part) for part in parts])
        self.scores.append(scores[:, 0, self._followed])
        scores[:, np.arange(len(self._words)), self._words] = np.nan
        closest = np.argpartition(-scores, self._n - 1)[..., : self._n]
        listed, is_near = np.isfinite(np.take_along_axis(scores, closest, -1)), np.zeros(scores.shape, bool)
        np.put_along_axis(is_near, closest, listed, -1)
        self.near += list(is_near[:, 0, self._followed])
        for a, b in permutations(range(len(scores)), 2):
            again = np.take_along_axis(is_near[b], closest[a], -1)
            gaps = scores[b] - scores[a]
            moves = np.take_along_axis(gaps, closest[a], -1).astype(np.float64)
            self._kept.add(np.where(listed[a], again, np.nan))
            self._moves.add(moves)
            self._squares.add(moves**2)
            if a < b:
                self._gaps.add(gaps**2)

    @property
    def kept(self) -> Array:
        """The share of one part's neighbours that another part lists too."""
        return self._kept.value

    @property
    def fall(self) -> Array:
        """How much less similar one part's neighbours are in another part, on average."""
        return np.asarray(np.maximum(-self._moves.value, 0))

    @property
    def spread(self) -> Array:
        """The standard deviation of that fall."""
        return np.asarray(np.sqrt(np.maximum(self._squares.value - self._moves.value**2, 0)))

    @property
    def noise(self) -> Array:
        """The mean squared difference between two parts in the similarity of any term."""
        return self._gaps.value

    def _similarities(self, part: Scorer) -> Array:
        """The similarity of each word with each term, and NaN where the part cannot place either."""
        rows = part.space.terms.positions(self._terms)
        placed = (rows >= 0) & part.comparable[rows]
        scores = np.full((len(self._words), len(rows)), np.nan, np.float32)
        if (found := placed[self._words]).any():
            own = part.metric.similarity(part.against_all(part.space.matrix[rows[self._words[found]]]))
            scores[np.ix_(found, placed)] = own[:, rows[placed]]
        return scores


class _Mean:
    """The running mean of each row's numbers, which is NaN until there is one."""

    def __init__(self, rows: int) -> None:
        self._sums, self._counts = np.zeros(rows), np.zeros(rows)

    def add(self, values: Array) -> None:
        known = np.isfinite(values)
        self._sums += np.where(known, values, 0).sum(axis=1)
        self._counts += known.sum(axis=1)

    @property
    def value(self) -> Array:
        return np.asarray(self._sums / np.where(self._counts, self._counts, np.nan))
