"""Learners make a space straight from the corpus, in place of a context."""

from abc import abstractmethod

from dsmcore._base.arrays import Array
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.stages.base import Stage, Traits


class Learner(Stage):
    """Makes vectors straight from a corpus, in place of a context. A subclass needs `name` and `learn`."""

    kind = "learner"

    @abstractmethod
    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        """Return a `Space` whose rows are `vocabulary.rows`, with a vector for each.

        Whatever else it learns goes into the space's `parts`, as arrays and labels.
        """

    def traits(self) -> Traits:
        """What is known of its space before it is learned. By default, that it is dense."""
        return Traits(dense=True)

    def why_unrepeatable(self) -> str | None:
        """Why `learn`, if it were called now, would give other numbers each time. The manifest keeps this."""
        return None

    def unseen(self, space: Space, word: str) -> Array | None:
        """A vector in its space for a word that the corpus lacks, if it can make one."""
        return None
