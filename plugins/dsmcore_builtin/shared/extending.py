"""A table's own text, with more columns."""

import csv
import io
import re
from collections.abc import Sequence

from attrs import evolve

from dsmcore.toolkit import Row, Sheet, csv_cell, encoding_of, open_bytes

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_MISSING_NUMBER = "NA"


def extended(sheet: Sheet, names: Sequence[str], cells: Sequence[Sequence[str | float | None]]) -> str:
    """The text of a table's file with the columns `names` added, and an entry of `cells` in each row.

    Titles, quotes, line ends and the decimal mark stay as they are. A workbook's sheet becomes CSV.
    """
    source, separator = sheet.source, sheet.source.separator
    if not separator:
        table: list[list[str | float | None]] = [[*sheet.header, *names]] if sheet.header else []
        table += ([*row.cells, *own] for row, own in zip(sheet, cells, strict=True))
        return "".join(_joined([_text(cell, False) for cell in row], ",") + "\n" for row in table)
    with open_bytes(sheet.path) as file:
        pieces = _LINE_END.split(file.read().decode(source.encoding or encoding_of(sheet.path) or "utf-8"))
    unstripped = evolve(source, exact=True).rows(sheet.start, sheet.width)
    breaks = {row.line: "".join(row.cells).count("\n") for row in unstripped}
    header = [(Row(sheet.start - 1, list(sheet.header)), 0, names)] if sheet.header else []
    rows = [(row, breaks[row.line], own) for row, own in zip(sheet, cells, strict=True)]
    comma = sheet.decimal_mark == "," or (sheet.decimal_mark is None and separator == ";")
    for row, further, own in [*header, *rows]:
        last = 2 * (row.line + further - 1)
        padding = [""] * (sheet.width - row.extent)
        added = _joined([*padding, *(_text(cell, comma) for cell in own)], separator)
        pieces[last] = _up_to_last_cell(pieces[last], separator) + separator + added
    return "".join(pieces)


def _up_to_last_cell(line: str, separator: str) -> str:
    """Spreadsheets write empty cells beyond a table's last column."""
    cells = line.rstrip().split(separator)
    while len(cells) > 1 and cells[-1].strip() in ("", '""'):
        cells.pop()
    return separator.join(cells)


def _text(cell: str | float | None, comma: bool) -> str:
    if isinstance(cell, float):
        return f"{cell:.6f}".replace(".", "," if comma else ".")
    return _MISSING_NUMBER if cell is None else str(csv_cell(cell))


def _joined(cells: Sequence[str], separator: str) -> str:
    csv.writer(line := io.StringIO(), delimiter=separator).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
