"""The windowed merging of Brown clusters.

Among the clusters in the window, with n(a, b) their bigrams and n(a) their frequencies, a merge should leave
the most of  Σ n(a, b) ln(n(a, b) / (n(a) n(b))).  With f(x) = x ln x, that is
Σ f(n(a, b)) − Σ degree(a) ln n(a).  `shared[a, b]` keeps what merging a and b would add to the first sum
through their bigrams with third clusters, so a step costs the square of the window and not its cube.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import extending

from dsmcore.toolkit import Array, kernel

TIE = 1e-6
"""Of two merges that differ by less, the one in the earlier slots is taken."""


class Window(NamedTuple):
    """Each has an entry for each slot. `bigrams[1]` is the transpose of `bigrams[0]`."""

    bigrams: Array
    shared: Array
    sizes: Array
    joint_logs: Array
    table: Array

    @classmethod
    def of(cls, slots: int) -> "Window":
        small = np.arange(1 << 16)
        table = small * np.log(small.clip(1))
        square = (slots, slots)
        return cls(
            np.zeros((2, *square), np.int64), np.zeros(square), np.zeros(slots), np.zeros(square), table
        )


@extending.register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _f(table: Array, count: int) -> float:
    return float(table[np.uint64(count)] if count < len(table) else count * math.log(count))


@extending.register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _gain(table: Array, a: int, b: int) -> float:
    return float(_f(table, a + b) - _f(table, a) - _f(table, b))


@kernel
def _account(window: Window, slot: int, sign: int) -> None:
    """Add to, or take from, every other pair what it shares through this cluster."""
    table, shared = window.table, window.shared
    for side in range(2):
        others = np.flatnonzero(window.bigrams[side, slot])
        others = others[others != slot]
        counts = window.bigrams[side, slot][others]
        alone = np.array([_f(table, count) for count in counts])
        for i in range(len(others)):
            row = shared[others[i]]
            for j in range(i + 1, len(others)):
                row[np.uint64(others[j])] += sign * (_f(table, counts[i] + counts[j]) - alone[i] - alone[j])


@kernel
def _settle(window: Window, slot: int) -> None:
    """Bring in a cluster whose bigrams and size are set."""
    _account(window, slot, 1)
    own, table = np.zeros(len(window.sizes)), window.table
    for side in range(2):
        for third in np.flatnonzero(window.bigrams[side, slot]):
            count, column = window.bigrams[side, slot, third], window.bigrams[1 - side, third]
            for other in range(len(own) if third != slot else 0):
                own[other] += _gain(table, count, column[other]) * (other != third)
    for other in range(len(own)):
        low, high = min(slot, other), max(slot, other)
        window.shared[low, high] = own[other]
        window.joint_logs[low, high] = math.log(window.sizes[slot] + window.sizes[other])


@kernel
def admit(
    window: Window,
    slot: int,
    size: float,
    slots: Array,
    after: tuple[Array, Array],
    before: tuple[Array, Array],
) -> None:
    """Put a word in a free slot. `after` and `before` are its neighbours with their counts, as words."""
    for side, (words, counts) in enumerate((after, before)):
        for word, count in zip(words, counts):  # noqa: B905 (numba has no `strict`)
            if slots[word] >= 0 and not (side and slots[word] == slot):
                window.bigrams[side, slot, slots[word]] += count
                window.bigrams[1 - side, slots[word], slot] += count
    window.sizes[slot] = size
    _settle(window, slot)


@kernel
def best_merge(window: Window) -> tuple[int, int]:
    ahead, behind, table = window.bigrams[0], window.bigrams[1], window.table
    degrees, live = ahead.sum(axis=1) + behind.sum(axis=1), np.flatnonzero(window.sizes)
    own = degrees * np.log(np.maximum(window.sizes, 1)) - np.array(
        [_f(table, count) for count in np.diag(ahead)]
    )
    selves, best, chosen = np.diag(ahead), -np.inf, (0, 0)
    for place, a in enumerate(live):
        for b in live[place + 1 :]:
            within = _f(table, selves[a] + selves[b] + ahead[a, b] + behind[a, b])
            gain = window.shared[a, b] + within - _f(table, ahead[a, b]) - _f(table, behind[a, b])
            gain += own[a] + own[b] - (degrees[a] + degrees[b]) * window.joint_logs[a, b]
            if gain > best + TIE:
                best, chosen = gain, (int(a), int(b))
    return chosen


@kernel
def merge(window: Window, kept: int, freed: int) -> None:
    _account(window, kept, -1)
    _account(window, freed, -1)
    for side in range(2):
        bigrams = window.bigrams[side]
        bigrams[kept] += bigrams[freed]
        bigrams[freed] = 0
        bigrams[:, kept] += bigrams[:, freed]
        bigrams[:, freed] = 0
    window.sizes[kept] += window.sizes[freed]
    window.sizes[freed] = 0
    _settle(window, kept)
