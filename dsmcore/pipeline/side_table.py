"""`corpus.metadata`: finding each document's row in a table, by its name or by the metadata that it has."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from unicodedata import normalize

from dsmcore._base.runtime import observer, warn
from dsmcore.data.document import column_key
from dsmcore.data.where import comparable
from dsmcore.errors import InputError
from dsmcore.io.decoding import COMPRESSED
from dsmcore.io.tables import Row, read_table
from dsmcore.spec.spec import Files

Survey = Callable[[], Iterable[tuple[str, Mapping[str, str]]]]
"""Reads the corpus once more, for each document's name and metadata."""
_SHARE, _CLEAR_SHARE, _FEW = 0.5, 0.9, 0.1
_SAMPLE = 1000
_PLACE_IN_FILE = re.compile(r"(?:(\.(?:xls[xm]?|ods)):[^:/]+)?:\d+$")


class SideTable:
    """Rows of metadata. A column of names is the key, or else the columns that the documents have too."""

    def __init__(self, files: Files, file_names: Iterable[str], survey: Survey) -> None:
        assert files.metadata
        self.sheet = read_table(
            files.metadata, files.metadata_encoding, header=True, sheet=files.metadata_sheet
        )
        self._all, key = list(self.sheet), files.metadata_key
        self._pairs: dict[str, int] = {}
        """The documents' fields by which rows are found, each with its column. Else `_key` has names."""
        self._places = [place for place, name in enumerate(self.sheet.header) if name]
        times = Counter(self.sheet.header)
        self._names = [
            name if times[name] == 1 else f"{name} {place}" for place, name in enumerate(self.sheet.header, 1)
        ]
        if isinstance(key, Mapping) and key:
            self._pairs = {field: self.sheet.column(column) for field, column in key.items()}
        else:
            self._judge(
                [self.sheet.column(key)] if isinstance(key, str) else self._places, file_names, survey
            )
        self._rows = defaultdict[tuple[str, ...], list[Row]](list)
        for row_key, row in zip(
            self._keys(self._pairs) if self._pairs else self._named, self._all, strict=True
        ):
            self._rows[row_key].append(row)
        self._found = 0
        self._lacking: list[str] = []
        self._conflicts: list[InputError] = []

    def about(self, document: str, own: Mapping[str, str], counted: bool = True) -> dict[str, str]:
        """What the table adds to a document's `own` metadata. The report is of those that are `counted`."""
        if self._pairs:
            by_key = {column_key(key): value for key, value in own.items()}
            keys = [tuple(_value(own.get(f, by_key.get(column_key(f), ""))) for f in self._pairs)]
        else:
            keys = [(name,) for name in _spellings(document)]
        rows = next(filter(None, (self._rows.get(key) for key in keys if all(key))), None)
        if rows is None:
            self._lacking += [f"{document!r}" + f" ({', '.join(keys[0])})" * bool(self._pairs)] * counted
            return {}
        self._found += counted
        cells = self._agreed(rows, counted)
        added = {self._names[place]: cells[place] for place in self._places}
        for field, place in self._pairs.items():  # The field that found the row stays as it is.
            if column_key(field) == column_key(self.sheet.header[place]):
                added.pop(self._names[place], None)
            elif field in added:
                added[f"{field} 2"] = added.pop(field)
        return added

    def report(self) -> None:
        """After the last document: say which had no row, or several."""
        place, header = self.sheet.place, self.sheet.header
        if self._lacking and not self._found:
            columns = " and ".join(repr(header[p]) for p in self._pairs.values() or [self._key])
            problem = f"the column {columns} names no document, such as {self._lacking[0]}."
            advice = "Name another in `corpus.metadata_key`, or pair fields with columns: {country: Code}."
            raise InputError(place, None, f"{problem} {advice}")
        if len(self._conflicts) > _FEW * self._found:
            raise self._conflicts[0]
        if self._pairs:
            pairs = ", ".join(f"{field} = {header[column]}" for field, column in self._pairs.items())
            observer().noted(f"{place}: rows are found by {pairs}.")
        if self._conflicts:
            several = f"{len(self._conflicts):,} of the documents, as on line {self._conflicts[0].line}"
            warn(f"{place} has several rows for {several}. Values in which they differ are left empty.")
        if self._lacking:
            lacking = f"{len(self._lacking):,} of the documents, such as {self._lacking[0]}"
            warn(f"{place} has no row for {lacking}.")

    def _agreed(self, rows: Sequence[Row], counted: bool) -> list[str]:
        first = rows[0]
        if (other := next((row for row in rows if row.cells != first.cells), None)) is None:
            return first.cells
        key = " ".join(other.cells[place] for place in self._pairs.values() or [self._key])
        problem = f"{key!r} has a row on line {first.line} too. Keep one, or set `corpus.metadata_key`."
        fault = self.sheet.fault(other, problem)
        self._conflicts += [fault] * counted
        # Two speakers may share a country and a year. Many such rows show that the key is wrong.
        if not self._pairs or len(rows) > 1 / _FEW:
            raise fault
        return [cells[0] * (len(set(cells)) == 1) for cells in zip(*(row.cells for row in rows), strict=True)]

    def _judge(self, places: Sequence[int], file_names: Iterable[str], survey: Survey) -> None:
        if self._key_of_names(places, list(file_names)) > 0:
            return
        names, fields = [], defaultdict[str, Counter[str]](Counter)
        sample: list[Mapping[str, str]] = []
        for name, metadata in survey():
            names.append(name)
            sample += [metadata] * (len(sample) < _SAMPLE)
            for field, value in metadata.items():
                fields[field][value] += 1
        if self._key_of_names(places, names) < _SHARE:
            self._pairs = self._shared_fields(places, fields, sample)

    def _key_of_names(self, places: Sequence[int], documents: Sequence[str]) -> float:
        """Take the column that names the most of these documents, and return their share."""
        names = {name for document in documents for name in _spellings(document)}
        columns = {place: _names([row.cells[place] for row in self._all], names) for place in places}
        self._key = max(columns, key=lambda place: len(names.intersection(columns[place])))
        self._named = [(name,) for name in columns[self._key]]
        listed = set(columns[self._key])
        return sum(not listed.isdisjoint(_spellings(name)) for name in documents) / max(len(documents), 1)

    def _shared_fields(
        self, places: Sequence[int], fields: Mapping[str, Counter[str]], sample: Sequence[Mapping[str, str]]
    ) -> dict[str, int]:
        """Fields with a column of their name and values.

        Another column joins in to tell more rows apart, or takes over if it finds more of the `sample`.
        """
        columns = {place: {_value(row.cells[place]) for row in self._all} for place in places}
        pairs, others = {}, []
        for field, counts in fields.items():
            values = [(_value(value), count) for value, count in counts.items() if value.strip()]
            total = sum(count for _, count in values) or 1
            # Two columns of numbers often share values by chance.
            telling = len(places) == 1 or not all(value.isdecimal() for value, _ in values)
            for place, column in columns.items():
                share = sum(count for value, count in values if value in column) / total
                if share >= _SHARE and column_key(field) == column_key(self.sheet.header[place]):
                    pairs[field] = place
                elif share >= (_SHARE if len(places) == 1 else _CLEAR_SHARE) and telling:
                    others.append((share, field, place))
        for _, field, place in sorted(others, reverse=True):
            more = {**pairs, field: place}
            if field in pairs:
                better = self._with_rows(more, sample) > self._with_rows(pairs, sample)
            else:
                better = len(set(self._keys(more))) > len(set(self._keys(pairs)))
            pairs = more if better else pairs
        return pairs

    def _with_rows(self, pairs: Mapping[str, int], documents: Iterable[Mapping[str, str]]) -> int:
        keys = set(self._keys(pairs))
        return sum(tuple(_value(own.get(field, "")) for field in pairs) in keys for own in documents)

    def _keys(self, pairs: Mapping[str, int]) -> list[tuple[str, ...]]:
        return [tuple(_value(row.cells[place]) for place in pairs.values()) for row in self._all]


def _value(cell: str) -> str:
    """A file's name may have 07 where the table has 7."""
    text = comparable(cell)
    return text.lstrip("0") or "0" if text.isdecimal() else text


def _name(cell: str) -> str:
    return normalize("NFC", cell.replace("\\", "/").removeprefix("./").casefold())


def _names(cells: list[str], known: Collection[str]) -> list[str]:
    """A column of paths may start them all with the corpus's own folder, which is no part of a name."""
    names = list(map(_name, cells))
    if any(name in known for name in names):
        return names
    levels = zip(*(name.split("/")[:-1] for name in names if name), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return [name.split("/", shared)[-1] for name in names]


def file_paths(file: str) -> list[str]:
    """A file's path without its suffixes, without that of compression, and in full."""
    unpacked = file.rpartition(".")[0] if file.lower().endswith(COMPRESSED) else file
    return [unpacked.removesuffix(PurePosixPath(unpacked).suffix), unpacked, file]


def _spellings(document: str) -> list[str]:
    """How a table may name a document: in full or by its file, with or without folders and suffixes."""
    paths = file_paths(_PLACE_IN_FILE.sub(r"\1", _name(document)))[::-1]
    return [_name(document), *paths, *(path.rpartition("/")[2] for path in paths)]
