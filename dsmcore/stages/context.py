"""Contexts say which terms occur with which features."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from attrs import frozen

from dsmcore.data.pairs import Pairs, Shard
from dsmcore.data.space import Counts
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.stages.base import Stage, param


@frozen
class Context(Stage):
    kind = "context"

    weight: float = param(1.0, "What this context's scores are multiplied by, beside others.", above=0)

    @abstractmethod
    def pairs(self, shard: Shard) -> Iterable[Pairs]:
        """The co-occurrences in some documents. They must not depend on how the corpus was cut."""

    def fitted(self, shards: Sequence[Shard]) -> "Context":
        """The context whose `pairs` are those counted in this corpus. Override it to learn from the whole."""
        return self

    def count(self, shards: Sequence[Shard]) -> Counts:
        """The sum of all pairs. Override this only to reach the same counts faster."""
        from dsmcore.data.counting.tally import tally

        return tally(self.fitted(shards).pairs, shards)

    @property
    def separable(self) -> bool:
        """Whether `merge` makes the counts of a corpus from those of its parts, which a budget needs."""
        return type(self).fitted is Context.fitted and type(self).count is Context.count

    @property
    def bytes_a_token(self) -> int:
        """About how much memory `count` takes for each token that it is given."""
        return 8

    def merge(self, parts: Iterable[Counts], vocabulary: Vocabulary) -> Counts:
        """What `count` would give for all the shards together. Override it if `count` has its own order."""
        from dsmcore.data.counting.merging import commonest_first, sum_counts

        return commonest_first(sum_counts(parts), vocabulary)
