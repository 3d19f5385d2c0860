"""Tokenizers split raw text into tokens, sentences and paragraphs."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from attrs import frozen

from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.data.spelling import Spelling
from dsmcore.stages.base import Supplier, param


@frozen
class Tokenizer(Supplier):
    kind = "tokenizer"
    batch_characters: ClassVar[int] = 1 << 24
    """About how much text one call of `tokenize` gets."""

    lowercase: bool = param(True, "Count words in lower case. Concordances keep the original.")
    punctuation: bool = param(False, "Count tokens that have no letter or digit as terms too.")

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.lowercase, self.punctuation)

    @abstractmethod
    def tokenize(self, documents: Sequence[Document]) -> Corpus:
        """A corpus of these documents, with tokens as written. The frame adds metadata and spelling."""
