"""A file's bytes or lines, whether it is compressed or not."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from dsmcore._base.runtime import threads
from dsmcore.errors import DsmError, InputError
from dsmcore.io.inputs import inputs

COMPRESSED = (".gz", ".bz2", ".xz")
"""The suffixes of the compressed files that are read as if they were not."""

_WORTH_A_HELPER = 1 << 21


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Surrounds any reading of a user's file: it counts as an input, and a failure becomes a message."""
    inputs().files.add(path.absolute())
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(path, None, f"cannot be read: {reason}.") from error


@contextmanager
def open_bytes(path: Path, helpers: int = 0) -> Iterator[IO[bytes]]:
    """Open a file, compressed or not. With `helpers` it is unpacked beside this thread, and cannot seek."""
    from xopen import xopen

    with readable(path), xopen(path, "rb", threads=helpers) as file:
        yield file


def read_lines(path: Path, encoding: str = "utf-8", *, exact: bool = False) -> Iterator[tuple[int, str]]:
    """Each line with its number. Every kind of line end reads as `\\n`, and byte-order marks are dropped.

    Files joined end to end have such marks inside. With `exact`, only the one at the start is dropped.
    """
    with readable(path):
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
    """A file's whole text, decoded as `read_lines` does it."""
    return "".join(line for _, line in read_lines(path, encoding))


_ENCODING_ADVICE = (
    "Save the file as UTF-8, or name its `encoding` (in a spec corpus.encoding or corpus.metadata_encoding, "
    "on evaluate --set encoding=, else --encoding): files from Windows are often cp1252 or utf-16."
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
