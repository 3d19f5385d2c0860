"""BEAGLE, a memory of each word's company and of the word order around it."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import (
    Axis,
    Corpus,
    Learner,
    ParameterError,
    Shard,
    Space,
    Vocabulary,
    param,
    random_stream,
)
from dsmcore.toolkit import Array, Occurrences, cut, parallel, tracked
from dsmcore_builtin.shared.language.text import Text
from dsmcore_builtin.shared.sums import ratio
from dsmcore_builtin.shared.word_lists import (
    StopWords,
    read_stop_words,
    stop_list_environment,
    stop_words_for,
)
from dsmcore_builtin.stages.contexts.textual import Textual
from dsmcore_builtin.stages.reducers.axes import seed_param

_PLACEHOLDER = -1


@frozen
class Beagle(Learner):
    """BEAGLE (Jones and Mewhort 2007): a word's memory is its context plus its order, each at length one.

    Every word has a random vector. Context is the sum of those of the other words in its sentences. Order
    is the sum of the n-grams around it, each the circular convolution of its words, with a placeholder for
    the word itself. The random vectors have flat spectra, and a word's place in an n-gram shifts its own.
    """

    name = "beagle"

    dimensions: int = param(1024, "The length of a vector: an even number.", at_least=8, at_most=16384)
    longest: int = param(5, "The most words in an n-gram.", at_least=2, at_most=10)
    information: Literal["both", "context", "order"] = param("both", "What the vectors hold.")
    stop_words: StopWords = param(True, "Words that count for order, but not as context. As in `vocabulary`.")
    seed: int = seed_param()

    def __attrs_post_init__(self) -> None:
        if self.dimensions % 2:
            raise ParameterError("dimensions", f"must be even, not {self.dimensions}.")

    def for_language(self, language: str | None) -> Self:
        return evolve(self, stop_words=stop_words_for(self.stop_words, language))

    def environment(self) -> Mapping[str, str]:
        numbers = random_stream(lambda random: random.random(100, np.float32))
        return numbers | stop_list_environment(self.stop_words)

    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        rows = vocabulary.rows
        codes = self.codes(range(len(rows)))
        order = _unit(self._orders(Text.of(corpus, vocabulary, "sentence"), codes))
        vectors = order if self.information == "order" else _unit(self._contexts(corpus, vocabulary, codes))
        if self.information == "both":
            vectors += order
        return Space(vectors, rows, Axis.numbered(self.dimensions), parts={"order": order})

    def codes(self, rows: Sequence[int]) -> Array:
        """The real and imaginary parts of some words' spectra, with room for every shift."""
        length = self.dimensions // 2 - 1 + 2 * (self.longest - 1)
        generators = (np.random.default_rng([self.seed, row + 1]) for row in rows)
        turns = np.array([own.random(length, np.float32) for own in generators])
        return np.stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)], axis=1)

    def vectors(self, codes: Array, place: int = 0) -> Array:
        """The random vectors of words that stand so far to the right of the target."""
        return self._in_time(self._spectra(codes, place))

    def probe(self, left: Sequence[int], right: Sequence[int]) -> Array:
        """The order information of a gap between some words, which are -1 where they are unknown."""
        from dsmcore_builtin.stages.learners.beagle_kernels import sum_orders

        words = np.array([-1, *left, -1, *right, -1])
        stream = np.where(words >= 0, np.arange(len(words)), -1).astype(np.int32)
        gap = np.array([len(left) + 1], np.int32)
        sums = sum_orders(stream, gap, self.codes(words.clip(0).tolist()), self.longest - 1)
        return self._bound(sums[np.newaxis])

    def _orders(self, text: Text, codes: Array) -> Array:
        from dsmcore_builtin.stages.learners.beagle_kernels import sum_orders

        stream = np.insert(np.where(text.words == text.unknown, -1, text.words), text.starts, -1)
        found = Occurrences.of(stream, text.unknown)

        def block(rows: tuple[int, int]) -> Array:
            places = (found.order[found.starts[row] : found.starts[row + 1]] for row in range(*rows))
            return self._bound(np.array([sum_orders(stream, own, codes, self.longest - 1) for own in places]))

        blocks = cut(found.starts, 1 << 14)
        return np.concatenate(list(tracked(parallel(block, blocks), len(blocks))))

    def _contexts(self, corpus: Corpus, vocabulary: Vocabulary, codes: Array) -> Array:
        words = evolve(vocabulary, holds_place=vocabulary.is_target, is_feature=vocabulary.is_target)
        counts = Textual().count([Shard(part, words) for part in corpus.shards()]).cells
        stopped = words.targets.positions(map(corpus.spelling.fold, read_stop_words(self.stop_words)))
        vectors = self.vectors(codes)
        vectors[stopped[stopped >= 0]] = 0
        blocks = (slice(*rows) for rows in cut(counts.indptr, 1 << 18))
        return np.concatenate(list(parallel(lambda rows: counts[rows].astype(np.float32) @ vectors, blocks)))

    def _bound(self, sums: Array) -> Array:
        return self._in_time((sums[:, 0] + 1j * sums[:, 1]) * self._spectra(self.codes([_PLACEHOLDER]), 0))

    def _spectra(self, codes: Array, place: int) -> Array:
        own = codes[:, :, (first := self.longest - 1 + place) : first + self.dimensions // 2 - 1]
        return np.asarray(own[:, 0] + 1j * own[:, 1])

    def _in_time(self, spectra: Array) -> Array:
        """The vectors that have these spectra. The two frequencies that have no phase stay empty."""
        return np.fft.irfft(np.pad(spectra, ((0, 0), (1, 1)))).astype(np.float32)


def _unit(vectors: Array) -> Array:
    return ratio(vectors, np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
