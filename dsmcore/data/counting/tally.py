"""Sum pairs into counts. The sums are integers, so neither threads nor shard sizes can change them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from dsmcore._base.arrays import Array
from dsmcore._base.runtime import Observer, Relay, observer, parallel, running
from dsmcore.data.counting.merging import commonest_first, sum_counts
from dsmcore.data.counting.rows import count_pairs
from dsmcore.data.labels import Labels
from dsmcore.data.layer import Layer
from dsmcore.data.pairs import Pairs, Shard
from dsmcore.data.space import Axis, Counts
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.errors import DsmError

_PENDING_PAIRS = 1 << 21


def tally(pairs_of: Callable[[Shard], Iterable[Pairs]], shards: Sequence[Shard]) -> Counts:
    """Count each shard on a thread of its own, then merge. Labels of a context's own come commonest first."""
    vocabulary = shards[0].vocabulary

    def of_shard(shard: Shard) -> Counts:
        checked = (_checked(pairs, vocabulary) for pairs in pairs_of(shard))
        return _sum(_gathered(checked, vocabulary), vocabulary)

    parts, outer = parallel(of_shard, shards), observer()
    with running(observer=_WithoutProgress(outer)):  # The shards are the measure of progress.
        return commonest_first(sum_counts(_reported(parts, len(shards), outer)), vocabulary)


class _WithoutProgress(Relay):
    def advanced(self, done: float, total: float) -> None:
        pass


def _reported(parts: Iterable[Counts], total: int, to: Observer) -> Iterator[Counts]:
    for done, part in enumerate(parts, 1):
        to.advanced(done, total)
        yield part


def _checked(pairs: Pairs, vocabulary: Vocabulary) -> Pairs:
    """The pairs, or an error if their arrays do not fit together. The compiled loops check no bounds."""
    for name, layer in zip(("targets", "features"), _layers(pairs, vocabulary), strict=True):
        ids, size = layer.ids, len(layer.labels)
        if len(ids) and not (ids.dtype.kind in "iu" and ids.min() >= 0 and ids.max() < size):
            raise DsmError(f"A context gave {name} that are not positions among its {size:,} labels.")
    if any(len(other) != len(pairs.targets) for other in (pairs.features, _weights(pairs))):
        raise DsmError("A context gave targets, features and weights of different lengths.")
    if len(pairs.targets) and _weights(pairs).dtype.kind not in "iub":
        raise DsmError("A context gave weights that are not integers. Use a `denominator` for fractions.")
    return pairs


def _gathered(parts: Iterable[Pairs], vocabulary: Vocabulary) -> list[Pairs]:
    """The parts, summed whenever they have doubled, so that memory follows the cells and not the pairs."""
    held, size, limit = [], 0, _PENDING_PAIRS
    for part in parts:
        held.append(part)
        size += len(part.targets)
        if size > limit:
            held = [_compact(held, vocabulary)]
            size = len(held[0].targets)
            limit = max(limit, 2 * size)
    return held


def _compact(parts: list[Pairs], vocabulary: Vocabulary) -> Pairs:
    """The same counts, with each cell once."""
    counts = _sum(parts, vocabulary)
    cells = counts.cells
    rows = np.repeat(np.arange(len(counts.rows), dtype=np.int32), np.diff(cells.indptr))
    return Pairs(
        rows, cells.indices, cells.data, counts.denominator, None, None, counts.terms, counts.features
    )


def _sum(parts: list[Pairs], vocabulary: Vocabulary) -> Counts:
    none = np.zeros(0, np.int32)
    parts = [part for part in parts if len(part.targets)] or [Pairs(none, none)]
    denominator = math.lcm(*(part.denominator for part in parts))
    by_axis = zip(*(_layers(part, vocabulary) for part in parts), strict=True)
    rows, columns = map(_joined, by_axis, (vocabulary.targets, vocabulary.features))
    weights = np.concatenate([_weights(p).astype(np.int64) * (denominator // p.denominator) for p in parts])
    cells = count_pairs(rows.ids, columns.ids, weights, (len(rows.labels), len(columns.labels)))
    return Counts(cells, Axis(rows.labels), Axis(columns.labels), denominator=denominator)


def _layers(pairs: Pairs, vocabulary: Vocabulary) -> tuple[Layer, Layer]:
    targets = Layer(pairs.targets, pairs.target_labels or vocabulary.targets)
    return targets, Layer(pairs.features, pairs.feature_labels or vocabulary.features)


def _joined(layers: Sequence[Layer], words: Labels) -> Layer:
    if all(layer.labels is words for layer in layers):
        return Layer(np.concatenate([layer.ids for layer in layers]), words)
    return Layer.join(layers)


def _weights(pairs: Pairs) -> Array:
    return np.broadcast_to(1, len(pairs.targets)) if pairs.weights is None else pairs.weights
