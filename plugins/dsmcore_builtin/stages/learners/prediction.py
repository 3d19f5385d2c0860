"""Prediction models, which gensim trains on this corpus's own terms."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from attrs import frozen

from dsmcore import Observer
from dsmcore.errors import require
from dsmcore.stages import (
    Axis,
    Corpus,
    Labels,
    Learner,
    ParameterError,
    Space,
    Traits,
    Unit,
    Vocabulary,
    library_versions,
    param,
    random_stream,
)
from dsmcore.toolkit import Array, observer, threads
from dsmcore_builtin.shared.language.text import Text
from dsmcore_builtin.stages.reducers.axes import dimensions_param, seed_param

_LONGEST_SENTENCE = 10_000  # gensim drops what comes after so many words.


@frozen
class Word2vec(Learner):
    """Skip-gram or CBOW with negative sampling (Mikolov et al. 2013), trained by gensim.

    Its threads update the vectors in no fixed order, so two runs differ unless it is `repeatable`.
    """

    name = "word2vec"

    method: Literal["skip-gram", "cbow"] = param(
        "skip-gram", "Predict the context from the word, or the reverse."
    )
    dimensions: int = dimensions_param(300, at_most=10_000)
    window: int = param(5, "How far the window reaches on each side.", at_least=1, at_most=10_000)
    boundary: Unit = param("document", "The unit that a window never leaves.")
    subsample: float | None = param(
        1e-4, "Thin out words above this relative frequency.", at_least=0, at_most=0.5
    )
    negative: int = param(5, "How many negative samples go with a pair.", at_least=1, at_most=1000)
    epochs: int = param(5, "How often to go through the corpus.", at_least=1, at_most=10_000)
    repeatable: bool = param(False, "Train on one thread, which gives the same vectors every time.")
    seed: int = seed_param()

    def needs(self) -> tuple[str, ...]:
        return (self.boundary,)

    def traits(self) -> Traits:
        return Traits(dense=True, non_negative=False)

    def environment(self) -> Mapping[str, str]:
        require("gensim", "word2vec")
        return library_versions("gensim") | random_stream(lambda random: random.random(100, np.float32))

    def why_unrepeatable(self) -> str | None:
        if self._workers == 1:
            return None
        advice = "`learner.repeatable: true` uses one."
        return f"gensim trained on {self._workers} threads, in no fixed order. {advice}"

    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        rows = vocabulary.rows
        trained = self._trained(require("gensim.models", "word2vec").Word2Vec, corpus, vocabulary)
        return Space(trained[list(rows.labels)], rows, Axis.numbered(self.dimensions))

    @property
    def _workers(self) -> int:
        return 1 if self.repeatable else threads()

    def _trained(self, kind: Any, corpus: Corpus, vocabulary: Vocabulary, **more: int) -> Any:
        text, rows = Text.of(corpus, vocabulary, self.boundary).known(), vocabulary.rows
        model = kind(
            sg=int(self.method == "skip-gram"),
            vector_size=self.dimensions,
            window=self.window,
            sample=self.subsample or 0,
            negative=self.negative,
            min_count=1,
            seed=self.seed,
            workers=self._workers,
            **more,
        )
        frequencies = np.asarray(rows.frequencies).tolist()
        model.build_vocab_from_freq(dict(zip(rows.labels, frequencies, strict=True)))
        sentences = _Sentences(text, rows.labels, self.epochs, observer())
        model.train(sentences, total_words=len(text.words), epochs=self.epochs)
        return model.wv


@frozen
class Fasttext(Word2vec):
    """word2vec in which a word is the mean of its own vector and those of its character n-grams.

    Bojanowski et al. (2017), trained by gensim. An unseen word gets the mean of its n-grams alone.
    """

    name = "fasttext"

    shortest: int = param(3, "The fewest characters in an n-gram.", at_least=1, at_most=20)
    longest: int = param(6, "The most.", at_least=1, at_most=20)
    buckets: int = param(200_000, "How many vectors the n-grams share.", at_least=1, at_most=10_000_000)

    def __attrs_post_init__(self) -> None:
        if self.longest < self.shortest:
            raise ParameterError("longest", f"must be at least `shortest`, which is {self.shortest}.")

    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        rows, grams = vocabulary.rows, {"min_n": self.shortest, "max_n": self.longest, "bucket": self.buckets}
        trained = self._trained(require("gensim.models", "word2vec").FastText, corpus, vocabulary, **grams)
        parts = {"buckets": trained.vectors_ngrams}
        return Space(trained[list(rows.labels)], rows, Axis.numbered(self.dimensions), parts=parts)

    def unseen(self, space: Space, word: str) -> Array | None:
        hashes = require("gensim.models.fasttext", "word2vec").ft_ngram_hashes
        buckets = hashes(word.encode(errors="replace").decode(), self.shortest, self.longest, self.buckets)
        return np.asarray(space.parts["buckets"])[buckets].mean(axis=0) if buckets else None


class _Sentences:
    """A text as lists of words. gensim goes through them once an epoch, on a thread of its own."""

    def __init__(self, text: Text, words: Labels, epochs: int, watcher: Observer) -> None:
        self._text, self._words, self._watcher = text, np.array(words, object), watcher
        self._done, self._total = 0, epochs * len(text.words)

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in pairwise(self._text.starts.tolist()):
            for first in range(start, end, _LONGEST_SENTENCE):
                yield self._words[self._text.words[first : min(end, first + _LONGEST_SENTENCE)]].tolist()
            self._done += end - start
            self._watcher.advanced(self._done, self._total)
