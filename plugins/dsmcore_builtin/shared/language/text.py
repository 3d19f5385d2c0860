"""A corpus as the learners see it: numbered words, in units."""

import numpy as np
from attrs import frozen

from dsmcore.stages import Corpus, Vocabulary
from dsmcore.toolkit import Array, offsets_of


@frozen(eq=False)
class Text:
    """`words` holds rows of the vocabulary, or `unknown` for another term. No unit in `starts` is empty."""

    words: Array
    starts: Array
    unknown: int

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: Vocabulary, unit: str) -> "Text":
        return cls.numbered(corpus, rows_by_id(vocabulary), unit, len(vocabulary.rows))

    @classmethod
    def numbered(cls, corpus: Corpus, numbers: Array, unit: str, unknown: int) -> "Text":
        """`numbers` has an entry for each id of the term layer, which is -1 if that is no term."""
        words = numbers.take(corpus.term_ids)
        return cls(words, corpus.offsets[unit], unknown)._keeping(words >= 0)

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    def known(self) -> "Text":
        return self._keeping(self.words != self.unknown)

    def _keeping(self, kept: Array) -> "Text":
        return Text(self.words[kept], np.unique(offsets_of(kept)[self.starts]), self.unknown)


def rows_by_id(vocabulary: Vocabulary) -> Array:
    """For each id of the term layer: its row, the number of rows if it has none, or -1 if it is no term."""
    chosen = vocabulary.is_target
    return np.append(np.where(chosen, np.cumsum(chosen) - 1, chosen.sum()), -1).astype(np.int32)[
        vocabulary.type_of
    ]
