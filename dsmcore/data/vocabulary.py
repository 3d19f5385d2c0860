"""Which of a corpus's terms are counted, as targets and as features."""

from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore._base.arrays import Array
from dsmcore.data.labels import Labels
from dsmcore.data.space import Axis

OTHER = "\0"
"""The label that stands for all words that hold a place but were not chosen.

A row or column with this in its label is counted, so that marginals are whole, and then dropped.
"""


@frozen(eq=False, repr=False)
class Vocabulary:
    """The distinct terms (types) of a corpus, and which of them are targets (rows) and features (columns)."""

    types: Axis
    """Every term of the corpus, commonest first, with its frequencies."""
    type_of: Array
    """For each id of the corpus's term layer, its position in `types`, or -1 if it is no term."""
    holds_place: Array
    """For each type, whether its tokens take up room in a window. Only then can it be chosen."""
    is_target: Array
    """For each type, whether it gets a row."""
    is_feature: Array
    """For each type, whether it gets a column."""
    documents: int
    """How many documents the corpus has."""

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
        """The targets, commonest first, and then `OTHER` if any word that holds a place is not one."""
        return self._labels(self.is_target)

    @cached_property
    def features(self) -> Labels:
        """The features, commonest first, and then `OTHER` if any word that holds a place is not one."""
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
