"""The tokens that hold a place in a window, end to end over some shards."""

from collections.abc import Callable, Sequence

import numpy as np

from dsmcore.stages import Shard
from dsmcore.toolkit import Array, offsets_of, parallel
from dsmcore_builtin.stages.contexts.window import character_edges


class Stream:
    """Lays out a value for each such token, with -1 at every boundary of the `unit`."""

    def __init__(self, shards: Sequence[Shard], unit: str) -> None:
        self._shards, self._unit = shards, unit
        self._placed = shards[0].vocabulary.target_of >= 0
        self._starts = offsets_of(list(parallel(self._length, shards)))

    @property
    def longest_unit(self) -> int:
        return max(int(np.diff(shard.corpus.offsets[self._unit]).max(initial=0)) for shard in self._shards)

    def by_term(self, values: Array) -> Array:
        """The stream of `values`, which has an entry for each id of the term layer."""
        return self._laid(values.dtype, lambda shard: (values, shard.corpus.term_ids, self._placed))

    def edges(self) -> tuple[Array, Array]:
        """The streams of where each token's first and last characters stand in its shard."""

        def edge(end: int) -> Array:
            def by_token(shard: Shard) -> tuple[Array, Array, Array]:
                tokens = np.arange(len(shard.corpus))
                return character_edges(shard.corpus)[end], tokens, self._placed[shard.corpus.term_ids]

            return self._laid(np.dtype(np.int64), by_token)

        return edge(0), edge(1)

    def _length(self, shard: Shard) -> int:
        from dsmcore_builtin.stages.contexts.kernels import count_placed

        return count_placed(shard.corpus.term_ids, self._placed) + len(shard.corpus.offsets[self._unit])

    def _laid(
        self, dtype: np.dtype[np.generic], table: Callable[[Shard], tuple[Array, Array, Array]]
    ) -> Array:
        from dsmcore_builtin.stages.contexts.kernels import lay_stream

        stream = np.empty(self._starts[-1], dtype)

        def lay(number: int) -> None:
            shard = self._shards[number]
            lay_stream(*table(shard), shard.corpus.offsets[self._unit], stream[self._starts[number] :])

        list(parallel(lay, range(len(self._shards))))
        return stream
