"""Text that is not yet split into tokens."""

from collections.abc import Mapping, Sequence
from itertools import chain

from attrs import field, frozen


@frozen
class Document:
    """Raw text on its way to a tokenizer. A blank line in it ends a paragraph.

    `turns` is the same text in pieces, if it is a conversation.
    """

    name: str
    text: str
    metadata: Mapping[str, str] = field(factory=dict)
    turns: Sequence[str] = ()

    @classmethod
    def of_turns(
        cls, name: str, turns: Sequence[str], metadata: Mapping[str, str] | None = None
    ) -> "Document":
        return cls(name, "\n\n".join(turns), metadata or {}, turns)


def metadata_columns(documents: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    """From each document's metadata to each key's values, with "" where a document has none."""
    keys = dict.fromkeys(chain.from_iterable(documents))
    return {key: [metadata.get(key, "") for metadata in documents] for key in keys}
