"""A dsmcore plugin that adds one association measure and one context."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from attrs import frozen

import dsmcore
from dsmcore.stages import Context, Contingency, Floats, Labels, Measure, Pairs, Shard, Stage, param


class DeltaP(Measure):
    """ΔP, how much likelier the feature is with the target than without it: a / R − c / (N − R)."""

    name = "delta-p"

    def score(self, t: Contingency) -> Floats:
        return t.a / t.R - t.c / (t.N - t.R)


@frozen
class Frame(Context):
    """The two words around a target: in `the dog barks`, `dog` has the feature `the _ barks`."""

    name = "frame"

    boundary: Literal["sentence", "document"] = param("sentence", "The unit that a frame never leaves.")

    def pairs(self, shard: Shard) -> Iterator[Pairs]:
        tokens = np.flatnonzero(shard.targets >= 0)  # The others are punctuation or too rare.
        units = shard.corpus.unit_ids(self.boundary)[tokens]
        middle = 1 + np.flatnonzero(units[:-2] == units[2:])
        around = shard.features[tokens[[middle - 1, middle + 1]]]
        frames, ids = np.unique(around, axis=1, return_inverse=True)
        words = shard.vocabulary.features
        yield Pairs(
            targets=shard.targets[tokens[middle]],
            features=ids.ravel(),
            feature_labels=Labels(f"{words[left]} _ {words[right]}" for left, right in frames.T),
            target_positions=tokens[middle],
            feature_positions=tokens[middle + 1],
        )


@dsmcore.hookimpl
def dsm_stages() -> list[type[Stage]]:
    return [DeltaP, Frame]
