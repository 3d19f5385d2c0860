"""A matrix as a delimited table: words down the first column, and perhaps a row of column names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np
from attrs import evolve

from dsmcore.stages import Space
from dsmcore.toolkit import Array, Row, Sheet, from_csv_cell, read_table, warn
from dsmcore_builtin.shared.formats.rows import check_size, is_number, labelled, not_finite, plain_numbers
from dsmcore_builtin.shared.totals import ends_in_total

_KEY_HEADINGS = {"", "word", "words", "term", "terms", "token", "key", "label", "lemma", "target", "name"}
_LONG_RUN = 5
_WHOLE = re.compile(r"\s*\d{1,9}\s*")


def read_matrix(path: Path, encoding: str | None, header: bool | None, limit: int | None) -> Space:
    sheet = read_table(path, encoding, header=header, exact=True)
    check_size(path, None, 1, sheet.width - 1)
    rows = iter(sheet)
    top = list(islice(rows, 2))
    if header is None and not sheet.header and len(top) == 2 and _starts_with_heading(sheet, *top):
        sheet = evolve(sheet, header=tuple(map(str.strip, top.pop(0).cells)))
    key = _key_column(sheet, top)
    keys, numbers = list[str](), bytearray()
    for row in islice(chain(top, rows), limit):
        keys.append(from_csv_cell(row.cells[key]))
        numbers += _vector(sheet, row, key).tobytes()
    vectors = np.frombuffer(numbers, np.float32).reshape(len(keys), sheet.width - key - 1)
    if ends_in_total(keys, vectors):
        warn(f"{path}: the row {keys[-1]!r} is the sum of the others, and is left out.")
        keys, vectors = keys[:-1], vectors[:-1]
    return labelled(path, keys, vectors, list(map(from_csv_cell, sheet.header[key + 1 :])))


def _starts_with_heading(sheet: Sheet, first: Row, second: Row) -> bool:
    margin = _margin([first, second])
    if is_heading(first.cells[margin:]):
        return True
    signs = signs_of_numbering(first.cells[margin:], second.cells[margin:])
    if signs == 1:
        advice = "Use --format matrix --set corpus.header=true if it is a header, or else =false."
        raise sheet.fault(first, f"this row may number the columns, or be a word's vector. {advice}")
    return signs == 2


def _margin(top: Sequence[Row]) -> int:
    """1 if a spreadsheet's table begins in its second column."""
    return int(len(top) > 1 and not any(row.cells[0] for row in top) and len(top[0].cells) > 2)


def _key_column(sheet: Sheet, top: Sequence[Row]) -> int:
    """pandas and R put the rows' numbers before the words. A table of numbers alone has no words at all."""
    margin = _margin(top)
    firsts = [row.cells[margin] for row in top]
    if not margin and sheet.width > 2 and all(map(_WHOLE.fullmatch, firsts)):
        return int(any(cell.strip() and not is_number(cell) for cell in (row.cells[1] for row in top)))
    named = bool(sheet.header) and not margin and sheet.header[0].strip().lower() in _KEY_HEADINGS
    if len(top) > 1 and all(map(is_number, firsts)) and not named:
        advice = "Add the words or, if these are the keys, a header that calls the column `word`."
        raise sheet.fault(top[0], f"the first column holds numbers, not words. {advice}")
    return margin


def _vector(sheet: Sheet, row: Row, key: int) -> Array:
    word, cells = row.cells[key], row.cells[key + 1 :]
    if not word:
        raise sheet.fault(row, "this row has no word.")
    with np.errstate(over="ignore"):
        vector = None
        if sheet.decimal_mark == ".":
            with suppress(ValueError):
                vector = plain_numbers(cells).astype(np.float32)
        if vector is None:
            vector = np.array(
                [sheet.number(row, column) for column in range(key + 1, sheet.width)], np.float32
            )
    if not np.isfinite(vector).all():
        raise sheet.fault(row, not_finite(word, cells[int(np.argmin(np.isfinite(vector)))]))
    return vector


def is_heading(cells: Sequence[str]) -> bool:
    """Whether a table's first row names its columns. Names may be whole numbers, such as years."""
    corner, names = cells[0].strip(" \t").lower(), [cell for cell in cells[1:] if cell.strip()]
    numbers = [name for name in names if is_number(name)]
    if not all(map(_WHOLE.fullmatch, numbers)):
        return not corner or 2 * len(numbers) < len(names)
    if len(numbers) < len(names) or not names:
        return True
    return len(set(map(int, numbers))) == len(numbers) and corner in _KEY_HEADINGS


def signs_of_numbering(first: Sequence[str], second: Sequence[str]) -> int:
    """How many signs say that a first row which counts up is a header: its length, and fractions below."""
    run = [cell.strip() for cell in first[1:]]
    if len(run) < 2 or not any(run == list(map(str, range(start, start + len(run)))) for start in range(3)):
        return 0
    return (len(run) >= _LONG_RUN) + (not all(map(_WHOLE.fullmatch, second[1:])))
