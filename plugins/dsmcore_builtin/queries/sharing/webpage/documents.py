"""What a report says of the documents: the years that they span, and the metadata under a quotation."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus
from dsmcore.toolkit import Array, Groups, metadata_column, shown

_TIME = re.compile(r"(?<![a-z])(year|date)(?![a-z])", re.I)
_TECHNICAL = re.compile(r"^(is|has)[_ ]|(^|[_ ]|file|doc)id$|filename|path|url|sha\d|hash|mail", re.I)
_UNREADABLE = re.compile(r".{61}|^[/~]|\\|://|@", re.S)
_MOST_COLUMNS, _LONGEST_VALUE = 5, 200


@frozen(eq=False)
class Sources:
    """The names of a corpus's documents, and the columns of their metadata that a report shows."""

    names: Sequence[str]
    columns: Mapping[str, Sequence[str]]

    @classmethod
    def of(cls, corpus: Corpus, show: Sequence[str], by: str | None) -> "Sources":
        """The columns that the author chose, or else the first few that a reader could cite."""
        readable = (name for name, values in corpus.metadata.items() if _is_readable(name, values))
        names = show or [*filter(None, [by]), *readable]
        columns = dict(metadata_column(corpus, name) for name in names)
        columns.pop("document", None)
        return cls(
            corpus.documents, columns if show else dict(list(_distinct(columns).items())[:_MOST_COLUMNS])
        )

    def data(self, documents: Array) -> dict[str, Any]:
        columns = (self.names, *self.columns.values())
        return {
            "columns": ["document", *map(shown, self.columns)],
            "sources": [[shown(own[d][:_LONGEST_VALUE]) for d in documents.tolist()] for own in columns],
        }

    def disclosure(self, quoted: float) -> str:
        """What an author should know before sharing a report that quotes this part of the corpus."""
        part = f"{quoted:.0%}" if quoted >= 0.01 else "under 1%"
        shows = ", ".join(["name", *self.columns])
        return f"It quotes {part} of the text, with each document's {shows}. `show` chooses the columns."


def span(corpus: Corpus) -> str | None:
    """The first and the last year or date of the documents, such as `1790–2026`, if they have any."""
    for name in sorted(filter(_TIME.search, corpus.metadata), key=lambda name: "year" not in name.lower()):
        with suppress(DsmError):
            return Groups.of(corpus, by=name, every=1e9).labels[-1].replace("..", " to ")
    return None


def _is_readable(name: str, values: Sequence[str]) -> bool:
    """Whether a column has dates or short names, and not ids, paths, addresses or measurements."""
    distinct = set(values)
    has_names = bool(_TIME.search(name)) or any(any(map(str.isalpha, value)) for value in distinct)
    return has_names and not _TECHNICAL.search(name) and not any(map(_UNREADABLE.search, distinct))


def _distinct(columns: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    """Without the columns that another one repeats, as a date repeats its year."""
    kept = dict(columns)
    for name, values in columns.items():
        others = (other for key, other in kept.items() if key != name)
        if any(all(map(str.__contains__, other, values)) for other in others):
            del kept[name]
    return kept
