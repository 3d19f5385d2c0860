"""The window of words or characters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import Context, Counts, Labels, Pairs, ParameterError, Shard, Unit, Vocabulary, param
from dsmcore.toolkit import Array, Occurrences, Sparse, count_rows, parallel, submatrix, sum_counts
from dsmcore_builtin.shared.sums import column_sums
from dsmcore_builtin.stages.contexts.labels import compounds
from dsmcore_builtin.stages.contexts.window import (
    Structure,
    Weighting,
    Window,
    character_edges,
    check_enough_text,
    placed_tokens,
)

_WIDEST, _WIDEST_BY_POSITION = 10_000, 50


@frozen
class Surface(Context):
    """The words near a target. Each pair counts in both directions, so `x y x` gives (x, x) twice.

    At distance d, on a side of size n, the weight is 1 (uniform), (n − d + 1) / n (triangular),
    1 / d (inverse-distance) or exp(−d² / 2σ²) (gaussian). In characters, d runs between the two words'
    nearest letters. A structured feature names the target's place: `bite-l` has its target on the left,
    and `bite-l2` two words to the left. Subsampling keeps a token with probability
    √(subsample / its relative frequency), before windows are laid (Mikolov et al. 2013).
    """

    name = "surface"
    separable = True

    window: int = param(5, "How far the window reaches on each side.", at_least=1, at_most=_WIDEST)
    left: int | None = param(None, "How far it reaches to the left, if not so.", at_least=0, at_most=_WIDEST)
    right: int | None = param(None, "The same, to the right.", at_least=0, at_most=_WIDEST)
    distance: Literal["words", "characters"] = param("words", "What the window is measured in.")
    weighting: Weighting = param("uniform", "How weight falls with distance.")
    sigma: float | None = param(None, "The Gaussian's width; by default half a side's size.", at_least=0.25)
    boundary: Unit = param("document", "The unit that a window never leaves.")
    structured: Structure = param(False, "Tell features apart by side (true) or by position.")
    subsample: float | None = param(None, "Thin out words above this relative frequency.", at_least=0)
    seed: int = param(0, "Decides which tokens subsampling keeps.", at_least=0)

    def __attrs_post_init__(self) -> None:
        if not any(self._sizes):
            raise ParameterError("left", "cannot be 0 when `right` is too: the window would be empty.")
        if self.sigma is not None and self.weighting != "gaussian":
            raise ParameterError("sigma", "applies only to `weighting: gaussian`.")
        by_words = self.distance == "words" and max(self._sizes) <= _WIDEST_BY_POSITION
        if self.structured == "position" and not by_words:
            raise ParameterError(
                "structured", f"`position` needs a window of 1 to {_WIDEST_BY_POSITION} words."
            )

    def needs(self) -> tuple[str, ...]:
        return (self.boundary,)

    def pairs(self, shard: Shard) -> Iterator[Pairs]:
        window, targets, features = self._window, shard.targets, shard.features
        for side, own, other, distances in self._neighbours(shard):
            weights = window.weights[side, distances]
            own, other, distances, weights = (part[weights > 0] for part in (own, other, distances, weights))
            pairs = Pairs(targets[own], features[other], weights, window.denominator, own, other)
            if self.structured:
                keys = pairs.features * len(window.suffixes) + window.slots[side, distances]
                keys, ids = np.unique(keys, return_inverse=True)
                pairs = evolve(pairs, features=ids, feature_labels=self._labels(keys, shard))
            yield pairs

    def count(self, shards: Sequence[Shard]) -> Counts:
        if self.subsample:
            check_enough_text(shards[0].vocabulary, self.subsample)
        vocabulary, cells = shards[0].vocabulary, self._cells(shards)
        features = vocabulary.features
        if self.structured:
            keys = np.flatnonzero(column_sums(cells))
            features, cells = self._labels(keys, shards[0]), submatrix(cells, None, keys)
        return Counts.of(cells, vocabulary.targets, features, self._window.denominator)

    def merge(self, parts: Iterable[Counts], vocabulary: Vocabulary) -> Counts:
        counts = sum_counts(parts)
        if not (self.structured and counts.features):
            return counts
        words, _, suffixes = zip(*(label.rpartition("-") for label in counts.features), strict=True)
        slots = Labels(self._window.suffixes).positions(suffixes)
        return counts.take(columns=np.lexsort([slots, vocabulary.features.positions(words)]))

    @property
    def bytes_a_token(self) -> int:
        return 56 if self.distance == "characters" else 14

    @property
    def _sizes(self) -> tuple[int, int]:
        left, right = (self.window if side is None else side for side in (self.left, self.right))
        return left, right

    @cached_property
    def _window(self) -> Window:
        return Window.of(self._sizes, self.weighting, self.sigma, self.structured)

    def _labels(self, keys: Array, shard: Shard) -> Labels:
        return compounds(keys, shard.vocabulary.features, "-", self._window.suffixes)

    def _neighbours(self, shard: Shard) -> Iterator[tuple[int, Array, Array, Array]]:
        """A step outwards at a time: the side, the targets' tokens, their neighbours, and the distances."""
        tokens = placed_tokens(shard, self.subsample, self.seed)
        units = np.append(shard.corpus.unit_ids(self.boundary)[tokens], -1)  # Stops a walk at either end.
        edges = character_edges(shard.corpus) if self.distance == "characters" else None
        focus = shard.focus
        wanted = np.arange(len(tokens)) if focus is None else np.flatnonzero(np.isin(tokens, focus))
        for side, size in enumerate(self._sizes):
            walking = wanted
            for steps in range(1, size + 1):
                step = steps if side else -steps
                walking = walking[units[walking] == units[walking + step]]
                own, other, distances = tokens[walking], tokens[walking + step], np.full(len(walking), steps)
                if edges:
                    distances = edges[0][np.maximum(own, other)] - edges[1][np.minimum(own, other)]
                near = distances <= size
                if not len(walking := walking[near]):
                    break
                yield side, own[near], other[near], distances[near]

    def _cells(self, shards: Sequence[Shard]) -> Sparse:
        from dsmcore_builtin.stages.contexts.kernels import sum_windows

        vocabulary, window = shards[0].vocabulary, self._window
        (features,) = targets = self._streams(shards, lambda shard: [shard.targets])
        if not np.array_equal(vocabulary.is_target, vocabulary.is_feature):
            (features,) = self._streams(shards, lambda shard: [shard.features])
        in_characters = self.distance == "characters"
        edges = self._streams(shards, lambda shard: character_edges(shard.corpus)) if in_characters else None
        occurrences, slots = Occurrences.of(targets[0], len(vocabulary.targets)), len(window.suffixes) or 1
        longest = max(int(np.diff(shard.corpus.offsets[self.boundary]).max(initial=0)) for shard in shards)
        work, width = occurrences.sizes * min(sum(window.sizes), longest), len(vocabulary.features) * slots
        shape = window.sizes, window.weights, window.slots, slots
        return count_rows(sum_windows, occurrences, work, width, features, edges, *shape)

    def _streams(
        self, shards: Sequence[Shard], values: Callable[[Shard], Sequence[Array]]
    ) -> tuple[Array, ...]:
        """Some values of the tokens that hold a place, over the whole corpus, with -1 at every boundary."""
        from dsmcore_builtin.stages.contexts.kernels import lay_stream

        def laid(shard: Shard) -> list[Array]:
            tokens = placed_tokens(shard, self.subsample, self.seed)
            return [lay_stream(each, tokens, shard.corpus.offsets[self.boundary]) for each in values(shard)]

        return tuple(map(np.concatenate, zip(*parallel(laid, shards), strict=True)))
