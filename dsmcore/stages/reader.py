"""Readers turn files into the first value of a build. A spec picks one by `corpus.format`."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from attrs import frozen

from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.data.space import Counts, Space
from dsmcore.data.where import Where
from dsmcore.errors import DsmError
from dsmcore.io.sources import Source
from dsmcore.stages.base import Supplier, param
from dsmcore.stages.environment import python_unicode


@frozen
class Reader(Supplier):
    """A stage that reads one format of file. Subclass one of the four kinds below."""

    kind = "reader"
    suffixes: ClassVar[tuple[str, ...]] = ()
    """How files of its format are usually named, as in ".csv"."""

    encoding: str | None = param(None, "How the files' bytes spell text. By default it is detected in each.")

    def environment(self) -> Mapping[str, str]:
        """Python's Unicode version, by which words are spelled and metadata is matched."""
        return python_unicode()


class TextReader(Reader):
    """Reads raw text, which a tokenizer then splits."""

    @abstractmethod
    def documents(self, source: Source) -> Iterator[Document]:
        """The documents in one file, in order."""

    def file_is_document(self) -> bool:
        """Whether each file is one document. A memory budget too small for it is then refused early."""
        return False


class AnnotatedReader(Reader):
    """Reads text that is already split into tokens."""

    @abstractmethod
    def corpus(self, source: Source) -> Corpus:
        """The tokens of one file, with their annotations."""


class CountsReader(Reader):
    """Reads ready counts, which need no tokenizer or context."""

    @abstractmethod
    def counts(self, sources: Sequence[Source]) -> Counts:
        """The counts in all the files together."""

    def selected(self, sources: Sequence[Source], where: Where) -> Counts:
        """The counts in the rows that `corpus.where` keeps."""
        raise DsmError(f"The format {self.name!r} has no columns for `corpus.where` to select by.")


class VectorReader(Reader):
    """Reads finished vectors."""

    @abstractmethod
    def space(self, sources: Sequence[Source]) -> Space:
        """The words and vectors in the files."""

    def environment(self) -> Mapping[str, str]:
        """Nothing, since the words of ready vectors stay as they are."""
        return {}
