"""Text in a field of JSON objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from dsmcore.errors import InputError, NoTextError
from dsmcore.stages import Document, RecordReader, Source
from dsmcore.toolkit import column_key, read_text, warn
from dsmcore_builtin.stages.readers.titles import below_title

_JSON = re.compile(r'^\s*[\["]|[{}]')
_TOO_DEEP = "this object is nested too deeply."
_SHORT = 200  # Characters in a field that only describes a list, such as its title.


@frozen
class Jsonl(RecordReader):
    """JSON Lines with a document in each object. The other fields are its metadata.

    A field within a field is named with a dot, as in `meta.year`.
    """

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson")

    def documents(self, source: Source) -> Iterator[Document]:
        return self.documents_of(_lines(source, self.encoding), source.name, source.path)


@frozen
class Json(RecordReader):
    """JSON: a list of objects or of strings, one object, or an object that holds such a list.

    Each is a document, whose other fields are its metadata. They are named as in `jsonl`.
    """

    name = "json"
    suffixes = (".json",)

    def documents(self, source: Source) -> Iterator[Document]:
        try:
            items = self._items(json.loads(read_text(source.path, self.encoding), strict=False), source)
            records = [(number, self._record(item, number, source)) for number, item in enumerate(items, 1)]
        except RecursionError:
            raise InputError(source.path, None, _TOO_DEEP) from None
        except json.JSONDecodeError as error:
            if error.msg == "Extra data":  # JSON Lines often have this suffix.
                return self.documents_of(_lines(source, self.encoding), source.name, source.path)
            raise InputError(source.path, error.lineno, _not_json(error)) from None
        except ValueError as error:
            raise InputError(source.path, None, f"this is not usable JSON: {error}") from None
        return self.documents_of(records, source.name, source.path, "item")

    def _record(self, item: Any, number: int, source: Source) -> dict[str, Any]:
        if isinstance(item, str | None):
            return {"text": item}
        if not isinstance(item, dict):
            kind = NoTextError if number == 1 else InputError
            raise kind(source.path, None, f"item {number} is neither an object nor a string.")
        return dict(_fields(item))

    def _items(self, value: Any, source: Source) -> list[Any]:
        if not isinstance(value, dict):
            return value if isinstance(value, list) else [value]
        if rows := _rows(value):
            return rows
        fields = dict(_fields(value))
        own = {key: field for key, field in fields.items() if isinstance(field, str)}
        if {column_key(str(name)) for name in self.text or ["text"]} & set(map(column_key, own)):
            return [value]
        lists = {key: field for key, field in fields.items() if _holds_texts(field)}
        if len(lists) > 1:
            problem = f"the texts may be in the list {' or '.join(map(repr, list(lists)[:8]))}."
            raise InputError(source.path, None, f"{problem} Save each list that you want as a file.")
        for name, items in lists.items():
            if _long(own) and not self.text and sum(map(len, own.values())) > len(str(items)):
                break  # The list only adds to the object's own text, as comments do to an article.
            if _long(own):
                warn(f"{source.path}: the list {name!r} is read, and the field {_long(own)[0]!r} is not.")
            return list(items)
        return [value]


def _long(fields: dict[str, str]) -> list[str]:
    return [key for key, field in fields.items() if len(field) > _SHORT]


def _holds_texts(field: Any) -> bool:
    """Whether this is a list of objects or of sentences, and not one of tags."""
    return isinstance(field, list) and any(
        isinstance(item, dict) or (isinstance(item, str) and len(item.split()) > 2) for item in field
    )


def _rows(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a table that is saved by column, as pandas and R do, or as an object for each id."""
    parts = list(value.values())
    if parts and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        if all(map(str.isdecimal, parts[0])):
            return [{name: column[row] for name, column in value.items()} for row in parts[0]]
        return [{"id": name, **part} for name, part in value.items()] if len(parts) > 1 else []
    if len(parts) > 1 and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        plain = not any(isinstance(cell, dict) for part in parts for cell in part)
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)] if plain else []
    return []


def _lines(source: Source, encoding: str | None) -> Iterator[tuple[int, dict[str, Any]]]:
    advice = "JSON Lines has one whole object on each line. For a list, the format is `json`."
    for number, line in below_title(source.path, encoding, _JSON.search):
        if line.strip():
            try:
                value = json.loads(line, strict=False)
                fields = dict(_fields(value)) if isinstance(value, dict) else None
            except RecursionError:
                raise InputError(source.path, number, _TOO_DEEP) from None
            except ValueError as error:
                raise InputError(source.path, number, f"{_not_json(error)} {advice}") from None
            if fields is None:
                raise InputError(source.path, number, f"this is not an object. {advice}")
            yield number, fields


def _not_json(error: ValueError) -> str:
    reason = f"{error.msg} (column {error.colno})" if isinstance(error, json.JSONDecodeError) else error
    return f"this is not JSON: {reason}."


def _fields(value: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, item in value.items():
        yield from _fields(item, f"{prefix}{key}.") if isinstance(item, dict) else [(prefix + key, item)]
