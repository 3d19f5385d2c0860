"""What the readers of pages and books share: a file is paragraphs of running text."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar, Literal

from attrs import frozen

from dsmcore.errors import NoTextError
from dsmcore.stages import Document, Source, library_versions, param
from dsmcore_builtin.shared.gutenberg import book_text
from dsmcore_builtin.stages.readers.turns import TranscriptReader


@frozen
class ProseReader(TranscriptReader):
    """Reads a file whole. A paragraph is named `file:number`."""

    libraries: ClassVar[tuple[str, ...]]
    """The distributions that parse the format."""

    document: Literal["file", "paragraph", "line"] = param(
        "file", "What makes one document. A line is a paragraph, since the layout decides where lines end."
    )

    @abstractmethod
    def read(self, source: Source) -> tuple[str, Mapping[str, str]]:
        """The file's text, with a blank line between paragraphs, and its metadata."""

    def environment(self) -> Mapping[str, str]:
        return {**super().environment(), **library_versions(*self.libraries)}

    def documents(self, source: Source) -> Iterator[Document]:
        return self.in_turns(source, self._documents(source))

    def _documents(self, source: Source) -> Iterator[Document]:
        whole, about = self.read(source)
        if not (text := book_text(whole).strip()):
            raise NoTextError(source.path, None, "it has no text, perhaps only pictures or scripts.")
        metadata = {key: " ".join(value.split()) for key, value in about.items() if value.strip()}
        if self.document == "file":
            yield Document(source.name, text, metadata)
            return
        for number, piece in enumerate(filter(str.strip, self.split(text)), 1):
            yield Document(f"{source.name}:{number}", piece, metadata)

    def split(self, text: str) -> list[str]:
        """The text's documents, when they are less than a file."""
        return text.split("\n\n")
