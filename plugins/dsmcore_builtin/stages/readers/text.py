"""Plain text."""

from collections.abc import Collection, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Literal

from attrs import frozen

from dsmcore.errors import InputError
from dsmcore.stages import Document, Source, TextReader, param
from dsmcore.toolkit import read_lines, read_text, registry, warn

_MARKED_UP = {".xml", ".tei", ".html", ".htm", ".xhtml"}
_NOT_TEXT = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".xls", ".xlsx", ".zip", ".tar", ".tgz"}
_BETWEEN_TURNS = {
    "label": r"(?m)^[ \t]*\*?(?:\p{Lu}|\p{Lo})[\w.'’-]{0,30}(?: [\p{Lu}\d][\w.'’-]{0,30}){0,3}(?::(?=\s)|：)",
    "line": r"\n",
    "paragraph": r"\n[^\S\n]*\n",
}


@frozen
class Text(TextReader):
    """Plain text, compressed or not. A line or paragraph is named `file:line`."""

    name = "text"
    suffixes = (".txt",)
    offers = ("turn",)

    document: Literal["file", "paragraph", "line"] = param("file", "What makes one document.")
    turns: Literal["label", "line", "paragraph"] | None = param(
        None, "What starts a speaker's turn. A label is a name and a colon at the start of a line."
    )
    any_suffix: bool = param(False, "Read even files named like another format (.csv, .conllu) as text.")

    def supplies(self) -> Collection[str]:
        return self.offers if self.turns else ()

    def file_is_document(self) -> bool:
        return self.document == "file"

    def documents(self, source: Source) -> Iterator[Document]:
        if not self.any_suffix:
            _check_suffix(source)
        if self.turns is None and self.document == "file":
            yield Document.of_lines(source.name, map(itemgetter(1), read_lines(source.path, self.encoding)))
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

    def _texts(self, source: Source) -> Iterator[tuple[str, str]]:
        if self.document == "file":
            yield source.name, read_text(source.path, self.encoding)
            return
        for has_text, lines in groupby(read_lines(source.path, self.encoding), lambda n: bool(n[1].strip())):
            if has_text and self.document == "line":
                yield from ((f"{source.name}:{number}", line) for number, line in lines)
            elif has_text:
                numbers, texts = zip(*lines, strict=True)
                yield f"{source.name}:{numbers[0]}", "".join(texts)


def _check_suffix(source: Source) -> None:
    """Read as text, the tags and column names of another format would pass for words."""
    if (found := registry().formats.get(source.suffix, Text.name)) != Text.name:
        advice = f"Read it with `corpus.format: {found}` (--set corpus.format={found})"
        if found == "csv":
            advice += ", name it in `corpus.metadata` if it describes the other files"
        advice += ", or set `corpus.any_suffix: true` if it is plain text after all."
    elif source.suffix in _MARKED_UP:
        advice = "Its tags would count as words. Save it without them, or try `corpus.format: vertical`."
    elif source.suffix in (".yaml", ".yml"):
        advice = "If it is the spec, move it out of the corpus, or name the texts by a glob such as *.txt."
    elif source.suffix in _NOT_TEXT:
        advice = "Unpack it, or save it as text or CSV. `dsm init` writes a spec that leaves such files out."
    else:
        return
    raise InputError(source.path, None, f"a {source.suffix} file is not plain text. {advice}")
