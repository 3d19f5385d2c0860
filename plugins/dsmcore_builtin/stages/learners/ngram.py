"""The n-gram language model."""

from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.stages import Axis, Corpus, Labels, Space, Traits, Vocabulary, param
from dsmcore.toolkit import csr
from dsmcore_builtin.shared.language.ngrams import LanguageLearner, Method, Ngrams, Smoothing, count_ngrams
from dsmcore_builtin.shared.language.text import SYMBOLS, Stream, Text


@frozen
class Ngram(LanguageLearner):
    """A word's probability after the n − 1 before it. Its vector is the counts of the words that follow it.

    With c a count and V the number of outcomes, P(w | h) is c(hw) / c(h) (none), (c(hw) + k) / (c(h) + kV)
    (add-k), or (max(c(hw) − d, 0) + d T(h) P(w | h′)) / c(h) (interpolated Kneser-Ney; Chen and Goodman
    1998). There T(h) counts the different words after h, h′ is h less its first word, and below the highest
    order c counts the different words before an n-gram. Terms that the vocabulary drops are `<unk>`.
    """

    name = "ngram"

    order: int = param(3, "The n of the n-grams.", at_least=1, at_most=5)
    smoothing: Method = param("kneser-ney", "`none` is maximum likelihood.")
    k: float = param(1.0, "What add-k adds. `dsm tune-k` finds the best.", above=0)
    discount: float = param(0.75, "Kneser-Ney's d.", above=0, at_most=1)
    marks: bool = param(True, "Put <s> before each unit, and </s> after it.")
    boundary: Literal["sentence", "paragraph", "document"] = param("sentence", "What an n-gram never leaves.")

    def traits(self) -> Traits:
        return Traits(non_negative=True)

    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        rows, stream = vocabulary.rows, Stream.of(Text.of(corpus, vocabulary, self.boundary), self.marks)
        width = len(rows) + len(SYMBOLS)
        parts = count_ngrams(stream, max(self.order, 2), width)
        starts = np.searchsorted(parts["keys-2"], np.arange(len(rows) + 1) * width)
        keys, counts = parts["keys-2"][: starts[-1]], parts["counts-2"][: starts[-1]]
        cells = csr(counts.astype(np.float32), keys % width, starts, width - 1)
        return Space(cells, rows, Axis(Labels(rows.labels + SYMBOLS[:2])), parts=parts)

    def language_model(self, space: Space) -> Ngrams:
        smoothing = Smoothing(self.smoothing, self.k, self.discount)
        return Ngrams(space.terms, self.marks, self.order, space.parts, smoothing)
