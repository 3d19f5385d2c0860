"""Which of a corpus's terms are counted, as targets and as features."""

from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore._base.arrays import Array
from dsmcore.data.labels import Labels
from dsmcore.data.space import Axis

OTHER = "\0"
"""Stands for all words that hold a place but were not chosen. A row or column with this in its label
is counted, so that marginals are whole, and then dropped."""


@frozen(eq=False, repr=False)
class Vocabulary:
    """`types` lists every term of the corpus, commonest first, with its frequencies.

    `type_of` leads from an id of the corpus's term layer to a type, or to -1 for a token that is no term.
    The three masks have one entry a type. Only a type that holds a place can be a target or a feature.
    """

    types: Axis
    type_of: Array
    holds_place: Array
    is_target: Array
    is_feature: Array
    documents: int

    def __repr__(self) -> str:
        return f"<Vocabulary: {self.is_target.sum():,} targets, {self.is_feature.sum():,} features>"

    @property
    def frequencies(self) -> Array:
        """How often each type occurs."""
        assert self.types.frequencies is not None
        return self.types.frequencies

    @cached_property
    def placed_tokens(self) -> int:
        """How many tokens of the corpus hold a place."""
        return int(self.frequencies[self.holds_place].sum())

    @cached_property
    def rows(self) -> Axis:
        """The targets with their frequencies, commonest first."""
        return self.types.take(np.flatnonzero(self.is_target))

    @cached_property
    def targets(self) -> Labels:
        return self._labels(self.is_target)

    @cached_property
    def features(self) -> Labels:
        return self._labels(self.is_feature)

    @cached_property
    def target_of(self) -> Array:
        """From an id of the term layer to a position in `targets`, or -1 if the token holds no place."""
        return self._positions(self.is_target)

    @cached_property
    def feature_of(self) -> Array:
        """From an id of the term layer to a position in `features`, or -1 if the token holds no place."""
        return self._positions(self.is_feature)

    def _labels(self, chosen: Array) -> Labels:
        others = [OTHER] if (self.holds_place & ~chosen).any() else []
        return Labels([*self.types.labels.take(np.flatnonzero(chosen)), *others])

    def _positions(self, chosen: Array) -> Array:
        by_type = np.where(chosen, np.cumsum(chosen) - 1, np.where(self.holds_place, chosen.sum(), -1))
        return np.append(by_type, -1).astype(np.int32)[self.type_of]
