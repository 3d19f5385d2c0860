"""Log odds from labelled examples, each of which counts for as much as its words are like an item's."""

from collections.abc import Sequence
from itertools import combinations
from math import prod

import numpy as np
from attrs import frozen

from dsmcore.stages import Lexicon
from dsmcore.toolkit import Array

_PAIRS_AT_ONCE = 1 << 22


@frozen(eq=False)
class Likeness:
    """How much each example counts for each item, by the words that they have in one place."""

    weights: Array
    """A row for each different word of the items, and a column for each of the examples."""
    rows: Array
    columns: Array

    @classmethod
    def of(cls, items: Array, examples: Array, lexicon: Lexicon | None) -> "Likeness":
        """The same word counts 1. With a lexicon, the k-th closest of the others counts 1 / (k + 1)."""
        from scipy.stats import rankdata

        (asked, rows), (known, columns) = (np.unique(own, return_inverse=True) for own in (items, examples))
        weights = (same := asked[:, None] == known).astype(np.float32)
        if lexicon is not None:
            scores = lexicon.scores_between(asked.tolist(), known.tolist())
            distances = np.where(same | np.isnan(scores), np.inf, lexicon.metric.distance(scores))
            weights += np.isfinite(distances) / (1 + rankdata(distances, "max", axis=1))
        return cls(weights, rows, columns)

    def between(self, items: Array, examples: Array) -> Array:
        return np.asarray(self.weights[np.ix_(self.rows[items], self.columns[examples])])


def log_odds(places: Sequence[Likeness], groups: Array, example_groups: Array, labels: Array) -> Array:
    """For each item, the log odds of the label True among the examples of its group.

    They start from the group's own odds. Every choice of places adds what the examples that match in those
    places say beyond that, shrunk by one more example that has the group's share.
    """
    choices = [some for size in range(len(places)) for some in combinations(range(len(places)), size + 1)]
    found = np.zeros(len(groups))
    for group in np.unique(groups):
        own, examples = np.flatnonzero(groups == group), np.flatnonzero(example_groups == group)
        votes = np.column_stack([labels[examples], ~labels[examples]]).astype(np.float64)
        usual = (votes.sum(axis=0) + 0.5) / (len(votes) + 1)
        found[own] = prior = np.log(usual[0] / usual[1])
        for items in np.array_split(own, 1 + len(own) * len(examples) // _PAIRS_AT_ONCE):
            weights = [place.between(items, examples) for place in places]
            for some in choices:
                yes, no = (prod(weights[place] for place in some) @ votes + usual).T
                found[items] += np.log(yes / no) - prior
    return found
