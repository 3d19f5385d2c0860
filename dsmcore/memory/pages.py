"""The pages of mapped files count as a process's memory until it lets go of them, which loses no data."""

import mmap
import threading
from contextlib import suppress
from weakref import WeakSet

_maps: WeakSet[mmap.mmap] = WeakSet()
_lock = threading.Lock()


def track(mapped: mmap.mmap) -> None:
    with _lock:
        _maps.add(mapped)


def let_go() -> None:
    """Windows has no such call, and trims a process by itself."""
    with _lock:
        maps = list(_maps) if hasattr(mmap, "MADV_DONTNEED") else []
    for mapped in maps:
        mapped.madvise(mmap.MADV_DONTNEED)


def trim_heap() -> None:
    """glibc keeps what a step has freed, unless it is asked to hand it back."""
    import ctypes

    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
