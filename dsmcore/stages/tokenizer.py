"""Tokenizers split raw text into tokens, sentences and paragraphs."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from attrs import frozen

from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.data.spelling import Spelling
from dsmcore.stages.base import ParameterError, Supplier, param

_ISO_639_1 = """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee
    el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io
    is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn
    mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se
    sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo
    wa wo xh yi yo za zh zu
"""


@frozen
class Tokenizer(Supplier):
    """Splits raw text into tokens, sentences and paragraphs, and says how tokens are spelled as terms."""

    kind = "tokenizer"
    batch_characters: ClassVar[int] = 1 << 24
    """About how much text one call of `tokenize` gets."""

    lowercase: bool = param(True, "Count words in lower case. Concordances keep the original.")
    punctuation: bool = param(False, "Count tokens that have no letter or digit as terms too.")
    language: str | None = param(
        None, "An ISO 639-1 code, such as `de`, for casing, abbreviations, stop words and stems.", added=True
    )

    @language.validator
    def _check_language(self, _: Any, code: str | None) -> None:
        if code is not None and code not in _ISO_639_1.split():
            problem = f"expected a two-letter ISO 639-1 code, such as en, de, fr or zh, not {code!r}."
            raise ParameterError("language", problem)

    @property
    def spelling(self) -> Spelling:
        """How a token becomes a term, in the corpus and in queries."""
        return Spelling(self.lowercase, self.punctuation, language=self.language)

    @abstractmethod
    def tokenize(self, documents: Sequence[Document]) -> Corpus:
        """A corpus of these documents, with tokens as written. The frame adds metadata and spelling."""
