"""The user's files: finding them, knowing them by content, and reading them as text."""

import glob
import hashlib
import io
import lzma
import os
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from attrs import field, frozen

from dsmcore.errors import DsmError, InputError, did_you_mean
from dsmcore.runtime import parallel, threads

T = TypeVar("T")
R = TypeVar("R")

COMPRESSED = (".gz", ".bz2", ".xz")
_MANY_FILES = 2000
_WORTH_A_HELPER = 1 << 21
_COARSEST_CLOCK = 3 * 10**9  # FAT stamps files to the nearest two seconds.
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


@frozen
class Source:
    """A file as it was when a build first saw it."""

    path: Path
    name: str
    digest: str
    size: int
    changed_at: int
    settled: bool = field(default=False, eq=False)
    """Whether it was old enough then for any later change to show in its time stamp."""

    @classmethod
    def of(cls, path: Path, name: str | None = None) -> "Source":
        with _readable(path), path.open("rb") as file:
            now, status = time.time_ns(), os.fstat(file.fileno())
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return cls(
            path,
            name or path.name,
            digest,
            status.st_size,
            _stamp(status),
            now - _stamp(status) > _COARSEST_CLOCK,
        )

    @property
    def suffix(self) -> str:
        """The suffix under any compression, in lower case."""
        name = Path(self.path.name.lower())
        return Path(name.stem).suffix if name.suffix in COMPRESSED else name.suffix

    @property
    def text_size(self) -> int:
        """A guess at the number of characters, good enough for a progress bar."""
        return self.size * (4 if self.path.suffix.lower() in COMPRESSED else 1)

    def check_unchanged(self) -> None:
        """What was read from the file may be stored under its digest only if this passes afterwards."""
        with _readable(self.path):
            status = self.path.stat()
        untouched = self.settled and (status.st_size, _stamp(status)) == (self.size, self.changed_at)
        if not untouched and Source.of(self.path, self.name) != self:
            raise InputError(self.path, None, "the file changed during the build. Build again.")


def _stamp(status: os.stat_result) -> int:
    """On Windows, `st_ctime` is when the file was made."""
    return status.st_ctime_ns if os.name == "posix" else status.st_mtime_ns


def find_sources(paths: Sequence[Path], ignore: Iterable[Path] = ()) -> list[Source]:
    """The files that `paths` name, in order, each named relative to the folder that holds them all."""
    ignored = set(ignore)
    found = [_expand(Path(os.path.abspath(path))) for path in paths]  # noqa: PTH100 (keeps links' own names)
    root = Path(os.path.commonpath([folder for folder, _ in found]))
    files = dict.fromkeys(
        file for _, group in found for file in group if not any(map(file.is_relative_to, ignored))
    )
    if not files:
        raise DsmError(f"The corpus is empty: there are no files in {', '.join(map(str, paths))}.")
    return _each(lambda file: Source.of(file, file.relative_to(root).as_posix()), list(files))


def check_unchanged(sources: Sequence[Source]) -> None:
    _each(Source.check_unchanged, sources)


def _each(work: Callable[[T], R], files: Sequence[T]) -> list[R]:
    """Many files are small ones, and threads would spend longer waiting for the GIL than hashing."""
    return list((parallel if len(files) < _MANY_FILES else map)(work, files))


def _expand(path: Path) -> tuple[Path, list[Path]]:
    """The folder that a file, folder or glob lies in, and its files."""
    if os.path.lexists(path):
        return path if path.is_dir() else path.parent, _files_at(path, set())
    folder = next(filter(os.path.isdir, path.parents), Path(path.anchor))
    pattern = path.relative_to(folder)
    matches = glob.glob(str(pattern), root_dir=folder, recursive=True)  # noqa: PTH207
    if not matches:
        hint = did_you_mean(pattern.parts[0], glob.glob("*", root_dir=folder))  # noqa: PTH207
        raise DsmError(
            f"No file or folder matches {str(path)[:300]}.{hint or ' Check the path of the corpus.'}"
        )
    visited: set[Path] = set()
    return folder, [
        file for match in _wanted(folder / m for m in matches) for file in _files_at(match, visited)
    ]


def _files_at(path: Path, visited: set[Path]) -> list[Path]:
    """A folder that links lead to again is read once."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(
            path, None, "this is a broken link or a pipe, not a file. Remove it, or save it as one."
        )
    if path.resolve() in visited:
        return []
    visited.add(path.resolve())
    with _readable(path):
        entries = _wanted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    return [file for entry in entries for file in _files_at(entry, visited)]


def _wanted(paths: Iterable[Path]) -> list[Path]:
    """System files are no part of a corpus. The order is the same on every platform."""
    return sorted((path for path in paths if path.name.lower() not in _SYSTEM_FILES), key=Path.as_posix)


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(path, None, f"cannot be read: {reason}.") from error


@contextmanager
def open_bytes(path: Path, helpers: int = 0) -> Iterator[IO[bytes]]:
    """Open a file, compressed or not. With `helpers` it is unpacked beside this thread, and cannot seek."""
    from xopen import xopen

    with _readable(path), xopen(path, "rb", threads=helpers) as file:
        yield file


def read_lines(path: Path, encoding: str = "utf-8", *, exact: bool = False) -> Iterator[tuple[int, str]]:
    """Each line with its number. Every kind of line end reads as `\\n`, and byte-order marks are dropped.

    Files joined end to end have such marks inside. With `exact`, only the one at the start is dropped.
    """
    with _readable(path):
        helpers = threads() - 1 if path.stat().st_size > _WORTH_A_HELPER else 0
    try:
        with open_bytes(path, helpers) as content, io.TextIOWrapper(content, encoding) as file:
            file._CHUNK_SIZE = 1 << 18  # type: ignore[attr-defined]  # Each read waits its turn for the GIL.
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    problem = f"a zero byte: this is not {encoding} text. {_ENCODING_ADVICE}"
                    raise InputError(path, number, problem)
                if exact:
                    yield number, line.removeprefix("\ufeff") if number == 1 else line
                else:
                    yield number, line.replace("\ufeff", "")
    except UnicodeError as error:
        problem = f"these bytes are not {encoding} text. {_ENCODING_ADVICE}"
        raise InputError(path, _undecodable_line(path, encoding), problem) from error
    except (LookupError, ValueError) as error:
        raise DsmError(f"`encoding`: {encoding!r} is not a text encoding. {_ENCODING_ADVICE}") from error


def read_text(path: Path, encoding: str = "utf-8") -> str:
    return "".join(line for _, line in read_lines(path, encoding))


_ENCODING_ADVICE = (
    "Save the file as UTF-8, or name its `encoding` (corpus.encoding in a spec, --encoding on import, "
    "--set encoding= on evaluate): "
    "files from Windows are often cp1252 or utf-16."
)


def _undecodable_line(path: Path, encoding: str) -> int:
    """A streaming decoder does not say where it failed, so decode once more in one piece."""
    with open_bytes(path) as file:
        content = file.read()
    try:
        content.decode(encoding)
    except UnicodeDecodeError as error:
        before = content[: error.start].decode(encoding, errors="replace")
        return before.count("\n") + before.count("\r") - before.count("\r\n") + 1
    return 1
