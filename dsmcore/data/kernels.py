"""The hash table of `Numbering`: `ids = [table.setdefault(text[a:b], len(table)) for a, b in spans]`.

A slot holds a key, and an id above a place in `kept`. A spelling of up to seven bytes is its own key,
so most look-ups touch one slot and nothing else. A longer one is hashed, and compared with what is `kept`.
"""

import numpy as np
from numba.extending import register_jitable

from dsmcore._base.arrays import Array
from dsmcore._base.kernels import kernel, prefetch

_MIX, _LONG, _PLACE = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xFF << 56), np.uint64(0xFFFFFFFF)
_ONE, _HALF, _TOP_BYTE = np.uint64(1), np.uint64(32), np.uint64(56)
_AHEAD = 256  # So many keys are made, and their slots asked for, before any is looked up.


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _word(words: Array, at: int, end: int) -> np.uint64:
    """Up to eight bytes, as one number."""
    word: np.uint64 = words[np.uint64(at)]
    return word if end - at >= 8 else word & ((_ONE << np.uint64(8 * (end - at))) - _ONE)


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _key(words: Array, start: int, end: int) -> np.uint64:
    key = np.uint64(end - start + 1)
    if end - start < 8:
        return np.uint64(_word(words, start, end) | key << _TOP_BYTE)
    for at in range(start, end, 8):
        key = (key ^ _word(words, at, end)) * _MIX
        key ^= key >> _HALF
    return key | _LONG


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _home(key: np.uint64, mask: np.uint64) -> np.uint64:
    return ((key ^ key >> _HALF) * _MIX) >> _HALF & mask


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _is_kept(words: Array, start: int, end: int, kept: Array, place: int) -> bool:
    same = bool(kept[place] == end - start)
    for step in range((end - start + 7) // 8):
        same = same and kept[place + 1 + step] == _word(words, start + 8 * step, end)
    return same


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
    mask, keys, before = np.uint64(len(slots) - 1), np.empty(_AHEAD, np.uint64), count
    for first in range(done, len(starts), _AHEAD):
        stop = min(first + _AHEAD, len(starts))
        for span in range(first, stop):
            keys[span - first] = _key(words, starts[span], ends[span])
            prefetch(slots, 2 * np.int64(_home(keys[span - first], mask)))
        for span in range(first, stop):
            key, start, end = keys[span - first], starts[span], ends[span]
            slot = _home(key, mask)
            while slots[slot, 0] and not (
                slots[slot, 0] == key
                and (key < _LONG or _is_kept(words, start, end, kept, np.int64(slots[slot, 1] & _PLACE)))
            ):
                slot = (slot + _ONE) & mask
            if not slots[slot, 0]:
                size = 0 if key < _LONG else 1 + (end - start + 7) // 8
                if 2 * count >= len(slots) or used + size > len(kept):
                    return span, count, used
                for step in range(size):
                    kept[used + step] = (
                        _word(words, start + 8 * (step - 1), end) if step else np.uint64(end - start)
                    )
                slots[slot, 0], slots[slot, 1] = key, np.uint64(count) << _HALF | np.uint64(used)
                firsts[count - before] = span
                count, used = count + 1, used + size
            ids[span] = slots[slot, 1] >> _HALF
    return len(starts), count, used


@kernel
def rehash(slots: Array, larger: Array) -> Array:
    mask = np.uint64(len(larger) - 1)
    for old in range(len(slots)):
        if slots[old, 0]:
            slot = _home(slots[old, 0], mask)
            while larger[slot, 0]:
                slot = (slot + _ONE) & mask
            larger[slot, 0], larger[slot, 1] = slots[old, 0], slots[old, 1]
    return larger


@kernel
def renumber(ids: Array, seen: Array) -> tuple[Array, Array]:
    """The ids numbered as they first appear, and the old id of each new one. `seen` starts as zeros."""
    new, old, count = np.empty(len(ids), np.int32), np.empty(min(len(ids), len(seen)), np.int32), 0
    for token, own in enumerate(ids):
        if not seen[own]:
            old[count] = own
            count += 1
            seen[own] = count
        new[token] = seen[own] - 1
    return new, old[:count]


@kernel
def marginals(starts: Array, columns: Array, data: Array, by_row: Array, by_column: Array) -> None:
    """Both sums of a CSR matrix in one pass. Scipy would first widen a copy of all its cells."""
    for row in range(len(starts) - 1):
        total = by_row[row]
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += data[cell]
            by_column[np.uint64(columns[cell])] += data[cell]
        by_row[row] = total
