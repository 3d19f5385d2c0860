"""Plain text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from attrs import frozen

from dsmcore.sources import Source, read_lines, read_text
from dsmcore.stages.base import param
from dsmcore.stages.reader import TextReader
from dsmcore.values.corpus import Document


@frozen
class Text(TextReader):
    """Plain text, compressed or not. A line or paragraph is named `file:line`."""

    name = "text"

    document: Literal["file", "paragraph", "line"] = param("file", "What makes one document.")

    def documents(self, source: Source) -> Iterator[Document]:
        if self.document == "file":
            yield Document(source.name, read_text(source.path, self.encoding))
            return
        for has_text, lines in groupby(read_lines(source.path, self.encoding), lambda n: bool(n[1].strip())):
            if has_text and self.document == "line":
                yield from (Document(f"{source.name}:{number}", line) for number, line in lines)
            elif has_text:
                numbers, texts = zip(*lines, strict=True)
                yield Document(f"{source.name}:{numbers[0]}", "".join(texts))
