"""The compiled loops of windows and text units."""

import numpy as np
from numba import extending

from dsmcore.toolkit import Array, add_to_row, finish_row, kernel, prefetch
from dsmcore_builtin.stages.contexts.window import BITS, WHOLE

_Buffers = tuple[Array, Array, Array]
_AHEAD = 12  # How many occurrences ahead a loop prefetches.


@kernel
def count_placed(keys: Array, placed: Array) -> int:
    count = 0
    for token in range(len(keys)):
        count += placed[np.uint64(keys[token])]
    return count


@kernel
def lay_stream(
    keys: Array,
    placed: Array,
    boundaries: Array,
    own: tuple[Array, Array],
    beside: tuple[Array, Array] | None,
) -> None:
    """Fill a stream with `values[key]` for each token whose key is `placed`, and -1 at every boundary.

    `own` holds the values and the stream. A second such pair is laid `beside` it in the same pass.
    """
    token, filled = 0, 0
    for boundary in boundaries:
        while token < boundary:
            key = np.uint64(keys[np.uint64(token)])
            own[1][np.uint64(filled)] = own[0][key]
            if beside is not None:
                beside[1][np.uint64(filled)] = beside[0][key]
            token, filled = token + 1, filled + placed[key]
        own[1][filled] = -1
        if beside is not None:
            beside[1][filled] = -1
        filled += 1


@kernel
def sum_windows(
    row: _Buffers,
    block: _Buffers,
    runs: Array,
    order: Array,
    features: Array,
    shares: Array | None,
    edges: tuple[Array, Array] | None,
    sizes: tuple[int, int],
    weights: Array,
    slots: Array,
    slot_count: int,
) -> None:
    """`weights` and `slots` go by side and distance.

    `shares` holds what subsampling leaves of each token, and `edges` its first and last character.
    """
    for number in range(len(runs)):
        for at in range(runs[number, 0], runs[number, 1]):
            coming = np.int64(order[np.uint64(min(at + _AHEAD, len(order) - 1))])
            prefetch(features, coming - 12)
            prefetch(features, coming)
            prefetch(features, coming + 12)
            if shares is not None:
                prefetch(shares, coming - 12)
                prefetch(shares, coming + 12)
            position = np.int64(order[np.uint64(at)])
            for side in range(2):
                window = sizes[side], weights[side], slots[side], slot_count
                _sum_side(row, features, shares, edges, position, 2 * side - 1, window)
        finish_row(row, block, number)


@extending.register_jitable(_nrt=False, forceinline=True)  # type: ignore[untyped-decorator]
def _sum_side(
    row: _Buffers,
    features: Array,
    shares: Array | None,
    edges: tuple[Array, Array] | None,
    position: int,
    direction: int,
    window: tuple[int, Array, Array, int],
) -> None:
    """The integer arithmetic is that of `Window.weigh`."""
    size, weights, slots, slot_count = window
    other, distance = position, np.int64(WHOLE)
    while True:
        other += direction
        feature = np.int64(features[np.uint64(other)])
        if feature < 0:
            break
        if edges is not None:
            distance = (edges[0][max(position, other)] - edges[1][min(position, other)]) * WHOLE
        steps = np.uint64(distance >> BITS)
        if steps > np.uint64(size):
            break
        weight, share = weights[steps], np.int64(WHOLE)
        if shares is not None:
            own, share = np.int64(shares[np.uint64(position)]), np.int64(shares[np.uint64(other)])
            weight = (weight << BITS) + (weights[steps + np.uint64(1)] - weight) * (distance & (WHOLE - 1))
            weight = (weight * (own * share) + (1 << (3 * BITS - 1))) >> (3 * BITS)
        if slot_count > 1:
            feature = feature * slot_count + slots[np.uint64((distance + WHOLE // 2) >> BITS)]
        add_to_row(row, feature, weight)
        distance += share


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
