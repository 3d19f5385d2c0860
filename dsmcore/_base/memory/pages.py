"""Keeping within the budget by letting go of mapped files' pages, which count as memory until then."""

import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet

import numpy as np

from dsmcore._base.arrays import Array
from dsmcore._base.memory.budget import Budget, budget

_maps: WeakSet[mmap.mmap] = WeakSet()
_lock = threading.Lock()


def track(mapped: mmap.mmap) -> None:
    """Include a mapped file in those that `let_go` releases."""
    with _lock:
        _maps.add(mapped)


def map_of(array: Array) -> mmap.mmap | None:
    """The mapped file in the store or the scratch folder that an array lies in, if any."""
    owner: Any = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    with _lock:
        return owner if isinstance(owner, mmap.mmap) and owner in _maps else None


# No other hint is given to the page cache, since hints gain no speed.
def _release(mapped: mmap.mmap) -> None:
    if hasattr(mmap, "MADV_DONTNEED"):  # Windows has no such call, and trims a process by itself.
        mapped.madvise(mmap.MADV_DONTNEED)


def let_go() -> None:
    """Release the pages of all mapped files."""
    with _lock:
        maps = list(_maps)
    for mapped in maps:
        _release(mapped)


def release_pages_of(array: Array) -> None:
    """Free the memory that an array takes if it lies in a file, whatever the budget. No data is lost.

    Call it while copying a large input, so that the copy takes the input's place in memory.
    """
    if (mapped := map_of(array)) is not None:
        _release(mapped)


def trim_heap() -> None:
    """Hand freed memory back to the system, which glibc does only when asked."""
    import ctypes

    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)


_HIGH_WATER = 0.78  # The rest is for what a stage touches between two looks.
_FASTEST_GROWTH = 20e9  # Bytes a second.
_FORCED_TRIMS = 0.1  # Seconds between them, since what is handed back must be paid for again.


def release_mapped_pages() -> None:
    """Free the memory that mapped files take, if over half the budget is in use. No data is lost.

    Call it between blocks that are each read several times, so that none is released midway.
    """
    if (own := budget()).used() > own.size / 2:
        let_go()


class Watch(threading.Thread):
    """A thread that frees what it can as memory nears the budget. `peak` is the most that stayed in use."""

    def __init__(self, watched: Budget) -> None:
        super().__init__(daemon=True)
        self.budget, self.peak, self.over = watched, 0, threading.Event()

    def run(self) -> None:
        high, pause, since_trim = _HIGH_WATER * self.budget.size, 0.0, 0.0
        while not self.over.wait(pause):
            since_trim += pause
            if (used := self.budget.used()) > high:
                let_go()
                if since_trim > _FORCED_TRIMS and self.budget.used() > high:
                    trim_heap()
                    since_trim = 0
                self.peak = max(self.peak, used := self.budget.used())
            pause = max(0.001, (high - used) / _FASTEST_GROWTH)


@contextmanager
def watching() -> Iterator[Watch]:
    """Run a `Watch` beside the work inside."""
    let_go()
    trim_heap()
    watch = Watch(budget())
    watch.start()
    try:
        yield watch
    finally:
        watch.over.set()
        watch.join()
