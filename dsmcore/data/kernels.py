"""The hash table of `Numbering`: `ids = [table.setdefault(text[a:b], len(table)) for a, b in spans]`.

A slot holds a key of two numbers, and then an id above a place in `kept`. A spelling of up to 15 bytes is its
own key, so most look-ups touch one slot and nothing else. A longer one is also compared with what is `kept`.
"""

import numpy as np
from numba import extending

from dsmcore._base.arrays import Array
from dsmcore._base.kernels import kernel, prefetch

_MIX, _LONG, _LOW_HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xFF << 56), np.uint64(0xFFFFFFFF)
_ONE, _HALF = np.uint64(1), np.uint64(32)
_SHORT = 16
_MASKS = np.array([(1 << 8 * min(max(size, 0), 8)) - 1 for size in range(-8, _SHORT)], np.uint64)
"""At `size + 8`, the bits of a word's first `size` bytes. A test of the size would often be mispredicted."""
_AHEAD = 16  # So many spans before a slot is needed, it is asked for.


@extending.register_jitable(_nrt=False, forceinline=True)  # type: ignore[untyped-decorator]
def _key(words: Array, start: int, end: int) -> tuple[np.uint64, np.uint64]:
    """A short spelling with its size, or the last eight bytes of a long one with a hash and its size."""
    size = end - start
    if size < _SHORT:
        rest = words[np.uint64(start + (size & 8))] & _MASKS[np.uint64(size)]
        return words[np.uint64(start)] & _MASKS[np.uint64(size + 8)], rest | np.uint64(size + 1 << 56)
    mixed = _ONE
    for at in range(start, end - 8, 8):
        mixed = (mixed ^ mixed >> _HALF ^ words[at]) * _MIX
    return words[end - 8], _LONG | mixed & ~_LOW_HALF | np.uint64(size)


@extending.register_jitable(_nrt=False, forceinline=True)  # type: ignore[untyped-decorator]
def _hash(first: np.uint64, second: np.uint64) -> np.uint64:
    mixed = first * _MIX ^ second
    return (mixed ^ mixed >> _HALF) * _MIX >> _HALF


@kernel
def intern(
    words: Array,
    starts: Array,
    ends: Array,
    done: int,
    ids: Array,
    firsts: Array,
    slots: Array,
    count: int,
    kept: Array,
    used: int,
) -> tuple[int, int, int]:
    """Go on until all spans are done, or `slots` or `kept` is full. Returns `done`, `count` and `used`."""
    mask, before = np.uint64(len(slots) - 1), count
    for span in range(np.uint64(done), np.uint64(len(starts))):
        soon = span + np.uint64(_AHEAD)
        if soon < np.uint64(len(starts)):
            first, second = _key(words, starts[soon], ends[soon])
            prefetch(slots, 3 * np.int64(_hash(first, second) & mask) + 1)
        start, end = starts[span], ends[span]
        first, second = _key(words, start, end)
        slot, size = _hash(first, second) & mask, (end - start - 1 >> 3) * (second >= _LONG)
        while slots[slot, 1]:
            found = (slots[slot, 0] == first) & (slots[slot, 1] == second)
            for step in range(size * found):
                found &= kept[np.int64(slots[slot, 2] & _LOW_HALF) + step] == words[start + 8 * step]
            if found:
                break
            slot = (slot + _ONE) & mask
        else:
            if (2 * count >= len(slots)) | (used + size > len(kept)):
                return np.int64(span), count, used  # type: ignore[return-value]
            for step in range(size):
                kept[used + step] = words[start + 8 * step]
            slots[slot, 0], slots[slot, 1], slots[slot, 2] = first, second, count << 32 | used
            firsts[count - before] = span
            count, used = count + 1, used + size
        ids[span] = slots[slot, 2] >> _HALF
    return len(starts), count, used


@kernel
def rehash(slots: Array, larger: Array) -> None:
    mask = np.uint64(len(larger) - 1)
    for old in range(len(slots)):
        if slots[old, 1]:
            slot = _hash(slots[old, 0], slots[old, 1]) & mask
            while larger[slot, 1]:
                slot = (slot + _ONE) & mask
            for part in range(3):
                larger[slot, part] = slots[old, part]


@kernel
def renumber(ids: Array, seen: Array, new: Array, old: Array) -> int:
    """Fill `new` with the ids numbered as they first appear, and `old` with the old id of each new one.

    `seen` starts as zeros. Returns how many ids there are.
    """
    count = 0
    for token in range(len(ids)):
        own = np.uint32(ids[token])
        if not seen[own]:
            old[count] = own
            count += 1
            seen[own] = count
        new[token] = seen[own] - 1
    return count


@kernel
def marginals(starts: Array, columns: Array, data: Array, by_row: Array, by_column: Array) -> None:
    """Both sums of a CSR matrix in one pass. Scipy would first widen a copy of all its cells."""
    for row in range(len(starts) - 1):
        total = by_row[row]
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += data[cell]
            by_column[np.uint64(columns[cell])] += data[cell]
        by_row[row] = total
