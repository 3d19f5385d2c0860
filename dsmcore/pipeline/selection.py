"""Which documents a build takes, and what their files' names and a side table add to their metadata."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import evolve

from dsmcore._base.runtime import Observer, running, warn
from dsmcore.data.corpus import Corpus
from dsmcore.data.dates import LIBRARIES
from dsmcore.data.document import Document, column_key, metadata_columns
from dsmcore.data.name_pattern import NamePattern
from dsmcore.data.where import NAME, Where
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.io.sources import Source
from dsmcore.io.tables.workbooks import is_workbook
from dsmcore.pipeline.side_table import SideTable, Survey, file_paths
from dsmcore.pipeline.steps import Recipe
from dsmcore.spec.spec import Files
from dsmcore.stages.environment import library_versions

_VERSION = 2
"""Raise it when the same settings may keep other documents, or give them other metadata."""
_MANY_CELLS, _CELLS_A_VALUE = 5_000_000, 100


def described_choice(files: Files, recipe: Recipe) -> dict[str, Any]:
    """What enters a model's id about `where`, the pattern of names and the table of metadata."""
    described: dict[str, Any] = {"name_pattern": files.name_pattern} if files.name_pattern else {}
    where, libraries = Where(files.where), list[str]()
    if files.where:
        described["where"] = where.described()
        libraries += LIBRARIES * any(condition.ranges for condition in where.conditions)
    if files.metadata:
        key = dict(files.metadata_key) if isinstance(files.metadata_key, Mapping) else files.metadata_key
        reading = {"key": key, "sheet": files.metadata_sheet, "encoding": files.metadata_encoding}
        described["metadata"] = recipe.file(files.metadata) | reading
        libraries += ["python-calamine"] * is_workbook(files.metadata)
    return described and described | {"selection": {"version": _VERSION, **library_versions(*libraries)}}


class Selection:
    """Adds metadata to the documents, and keeps those that `corpus.where` asks for."""

    def __init__(self, files: Files, sources: Sequence[Source]) -> None:
        self._files, self._file_names = files, [source.name for source in sources]
        self.active = bool(files.where or files.metadata or files.name_pattern)
        """Whether it does anything to the documents."""
        self._pattern = NamePattern(files.name_pattern) if files.name_pattern else None
        self._table: SideTable | None = None
        self._where = Where(files.where)
        self._keys = {NAME: NAME}
        self._seen = 0
        self._fits: dict[str, bool] = {}

    def named_document(self, file: str, document: Document) -> Document:
        """The document, with the metadata that the name of its `file` holds."""
        parts = self._from_name(file)
        return evolve(document, metadata={**document.metadata, **parts}) if parts else document

    def named_corpus(self, file: str, corpus: Corpus) -> Corpus:
        """The same for all the documents of an annotated file."""
        columns = {key: [part] * len(corpus.documents) for key, part in self._from_name(file).items()}
        return evolve(corpus, metadata={**corpus.metadata, **columns})

    def documents(self, read: Callable[[], Iterable[Document]]) -> Iterator[Document]:
        """The raw documents to keep. They are chosen before tokenising, which may be slow.

        `read` is called again where a table's key or a column of dates can only be judged from them all.
        """
        documents = _with_shared_fields(read())
        if not self.active:
            yield from documents
            return
        self._prepare(lambda: ((document.name, document.metadata) for document in read()))
        for document in documents:
            if (metadata := self._chosen(document.name, document.metadata)) is not None:
                yield evolve(document, metadata=metadata)
        self._report()

    def corpus(self, corpus: Corpus) -> Corpus:
        if not self.active:
            return corpus

        def survey() -> Iterator[tuple[str, Mapping[str, str]]]:
            for place, name in enumerate(corpus.documents):
                yield name, {key: column[place] for key, column in corpus.metadata.items()}

        self._prepare(survey)
        chosen = [self._chosen(*document) for document in survey()]
        self._report()
        kept = corpus.take(np.flatnonzero([metadata is not None for metadata in chosen]))
        return evolve(
            kept, metadata=metadata_columns([metadata for metadata in chosen if metadata is not None])
        )

    def _prepare(self, survey: Survey) -> None:
        def silent() -> Iterator[tuple[str, Mapping[str, str]]]:
            with running(observer=_Silent()):
                yield from survey()

        def tested() -> Iterator[list[str]]:
            for name, own in silent():
                yield self._tested(
                    name, {**own, **(self._table.about(name, own, counted=False) if self._table else {})}
                )

        if self._files.metadata:
            self._table = SideTable(self._files, self._file_names, silent)
        self._where.look_ahead(tested)

    def _from_name(self, file: str) -> dict[str, str]:
        if self._pattern is None:
            return {}
        parts = self._pattern.about(*file_paths(file))
        self._fits[file] = parts is not None
        return parts or {}

    def _chosen(self, name: str, own: Mapping[str, str]) -> dict[str, str] | None:
        """A document's whole metadata, or None if it is left out."""
        self._seen += 1
        metadata = {**own, **(self._table.about(name, own) if self._table else {})}
        return metadata if self._where.keeps(self._tested(name, metadata)) else None

    def _tested(self, name: str, metadata: Mapping[str, str]) -> list[str]:
        """A value for each condition. Case matters only between fields such as `country` and `Country`."""
        self._keys |= {key: column_key(key) for key in metadata if key not in self._keys}
        values = {NAME: name} | {self._keys[key]: value for key, value in metadata.items()}
        keys = (condition.key for condition in self._where.conditions)
        return [metadata[key] if key in metadata else values.get(column_key(key), "") for key in keys]

    def _report(self) -> None:
        if not self._seen:
            return  # The corpus is empty, which is the fault to report.
        if misfits := [file for file, fits in self._fits.items() if not fits]:
            if len(misfits) == len(self._fits):
                raise DsmError(f"`corpus.name_pattern` fits no file's name, such as {misfits[0]!r}.")
            warn(f"`corpus.name_pattern` does not fit {len(misfits):,} of the files, such as {misfits[0]!r}.")
        if self._table:
            self._table.report()
        for condition in self._where.conditions:
            if column_key(condition.key) not in self._keys.values():
                known = f" They have: {', '.join(sorted(self._keys))[:500]}."
                advice = " Name a table in `corpus.metadata`, or a `corpus.name_pattern`."
                hint = did_you_mean(condition.key, self._keys) or (known if len(self._keys) > 1 else advice)
                raise DsmError(f"`corpus.where`: the documents have no {condition.key!r}.{hint}")
        self._where.report()


class _Silent(Observer):
    """A second reading has nothing new to say."""

    def warned(self, message: str) -> None:
        pass


def _with_shared_fields(documents: Iterable[Document]) -> Iterator[Document]:
    """Every document gets a cell for every field, so fields of their own would take memory by the square."""
    fields, values = set[str](), 0
    for count, document in enumerate(documents, 1):
        fields.update(document.metadata)
        values += len(document.metadata) + 1
        if count * len(fields) > max(_MANY_CELLS, _CELLS_A_VALUE * values):
            problem = f"The first {count:,} documents, up to {document.name!r}, have {len(fields):,} fields"
            advice = "Remove the fields that few of them have, or give these one name."
            raise DsmError(f"{problem} of metadata, which are over 99% empty. {advice}")
        yield document
