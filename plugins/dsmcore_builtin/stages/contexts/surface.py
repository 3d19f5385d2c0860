"""The window of words or characters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import ClassVar, Literal

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import Context, Counts, Labels, Pairs, ParameterError, Shard, Unit, Vocabulary, param
from dsmcore.toolkit import Array, Occurrences, Sparse, count_rows, submatrix, sum_counts
from dsmcore_builtin.shared.sums import column_sums
from dsmcore_builtin.stages.contexts.labels import compounds
from dsmcore_builtin.stages.contexts.stream import Stream
from dsmcore_builtin.stages.contexts.window import (
    WHOLE,
    Structure,
    Weighting,
    Window,
    character_edges,
    shares_by_type,
    shares_of,
)

_WIDEST, _WIDEST_BY_POSITION = 10_000, 50


@frozen
class Surface(Context):
    """The words near a target. Each pair counts in both directions, so `x y x` gives (x, x) twice.

    At distance d, on a side of size n, the weight is 1 (uniform), (n − d + 1) / n (triangular),
    1 / d (inverse-distance) or exp(−d² / 2σ²) (gaussian). In characters, d runs between the two words'
    nearest letters. A structured feature names the target's place: `bite-l` has its target on the left,
    and `bite-l2` two words to the left.

    Subsampling (Mikolov et al. 2013) draws no lots. A token has the share p = √(subsample / its relative
    frequency), and at most 1. Two tokens lie at the distance 1 + Σ p over the tokens between them, and
    count for p₁ · p₂ · the weight at that distance, which falls evenly between whole distances.
    """

    name = "surface"
    version = 2
    changes: ClassVar[Mapping[int, str]] = {2: "subsamples by expectation and not by lot"}
    retired = ("seed",)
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
        shares = shares_of(shard.vocabulary, self.subsample).take(shard.corpus.term_ids).astype(np.int64)
        for side, own, other, distances in self._neighbours(shard, shares):
            weights, slots = window.weigh(side, distances, shares[own] * shares[other])
            own, other, weights, slots = (part[weights > 0] for part in (own, other, weights, slots))
            pairs = Pairs(targets[own], features[other], weights, window.denominator, own, other)
            if self.structured:
                keys = pairs.features * len(window.suffixes) + slots
                keys, ids = np.unique(keys, return_inverse=True)
                pairs = evolve(pairs, features=ids, feature_labels=self._labels(keys, shard))
            yield pairs

    def count(self, shards: Sequence[Shard]) -> Counts:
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
        return 56 if self.distance == "characters" else 16

    @property
    def _sizes(self) -> tuple[int, int]:
        left, right = (self.window if side is None else side for side in (self.left, self.right))
        return left, right

    @cached_property
    def _window(self) -> Window:
        return Window.of(self._sizes, self.weighting, self.sigma, self.structured, bool(self.subsample))

    def _labels(self, keys: Array, shard: Shard) -> Labels:
        return compounds(keys, shard.vocabulary.features, "-", self._window.suffixes)

    def _most_features(self, vocabulary: Vocabulary) -> int:
        """How many different features a window can hold: most, where the commonest words stand together."""
        if not self.subsample or self.distance == "characters":
            return sum(self._sizes)
        shares = shares_by_type(vocabulary, self.subsample)[vocabulary.holds_place]
        lengths = np.cumsum(np.sort(shares), dtype=np.int64)
        return sum(
            (int(np.searchsorted(lengths, size * WHOLE)) + 1) * (size if self.structured == "position" else 1)
            for size in self._sizes
        )

    def _neighbours(self, shard: Shard, shares: Array) -> Iterator[tuple[int, Array, Array, Array]]:
        """A step outwards at a time: the side, the targets' tokens, their neighbours, and the distances."""
        tokens = np.flatnonzero(shares)
        units = np.append(shard.corpus.unit_ids(self.boundary)[tokens], -1)  # Stops a walk at either end.
        lengths = np.cumsum(shares)
        firsts, lasts = lengths - shares + WHOLE, lengths
        if self.distance == "characters":
            firsts, lasts = (edge * WHOLE for edge in character_edges(shard.corpus))
        focus = shard.focus
        wanted = np.arange(len(tokens)) if focus is None else np.flatnonzero(np.isin(tokens, focus))
        for side, size in enumerate(self._sizes):
            walking = wanted
            for step in count(1) if side else count(-1, -1):
                walking = walking[units[walking] == units[walking + step]]
                own, other = tokens[walking], tokens[walking + step]
                distances = firsts[np.maximum(own, other)] - lasts[np.minimum(own, other)]
                near = distances < (size + 1) * WHOLE
                if not len(walking := walking[near]):
                    break
                yield side, own[near], other[near], distances[near]

    def _cells(self, shards: Sequence[Shard]) -> Sparse:
        from dsmcore_builtin.stages.contexts.kernels import sum_windows

        vocabulary, window = shards[0].vocabulary, self._window
        stream = Stream(shards, self.boundary)
        if self.subsample:
            targets, shares = stream.by_term(vocabulary.target_of, shares_of(vocabulary, self.subsample))
        else:
            [targets], shares = stream.by_term(vocabulary.target_of), None
        same = np.array_equal(vocabulary.is_target, vocabulary.is_feature)
        [features] = [targets] if same else stream.by_term(vocabulary.feature_of)
        edges = stream.edges() if self.distance == "characters" else None
        occurrences, slots = Occurrences.of(targets, len(vocabulary.targets)), len(window.suffixes) or 1
        width = len(vocabulary.features) * slots
        work = occurrences.sizes * min(self._most_features(vocabulary), stream.longest_unit)
        shape = window.sizes, window.weights, window.slots, slots
        return count_rows(sum_windows, occurrences, work, width, features, shares, edges, *shape)
