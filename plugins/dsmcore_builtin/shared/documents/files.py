"""A document's bytes, and the parts of one that is a zip, within limits of size."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from dsmcore.errors import InputError
from dsmcore.toolkit import COMPRESSED, open_bytes

MAX_MARKUP_BYTES = 500 * 10**6
MAX_DOCUMENT_BYTES = 2 * 10**9
MAX_PACKED_MARKUP_BYTES = 200 * 10**6
MAX_PARTS = 50_000
_MARKUP = ".xml", ".rels", ".opf", ".xhtml", ".html", ".htm"
_OLD_OR_LOCKED_OFFICE_FILE = b"\xd0\xcf\x11\xe0"


def read_bytes(path: Path, limit: int) -> bytes:
    """All of a file, compressed or not, unless that is more than `limit` bytes."""
    with open_bytes(path) as file:
        if path.suffix.lower() not in COMPRESSED:
            check_size(path, path.stat().st_size, limit)
        pieces, size = [], 0
        while piece := file.read(1 << 20):
            check_size(path, size := size + len(piece), limit)
            pieces.append(piece)
    return b"".join(pieces)


def check_size(path: Path, size: int, limit: int) -> None:
    """Refuse a file that holds more than `limit` bytes."""
    if size > limit:
        problem = f"it holds more than the limit of {limit // 10**6:,} MB. Split it into smaller files."
        raise InputError(path, None, problem)


@contextmanager
def package(path: Path, kind: str) -> Iterator[ZipFile]:
    """Open a Word or EPUB file, once its parts are known to be sound and within the limits."""
    content = read_bytes(path, MAX_DOCUMENT_BYTES)
    if content.startswith(_OLD_OR_LOCKED_OFFICE_FILE):
        problem = f"it is encrypted, or in Word's old format. Save it as {kind} with no password."
        raise InputError(path, None, problem)
    try:
        with ZipFile(BytesIO(content)) as archive:
            _check_parts(path, archive)
            yield archive
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        SyntaxError,
        NotImplementedError,
    ) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(path, None, f"it is damaged, or not {kind} ({reason}). Save it again.") from error


def _check_parts(path: Path, archive: ZipFile) -> None:
    parts = archive.infolist()
    if len(parts) > MAX_PARTS:
        raise InputError(path, None, f"it has more than the limit of {MAX_PARTS:,} parts. Split it.")
    if any(part.flag_bits & 1 for part in parts):
        raise InputError(path, None, "it is encrypted. Save it with no password.")
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
        raise BadZipFile("its parts are packed in a way that the format does not allow")
    check_size(path, sum(part.file_size for part in parts), MAX_DOCUMENT_BYTES)
    markup = sum(part.file_size for part in parts if part.filename.lower().endswith(_MARKUP))
    check_size(path, markup, MAX_PACKED_MARKUP_BYTES)
    # This reads in small pieces, so a part that is larger than it claims fails before it fills the memory.
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} fails its checksum")
