"""Reading and writing a store's files. Everything is written aside, synced, and then renamed."""

import errno
import hashlib
import io
import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore._base.memory.pages import track
from dsmcore.errors import StoreError

_WORTH_A_THREAD = 1 << 22
_parsing = threading.Lock()  # numpy reads a header with `ast`, which fails on two threads in Python 3.11.


class DamageError(StoreError):
    """A stored file is not what was written."""

    def __init__(self, path: Path, problem: object) -> None:
        super().__init__(path, problem)
        self.path, self.problem = path, str(problem)

    def __str__(self) -> str:
        advice = "Run `dsm verify`, and build or unpack the model again."
        return f"{self.path} is damaged: {self.problem}. {advice}"


def canonical_digest(data: Any) -> str:
    """SHA-256 of JSON with sorted keys and no blanks."""
    return hashlib.sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def writing(root: Path) -> Iterator[None]:
    """Turn a failed write to the store in `root` into a `StoreError` with advice."""
    try:
        yield
    except OSError as error:
        full, reason = error.errno == errno.ENOSPC, error.strerror or error
        step = "Free some space, perhaps with `dsm gc --intermediate`" if full else "Check it, or use --store"
        message = f"Cannot write to the store {root}: {reason}. {step}. No model was harmed."
        raise StoreError(message) from error


def write_file(path: Path, content: Any) -> dict[str, Any]:
    """Write an array as `.npy` or anything else as JSON, and return what a manifest records of it."""
    from concurrent.futures import ThreadPoolExecutor

    pieces, about = _npy(content) if isinstance(content, np.ndarray) else ([_json(content)], {})
    size = sum(map(len, pieces))
    if size < _WORTH_A_THREAD:
        _write(path, pieces)
        return {"sha256": _digest(pieces), "bytes": size, **about}
    with ThreadPoolExecutor(1) as helper:  # It hashes from memory while this thread waits for the disk.
        digest = helper.submit(_digest, pieces)
        if not (isinstance(content, np.ndarray) and _taken_over(content, pieces[0], path)):
            _write(path, pieces)
    return {"sha256": digest.result(), "bytes": size, **about}


def _json(content: Any) -> bytes:
    return json.dumps(content, allow_nan=False).encode()


def _npy(array: Any) -> tuple[list[Any], dict[str, Any]]:
    if array.dtype.kind not in "biuf":
        raise StoreError(f"Only arrays of numbers can be stored, not {array.dtype}. Use `Labels` for text.")
    array = np.asarray(array, array.dtype.newbyteorder("<"), order="C")
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    about = {"dtype": array.dtype.str, "shape": list(array.shape)}
    return [header.getvalue(), array.reshape(-1).view(np.uint8).data], about


def _digest(pieces: Sequence[Any]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()


def _write(path: Path, pieces: Sequence[Any]) -> None:
    with path.open("wb") as file:
        file.writelines(pieces)
        sync(file)


def _taken_over(array: Any, header: bytes, path: Path) -> bool:
    """Move an array's scratch file into place, to spare a copy. Windows cannot move a mapped file."""
    from dsmcore._base.memory.scratch import HEAD, file_of

    if os.name != "posix" or sys.byteorder != "little" or len(header) != HEAD or not (held := file_of(array)):
        return False
    try:
        held.rename(path)
    except OSError:  # It may belong to a build in another store.
        return False
    with path.open("r+b") as file:
        file.write(header)
        sync(file)
    return True


def sync(file: Any) -> None:
    file.flush()
    os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make the names in a folder outlast a power cut. Windows and some network drives have no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):
                raise
        finally:
            os.close(descriptor)


def move_into_place(draft: Path, path: Path) -> None:
    """Rename a finished file or folder, which makes it visible in one step."""
    if draft.is_dir():
        sync_folder(draft)
    if not path.parent.is_dir():
        path.parent.mkdir(exist_ok=True)
        sync_folder(path.parent.parent)
    for pause in (0.05, 0.25, 1) * (os.name == "nt"):  # A reader or a virus scanner may have it open.
        with suppress(PermissionError):
            draft.replace(path)
            break
        time.sleep(pause)
    else:
        draft.replace(path)
    sync_folder(path.parent)


def delete(path: Path) -> None:
    """Delete what is already out of sight. What resists now goes in a later clean-up."""
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def size_of(path: Path) -> int:
    """The bytes in a file or folder, which another process may be changing."""
    total = 0
    with suppress(OSError):
        for file in path.rglob("*") if path.is_dir() else [path]:
            total += file.stat().st_size if file.is_file() else 0
    return total


_PASSING_FAULTS = errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ESTALE, errno.ETIMEDOUT
"""Errors of the machine. They say nothing against a file, so it must not be deleted as damaged."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a stored file, or with what it holds, into a `DamageError`."""
    try:
        yield
    except FileNotFoundError as error:
        raise DamageError(path, "it is missing") from error
    except KeyError as error:
        raise DamageError(path, f"it lacks {error}") from error
    except (OSError, EOFError, ValueError, TypeError, AttributeError, IndexError, RecursionError) as error:
        if isinstance(error, PermissionError) or getattr(error, "errno", None) in _PASSING_FAULTS:
            raise StoreError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
        raise DamageError(path, error) from error


def read_file(path: Path, recorded: Mapping[str, Any]) -> Any:
    """A file that matches its manifest. An array is mapped, not read, so its digest is left to `verify`."""
    with reading(path):
        if (size := path.stat().st_size) != recorded["bytes"]:
            raise ValueError(f"it has {size:,} bytes, not {recorded['bytes']:,}")
        if path.suffix == ".json":
            content = path.read_bytes()
            if _digest([content]) != recorded["sha256"]:
                raise ValueError("it differs from its digest")
            return json.loads(content)
        array = _mapped(path)
        found, expected = (array.dtype.str, list(array.shape)), (recorded["dtype"], recorded["shape"])
        if found != expected or not array.flags.c_contiguous:
            raise ValueError(f"its dtype and shape are {found}, not {expected}")
        return array


def _mapped(path: Path) -> Any:
    try:
        with _parsing:
            array: Any = np.lib.format.open_memmap(path, "r")
    except OSError:
        raise
    except Exception as error:  # numpy passes on the errors of Python's tokenizer and parser.
        raise ValueError("its header cannot be read") from error
    track(array.base)
    return np.asarray(array)
