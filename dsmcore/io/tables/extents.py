"""What python-calamine does not tell: how far a sheet reaches before it is loaded, and merges in ods."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from attrs import Factory, define

# A row and a column, each counted from 0.
Cell = tuple[int, int]

_FILLED_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@define
class Extent:
    """The rows and columns up to a sheet's last filled cell, and the corners of its merged cells."""

    rows: int = 0
    columns: int = 0
    merged: list[tuple[Cell, Cell]] = Factory(list)

    @property
    def corner(self) -> str:
        """Its last cell as a spreadsheet names it, such as `AB12`."""
        letters, rest = "", self.columns
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.rows}"


def xlsx_extents(archive: ZipFile) -> Iterator[Extent]:
    """The extent of each sheet of an xlsx file, without its merged cells."""
    for member in archive.infolist():
        if "worksheets/" in member.filename:
            rows, letters = 0, set[bytes]()
            for cell in _FILLED_XLSX_CELL.finditer(archive.read(member)):
                rows = max(rows, int(cell[2]))
                letters.add(cell[1])
            last = max(letters, key=lambda own: (len(own), own), default=b"")
            yield Extent(rows, sum((letter - 64) * 26**n for n, letter in enumerate(reversed(last))))


def ods_extents(content: IO[bytes]) -> dict[str, Extent]:
    """The extent of each sheet in an ods file's `content.xml`, by its name."""
    extents, extent, row = {}, Extent(), 0
    for _, element in iterparse(content):
        if element.tag == f"{_TABLE}table-row":
            # Equal rows, and equal cells in a row, are written once with their number.
            rows, column = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
            for cell in element:
                columns = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if _VALUE_TYPE in cell.attrib:
                    extent.rows, extent.columns = row + rows, max(extent.columns, column + columns)
                if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    width = int(cell.get(f"{_TABLE}number-columns-spanned", 1))
                    extent.merged.append(((row, column), (row + height - 1, column + width - 1)))
                column += columns
            row += rows
            element.clear()
        elif element.tag == f"{_TABLE}table":
            extents[element.get(f"{_TABLE}name", "")] = extent
            extent, row = Extent(), 0
    return extents
