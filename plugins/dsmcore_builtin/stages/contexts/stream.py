"""The tokens that hold a place in a window, end to end over some shards."""

from collections.abc import Callable, Sequence

import numpy as np

from dsmcore.stages import Shard
from dsmcore.toolkit import Array, offsets_of, parallel
from dsmcore_builtin.stages.contexts.window import character_edges

_Table = tuple[Array, Array, Sequence[Array]]  # Each token's key, and for each key: is it placed, its values.


class Stream:
    """Lays out a value for each such token, with -1 at every boundary of the `unit`."""

    def __init__(self, shards: Sequence[Shard], unit: str) -> None:
        self._shards, self._unit = shards, unit
        self._placed = shards[0].vocabulary.target_of >= 0
        self._starts = offsets_of(list(parallel(self._length, shards)))

    @property
    def longest_unit(self) -> int:
        return max(int(np.diff(shard.corpus.offsets[self._unit]).max(initial=0)) for shard in self._shards)

    def by_term(self, *values: Array) -> list[Array]:
        """The streams of one or two arrays of `values`, which have an entry for each id of the term layer."""
        dtypes = [own.dtype for own in values]
        return self._laid(dtypes, lambda shard: (shard.corpus.term_ids, self._placed, values))

    def edges(self) -> tuple[Array, Array]:
        """The streams of where each token's first and last characters stand in its shard."""

        def by_token(shard: Shard) -> _Table:
            corpus = shard.corpus
            return np.arange(len(corpus)), self._placed[corpus.term_ids], character_edges(corpus)

        firsts, lasts = self._laid([np.dtype(np.int64)] * 2, by_token)
        return firsts, lasts

    def _length(self, shard: Shard) -> int:
        from dsmcore_builtin.stages.contexts.kernels import count_placed

        return count_placed(shard.corpus.term_ids, self._placed) + len(shard.corpus.offsets[self._unit])

    def _laid(self, dtypes: Sequence[np.dtype[np.generic]], table: Callable[[Shard], _Table]) -> list[Array]:
        from dsmcore_builtin.stages.contexts.kernels import lay_stream

        streams = [np.empty(self._starts[-1], dtype) for dtype in dtypes]

        def lay(number: int) -> None:
            shard = self._shards[number]
            keys, placed, values = table(shard)
            own, *beside = zip(values, (stream[self._starts[number] :] for stream in streams), strict=True)
            lay_stream(keys, placed, shard.corpus.offsets[self._unit], own, beside[0] if beside else None)

        list(parallel(lay, range(len(self._shards))))
        return streams
