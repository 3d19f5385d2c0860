"""Files that hold large arrays while a build runs. Outside a build, arrays stay in memory."""

import math
import mmap
import os
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

import numpy as np

from dsmcore._base.arrays import Array
from dsmcore._base.memory.budget import budget, spelled_size, within
from dsmcore._base.memory.pages import map_of, track, watching
from dsmcore._base.runtime import observer
from dsmcore.errors import StoreError

HEAD = 128
"""The bytes left for a `.npy` header at a file's start, so that the store can take it without a copy."""
_SHARE_IN_MEMORY = 0.46

_folder: ContextVar[Path | None] = ContextVar("scratch", default=None)
_in_memory: weakref.WeakValueDictionary[int, Array] = weakref.WeakValueDictionary()
_finished: weakref.WeakKeyDictionary[mmap.mmap, Path] = weakref.WeakKeyDictionary()


@contextmanager
def scratch_in(folder: Path) -> Iterator[None]:
    """Keep scratch files in `folder`, which is made when it is first needed and deleted at the end."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)
        shutil.rmtree(folder, ignore_errors=True)


def has_scratch() -> bool:
    return _folder.get() is not None


def new_path() -> Path:
    folder = _folder.get()
    assert folder
    with writing_scratch():
        folder.mkdir(parents=True, exist_ok=True)
    return folder / os.urandom(8).hex()


@contextmanager
def writing_scratch() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "Free some space, perhaps with `dsm gc --intermediate`, or use --store. No model was harmed."
        raise StoreError(f"Cannot write to {_folder.get()}: {error.strerror or error}. {advice}") from error


def mapped(file: IO[bytes], dtype: Any, *, writable: bool = False) -> Array:
    """A scratch file's content as an array. The file is deleted when the array is freed."""
    pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_WRITE if writable else mmap.ACCESS_READ)
    weakref.finalize(pages, forget, Path(file.name))
    track(pages)
    if not writable:
        _finished[pages] = Path(file.name)
    return np.ndarray((len(pages) - HEAD) // np.dtype(dtype).itemsize, dtype, pages, HEAD)


def forget(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def file_of(array: Array) -> Path | None:
    """The finished scratch file that holds just this array. Only the first to ask for it gets it."""
    pages = map_of(array)
    if pages is None or not array.flags.c_contiguous or len(pages) != HEAD + array.nbytes:
        return None
    return _finished.pop(pages, None)


def zeros(shape: tuple[int, ...], dtype: Any) -> Array:
    """An array of zeros for a large result: in memory while the budget has room, and else in a file."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    taken = sum(array.nbytes for held in _in_memory.valuerefs() if (array := held()) is not None)
    if not (size and has_scratch()) or taken + size <= _SHARE_IN_MEMORY * budget().size:
        array = np.zeros(shape, dtype)
        _in_memory[id(array)] = array
        return array
    with writing_scratch(), new_path().open("w+b") as file:
        file.truncate(HEAD + size)
        if hasattr(os, "posix_fallocate"):  # Or a full disk would kill the process at some later write.
            os.posix_fallocate(file.fileno(), 0, HEAD + size)
        else:
            file.writelines(bytes(min(1 << 20, rest)) for rest in range(HEAD + size, 0, -(1 << 20)))
            file.flush()
        return mapped(file, dtype, writable=True).reshape(shape)


@contextmanager
def working(folder: Path, task: str) -> Iterator[None]:
    """Run `task` with its large arrays in files in `folder`, and warn if it still exceeds the budget."""
    with within(budget()), scratch_in(folder), watching() as watch:
        yield
    if watch.budget.stated and watch.peak > watch.budget.size:
        peak, allowed = spelled_size(watch.peak), spelled_size(watch.budget.size)
        observer().warned(f"{task!r} took {peak} of memory, and so did not keep to the budget of {allowed}.")
