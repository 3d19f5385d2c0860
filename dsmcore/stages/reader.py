"""Readers turn files into the first value of a build. A spec picks one by `corpus.format`."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from attrs import frozen

from dsmcore.sources import Source
from dsmcore.stages.base import Stage, param
from dsmcore.values.corpus import Corpus, Document
from dsmcore.values.space import Counts, Space


@frozen
class Reader(Stage):
    kind = "reader"

    encoding: str = param("utf-8", "How the files' bytes spell text.")


class TextReader(Reader):
    """Reads raw text, which a tokenizer then splits."""

    @abstractmethod
    def documents(self, source: Source) -> Iterator[Document]: ...


class AnnotatedReader(Reader):
    """Reads text that is already split into tokens."""

    @abstractmethod
    def corpus(self, source: Source) -> Corpus: ...


class CountsReader(Reader):
    """Reads ready counts, which need no tokenizer or context."""

    @abstractmethod
    def counts(self, sources: Sequence[Source]) -> Counts: ...


class VectorReader(Reader):
    """Reads finished vectors."""

    @abstractmethod
    def space(self, sources: Sequence[Source]) -> Space: ...
