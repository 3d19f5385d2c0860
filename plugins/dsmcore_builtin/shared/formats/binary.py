"""word2vec's binary format: a header line, then each word, a space and little-endian float32 numbers."""

import codecs
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np

from dsmcore.errors import InputError
from dsmcore.stages import Space
from dsmcore.toolkit import encoding_of, open_bytes, progress, warn
from dsmcore_builtin.shared.formats.rows import check_count, check_size, labelled, not_finite, stated_size

MAX_KEY_BYTES = 1 << 16
_CUT_BY_WORD2VEC = 98  # The C program cuts a word to about so many bytes.
_CHUNK = 1 << 22


def read_binary(path: Path, stated: str | None, limit: int | None) -> Space:
    with open_bytes(path) as file:
        header = file.readline(100)
        if not (size := stated_size(header.decode("utf-8-sig", "replace"))):
            raise InputError(path, 1, "expected the numbers of words and dimensions.")
        words, width = size
        check_size(path, 1, words, width)
        keys, numbers = list[bytes](), bytearray()
        for key, vector in islice(_entries(path, file, len(header), 4 * width), limit):
            keys.append(key)
            numbers += vector
            if not len(keys) % 10_000:
                progress(len(keys), limit or words)
    encoding = stated or encoding_of(b"\n".join(k for k in keys if len(k) < _CUT_BY_WORD2VEC)) or "utf-8"
    terms = [_decoded(path, number, key, encoding) for number, key in enumerate(keys, 1)]
    if encoding != (stated or "utf-8"):
        warn(f"The words of {path} are not UTF-8, and are read as {encoding}.")
    if len(keys) != limit:
        check_count(path, words, len(keys))
    vectors = np.frombuffer(numbers, "<f4").reshape(len(keys), width)
    for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1))[:1]:
        value = vectors[row, np.argmin(np.isfinite(vectors[row]))]
        raise InputError(path, None, f"word {row + 1:,}: {not_finite(terms[row], value)}")
    return labelled(path, terms, vectors)


def _entries(path: Path, file: IO[bytes], offset: int, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each key and the `size` bytes of its numbers. A line end after these is optional."""
    held = b""
    while chunk := file.read(_CHUNK):
        held, at = held + chunk, 0
        while 0 <= (space := held.find(b" ", at, at + MAX_KEY_BYTES)) < len(held) - size:
            key = held[at:space].lstrip(b"\r\n")
            if not key or b"\0" in key:
                raise InputError(path, None, f"byte {offset + at:,}: expected a word. {_MISMATCH}")
            yield key, held[space + 1 : space + 1 + size]
            at = space + 1 + size
        held, offset = held[at:], offset + at
        if len(held) > MAX_KEY_BYTES + size:
            raise InputError(path, None, f"byte {offset:,}: expected a word. {_MISMATCH}")
    if held.strip():
        word = held.lstrip().partition(b" ")[0][:60].decode(errors="replace")
        raise InputError(path, None, f"byte {offset:,}: the file is cut short in the vector of {word!r}.")


_MISMATCH = "The file is damaged, or its header states the wrong number of dimensions."


def _decoded(path: Path, number: int, key: bytes, encoding: str) -> str:
    try:
        decoder = codecs.getincrementaldecoder(encoding)()
        word = decoder.decode(key) if len(key) >= _CUT_BY_WORD2VEC else key.decode(encoding)
        if decoder.getstate()[0]:
            warn(f"{path}: word {number:,} was cut in the middle of a letter, and is read as {word!r}.")
        return word
    except UnicodeError as error:
        problem = f"word {number:,}, {key[:60]!r}, is not {encoding} text."
        advice = "Name the file's --encoding (latin-1 takes any bytes), unless the file is damaged."
        raise InputError(path, None, f"{problem} {advice}") from error
    except LookupError as error:
        raise InputError(path, None, f"{encoding!r} is not a text encoding.") from error
