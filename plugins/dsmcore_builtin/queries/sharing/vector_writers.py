"""Writers of vectors. Each refuses a key that its format could not give back."""

import csv
import hashlib
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

import numpy as np

from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Space
from dsmcore.toolkit import (
    Array,
    csv_cell,
    dense,
    drafted,
    drafted_together,
    folder_for_outputs,
    progress,
    row_range,
)
from dsmcore_builtin.queries.outputs import opened
from dsmcore_builtin.shared.formats.archives import write_npz
from dsmcore_builtin.shared.formats.detection import suffix_of
from dsmcore_builtin.shared.formats.matrices import read_matrix

WORD = re.compile(r"[^ \t\r\n\0]+")
CELL = re.compile(r"[^\t\r\n\0]+")
_ANY = re.compile(r"[^\0]*")
_PROJECTOR_CONFIG = """embeddings {
  tensor_name: "vectors"
  tensor_path: "vectors.tsv"
  metadata_path: "metadata.tsv"
}
"""
_OPENING = 1 << 10


def word2vec(space: Space, path: Path) -> list[Path]:
    check_keys(space.terms, WORD, "word2vec")
    with drafted(path) as draft, opened(draft) as file:
        file.write(f"{len(space.rows)} {len(space.columns)}\n")
        file.writelines(f"{term} {numbers}\n" for term, numbers in _spelled(space, " "))
    return [path]


def glove(space: Space, path: Path) -> list[Path]:
    check_keys(space.terms, WORD, "glove")
    with drafted(path) as draft, opened(draft) as file:
        file.write(guard_of(space.terms))
        file.writelines(f"{term} {numbers}\n" for term, numbers in _spelled(space, " ", headless=True))
    return [path]


def word2vec_binary(space: Space, path: Path) -> list[Path]:
    check_keys(space.terms, WORD, "word2vec-binary")
    with drafted(path) as draft, opened(draft, "wb") as file:
        file.write(b"%d %d\n" % space.shape)
        file.writelines(b"%s %s\n" % (term.encode(), row.tobytes()) for term, row in _rows(space))
    return [path]


def npz(space: Space, path: Path) -> list[Path]:
    check_keys((*space.terms, *space.features), _ANY, "npz")
    with drafted(path) as draft:
        write_npz(space, draft)
    return [path]


def table(space: Space, path: Path) -> list[Path]:
    check_keys((*space.terms, *space.features), _ANY, "csv")
    separator = "\t" if suffix_of(path) == ".tsv" else ","
    with drafted(path) as draft:
        with opened(draft) as file:
            header = map(csv_cell, ("term", *space.features))
            csv.writer(file, delimiter=separator, lineterminator="\n").writerow(header)
            keys = csv.writer(file, delimiter=separator, lineterminator="")
            quoted = csv.writer(file, lineterminator="", quoting=csv.QUOTE_ALL)
            for term, numbers in _spelled(space, separator):
                (keys if CELL.fullmatch(term) else quoted).writerow([csv_cell(term)])
                file.write(f"{separator}{numbers}\n")
        _check_table(space, draft)
    return [path]


def _check_table(space: Space, path: Path) -> None:
    """Check that odd keys come back from a table, whose layout a reader tells from its content."""
    try:
        read = read_matrix(path, "utf-8", None, None)
    except InputError as error:
        raise DsmError(f"These keys would not read back from a table ({error.problem}) Use npz.") from error
    for written, found in zip_longest((*space.terms, *space.features), (*read.terms, *read.features)):
        if written != found:
            raise _unwritable(written or "", "csv")


def projector(space: Space, folder: Path) -> list[Path]:
    """What TensorBoard and projector.tensorflow.org load. With one column, metadata has no header."""
    check_keys(space.terms, re.compile(rf"(?=.*\S){CELL.pattern}"), "projector")
    *tables, config = (folder / name for name in ("vectors.tsv", "metadata.tsv", "projector_config.pbtxt"))
    earlier = {own: is_listed(own, config) for own in tables} | {config: _is_exported_config(config)}
    with folder_for_outputs(folder), drafted_together(earlier) as drafts:
        with opened(drafts[0]) as vectors, opened(drafts[1]) as metadata:
            vectors.writelines(numbers + "\n" for _, numbers in _spelled(space, "\t"))
            metadata.writelines(term + "\n" for term in space.terms)
        drafts[2].write_bytes(f"# {receipt(drafts[:2])}\n{_PROJECTOR_CONFIG}".encode())
    return list(earlier)


def _is_exported_config(path: Path) -> bool:
    return path.is_file() and re.sub(b"^#.*\n", b"", path.read_bytes()) == _PROJECTOR_CONFIG.encode()


def check_keys(keys: Iterable[str], allowed: re.Pattern[str], format: str) -> None:
    for key in keys:
        if not allowed.fullmatch(key) or key.encode(errors="replace").decode() != key:
            raise _unwritable(key, format)


def _unwritable(key: str, format: str) -> DsmError:
    advice = "" if format == "npz" else " Use npz, which keeps any key."
    problem = f"The key {key[:60]!r} would not read back from {format}"
    return DsmError(f"{problem}, so nothing was written.{advice}")


def guard_of(keys: tuple[str, ...]) -> str:
    """A byte-order mark to put before a first key that begins with one, since readers drop the first."""
    return "\ufeff" * keys[0].startswith("\ufeff")


def _rows(space: Space) -> Iterator[tuple[str, Array]]:
    """Each term with its float32 vector. Only a few rows of a sparse matrix are dense at a time."""
    height, width = space.shape
    step = max(1, (1 << 18) // width)
    for start in range(0, height, step):
        progress(start, height)
        with np.errstate(over="ignore"):
            block = dense(row_range(space.matrix, start, min(start + step, height))).astype("<f4")
        if not np.isfinite(block).all():
            raise DsmError("Some numbers are too large for float32, so nothing was written. Use npz.")
        yield from zip(space.terms[start : start + step], block, strict=True)


def _spelled(space: Space, separator: str, headless: bool = False) -> Iterator[tuple[str, str]]:
    """Each term with its numbers as text, to the nine digits that keep any float32.

    If the file is `headless`, the first row gets decimal points, or `word 1 2` could pass for a header.
    """
    pointed, plain = (separator.join([number] * len(space.columns)) for number in ("%#.9g", "%.9g"))
    for index, (term, row) in enumerate(_rows(space)):
        yield term, (pointed if headless and not index else plain) % tuple(row.tolist())


def receipt(side_files: Iterable[Path]) -> str:
    """A comment for an export's main file, by which the next export knows the side files as its own."""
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
