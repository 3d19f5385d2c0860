"""The vocabulary by frequency."""

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages.base import param
from dsmcore.stages.selector import Selector
from dsmcore.values.arrays import Array
from dsmcore.values.corpus import Corpus
from dsmcore.values.labels import Labels
from dsmcore.values.space import Axis, Counts
from dsmcore.values.vocabulary import Vocabulary


@frozen
class Frequency(Selector):
    """Keeps the commonest terms. Among equally frequent ones, the first by code point wins."""

    name = "frequency"

    min_count: int = param(1, "Drop terms seen fewer times than this.", at_least=1)
    max_size: int | None = param(None, "Keep at most this many terms.", at_least=1)

    def select(self, corpus: Corpus) -> Vocabulary:
        types, type_of = census(corpus)
        kept = self._kept(types.labels, types.frequencies)
        return Vocabulary(types, type_of, kept, kept, kept, len(corpus.documents))

    def narrow(self, counts: Counts) -> Counts:
        axes = counts.rows, counts.columns
        return counts.take(*(np.flatnonzero(self._kept(axis.labels, axis.totals)) for axis in axes))

    def why_dropped(self, term: str, frequency: int) -> str:
        if frequency < self.min_count:
            return f"`vocabulary.min_count` is {self.min_count}"
        return f"`vocabulary.max_size` keeps only the {self.max_size:,} commonest"

    def _kept(self, labels: Labels, frequencies: Array | None) -> Array:
        assert frequencies is not None
        if not len(labels):
            raise DsmError("The corpus has no words, only punctuation.")
        kept = frequencies >= self.min_count
        if self.max_size:
            kept[labels.ranked(frequencies)[self.max_size :]] = False
        if not kept.any():
            raise DsmError(
                f"Nothing is left after pruning: `vocabulary.min_count` is {self.min_count}, and no term "
                f"occurs more than {frequencies.max():g} times. Lower it, or add text."
            )
        return kept


def census(corpus: Corpus) -> tuple[Axis, Array]:
    """Every term with its frequencies, commonest first, and the place there of each id of the term layer."""
    from dsmcore_builtin.vocabulary.kernels import count_types

    terms = corpus.terms
    labels = Labels(dict.fromkeys(filter(None, terms.labels)))
    tally = np.zeros((len(labels), 3), np.int64)
    count_types(terms.ids, labels.positions(terms.labels), corpus.offsets["document"], tally)
    order = labels.ranked(tally[:, 0])[: np.count_nonzero(tally[:, 0])]
    types = Axis(labels, None, tally[:, 0], tally[:, 1]).take(order)
    return types, types.labels.positions(terms.labels)
