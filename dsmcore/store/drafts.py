"""Work in progress, and the locks that keep builds and `gc` out of each other's way.

The locks are the operating system's, so they end with a killed process. Queries take none.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from dsmcore._base.runtime import observer
from dsmcore.store.files import delete, move_into_place, write_file, writing

NOBODY = "0" * 64
"""Stands in for the key of a draft that is made under the store's lock or may go at any time."""
_OURS = re.compile(r"[0-9a-f]{64}\.\w+")


class Drafts:
    """A store's folder of unfinished files and locks.

    Everything in it is named `KEY.SUFFIX`, and is left over once no running build claims that key.
    """

    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, root / "drafts"

    def free_path(self, key: str) -> Path:
        return self.folder / f"{key}.{os.urandom(6).hex()}"

    @contextmanager
    def draft(self, key: str = NOBODY) -> Iterator[Path]:
        """A free path for a file or folder. Whatever is still there at the end is deleted."""
        path = self.free_path(key)
        try:
            with writing(self.root):
                self.folder.mkdir(parents=True, exist_ok=True)
                yield path
        finally:
            delete(path)

    def replace(self, path: Path, content: Any) -> None:
        """Write a JSON file so that a reader sees the old one or the new. Hold the store's lock."""
        with self.draft() as draft:
            write_file(draft, content)
            move_into_place(draft, path)

    def discard(self, folder: Path) -> None:
        """Take a folder out of sight in one step, then delete it."""
        with self.draft() as draft:
            folder.rename(draft)

    @contextmanager
    def locked(self, key: str = "", notice: str = "") -> Iterator[None]:
        """Hold the lock of a claimed key, or with no key that of the store. `notice` explains a wait."""
        lock = _lock(self.folder / f"{key or 'store'}.lock")
        with writing(self.root):
            self.folder.mkdir(parents=True, exist_ok=True)
            if not _acquired(lock):
                if notice:
                    observer().noted(notice)
                lock.acquire()
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def claim(self, keys: Iterable[str]) -> Iterator[None]:
        """Keep `gc` from these objects and their drafts. It also clears up after killed builds."""
        listed = self.folder / f"{os.urandom(32).hex()}.claim"
        with ExitStack() as stack:
            with self.locked(), writing(self.root):
                for path in self.leftovers(self.claimed()):
                    delete(path)
                stack.callback(delete, listed.with_suffix(".lock"))
                stack.enter_context(_lock(listed.with_suffix(".lock")))
                stack.callback(delete, listed)
                listed.write_text(json.dumps([listed.stem, *keys]), "ascii")
            yield

    def claimed(self) -> set[str]:
        """The keys that running builds need. Hold the store's lock to act on them."""
        keys: set[str] = set()
        for listed in filter(_is_ours, self.folder.glob("*.claim")):
            # A claim whose lock is free was left by a kill, and one that is gone has just ended.
            # Without the store's lock, one may be seen before it is written.
            with if_free(listed.with_suffix(".lock")) as free, suppress(FileNotFoundError, ValueError):
                keys.update(() if free else json.loads(listed.read_bytes()))
        return keys

    def leftovers(self, claimed: set[str]) -> list[Path]:
        return sorted(path for path in self.folder.glob("*") if _is_ours(path) and path.stem not in claimed)


@contextmanager
def if_free(path: Path) -> Iterator[bool]:
    """Whether nobody else holds a lock, which is then held here. One that cannot be tried is not free."""
    lock, free = _lock(path), False
    try:
        with suppress(OSError):
            free = _acquired(lock)
        yield free
    finally:
        lock.release()


def _is_ours(path: Path) -> bool:
    """Whether a store made this. It may be put in a folder that has the user's own `drafts`."""
    return bool(_OURS.fullmatch(path.name))


def _lock(path: Path) -> Any:
    from filelock import FileLock

    return FileLock(path)


def _acquired(lock: Any) -> bool:
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        return False
    return True
