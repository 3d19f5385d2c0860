"""A corpus as the learners see it: numbered words, in units."""

import numpy as np
from attrs import frozen

from dsmcore.stages import Corpus, Vocabulary
from dsmcore.toolkit import Array, offsets_of

UNKNOWN, STOP, START = SYMBOLS = "<unk>", "</s>", "<s>"
"""The symbols that are no words. They are numbered in this order, after the words."""


@frozen(eq=False)
class Text:
    """A corpus as numbers. `words` holds rows of the vocabulary, or `unknown` for any other term.

    `starts` has the offsets of the units, none of which is empty.
    """

    words: Array
    starts: Array
    unknown: int

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: Vocabulary, unit: str) -> "Text":
        return cls.numbered(corpus, rows_by_id(vocabulary), unit, len(vocabulary.rows))

    @classmethod
    def numbered(cls, corpus: Corpus, numbers: Array, unit: str, unknown: int) -> "Text":
        """The text in which each id of the term layer becomes its entry in `numbers`. -1 drops a token."""
        words = numbers.take(corpus.term_ids)
        return cls(words, corpus.offsets[unit], unknown)._keeping(words >= 0)

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    def known(self) -> "Text":
        return self._keeping(self.words != self.unknown)

    def _keeping(self, kept: Array) -> "Text":
        return Text(self.words[kept], np.unique(offsets_of(kept)[self.starts]), self.unknown)


@frozen(eq=False)
class Stream:
    """Symbols end to end. `history` says how many of those before each belong to its unit."""

    symbols: Array
    history: Array

    @classmethod
    def of(cls, text: Text, marks: bool) -> "Stream":
        sizes = text.sizes + 2 * marks
        starts = offsets_of(sizes)
        history = np.arange(starts[-1]) - np.repeat(starts[:-1], sizes)
        if not marks:
            return cls(text.words, history)
        symbols = np.full(len(history), text.unknown + 2, np.int32)
        symbols[starts[1:] - 1] = text.unknown + 1
        symbols[(history > 0) & (symbols != text.unknown + 1)] = text.words
        return cls(symbols, history)


def rows_by_id(vocabulary: Vocabulary) -> Array:
    """For each id of the term layer: its row, the number of rows if it has none, or -1 if it is no term."""
    chosen = vocabulary.is_target
    by_type = np.where(chosen, np.cumsum(chosen) - 1, chosen.sum())
    return np.append(by_type, -1).astype(np.int32)[vocabulary.type_of]
