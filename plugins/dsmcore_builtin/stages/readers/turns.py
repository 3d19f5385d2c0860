"""Speakers' turns in a transcript that has no markup for them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Literal

from attrs import frozen

from dsmcore.stages import Document, Source, TextReader, param
from dsmcore.toolkit import regex_classes, warn

_BETWEEN_TURNS = {
    "label": r"(?m)^[ \t]*\*?(?:\p{Lu}|\p{Lo})[\w.'’-]{0,30}(?: [\p{Lu}\d][\w.'’-]{0,30}){0,3}(?::(?=\s)|：)",
    "line": r"\n",
    "paragraph": r"\n[^\S\n]*\n",
}


@frozen
class TranscriptReader(TextReader):
    """A reader of running text, which `turns` may split into what each speaker says."""

    offers = ("turn",)

    turns: Literal["label", "line", "paragraph"] | None = param(
        None, "What starts a speaker's turn. A label is a name and a colon at the start of a line."
    )

    def supplies(self) -> Collection[str]:
        return ("turn",) if self.turns else ()

    def environment(self) -> Mapping[str, str]:
        classes = regex_classes(r"\p{Lu}", r"\p{Lo}", r"\w", r"\d", r"\s") if self.turns == "label" else {}
        return {**super().environment(), **classes}

    def in_turns(self, source: Source, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents of one file, split into turns if that is asked for."""
        if self.turns is None:
            yield from documents
            return
        import regex

        between, most = regex.compile(_BETWEEN_TURNS[self.turns]), 0
        for document in documents:
            turns = between.split(document.text)
            most = max(most, len(turns))
            yield Document.of_turns(document.name, turns, document.metadata)
        if most == 1 and self.turns == "label":
            warn(f"{source.name} has no line that starts with a speaker's name and a colon.")
