"""Sum pairs into counts. The sums are integers, so neither threads nor shard sizes can change them."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np
from attrs import evolve
from scipy.sparse import coo_array

from dsmcore.runtime import parallel, tracked
from dsmcore.values.arrays import Array
from dsmcore.values.labels import Labels
from dsmcore.values.pairs import Pairs, Shard
from dsmcore.values.space import Counts


def tally(pairs_of: Callable[[Shard], Iterable[Pairs]], shards: Sequence[Shard]) -> Counts:
    """Count each shard on a thread of its own, then merge. Labels of a context's own come commonest first."""
    vocabulary = shards[0].vocabulary

    def summed(parts: Iterable[Pairs]) -> Pairs:
        return _sum(list(parts), vocabulary.targets, vocabulary.features)

    whole = summed(tracked(parallel(lambda shard: summed(pairs_of(shard)), shards), len(shards)))
    terms, features = whole.target_labels or Labels(), whole.feature_labels or Labels()
    cells = coo_array((whole.weights, (whole.targets, whole.features)), (len(terms), len(features))).tocsr()
    counts = Counts.of(cells, terms, features, whole.denominator)
    return counts.take(
        None if terms is vocabulary.targets else _commonest(terms, counts.rows.totals),
        None if features is vocabulary.features else _commonest(features, counts.columns.totals),
    )


def _commonest(labels: Labels, totals: Array | None) -> Array:
    assert totals is not None
    return labels.ranked(totals)[: np.count_nonzero(totals)]


def _sum(parts: list[Pairs], targets: Labels, features: Labels) -> Pairs:
    """The same counts, with each cell once."""
    none = np.zeros(0, np.int32)
    parts = [part for part in parts if len(part.targets)] or [Pairs(none, none)]
    denominator = math.lcm(*(part.denominator for part in parts))
    rows, targets = _merge([(part.targets, part.target_labels or targets) for part in parts])
    columns, features = _merge([(part.features, part.feature_labels or features) for part in parts])
    weights = np.concatenate([_weights(part) * (denominator // part.denominator) for part in parts])
    cells = coo_array((weights, (rows, columns)), (len(targets), len(features))).tocsr().tocoo()
    summed = Pairs(cells.row, cells.col, cells.data, denominator)
    return evolve(summed, target_labels=targets, feature_labels=features)


def _weights(pairs: Pairs) -> Array:
    if pairs.weights is None:
        return np.ones(len(pairs.targets), np.int64)
    return pairs.weights.astype(np.int64, casting="same_kind")


def _merge(parts: list[tuple[Array, Labels]]) -> tuple[Array, Labels]:
    labels = parts[0][1]
    if all(own is labels for _, own in parts):
        return np.concatenate([ids for ids, _ in parts]), labels
    labels = Labels(dict.fromkeys(chain.from_iterable(own for _, own in parts)))
    return np.concatenate([labels.positions(own)[ids] for ids, own in parts]), labels
