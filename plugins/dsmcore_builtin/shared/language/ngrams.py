"""Language models: n-gram counts, and the probabilities that smoothing makes of them.

An n-gram's key is `the place of its first n − 1 symbols in their own table × width + its last symbol`.
Each table is sorted by key, so n-grams with one history lie together.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import frozen

from dsmcore.stages import Labels, Learner, Space
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.language.text import SYMBOLS, Stream

Method: TypeAlias = Literal["kneser-ney", "add-k", "none"]


class LanguageModel(ABC):
    """Gives the probability of the next symbol: a word, `UNKNOWN` or, if it has `marks`, `STOP`."""

    def __init__(self, words: Labels, marks: bool) -> None:
        self.words, self.marks, self.symbols = words, marks, Labels(words + SYMBOLS)
        self.unknown, self.stop, self.start = range(len(words), len(words) + 3)
        self.outcomes = len(words) + 1 + marks

    @abstractmethod
    def probabilities(self, stream: Stream) -> Array:
        """The probability of each symbol, given its history. That of `START` means nothing."""

    @abstractmethod
    def following(self, history: Array) -> Array:
        """The probability of each outcome after some symbols."""


class LanguageLearner(Learner):
    """A learner whose space also holds a language model."""

    @abstractmethod
    def language_model(self, space: Space) -> LanguageModel: ...


@frozen
class Smoothing:
    method: Method
    k: float = 1.0
    discount: float = 0.75


def count_ngrams(stream: Stream, order: int, width: int) -> dict[str, Array]:
    """Count n-grams into the parts that `Ngrams` reads. `before-n` is how many kinds precede each."""
    parts = {"keys-1": np.arange(width), "counts-1": np.bincount(stream.symbols, minlength=width)}
    places = stream.symbols.astype(np.int64)
    for n in range(2, order + 1):
        ends = np.flatnonzero(stream.history >= n - 1)
        keys, inverse, counts = np.unique(
            places[ends - 1] * width + stream.symbols[ends], return_inverse=True, return_counts=True
        )
        suffixes = np.empty(len(keys), np.int64)
        suffixes[inverse] = places[ends]
        before = np.bincount(suffixes, minlength=len(parts[f"keys-{n - 1}"]))
        parts |= {f"keys-{n}": keys, f"counts-{n}": counts, f"before-{n - 1}": before}
        places[ends] = inverse
    return parts


class Ngrams(LanguageModel):
    """A language model over the tables that `count_ngrams` makes."""

    def __init__(
        self, words: Labels, marks: bool, order: int, parts: Mapping[str, Any], smoothing: Smoothing
    ) -> None:
        super().__init__(words, marks)
        self.order, self.parts, self.smoothing, self.width = order, parts, smoothing, len(self.symbols)

    def keys(self, n: int) -> Array:
        return np.asarray(self.parts[f"keys-{n}"])

    def probabilities(self, stream: Stream) -> Array:
        chances = np.full(len(stream.symbols), 1 / self.outcomes)
        histories = np.zeros(len(stream.symbols), np.int64)
        for n in range(1, self.order + 1):
            grams, reached = self.find(n, histories, stream.symbols), stream.history >= n - 1
            longest = (stream.history == n - 1) | (n == self.order)
            chances = np.where(reached, self.refined(n, histories, grams, chances, longest), chances)
            histories = np.where(stream.history >= n, np.roll(grams, 1), -1)
        return chances

    def following(self, history: Array) -> Array:
        history, outcomes = history[max(0, len(history) - self.order + 1) :], np.arange(self.outcomes)
        chances = np.full(self.outcomes, 1 / self.outcomes)
        for n in range(1, len(history) + 2):
            place = np.zeros(1, np.int64)
            for length, symbol in enumerate(history[len(history) - n + 1 :], 1):
                place = self.find(length, place, symbol)
            chances = self.refined(n, place, self.find(n, place, outcomes), chances, n == len(history) + 1)
        return chances

    def find(self, n: int, histories: Array, symbols: Array) -> Array:
        """The place of each n-gram in its table, or -1."""
        keys, wanted = self.keys(n), histories * self.width + symbols
        places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[places] == wanted, places, -1) if len(keys) else places

    def refined(self, n: int, histories: Array, grams: Array, lower: Array, longest: Array | bool) -> Array:
        """P(w | h), from the `lower` one of a shorter history. `longest` marks a whole history."""
        counts, totals, kinds = self._tables[n - 1]
        count, total, how = counts[grams], totals[histories], self.smoothing
        if how.method == "add-k":
            return np.where(longest, (count + how.k) / (total + how.k * self.outcomes), lower)
        discount = how.discount if how.method == "kneser-ney" else 0
        mass = np.maximum(count - discount, 0) + discount * kinds[histories] * lower
        return np.where(total > 0, mass / np.maximum(total, 1), lower)

    def opening(self, n: int) -> Array:
        """Which n-grams begin with `START`."""
        keys = self.keys(n)
        return np.asarray(keys == self.start if n == 1 else self.opening(n - 1)[keys // self.width])

    @cached_property
    def _tables(self) -> list[tuple[Array, Array, Array]]:
        """For each order: the counts, and each history's total and followers. The place -1 has 0."""
        tables = []
        for n in range(1, self.order + 1):
            counts = self.parts[f"counts-{n}"]
            if self.smoothing.method == "kneser-ney" and n < self.order:
                counts = np.where(self.opening(n), counts, self.parts[f"before-{n}"])
            counts = counts * (self.keys(n) % self.width != self.start)
            histories, number = self.keys(n) // self.width, len(self.keys(n - 1)) if n > 1 else 1
            sums = (np.bincount(histories, weights, number + 1) for weights in (counts, counts > 0))
            tables.append((np.append(counts, 0), next(sums), next(sums)))
        return tables
