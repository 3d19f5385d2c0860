"""What all ways of counting a word's company in the text have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from dsmcore.stages import Context, Counts, Labels, Space, Vocabulary
from dsmcore.toolkit import Array
from dsmcore_builtin.queries.evidence.lines import Hits
from dsmcore_builtin.queries.evidence.matching import Node
from dsmcore_builtin.queries.evidence.parts import Part


class Source(ABC):
    """One of a model's contexts without its weights: a pair counts once, and has one line.

    A `node` has only the occurrences within the `part` that is given with it.
    """

    suffix: str
    """What the model adds to the names of these features, such as `@2`."""

    @property
    @abstractmethod
    def features(self) -> Labels:
        """All its features, without the suffix. A column is a position in these."""

    @abstractmethod
    def counts(self, node: Node, part: Part | None) -> Array:
        """How often the node stands with each feature."""

    @abstractmethod
    def table(self, node: Node, part: Part | None) -> tuple[Space, Space]:
        """The counts that a measure is fitted on, and the node's row of them, with the marginals."""

    @abstractmethod
    def hits(self, node: Node, columns: Array, part: Part | None) -> Iterator[Hits]:
        """Every pair of the node with one of these features."""

    @abstractmethod
    def example(self, node: Node, column: int, part: Part | None) -> Hits:
        """A few pairs of the node with a feature, to quote one of."""

    @abstractmethod
    def word_of(self, column: int) -> str:
        """What a feature is about: `ships` for `ships-l`, or a paragraph's document."""

    @abstractmethod
    def counter(self) -> tuple[Context, Vocabulary]:
        """A context and a vocabulary that give these pairs for all the model's words at once."""

    @abstractmethod
    def all_counts(self) -> Counts:
        """The counts of all the model's words at once, in the whole corpus."""

    @property
    def listed(self) -> Array | None:
        """For each feature, whether it belongs in a list of collocates. None means that all do."""
        return None

    def documents(self, node: Node, columns: Array) -> Array | None:
        """In how many documents the node stands with each of these features, if that is quickly told."""
        return None

    def names(self, columns: Array) -> Sequence[str]:
        """The model's names for these features."""
        return [label + self.suffix for label in self.features.take(columns)]
