"""What the queries ask of a language model."""

from abc import ABC, abstractmethod

import numpy as np
from attrs import frozen

from dsmcore.stages import Labels, Learner, Space
from dsmcore.toolkit import Array, offsets_of
from dsmcore_builtin.shared.language.text import Text

UNKNOWN, STOP, START = SYMBOLS = "<unk>", "</s>", "<s>"
"""They are numbered in this order, after the words."""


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


class LanguageModel(ABC):
    """Its outcomes are the words, `UNKNOWN` and, if it has `marks`, `STOP`."""

    def __init__(self, words: Labels, marks: bool) -> None:
        self.words, self.marks, self.symbols = words, marks, Labels(words + SYMBOLS)
        self.unknown, self.stop, self.start = range(len(words), len(words) + 3)
        self.outcomes = len(words) + 1 + marks

    @abstractmethod
    def probabilities(self, stream: Stream) -> Array:
        """Of each symbol, given its history. That of `START` means nothing."""

    @abstractmethod
    def following(self, history: Array) -> Array:
        """The probability of each outcome after some symbols."""


class LanguageLearner(Learner):
    """A learner whose space also holds a language model."""

    @abstractmethod
    def language_model(self, space: Space) -> LanguageModel: ...
