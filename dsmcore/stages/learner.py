"""Learners make a space straight from the corpus, in place of a context."""

from abc import abstractmethod

from dsmcore._base.arrays import Array
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.stages.base import Stage, Traits


class Learner(Stage):
    """Whatever else it learns goes into the `parts` of its space, as arrays and labels."""

    kind = "learner"

    @abstractmethod
    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        """A space whose rows are `vocabulary.rows`."""

    def traits(self) -> Traits:
        """What holds of its space."""
        return Traits(dense=True)

    def why_unrepeatable(self) -> str | None:
        """Why `learn`, if it were called now, would give other numbers each time. The manifest keeps this."""
        return None

    def unseen(self, space: Space, word: str) -> Array | None:
        """A vector in its space for a word that the corpus lacks, if it can make one."""
        return None
