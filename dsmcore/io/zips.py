"""The files inside a zip, one at a time, as scratch files that any reader can open."""

import lzma
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from unicodedata import normalize

from dsmcore._base.runtime import Observer, Relay, observer, running
from dsmcore.errors import DsmError, InputError
from dsmcore.io.encodings import is_utf8
from dsmcore.io.sources import Source, is_system_file

MAX_DEPTH = 3
MAX_MEMBERS = 500_000
MAX_GROWTH = 200
"""How many times its own size a zip may unpack to, once that is more than `ANY_GROWTH_BYTES`."""
ANY_GROWTH_BYTES = 250 * 10**6

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_SUFFIXES = re.compile(r"(\.[A-Za-z0-9_-]{1,20}){1,2}$")
_DAMAGE = zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError
_UNPACK_IT = "Unpack it, and build from the folder."


class Unpacker:
    """Unpacks zips. A scratch file is named by a number, so no member's name can lead out of the folder."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._folder: Path | None = None
        self._places: dict[str, str] = {}
        self._members = self._bytes = 0

    def members(self, archive: Source) -> Iterator[Source]:
        """The files in a zip and in any zips inside it. Each is there until the next is asked for."""
        self._members, self._bytes = MAX_MEMBERS, max(ANY_GROWTH_BYTES, MAX_GROWTH * archive.size)
        self._folder = self._folder or Path(
            self._stack.enter_context(tempfile.TemporaryDirectory("", "dsm-", ignore_cleanup_errors=True))
        )
        return self._stack.enter_context(closing(self._walk(archive, self._folder, 1)))

    def named(self, message: str) -> str:
        """A message, with the zip and the member in place of a scratch file."""
        for scratch, place in self._places.items():
            message = message.replace(scratch, place)
        return message

    def _walk(self, archive: Source, folder: Path, depth: int) -> Generator[Source, None, None]:
        shown = self.named(str(archive.path))
        if depth > MAX_DEPTH:
            raise InputError(shown, None, f"zips may lie at most {MAX_DEPTH} deep. {_UNPACK_IT}")
        with _unpacking(shown):
            opened = zipfile.ZipFile(archive.path)
        with opened:
            self._check_limits(shown, opened.infolist())
            for name, member in _wanted(opened):
                suffixes = _SUFFIXES.search(name.rpartition("/")[2][-50:])
                path = folder / f"{depth}-member{suffixes[0] if suffixes else ''}"
                self._places = {k: v for k, v in self._places.items() if Path(k).name[0] < str(depth)}
                self._places[str(path)] = place = f"{shown}/{name}"
                if member.flag_bits & _ENCRYPTED:
                    raise InputError(place, None, f"the zip is encrypted. {_UNPACK_IT}")
                with _unpacking(place), opened.open(member) as packed, path.open("wb") as file:
                    shutil.copyfileobj(packed, file)
                source = Source.of(path, f"{archive.name}/{name}")
                yield from self._walk(source, folder, depth + 1) if source.suffix == ".zip" else [source]
                path.unlink()

    def _check_limits(self, shown: str, members: list[zipfile.ZipInfo]) -> None:
        self._members -= len(members)
        self._bytes -= sum(member.file_size for member in members)
        if self._members < 0:
            raise InputError(shown, None, f"a zip may hold at most {MAX_MEMBERS:,} files. {_UNPACK_IT}")
        if self._bytes < 0:
            limit = f"{ANY_GROWTH_BYTES // 10**6} MB or {MAX_GROWTH} times its size"
            raise InputError(shown, None, f"a zip may unpack to at most {limit}. {_UNPACK_IT}")


@contextmanager
def unpacker() -> Iterator[Unpacker]:
    """An `Unpacker`, whose scratch files neither outlast the block nor show in its errors and warnings."""
    with ExitStack() as stack:
        own = Unpacker(stack)
        try:
            with running(observer=_Naming(observer(), own)):
                yield own
        except InputError as error:
            if (place := own.named(str(error.path))) == str(error.path):
                raise
            raise type(error)(place, error.line, own.named(error.problem)) from error
        except DsmError as error:
            if (message := own.named(str(error))) == str(error):
                raise
            raise DsmError(message) from error


class _Naming(Relay):
    def __init__(self, outer: Observer, unpacking: Unpacker) -> None:
        super().__init__(outer)
        self._named = unpacking.named

    def noted(self, message: str) -> None:
        self.outer.noted(self._named(message))

    def warned(self, message: str) -> None:
        self.outer.warned(self._named(message))


@contextmanager
def _unpacking(place: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        advice = "If the zip is not damaged, unpack it and build from the folder."
        raise InputError(place, None, f"cannot be unpacked ({error}). {advice}") from error


def _wanted(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """The members that a folder would give, in its order."""
    files = [(_parts(member), member) for member in archive.infolist() if member.filename[-1:] not in "/\\"]
    return [
        ("/".join(parts), member)
        for parts, member in sorted(files, key=lambda file: file[0])
        if parts and not any(part.startswith(".") or is_system_file(part) for part in parts)
    ]


def _parts(member: zipfile.ZipInfo) -> list[str]:
    name = member.filename
    # A Mac writes names in UTF-8 without saying so.
    if not member.flag_bits & _UTF8_NAME and is_utf8(stored := name.encode("cp437", "replace")):
        name = stored.decode(errors="replace")
    return [part for part in re.split(r"[/\\]", normalize("NFC", name)) if part.strip(".")]
