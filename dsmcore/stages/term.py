"""Term stages decide what a token counts as: its stem, its lemma, part of a phrase."""

from abc import abstractmethod
from typing import ClassVar

from dsmcore.data.corpus import Corpus
from dsmcore.stages.base import Supplier


class Term(Supplier):
    """Turns the terms of a corpus into others. Several such stages apply in order."""

    kind = "term"
    word_by_word: ClassVar[bool] = False
    """Whether each word's term is `spell` of it, as a stem is. A model then remembers these terms, and finds
    its words in another `environment` too."""

    @abstractmethod
    def apply(self, corpus: Corpus) -> Corpus:
        """The corpus with new terms. `corpus.terms` holds those of the stage before."""

    def spell(self, word: str) -> str:
        """The term that a word in a query stands for."""
        return word
