"""The user's files: finding them, and knowing them by content."""

import glob
import hashlib
import os
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from attrs import field, frozen

from dsmcore._base.runtime import parallel, warn
from dsmcore.errors import DsmError, InputError, did_you_mean
from dsmcore.io.decoding import COMPRESSED, encoding_of, readable
from dsmcore.io.encodings import is_utf8
from dsmcore.io.places import base_folder, corpus_places

T = TypeVar("T")
R = TypeVar("R")

_MANY_FILES = 2000
_SMALL = 1 << 18
_COARSEST_CLOCK = 3 * 10**9  # FAT stamps files to the nearest two seconds.
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


@frozen
class Source:
    """One of the user's files, as it was when a build first saw it."""

    path: Path
    """Where to read it."""
    name: str
    """Its path within the corpus."""
    digest: str
    """The SHA-256 of its bytes."""
    size: int
    """How many bytes it has."""
    changed_at: int
    """Its time stamp, in nanoseconds."""
    settled: bool = field(default=False, eq=False)
    """Whether it was old enough then for any later change to show in its time stamp."""
    _known_utf8: bool = field(default=False, eq=False)

    @classmethod
    def of(cls, path: Path, name: str | None = None) -> "Source":
        """Read the file at `path` to take its digest. Its `name` is by default the file's own."""
        with readable(path), path.open("rb") as file:
            now, status = time.time_ns(), os.fstat(file.fileno())
            small = file.read() if status.st_size <= _SMALL else None
            digest = hashlib.file_digest(file, "sha256") if small is None else hashlib.sha256(small)
        return cls(
            path,
            name or path.name,
            digest.hexdigest(),
            status.st_size,
            _stamp(status),
            now - _stamp(status) > _COARSEST_CLOCK,
            small is not None and is_utf8(small) and not path.name.lower().endswith(COMPRESSED),
        )

    def encoding(self) -> str | None:
        """The encoding that is detected in it, or None if it is not text."""
        return "utf-8" if self._known_utf8 else encoding_of(self.path)

    @property
    def suffix(self) -> str:
        """The suffix under any compression, in lower case."""
        stem, suffix = os.path.splitext(self.path.name.lower())  # noqa: PTH122 (quicker, for many files)
        return os.path.splitext(stem)[1] if suffix in COMPRESSED else suffix  # noqa: PTH122

    @property
    def text_size(self) -> int:
        """A guess at the number of characters, good enough for a progress bar."""
        return self.size * (4 if self.path.suffix.lower() in COMPRESSED else 1)

    def check_unchanged(self) -> None:
        """Fail if the file has changed, since what was read from it is stored under its digest."""
        with readable(self.path):
            status = self.path.stat()
        untouched = self.settled and (status.st_size, _stamp(status)) == (self.size, self.changed_at)
        if not untouched and Source.of(self.path, self.name) != self:
            raise InputError(self.path, None, "the file changed during the build. Build again.")


def _stamp(status: os.stat_result) -> int:
    """When a file last changed. On Windows, `st_ctime` is when it was made."""
    return status.st_ctime_ns if os.name == "posix" else status.st_mtime_ns


def find_sources(paths: Sequence[Path], ignore: Iterable[Path] = ()) -> list[Source]:
    """The files that `paths` name, in order, each named relative to the folder that holds them all.

    Where that would show the home folder, names start at the given folders.
    """
    ignored = set(ignore)
    found = [_expand(Path(os.path.abspath(path))) for path in paths]  # noqa: PTH100 (keeps links' own names)
    if len({folder.anchor.lower() for folder, _ in found}) > 1:
        raise DsmError("The corpus lies on several drives. Put its files on one.")
    files: dict[Path, str] = {}
    places = corpus_places([folder for folder, _ in found])
    for folder, group in found:
        for file in group:
            if not any(map(file.is_relative_to, ignored)):
                files.setdefault(file, _name(places[folder], file.relative_to(folder)))
    if not files:
        raise DsmError(f"The corpus is empty: there are no files in {', '.join(map(str, paths))}.")
    return _each(lambda file: Source.of(file, files[file]), list(files))


def _name(place: str, below: Path) -> str:
    """A file's name in one spelling: a Mac may store `é` as two characters."""
    return normalize("NFC", f"{place}/{below.as_posix()}".removeprefix("./"))


def check_unchanged(sources: Sequence[Source]) -> None:
    _each(Source.check_unchanged, sources)


def _each(work: Callable[[T], R], files: Sequence[T]) -> list[R]:
    """Do `work` on each file, in threads unless there are many: small ones would wait for the GIL."""
    return list((parallel if len(files) < _MANY_FILES else map)(work, files))


def _expand(path: Path) -> tuple[Path, list[Path]]:
    """The folder that a file, folder or glob lies in, and its files."""
    if os.path.lexists(path):
        return path if path.is_dir() else path.parent, _files_at(path, set())
    folder = base_folder(path)
    pattern = path.relative_to(folder)
    matches = glob.glob(str(pattern), root_dir=folder, recursive=True)  # noqa: PTH207
    if not matches:
        hint = did_you_mean(pattern.parts[0], glob.glob("*", root_dir=folder))  # noqa: PTH207
        raise DsmError(
            f"No file or folder matches {str(path)[:300]}.{hint or ' Check the path of the corpus.'}"
        )
    _note_other_cases(folder, pattern, matches)
    visited: set[Path] = set()
    return folder, [
        file for match in _wanted(folder / m for m in matches) for file in _files_at(match, visited)
    ]


def _note_other_cases(folder: Path, pattern: Path, matches: list[str]) -> None:
    if pattern.suffix[1:].isalnum():
        wider = f"{pattern.with_suffix('')}{in_any_case(pattern.suffix)}"
        if others := {*glob.glob(wider, root_dir=folder, recursive=True)} - {*matches}:  # noqa: PTH207
            warn(f"{pattern} leaves out {len(others):,} files such as {min(others)}. {wider} takes them too.")


def in_any_case(text: str) -> str:
    """A glob that matches `text` in any letter case."""
    return "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in text)


def _files_at(path: Path, visited: set[Path]) -> list[Path]:
    """The file itself, or all files below a folder. A folder that links lead to again is read once."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(
            path, None, "this is a broken link or a pipe, not a file. Remove it, or save it as one."
        )
    if path.resolve() in visited:
        return []
    visited.add(path.resolve())
    with readable(path):
        entries = _wanted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    return [file for entry in entries for file in _files_at(entry, visited)]


def _wanted(paths: Iterable[Path]) -> list[Path]:
    """System files are no part of a corpus. The order is the same on every platform."""
    return sorted((path for path in paths if not is_system_file(path.name)), key=Path.as_posix)


def is_system_file(name: str) -> bool:
    return name.lower() in _SYSTEM_FILES or name.startswith("~$")  # Word and Excel lock an open file so.
