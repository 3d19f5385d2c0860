"""Text in a column of a table, or in a field of JSON Lines."""

import json
import re
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from attrs import frozen

from dsmcore.errors import InputError, did_you_mean
from dsmcore.stages import Document, Source, TextReader, param
from dsmcore.toolkit import column_key, read_table, warn
from dsmcore_builtin.stages.readers.titles import below_title

_JSON = re.compile(r'^\s*[\["]|[{}]')


class _Record(NamedTuple):
    line: int
    text: str
    id: str
    speaker: str
    metadata: Mapping[str, str]


@frozen
class _Records(TextReader):
    offers = ("turn",)

    text: tuple[str | int, ...] = param(("text",), "The column of text. Several are read as paragraphs.")
    id: str | int | None = param(
        None, "The column that names documents. By default `id`, or else `file:line`."
    )
    speaker: str | int | None = param(
        None, "The column of speakers. Rows are then turns, and `id` groups them."
    )

    def supplies(self) -> Collection[str]:
        return self.offers if self.speaker else ()

    @abstractmethod
    def _records(self, source: Source) -> Iterator[_Record]: ...

    def documents(self, source: Source) -> Iterator[Document]:
        records = _noting_empty(self._records(source), source)
        if self.speaker is None:
            yield from (Document(r.id or f"{source.name}:{r.line}", r.text, r.metadata) for r in records)
            return
        for name, group in groupby(records, lambda record: record.id):
            rows = list(group)
            turns = ["\n\n".join(row.text for row in turn) for _, turn in groupby(rows, lambda r: r.speaker)]
            shared = {k: v for k, v in rows[0].metadata.items() if all(r.metadata.get(k) == v for r in rows)}
            yield Document.of_turns(name or source.name, turns, shared)


def _noting_empty(records: Iterator[_Record], source: Source) -> Iterator[_Record]:
    empty = []
    for record in records:
        if not record.text.strip():
            empty.append(record.line)
        yield record
    if empty:
        warn(f"{source.path}, line {empty[0]}: the text is empty ({len(empty):,} such rows in all).")


@frozen
class Csv(_Records):
    """A table with a document in each row. The other columns are its metadata.

    Columns are given by name or by number from 1. Tabs, commas and semicolons all serve as separators.
    """

    name = "csv"
    suffixes = (".csv", ".tsv")

    header: bool = param(True, "Whether the first row names the columns.")
    separator: str | None = param(None, "The character between cells. By default it is judged.")

    def _records(self, source: Source) -> Iterator[_Record]:
        sheet = read_table(
            source.path,
            self.encoding,
            columns=1,
            header=self.header,
            names=map(str, self.text),
            separator=self.separator,
        )
        texts = list(map(sheet.column, self.text))
        speaker = sheet.column(self.speaker) if self.speaker else None
        name = sheet.column(self.id) if self.id else None if self.speaker else sheet.find("id")
        keys = sheet.header or [str(place + 1) for place in range(sheet.width)]
        others = {key: place for place, key in enumerate(keys) if key and place not in texts}
        for line, cells in sheet:
            text = "\n\n".join(cells[place] for place in texts)
            labels = ("" if place is None else cells[place] for place in (name, speaker))
            yield _Record(line, text, next(labels), next(labels), {k: cells[p] for k, p in others.items()})


@frozen
class Tsv(Csv):
    """Another name for `csv`, which reads tabs too."""

    name = "tsv"


@frozen
class Jsonl(_Records):
    """JSON Lines with a document in each object. The other fields are its metadata.

    A field within a field is named with a dot, as in `meta.year`.
    """

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson", ".json")

    def _records(self, source: Source) -> Iterator[_Record]:
        for number, line in below_title(source.path, self.encoding, _JSON.search):
            if line.strip():
                try:
                    yield self._record(number, dict(_fields(_object(line))))
                except RecursionError:
                    raise InputError(source.path, number, "this object is nested too deeply.") from None
                except ValueError as error:
                    raise InputError(source.path, number, str(error)) from None

    def _record(self, number: int, fields: dict[str, Any]) -> _Record:
        texts = [_key(wanted, fields) for wanted in self.text]
        for key in texts:
            if not isinstance(fields[key], str | None):
                raise ValueError(f"the field {key!r} must hold text.")
        name = _key(self.id, fields) if self.id else None if self.speaker else "id"
        speaker = _key(self.speaker, fields) if self.speaker else None
        text = "\n\n".join(_string(fields[key]) for key in texts)
        labels = ("" if key is None else _string(fields.get(key)) for key in (name, speaker))
        metadata = {_string(key): _string(value) for key, value in fields.items() if key not in texts}
        return _Record(number, text, next(labels), next(labels), metadata)


def _key(wanted: str | int, fields: Collection[str]) -> str:
    """The field of this name, which may differ in case as a table's column may."""
    name = str(wanted)
    alike = [name] if name in fields else [key for key in fields if column_key(key) == column_key(name)]
    if len(alike) != 1:
        hint = did_you_mean(name, fields) or f" It has: {', '.join(fields)[:300]}."
        raise ValueError(f"this object has no field {name!r}.{hint}")
    return alike[0]


def _object(line: str) -> dict[str, Any]:
    advice = "JSON Lines has one whole object on each line."
    try:
        value = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"this is not JSON: {error.msg} (column {error.pos + 1}). {advice}") from None
    if not isinstance(value, dict):
        raise ValueError(f"this is not an object. {advice}")
    return value


def _fields(value: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, item in value.items():
        yield from _fields(item, f"{prefix}{key}.") if isinstance(item, dict) else [(prefix + key, item)]


def _string(value: Any) -> str:
    """JSON can spell half an emoji or a zero byte, which no text file can hold."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode().replace("\0", " ").replace("\ufeff", "")
