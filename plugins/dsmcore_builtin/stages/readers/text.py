"""Plain text."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Literal

from attrs import frozen

from dsmcore.errors import InputError
from dsmcore.stages import Document, Source, TextReader, param
from dsmcore.toolkit import UNREAD_SUFFIXES, read_lines, regex_classes, registry, warn
from dsmcore_builtin.shared.gutenberg import book_lines

_BETWEEN_TURNS = {
    "label": r"(?m)^[ \t]*\*?(?:\p{Lu}|\p{Lo})[\w.'’-]{0,30}(?: [\p{Lu}\d][\w.'’-]{0,30}){0,3}(?::(?=\s)|：)",
    "line": r"\n",
    "paragraph": r"\n[^\S\n]*\n",
}


@frozen
class Text(TextReader):
    """Plain text, compressed or not. A line or paragraph is named `file:line`.

    A Project Gutenberg file gives the book alone, without its header and licence.
    """

    name = "text"
    version = 2
    suffixes = (".txt",)
    offers = ("turn",)

    document: Literal["file", "paragraph", "line"] = param("file", "What makes one document.")
    turns: Literal["label", "line", "paragraph"] | None = param(
        None, "What starts a speaker's turn. A label is a name and a colon at the start of a line."
    )
    any_suffix: bool = param(False, "Read even files named like another format (.csv, .conllu) as text.")

    def supplies(self) -> Collection[str]:
        return self.offers if self.turns else ()

    def environment(self) -> Mapping[str, str]:
        classes = regex_classes(r"\p{Lu}", r"\p{Lo}", r"\w", r"\d", r"\s") if self.turns == "label" else {}
        return {**super().environment(), **classes}

    def file_is_document(self) -> bool:
        return self.document == "file"

    def documents(self, source: Source) -> Iterator[Document]:
        if not self.any_suffix:
            _check_suffix(source)
        if self.turns is None and self.document == "file":
            yield Document.of_lines(source.name, map(itemgetter(1), self._lines(source)))
            return
        if self.turns is None:
            yield from (Document(name, text) for name, text in self._texts(source))
            return
        import regex

        between, most = regex.compile(_BETWEEN_TURNS[self.turns]), 0
        for name, text in self._texts(source):
            turns = between.split(text)
            most = max(most, len(turns))
            yield Document.of_turns(name, turns)
        if most == 1 and self.turns == "label":
            warn(f"{source.path} has no line that starts with a speaker's name and a colon.")

    def _lines(self, source: Source) -> Iterator[tuple[int, str]]:
        return book_lines(read_lines(source.path, self.encoding))

    def _texts(self, source: Source) -> Iterator[tuple[str, str]]:
        if self.document == "file":
            yield source.name, "".join(map(itemgetter(1), self._lines(source)))
            return
        for has_text, lines in groupby(self._lines(source), lambda n: bool(n[1].strip())):
            if has_text and self.document == "line":
                yield from ((f"{source.name}:{number}", line) for number, line in lines)
            elif has_text:
                numbers, texts = zip(*lines, strict=True)
                yield f"{source.name}:{numbers[0]}", "".join(texts)


def _check_suffix(source: Source) -> None:
    """Read as text, the tags and column names of another format would pass for words."""
    if registry().formats.get(source.suffix, Text.name) != Text.name or source.suffix in UNREAD_SUFFIXES:
        advice = (
            "Leave out `corpus.format` (--set corpus.format=auto) to read each file by its suffix, "
            "or set `corpus.any_suffix: true` if it is plain text after all."
        )
        raise InputError(source.path, None, f"a {source.suffix} file is not plain text. {advice}")
