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
    """Says which terms occur with which features. A subclass needs only `name` and `pairs`."""

    kind = "context"

    weight: float = param(1.0, "What this context's scores are multiplied by, beside others.", above=0)

    @abstractmethod
    def pairs(self, shard: Shard) -> Iterable[Pairs]:
        """Yield the co-occurrences in a shard, as any number of `Pairs`.

        Leave out tokens for which `shard.targets` is -1. It is called on several threads at once, and the
        pairs must not depend on how the corpus was cut into shards.
        """

    def fitted(self, shards: Sequence[Shard]) -> "Context":
        """The context whose `pairs` are counted in these shards: by default, this one.

        Override it to learn something from the whole corpus first, and return a context that knows it.
        """
        return self

    def count(self, shards: Sequence[Shard]) -> Counts:
        """The `Counts` of all pairs in the shards. Override it only to reach the same counts faster."""
        from dsmcore.data.counting.tally import tally

        return tally(self.fitted(shards).pairs, shards)

    @property
    def separable(self) -> bool:
        """Whether a corpus may be counted in parts and merged, which a memory budget or a cluster needs.

        It is true unless `fitted` or `count` is overridden. Set it if `merge` still gives the right counts.
        """
        return type(self).fitted is Context.fitted and type(self).count is Context.count

    @property
    def bytes_a_token(self) -> int:
        """About how much memory `count` takes for each token that it is given."""
        return 8

    def merge(self, parts: Iterable[Counts], vocabulary: Vocabulary) -> Counts:
        """Sum the `count` of each part of a corpus into what `count` would give for the whole.

        Override it if `count` has its own order of rows or columns.
        """
        from dsmcore.data.counting.merging import commonest_first, sum_counts

        return commonest_first(sum_counts(parts), vocabulary)
