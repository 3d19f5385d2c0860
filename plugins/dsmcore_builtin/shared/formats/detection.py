"""Telling a vector file's format from its first bytes."""

import re
from itertools import islice
from pathlib import Path

from dsmcore.errors import InputError
from dsmcore.toolkit import COMPRESSED, open_bytes
from dsmcore_builtin.shared.formats.lines import BLANK, fields_of, filled_lines, layout_of
from dsmcore_builtin.shared.formats.matrices import is_heading, signs_of_numbering
from dsmcore_builtin.shared.formats.rows import stated_size

_FOREIGN = {
    b"\xba\x16\x4f\x2f": "this is a whole fastText model. Import the .vec file that comes with it.",
    b"\x93NUMPY": "this array has no words. Load it with numpy, and pass it to `dsmcore.from_matrix`.",
    b"%%MatrixMarket": "these are counts. Build from them and their labels: corpus.format=matrix-market.",
    **dict.fromkeys(
        (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"),
        "this is a pickle, which could run code. If it is gensim's and you trust it, "
        "load it with gensim and pass it to `dsmcore.from_gensim`.",
    ),
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def suffix_of(path: Path) -> str:
    """The suffix in lower case, under any of compression."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSED else path).suffix.lower()


def format_of(path: Path, encoding: str | None) -> str:
    with open_bytes(path) as file:
        start = file.read(1 << 16)
    for magic, problem in _FOREIGN.items():
        if start.startswith(magic):
            raise InputError(path, None, problem)
    if start.startswith(b"PK\x03\x04"):
        return "npz"
    return "word2vec-binary" if _is_binary(start) else _text_format(path, encoding)


def _is_binary(start: bytes) -> bool:
    header, _, body = start.partition(b"\n")
    if not (size := stated_size(header.decode("utf-8-sig", "replace"))) or not body.strip():
        return False
    first = body.lstrip(b"\r\n").splitlines()[0].decode("latin-1")
    if layout_of(first)[1] >= min(size[1], 3):
        return False
    # Damaged text is still text, and deserves the error of its own format.
    return bool(_CONTROL.search(body)) or not body.partition(b" ")[2][: 4 * size[1]].isascii()


def _text_format(path: Path, encoding: str | None) -> str:
    lines = [line for _, line in islice(filled_lines(path, encoding), 2)]
    if not lines:
        return "glove"
    size = stated_size(lines[0])
    if size and (size[1] == 1 or len(lines) == 1 or layout_of(lines[1])[1] != 1):
        return "word2vec"
    separator, width = layout_of(lines[0])
    if not width or suffix_of(path) in (".csv", ".tsv", ".tab"):
        return "matrix"
    first, second = (fields_of(line, separator) for line in (lines[0], lines[-1]))
    is_table = is_heading(first) or (separator != BLANK and signs_of_numbering(first, second))
    return "matrix" if is_table else "glove"
