"""A file's bytes or lines, whether it is compressed or not."""

import io
import lzma
import threading
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO, Any
from weakref import WeakSet

from dsmcore._base.runtime import threads, warn
from dsmcore.errors import DsmError, InputError
from dsmcore.io.encodings import LOOKAHEAD, detected, is_plain_ascii, is_utf8
from dsmcore.io.inputs import inputs

COMPRESSED = (".gz", ".bz2", ".xz")
"""The suffixes of the compressed files that are read as if they were not."""

_WORTH_A_HELPER = 1 << 21
_BLOCK = 1 << 16
_SAMPLE = 1 << 20
_CHUNK, _CHUNKS_AHEAD = 1 << 18, 64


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
        if helpers and threading.current_thread() is threading.main_thread():  # Others may outlive it.
            _closed_at_exit().add(file)
        yield file


@cache
def _closed_at_exit() -> WeakSet[IO[bytes]]:
    """Files to close when the main thread ends.

    A traceback can keep a file half read. Python would then wait for ever for the thread that feeds its
    helper, and does so before it runs `atexit`.
    """
    files = WeakSet[IO[bytes]]()

    def close() -> None:
        threading.main_thread().join()
        for file in list(files):
            file.close()

    threading.Thread(target=close, daemon=True).start()
    return files


class _ReadAhead(io.BufferedIOBase):
    """Reads a file on a thread of its own, so that unpacking goes on while the caller is busy."""

    def __init__(self, file: IO[bytes]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._file, self._thread = file, ThreadPoolExecutor(1)
        self._blocks = deque(self._thread.submit(file.read, _CHUNK) for _ in range(_CHUNKS_AHEAD))

    def readable(self) -> bool:
        return True

    def read1(self, _: int = _CHUNK, /) -> bytes:
        self._blocks.append(self._thread.submit(self._file.read, _CHUNK))
        return self._blocks.popleft().result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        super().close()


@contextmanager
def _open_text(path: Path, encoding: str, helpers: int) -> Iterator[IO[str]]:
    with open_bytes(path, helpers) as content:
        source: Any = _ReadAhead(content) if helpers and path.suffix.lower() in COMPRESSED else content
        with closing(source), io.TextIOWrapper(source, encoding) as file:
            file._CHUNK_SIZE = _CHUNK  # type: ignore[attr-defined]  # Each read waits its turn for the GIL.
            yield file


def encoding_of(file: Path | bytes) -> str | None:
    """Return the encoding in which a file, or some bytes, would be read. None means that it is not text."""
    if isinstance(file, bytes):
        return detected(file)
    with open_bytes(file) as content:
        while block := content.read(_BLOCK):
            if not is_plain_ascii(block):
                block += content.read(LOOKAHEAD)
                return detected(block if is_utf8(block) else block + content.read(_SAMPLE))
    return "utf-8"


def read_lines(path: Path, encoding: str | None = None, *, exact: bool = False) -> Iterator[tuple[int, str]]:
    """Each line with its number. Every kind of line end reads as `\\n`, and byte-order marks are dropped.

    Files joined end to end have such marks inside. With `exact`, only the one at the start is dropped.
    Without an `encoding`, it is detected.
    """
    with readable(path):
        helpers = threads() - 1 if path.stat().st_size > _WORTH_A_HELPER else 0
    taken, number, problem = encoding or "utf-8", 0, None
    try:
        with _open_text(path, taken, helpers) as file:
            for line in file:
                if "\0" in line:
                    problem = InputError(
                        path, number + 1, f"a zero byte: this is not {taken} text. {_ADVICE}"
                    )
                    break
                number += 1
                if exact:
                    yield number, line.removeprefix("\ufeff") if number == 1 else line
                else:
                    yield number, line.replace("\ufeff", "") if "\ufeff" in line else line  # Far quicker.
            else:
                return
    except UnicodeError:
        pass
    except (LookupError, ValueError) as error:
        raise DsmError(f"`encoding`: {encoding!r} is not a text encoding. Leave it out.") from error
    if encoding or not (found := encoding_of(path)) or found == taken:
        raise problem or InputError(
            path, _undecodable_line(path, taken), f"these bytes are not {taken} text. {_ADVICE}"
        )
    if not found.startswith("utf") and path not in inputs().announced:
        inputs().announced.add(path)
        warn(f"{path} is not UTF-8, and is read as {found}. If letters come out wrong, save it as UTF-8.")
    # The lines so far were ASCII. Asking first would unpack a compressed file twice.
    yield from islice(read_lines(path, found, exact=exact), number, None)


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's whole text, decoded as `read_lines` does it."""
    return "".join(line for _, line in read_lines(path, encoding))


_ADVICE = "The file is damaged, mixes encodings or has another `encoding`. Save it as UTF-8 text."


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
