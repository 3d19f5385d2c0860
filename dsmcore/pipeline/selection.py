"""Which documents a build takes, and what a side table adds to their metadata."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from unicodedata import normalize

import numpy as np
from attrs import evolve

from dsmcore._base.runtime import warn
from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document, metadata_columns
from dsmcore.data.where import NAME, Where
from dsmcore.errors import DsmError, InputError, did_you_mean
from dsmcore.io.decoding import COMPRESSED
from dsmcore.io.sources import Source
from dsmcore.io.tables import Row, column_key, read_table
from dsmcore.spec.spec import Files


class SideTable:
    """Rows of metadata. The column that names the most files names the documents, or else the first."""

    def __init__(self, files: Files, sources: Sequence[Source]) -> None:
        assert files.metadata
        self.sheet = read_table(files.metadata, files.metadata_encoding, header=True)
        rows, names = list(self.sheet), {name for source in sources for name in _spellings(source.name)}
        named = [place for place, name in enumerate(self.sheet.header) if name]
        places = [self.sheet.column(files.metadata_key)] if files.metadata_key else named
        columns = {place: _names([row.cells[place] for row in rows], names) for place in places}
        self.key = max(columns, key=lambda place: sum(name in names for name in columns[place]))
        self.rows: dict[str, list[Row]] = {}
        for name, row in zip(columns[self.key], rows, strict=True):
            self.rows.setdefault(name, []).append(row)
        self.found = 0
        self.lacking: list[str] = []

    def about(self, document: str) -> dict[str, str]:
        rows = next(filter(None, map(self.rows.get, filter(None, _spellings(document)))), None)
        if rows is None:
            self.lacking.append(document)
            return {}
        row = rows[0]
        for other in rows:
            if other.cells != row.cells:
                problem = f"{other.cells[self.key]!r} has a row on line {row.line} too."
                raise self.sheet.fault(other, f"{problem} Keep one, or set `corpus.metadata_key`.")
        self.found += 1
        return {key: value for key, value in zip(self.sheet.header, row.cells, strict=True) if key}

    def report(self) -> None:
        if self.lacking and not self.found:
            problem = (
                f"the column {self.sheet.header[self.key]!r} names no document, such as {self.lacking[0]!r}."
            )
            raise InputError(self.sheet.path, None, f"{problem} Name another in `corpus.metadata_key`.")
        if self.lacking:
            lacking = f"{len(self.lacking):,} of the documents, such as {self.lacking[0]!r}"
            warn(f"{self.sheet.path} has no row for {lacking}.")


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


def _spellings(document: str) -> list[str]:
    """How a table may name a document: in full or by its file, with or without folders and suffixes."""
    file, _, line = _name(document).rpartition(":")
    file = file if file and line.isdecimal() else _name(document)
    unpacked = file.rpartition(".")[0] if file.endswith(COMPRESSED) else file
    paths = [file, unpacked, unpacked.removesuffix(PurePosixPath(unpacked).suffix)]
    return [_name(document), *paths, *(path.rpartition("/")[2] for path in paths)]


class Selection:
    """Adds a side table's metadata to the documents, and keeps those that `corpus.where` asks for."""

    def __init__(self, files: Files, sources: Sequence[Source]) -> None:
        self._table = SideTable(files, sources) if files.metadata else None
        self._where = Where(files.where)
        self._wanted = [column_key(condition.key) for condition in self._where.conditions]
        self._keys = {NAME: NAME}
        self._seen = 0

    def documents(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The raw documents to keep. They are chosen before tokenising, which may be slow."""
        if not (self._table or self._wanted):
            yield from documents
            return
        for document in documents:
            if (metadata := self._chosen(document.name, document.metadata)) is not None:
                yield evolve(document, metadata=metadata)
        self._report()

    def corpus(self, corpus: Corpus) -> Corpus:
        if not (self._table or self._wanted):
            return corpus
        own = (
            {key: column[i] for key, column in corpus.metadata.items()} for i in range(len(corpus.documents))
        )
        chosen = list(map(self._chosen, corpus.documents, own))
        self._report()
        kept = corpus.take(np.flatnonzero([metadata is not None for metadata in chosen]))
        return evolve(
            kept, metadata=metadata_columns([metadata for metadata in chosen if metadata is not None])
        )

    def _chosen(self, name: str, own: Mapping[str, str]) -> dict[str, str] | None:
        """A document's whole metadata, or None if it is left out."""
        self._seen += 1
        metadata = {**own, **(self._table.about(name) if self._table else {})}
        self._keys |= {key: column_key(key) for key in metadata.keys() - self._keys.keys()}
        values = {NAME: name} | {self._keys[key]: value for key, value in metadata.items()}
        return metadata if self._where.keeps(values.get(key, "") for key in self._wanted) else None

    def _report(self) -> None:
        if not self._seen:
            return  # The corpus is empty, which is the fault to report.
        if self._table:
            self._table.report()
        for condition, key in zip(self._where.conditions, self._wanted, strict=True):
            if key not in self._keys.values():
                known = f" They have: {', '.join(sorted(self._keys))}."
                hint = known if len(self._keys) > 1 else " Name a table of metadata in `corpus.metadata`."
                hint = did_you_mean(condition.key, self._keys) or hint
                raise DsmError(f"`corpus.where`: the documents have no {condition.key!r}.{hint}")
        self._where.report()
