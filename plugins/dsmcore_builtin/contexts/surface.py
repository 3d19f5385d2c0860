"""The word window."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.runtime import parallel, tracked
from dsmcore.stages.base import param
from dsmcore.stages.context import Context
from dsmcore.values.arrays import Array, csr, cut, offsets_of, stack_rows
from dsmcore.values.corpus import Unit
from dsmcore.values.pairs import Pairs, Shard
from dsmcore.values.space import Counts
from dsmcore_builtin.contexts.subsampling import placed_tokens


@frozen
class Surface(Context):
    """The words near a target. Each pair counts in both directions, so `x y x` gives (x, x) twice."""

    name = "surface"

    window: int = param(5, "How far the window reaches on each side.", at_least=1, at_most=100_000)
    weighting: Literal["uniform", "triangular"] = param("uniform", "How weight falls with distance.")
    boundary: Unit = param("document", "The unit that a window never leaves.")
    subsample: float | None = param(None, "Thin out words above this relative frequency.", at_least=0)
    seed: int = param(0, "Decides which tokens subsampling keeps.", at_least=0)

    def needs(self) -> tuple[str, ...]:
        return (self.boundary,)

    def pairs(self, shard: Shard) -> Iterator[Pairs]:
        tokens = placed_tokens(shard, self.subsample, self.seed)
        units = shard.corpus.unit_ids(self.boundary)[tokens]
        weights, denominator = self._weights()
        for distance, weight in enumerate(weights[: len(tokens)], 1):
            first = np.flatnonzero(units[:-distance] == units[distance:])
            left, right = tokens[first], tokens[first + distance]
            for targets, features in (left, right), (right, left):
                cells = shard.targets[targets], shard.features[features]
                yield Pairs(*cells, np.full(len(first), weight), denominator, targets, features)

    def count(self, shards: Sequence[Shard]) -> Counts:
        from dsmcore_builtin.contexts.kernels import count_rows, sort_positions

        vocabulary, (weights, denominator) = shards[0].vocabulary, self._weights()
        targets, features = np.concatenate(list(parallel(self._stream, shards)), axis=1)
        starts = offsets_of(np.bincount(targets + 1, minlength=len(vocabulary.targets) + 1)[1:])
        positions, width = np.empty(starts[-1], np.int64), len(vocabulary.features)
        sort_positions(targets, starts.copy(), positions)

        def rows(span: tuple[int, int]) -> object:
            cells, columns, sizes = count_rows(
                features, positions, starts[span[0] : span[1] + 1], weights, width
            )
            cells = cells.astype(np.int32 if cells.max(initial=0) < 2**31 else np.int64)
            return csr(cells, columns.copy(), offsets_of(sizes), width)

        spans = cut(starts, (1 << 20) // len(weights))
        cells = stack_rows(list(tracked(parallel(rows, spans), len(spans))))
        return Counts.of(cells, vocabulary.targets, vocabulary.features, denominator)

    def _weights(self) -> tuple[Array, int]:
        if self.weighting == "triangular":
            return np.arange(self.window, 0, -1), self.window
        return np.ones(self.window, np.int64), 1

    def _stream(self, shard: Shard) -> Array:
        """The targets and the features that hold a place, with -1 at every boundary."""
        tokens = placed_tokens(shard, self.subsample, self.seed)
        boundaries = np.searchsorted(tokens, shard.corpus.offsets[self.boundary])
        return np.insert(np.stack([shard.targets[tokens], shard.features[tokens]]), boundaries, -1, axis=1)
