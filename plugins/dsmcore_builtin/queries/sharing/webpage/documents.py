"""What a report says of the documents: the years that they span, and the metadata under a quotation."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus
from dsmcore.toolkit import Array, Groups, metadata_column, shown

_TIME = re.compile(r"(pub[a-z]*[_ ]?)?(year|date)", re.I)
"""The name of a column that dates the documents, as `birth_year` does not."""
_LONGEST_VALUE = 200


@frozen(eq=False)
class Sources:
    """The names of a corpus's documents, and the columns of their metadata that a report shows."""

    names: Sequence[str]
    columns: Mapping[str, Sequence[str]]

    @classmethod
    def of(cls, corpus: Corpus, show: Sequence[str], by: str | None) -> "Sources":
        """The columns that the author chose, or else `by` and the date. Any other may be private."""
        names = show or [*filter(None, [by]), *filter(_TIME.fullmatch, corpus.metadata)]
        columns = dict(metadata_column(corpus, name) for name in names)
        columns.pop("document", None)
        return cls(corpus.documents, columns if show else _distinct(columns))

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
        advice = "`show` chooses the metadata. To share no text, give --no-quotes (quotes=False)."
        return f"It quotes {part} of the text, with each document's {shows}. {advice}"


def span(corpus: Corpus) -> str | None:
    """The first and the last year or date of the documents, such as `1790–2026`, if they have any."""
    for name in sorted(filter(_TIME.fullmatch, corpus.metadata), key=lambda name: "year" not in name.lower()):
        with suppress(DsmError):
            return Groups.of(corpus, by=name, every=1e9).labels[-1].replace("..", " to ")
    return None


def _distinct(columns: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    """Without the columns that another one repeats, as a date repeats its year."""
    kept = dict(columns)
    for name, values in columns.items():
        others = (other for key, other in kept.items() if key != name)
        if any(all(map(str.__contains__, other, values)) for other in others):
            del kept[name]
    return kept
