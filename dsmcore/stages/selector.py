"""The stage under a spec's `vocabulary` key chooses the targets and the features."""

from abc import abstractmethod

from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Counts
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.stages.base import Stage


class Selector(Stage):
    """Chooses which terms are targets and features. It stands under a spec's `vocabulary` key."""

    kind = "vocabulary"

    @abstractmethod
    def select(self, corpus: Corpus) -> Vocabulary:
        """Return the `Vocabulary` of a corpus, before anything is counted."""

    @abstractmethod
    def narrow(self, counts: Counts) -> Counts:
        """Return ready counts, which have no corpus, with only the rows and columns that it would choose."""

    def prune(self, counts: Counts) -> Counts:
        """Return the counts without the rows and columns that can be judged only after counting."""
        return counts

    def for_counting(self) -> list[str]:
        """The names of its parameters in use that apply only to counts, and so mean nothing to a learner."""
        return []

    def why_dropped(self, term: str, frequency: int) -> str:
        """Why a term of the corpus is not in the model, as a clause."""
        return "the vocabulary leaves it out"
