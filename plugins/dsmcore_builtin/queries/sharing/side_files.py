"""An export of several files lists its side files' digests in a comment, so the next export knows them."""

import hashlib
import lzma
import zlib
from collections.abc import Iterable
from pathlib import Path

_OPENING = 1 << 10


def receipt(side_files: Iterable[Path]) -> str:
    return " ".join(["dsmcore wrote side files with the SHA-256", *map(_digest, side_files)])


def is_listed(side_file: Path, main: Path) -> bool:
    """Whether the export in `main` wrote this side file, as it stands."""
    from xopen import xopen

    try:
        if not (side_file.is_file() and main.is_file()):
            return False
        with xopen(main, "rb", threads=0) as content:
            return _digest(side_file).encode() in content.read(_OPENING)
    except (OSError, EOFError, lzma.LZMAError, zlib.error):
        return False


def _digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
