"""Readers of records, such as a table's rows. Their settings serve for a data frame too."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple, TypeAlias

from attrs import frozen

from dsmcore._base.runtime import observer, warn
from dsmcore.data.cells import Merged, cell_text
from dsmcore.data.document import Document, column_key
from dsmcore.data.text_column import SAMPLE, text_column
from dsmcore.errors import InputError, did_you_mean
from dsmcore.stages.base import param
from dsmcore.stages.reader import TextReader

Record: TypeAlias = tuple[int, Mapping[str, object]]
"""A record's number, which is its line if it has one, and its values by field."""


class _Entry(NamedTuple):
    number: int
    text: str
    id: str
    speaker: str
    metadata: Mapping[str, str]


@frozen
class RecordReader(TextReader):
    """Reads records in which one field is the text and the others are metadata."""

    offers = ("turn",)

    text: tuple[str | int, ...] = param(
        (), "The column of text. Several are read as paragraphs. By default, the only one that can be it."
    )
    id: str | int | None = param(
        None, "The column that names documents. By default `id`, or else `file:line`."
    )
    speaker: str | int | None = param(
        None, "The column of speakers. Rows are then turns, and `id` groups them."
    )

    def supplies(self) -> Collection[str]:
        """Turns, if there is a column of speakers."""
        return self.offers if self.speaker else ()

    def documents_of(
        self, records: Iterable[Record], name: str, place: object, unit: str = "line"
    ) -> Iterator[Document]:
        """The documents in some records. One without an id is called `name:number`.

        Messages name the `place`, such as a file's path, and call a record's number its `unit`.
        """
        entries = self._entries(iter(records), place, unit)
        if self.speaker is None:
            for entry in entries:
                unnamed = f"{name}:{entry.number}" if name else str(entry.number)
                yield Document(entry.id or unnamed, entry.text, entry.metadata)
            return
        for own, group in groupby(entries, lambda entry: entry.id):
            rows = list(group)
            turns = ["\n\n".join(row.text for row in turn) for _, turn in groupby(rows, lambda r: r.speaker)]
            shared = {k: v for k, v in rows[0].metadata.items() if all(r.metadata.get(k) == v for r in rows)}
            yield Document.of_turns(own or name or "1", turns, shared)

    def _entries(self, records: Iterator[Record], place: object, unit: str) -> Iterator[_Entry]:
        sample, wanted, empty = _sample(records), self.text, []
        if sample and not wanted:
            wanted = (text_column((fields for _, fields in sample), place),)
            if column_key(str(wanted[0])) != "text":
                observer().noted(f"{place}: the text is in {str(wanted[0])[:60]!r}.")
        for number, fields in chain(sample, records):
            try:
                entry = self._entry(number, fields, wanted)
            except ValueError as error:
                if unit == "line":
                    raise InputError(place, number, str(error)) from None
                raise InputError(f"{place}, {unit} {number}", None, str(error)) from None
            empty += [] if entry.text.strip() else [number]
            yield entry
        if empty:
            warn(f"{place}, {unit} {empty[0]}: the text is empty ({len(empty):,} such rows in all).")

    def _entry(self, number: int, fields: Mapping[str, object], wanted: Sequence[str | int]) -> _Entry:
        texts = [_key(name, fields) for name in wanted]
        for key in texts:
            if not isinstance(fields[key], str) and cell_text(fields[key]):
                raise ValueError(f"the field {key!r} must hold text, not {cell_text(fields[key])[:40]}.")
        name = _key(self.id, fields) if self.id else None if self.speaker else "id"
        speaker = _key(self.speaker, fields) if self.speaker else None
        # A text that is merged across rows counts once.
        text = "\n\n".join(cell_text(fields[key]) for key in texts if not isinstance(fields[key], Merged))
        own_id, who = ("" if key is None else cell_text(fields.get(key)) for key in (name, speaker))
        metadata = {cell_text(key): cell_text(value) for key, value in fields.items() if key not in texts}
        return _Entry(number, text, own_id, who, metadata)


def _sample(records: Iterator[Record]) -> list[Record]:
    """The first records. Each may hold a whole book, so a few do if they are long."""
    sample, characters = [], 0
    for record in islice(records, SAMPLE):
        sample.append(record)
        characters += sum(len(value) for value in record[1].values() if isinstance(value, str))
        if characters > 1000 * SAMPLE:
            break
    return sample


def _key(wanted: str | int, fields: Collection[str]) -> str:
    """The field of this name, which may differ in case."""
    name = str(wanted)
    alike = [name] if name in fields else [key for key in fields if column_key(key) == column_key(name)]
    if len(alike) != 1:
        hint = did_you_mean(name, fields) or f" It has: {', '.join(fields)[:300]}."
        raise ValueError(f"there is no field {name!r}.{hint}")
    return alike[0]
