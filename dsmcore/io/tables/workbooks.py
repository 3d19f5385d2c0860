"""The sheets of a workbook (xlsx, xls or ods) as rows of text. python-calamine reads the file."""

import io
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import ClassVar
from xml.etree.ElementTree import ParseError

from attrs import frozen

from dsmcore.data.cells import Merged, cell_text
from dsmcore.errors import InputError
from dsmcore.io.decoding import open_bytes
from dsmcore.io.tables.extents import Cell, Extent, ods_extents, xlsx_extents
from dsmcore.io.tables.layout import Layout, Row

MAX_BYTES = 1 << 30
MAX_CELLS = 50_000_000
_SAMPLE_ROWS = 200
_STARTS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MANIFEST = "META-INF/manifest.xml"
_ENCRYPTED = "this workbook is encrypted. Save it without a password."
_DAMAGE = zipfile.BadZipFile, zlib.error, ParseError, ValueError, RuntimeError, EOFError, OSError


@frozen
class Worksheet:
    """One sheet of a workbook, as a source of rows. A row's line is its number in the sheet."""

    path: Path
    name: str
    filled: list[Row]
    exact: bool
    encoding: ClassVar[None] = None
    separator: ClassVar[str] = ""
    separators: ClassVar[str] = "columns"

    @property
    def layout(self) -> Layout:
        """Its first rows. They all have the width of the sheet."""
        return Layout(self.filled[:_SAMPLE_ROWS], max(row.extent for row in self.filled))

    def rows(self, start: int, width: int) -> Iterator[Row]:
        """The rows from number `start` on."""
        return (row for row in self.filled if row.line >= start)


def is_workbook(path: Path) -> bool:
    """Return whether a file is a workbook. Its content tells, since plain tables are saved as .xls too."""
    with open_bytes(path) as file:
        return file.read(4) in _STARTS or path.suffix.lower() in (".xlsx", ".xlsm", ".ods")


def worksheets(path: Path, exact: bool = False) -> list[Worksheet]:
    """The sheets that are not empty, hidden ones too. Cells lose their blanks, unless `exact` is set."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

    with open_bytes(path) as file:
        content = file.read(MAX_BYTES + 1)
    try:
        ods = _survey(path, content)
        book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(content)), []
        for name in (about.name for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
            sheet = book.get_sheet_by_name(name, load_merged_cells=ods is None)
            texts = ([cell_text(cell) for cell in cells] for cells in sheet.to_python())
            rows = (
                Row(number, cells if exact else list(map(str.strip, cells)))
                for number, cells in enumerate(texts, (sheet.start or (0, 0))[0] + 1)
            )
            filled = [row for row in rows if any(row.cells)]
            merged = sheet.merged_cell_ranges if ods is None else ods.get(name, Extent()).merged
            _fill_down(filled, merged, (sheet.start or (0, 0))[1])
            sheets.append(Worksheet(path, name, filled, exact))
    except (CalamineError, *_DAMAGE) as error:
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(path, None, _ENCRYPTED) from error
        problem = f"this is no workbook, or it is damaged ({error}). Save it again as xlsx or CSV."
        raise InputError(path, None, problem) from error
    return [sheet for sheet in sheets if sheet.filled]


def _fill_down(rows: list[Row], merged: Iterable[tuple[Cell, Cell]], first_column: int) -> None:
    """A merged cell holds for each of its rows. It stays in one column, so that a title is no row."""
    for (top, left), (bottom, _) in merged:
        start, stop = (bisect_left(rows, line, key=attrgetter("line")) for line in (top + 1, bottom + 2))
        column = left - first_column
        if start < stop and rows[start].line == top + 1 and 0 <= column < len(rows[start].cells):
            value = Merged(rows[start].cells[column])
            for row in rows[start + 1 : stop]:
                row.cells[column] = value


def _survey(path: Path, content: bytes) -> dict[str, Extent] | None:
    """Refuse a workbook that is too large or a locked ods file. Of an ods file, return the extents."""
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(_STARTS[0]) else None
    unpacked = sum(member.file_size for member in archive.infolist()) if archive else 0
    if max(len(content), unpacked) > MAX_BYTES:
        raise InputError(path, None, "this workbook holds more than 1 GB. Save it as CSV.")
    if archive is None:
        return None
    if _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST):
        raise InputError(path, None, _ENCRYPTED)
    ods = ods_extents(archive.open("content.xml")) if "content.xml" in archive.namelist() else None
    # calamine holds the whole rectangle of a sheet, and ends the process if memory does not suffice.
    for extent in xlsx_extents(archive) if ods is None else ods.values():
        if extent.rows * extent.columns > MAX_CELLS:
            problem = f"a sheet reaches to {extent.corner}, which makes over {MAX_CELLS:,} cells."
            raise InputError(path, None, f"{problem} Delete stray cells, or save it as CSV.")
    return ods
