"""Handing back the pages of mapped files. They stay in the file, so this is safe at any moment."""

import mmap
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from weakref import WeakSet

_HIGH_WATER = 0.8  # The rest is room for what is touched between two looks.
_PAUSE = 0.004
_TRIM_EVERY = 25
_maps: WeakSet[mmap.mmap] = WeakSet()
_lock = threading.Lock()


def releasable(mapped: mmap.mmap) -> mmap.mmap:
    """Let `watching` take back the pages of a shared map of a file."""
    with _lock:
        _maps.add(mapped)
    return mapped


@contextmanager
def watching(size: int) -> Iterator[None]:
    """Keep mapped files from pushing the process past `size`, as the system would if that were all it had."""
    import psutil

    process, trim_heap, done = psutil.Process(), _heap_trimmer(), threading.Event()

    def watch() -> None:
        since_trim = 0
        while not done.wait(_PAUSE):
            since_trim += 1
            if process.memory_info().rss > _HIGH_WATER * size:
                _release()
                if since_trim > _TRIM_EVERY:
                    since_trim = 0
                    trim_heap()

    watcher = threading.Thread(target=watch, name="memory watcher", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _release() -> None:
    with _lock:
        maps = list(_maps)
    for mapped in maps if hasattr(mmap, "MADV_DONTNEED") else ():
        with suppress(ValueError, OSError):  # It has been closed, or its pages are locked.
            mapped.madvise(mmap.MADV_DONTNEED)


def _heap_trimmer() -> Callable[[], object]:
    """glibc keeps freed memory until it is asked for it."""
    import ctypes

    try:
        trim = ctypes.CDLL(None).malloc_trim
    except (AttributeError, OSError, TypeError):
        return lambda: None
    return lambda: trim(0)
