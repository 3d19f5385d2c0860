"""The general drift: how much a typical word differs, and which words differ by more."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from dsmcore.toolkit import Array
from dsmcore_builtin.shared.usage.difference import LEVEL, Difference
from dsmcore_builtin.shared.usage.study import Study, Usage
from dsmcore_builtin.shared.usage.tails import false_discovery_rates

_PEERS = 301
FEWEST_PEERS = 10
"""Fewer words than this tell nothing of the drift."""
_FEW_PEERS, _USES_OF_A_PEER = 31, 600
_WIDEST, _MOST_WORDS = 50, 20


@frozen(eq=False)
class Ranking:
    """Words, each set against those that are about as common. Every array has an entry for each word."""

    drift: Array
    """The median effect of those words."""
    beyond: Array
    """How far the word's effect lies above theirs, in their standard deviations."""
    q: Array
    """The false discovery rate of the claim that the word's effect exceeds `drift`."""

    @classmethod
    def of(cls, differences: Sequence[Difference], counts: Array) -> "Ranking":
        effects, order = np.array([each.effect for each in differences]), np.argsort(counts, kind="stable")
        peers = np.lib.stride_tricks.sliding_window_view(effects[order], min(_PEERS, len(order)))
        low, middle, high = np.quantile(peers, [0.16, 0.5, 0.84], axis=1)
        own = (np.argsort(order) - _PEERS // 2).clip(0, len(peers) - 1)
        drift, spread = middle[own].clip(0), (high - low)[own] / 2
        chances = np.array([each.p_above(usual) for each, usual in zip(differences, drift, strict=True)])
        return cls(drift, (effects - drift) / spread.clip(1e-3), false_discovery_rates(chances))

    @property
    def exceeds(self) -> Array:
        return self.q < LEVEL

    @property
    def order(self) -> Array:
        """The words that clearly exceed the drift, and then the rest, each by falling `beyond`."""
        return np.lexsort([-self.beyond, ~self.exceeds])


def drift_near(study: Study, types: Array) -> list[float | None]:
    """For each of a few types, the median effect of some words that are about as common, if there are any."""
    if study.uses.encoder or sum(study.design.widths) > _WIDEST or len(types) > _MOST_WORDS:
        return [None] * len(types)  # It would take minutes.
    counts = study.counts
    usable = np.flatnonzero((counts > 0) & (study.uses.rows >= 0))
    gaps = (np.abs(np.log(counts[usable] / max(count, 1))) for count in counts[types])
    peers = [usable[np.argsort(gap, kind="stable")[:_FEW_PEERS]] for gap in gaps]
    tested = np.unique(np.concatenate([usable[:0], *peers]))
    found = dict(zip(tested.tolist(), study.each(tested, Usage.difference, _USES_OF_A_PEER), strict=True))
    effects = ([each.effect for peer in own.tolist() if (each := found[peer])] for own in peers)
    return [max(float(np.median(own)), 0.0) if len(own) >= FEWEST_PEERS else None for own in effects]
