"""Plain text."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Literal

from attrs import frozen

from dsmcore.errors import InputError
from dsmcore.stages import Document, Source, param
from dsmcore.toolkit import UNREAD_SUFFIXES, read_lines, registry
from dsmcore_builtin.shared.gutenberg import book_lines
from dsmcore_builtin.stages.readers.turns import TranscriptReader


@frozen
class Text(TranscriptReader):
    """Plain text, compressed or not. A line or paragraph is named `file:line`.

    A Project Gutenberg file gives the book alone, without its header and licence.
    """

    name = "text"
    version = 2
    suffixes = (".txt",)

    document: Literal["file", "paragraph", "line"] = param("file", "What makes one document.")
    any_suffix: bool = param(False, "Read even files named like another format (.csv, .conllu) as text.")

    def file_is_document(self) -> bool:
        return self.document == "file"

    def documents(self, source: Source) -> Iterator[Document]:
        if not self.any_suffix:
            _check_suffix(source)
        if self.turns is None and self.document == "file":
            yield Document.of_lines(source.name, map(itemgetter(1), self._lines(source)))
            return
        yield from self.in_turns(source, (Document(name, text) for name, text in self._texts(source)))

    def _lines(self, source: Source) -> Iterator[tuple[int, str]]:
        return book_lines(read_lines(source.path, self.encoding))

    def _texts(self, source: Source) -> Iterator[tuple[str, str]]:
        if self.document == "file":
            yield source.name, "".join(map(itemgetter(1), self._lines(source)))
            return
        for has_text, lines in groupby(self._lines(source), lambda n: bool(n[1]) and not n[1].isspace()):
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
