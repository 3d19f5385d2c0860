"""Term stages decide what a token counts as: its stem, its lemma, part of a phrase."""

from abc import abstractmethod

from dsmcore.stages.supplier import Supplier
from dsmcore.values.corpus import Corpus


class Term(Supplier):
    kind = "term"

    @abstractmethod
    def apply(self, corpus: Corpus) -> Corpus:
        """The corpus with new terms. `corpus.terms` holds those of the stage before."""

    def spell(self, word: str) -> str:
        """The term that a word in a query stands for."""
        return word
