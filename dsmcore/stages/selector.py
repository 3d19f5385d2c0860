"""The stage under a spec's `vocabulary` key chooses the targets and the features."""

from abc import abstractmethod

from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Counts
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.stages.base import Stage


class Selector(Stage):
    kind = "vocabulary"

    @abstractmethod
    def select(self, corpus: Corpus) -> Vocabulary:
        """Choose among the terms of a corpus, before counting."""

    @abstractmethod
    def narrow(self, counts: Counts) -> Counts:
        """Make the same choice among ready counts, which have no corpus."""

    def prune(self, counts: Counts) -> Counts:
        """Drop what can be judged only after counting."""
        return counts

    def for_counting(self) -> list[str]:
        """Those of its settings in use that mean nothing to a learner."""
        return []

    def why_dropped(self, term: str, frequency: int) -> str:
        """Why a term of the corpus is not in the model, as a clause."""
        return "the vocabulary leaves it out"
