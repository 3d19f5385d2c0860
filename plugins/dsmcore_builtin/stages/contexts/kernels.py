"""The compiled loops of windows and text units."""

import numpy as np
from numba.extending import register_jitable

from dsmcore.toolkit import Array, add_to_row, finish_row, kernel, prefetch

_Buffers = tuple[Array, Array, Array]
_AHEAD = 12  # How many occurrences ahead a loop prefetches.


@kernel
def draw_tokens(terms: Array, chances: Array, first_lot: np.uint64) -> Array:
    """The tokens whose lot is below their term's chance. Lots are SplitMix64 of consecutive numbers."""
    kept, count = np.empty(len(terms), np.int64), 0
    for token in range(len(terms)):
        mixed = (first_lot + np.uint64(token)) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        lot = np.int64((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) / 2**53
        kept[count] = token
        count += lot < chances[np.uint32(terms[token])]
    return kept[:count]


@kernel
def lay_stream(values: Array, tokens: Array, boundaries: Array) -> Array:
    """The values of some tokens, with -1 at every boundary of a unit."""
    stream, done = np.empty(len(tokens) + len(boundaries), values.dtype), 0
    for passed, boundary in enumerate(boundaries):
        while done < len(tokens) and tokens[done] < boundary:
            stream[done + passed] = values[tokens[done]]
            done += 1
        stream[done + passed] = -1
    return stream


@kernel
def sum_windows(
    row: _Buffers,
    block: _Buffers,
    runs: Array,
    order: Array,
    features: Array,
    edges: tuple[Array, Array] | None,
    sizes: tuple[int, int],
    weights: Array,
    slots: Array,
    slot_count: int,
) -> None:
    """`weights` and `slots` go by side and distance. `edges` holds each token's first and last character."""
    left, right = (sizes[0], weights[0], slots[0], slot_count), (sizes[1], weights[1], slots[1], slot_count)
    for number in range(len(runs)):
        for at in range(runs[number, 0], runs[number, 1]):
            coming = np.int64(order[np.uint64(min(at + _AHEAD, len(order) - 1))])
            prefetch(features, coming - min(sizes[0], 8))
            prefetch(features, coming + min(sizes[1], 8))
            position = np.int64(order[np.uint64(at)])
            _sum_side(row, features, edges, position, -1, left)
            _sum_side(row, features, edges, position, 1, right)
        finish_row(row, block, number)


@register_jitable(_nrt=False, forceinline=True)  # type: ignore[untyped-decorator]
def _sum_side(
    row: _Buffers,
    features: Array,
    edges: tuple[Array, Array] | None,
    position: int,
    direction: int,
    side: tuple[int, Array, Array, int],
) -> None:
    size, weights, slots, slot_count = side
    for steps in range(1, size + 1):
        other = position + direction * steps
        feature, distance = features[np.uint64(other)], steps
        if feature < 0:
            break
        if edges is not None:
            distance = edges[0][max(position, other)] - edges[1][min(position, other)]
            if distance > size:
                break
        add_to_row(row, feature * slot_count + slots[np.uint64(distance)], weights[np.uint64(distance)])


@kernel
def fill_bags(types: Array, boundaries: Array, type_count: int) -> tuple[Array, Array, Array]:
    """Each unit's types: the token where each first occurs and how often it does, and the units' offsets."""
    firsts, counts = np.empty(len(types), np.int64), np.empty(len(types), np.int32)
    offsets, entry_of, filled = np.zeros(len(boundaries), np.int64), np.full(type_count, -1, np.int64), 0
    for unit in range(len(boundaries) - 1):
        for token in range(boundaries[unit], boundaries[unit + 1]):
            kind = types[token]
            if kind >= 0:
                if entry_of[kind] < offsets[unit]:
                    entry_of[kind], firsts[filled], counts[filled] = filled, token, 0
                    filled += 1
                counts[entry_of[kind]] += 1
        offsets[unit + 1] = filled
    return firsts[:filled], counts[:filled], offsets


@kernel
def sum_bags(row: _Buffers, block: _Buffers, runs: Array, order: Array, bags: Array, once: bool) -> None:
    """`bags` has rows of a feature and its count, with a row of -1 at every boundary of a unit."""
    flat = bags.reshape(-1)  # One unsigned index is twice as fast as a row and a column.
    for number in range(len(runs)):
        for at in range(runs[number, 0], runs[number, 1]):
            coming = 2 * np.int64(order[min(at + _AHEAD, len(order) - 1)])
            for line in range(-48, 49, 16):
                prefetch(flat, coming + line)
            own = 2 * np.int64(order[at])
            count = np.int64(flat[own + 1])
            add_to_row(row, flat[own], min(count - 1, 1) if once else count * (count - 1))
            for step in (-2, 2):
                other = own + step
                while flat[np.uint64(other)] >= 0:
                    add_to_row(row, flat[np.uint64(other)], 1 if once else count * flat[np.uint64(other + 1)])
                    other += step
        finish_row(row, block, number)
