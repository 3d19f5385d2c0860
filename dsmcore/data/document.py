"""Text that is not yet split into tokens."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from attrs import field, frozen

from dsmcore.data.corpus import Corpus

PIECE_CHARACTERS = 1 << 22
_CUTS = {
    "\n\n": (),
    ".\n": ("paragraph",),
    ". ": ("paragraph",),
    "\n": ("paragraph", "sentence"),
    " ": ("paragraph", "sentence"),
}
"""Where a long text is cut, best first, with the units that go on across the cut."""


@frozen
class Document:
    """Raw text on its way to a tokenizer. A blank line in it ends a paragraph."""

    name: str
    """What results call it."""
    text: str
    """Its text, or the start of it if there is `more`."""
    metadata: Mapping[str, str] = field(factory=dict)
    """Its values by field, which `corpus.where` selects by."""
    turns: Sequence[str] = ()
    """The same text in pieces, if it is a conversation."""
    more: Iterable[str] = ()
    """The rest of a long text, which a reader gives only as it is needed. A tokenizer never sees any."""
    tokens: Corpus | None = field(default=None, kw_only=True)
    """A corpus of this one document, if its file has split it already. No tokenizer then gets the text."""

    @classmethod
    def of_turns(
        cls, name: str, turns: Sequence[str], metadata: Mapping[str, str] | None = None
    ) -> "Document":
        """A conversation, from the text of each speaker's turn."""
        return cls(name, "\n\n".join(turns), metadata or {}, turns)

    @classmethod
    def of_lines(cls, name: str, lines: Iterator[str]) -> "Document":
        """A document of these lines. A long one is read only as far as its first piece, until needed."""
        held, size = [], 0
        for line in lines:
            held.append(line)
            if (size := size + len(line)) > PIECE_CHARACTERS:
                return cls(name, "".join(held), more=lines)
        return cls(name, "".join(held))

    def pieces(self) -> Iterator[str]:
        """The text, cut where it is long: after a paragraph if it can be, else a sentence, line or word."""
        if self.turns:
            yield self.text
            return
        held, size = [], 0
        for text in chain([self.text], self.more):
            held.append(text)
            if (size := size + len(text)) > PIECE_CHARACTERS:
                whole, start = "".join(held), 0
                while size - start > PIECE_CHARACTERS:
                    yield whole[start : (start := _piece_end(whole, start))]
                held, size = [whole[start:]], size - start
        yield "".join(held)


def unfinished_units(piece: str) -> tuple[str, ...]:
    """The units, such as the paragraph, that go on from this piece into the next."""
    return "document", *next((units for mark, units in _CUTS.items() if piece.endswith(mark)), _CUTS[" "])


def _piece_end(text: str, start: int) -> int:
    for mark in _CUTS:
        if (found := text.rfind(mark, start + PIECE_CHARACTERS // 2, start + PIECE_CHARACTERS)) >= 0:
            return found + len(mark)
    return start + PIECE_CHARACTERS


def column_key(name: str) -> str:
    """A column's name as it is compared: in lower case, without blanks, `_` or a leading `#`."""
    return re.sub(r"[\s_]+", "", name.casefold()).lstrip("#")


def metadata_columns(documents: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    """From each document's metadata to each key's values, with "" where a document has none."""
    keys = dict.fromkeys(chain.from_iterable(documents))
    return {key: [metadata.get(key, "") for metadata in documents] for key in keys}
