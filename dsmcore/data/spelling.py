"""How a written token becomes a term. A model keeps this, to read queries as it read its corpus."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, compress, count
from operator import not_
from typing import Any

from attrs import asdict, frozen

from dsmcore.data.typography import without_typography

_DOTLESS_I = "tr", "az"
_ALPHABETS = range(0x530), range(0x1E00, 0x1F00)  # Latin, Greek and Cyrillic.
_COMMAS_BELOW = str.maketrans("şţŞŢ", "șțȘȚ")


@frozen
class Spelling:
    """The rules by which several ways of writing a word count as one term. Accents are always composed."""

    lowercase: bool = False
    """Whether terms are in lower case."""
    punctuation: bool = True
    """Whether a token with no letter or digit in it is a term."""
    typography: bool = False
    """Whether to fold away curly apostrophes, ligatures, soft hyphens, HTML entities and the like."""
    language: str | None = None
    """The ISO 639-1 code of a language whose own rules apply, such as Turkish `I` for `ı`."""

    def fold(self, word: str) -> str:
        """The one spelling that stands for `word` and all its variants."""
        if self.typography:
            word = without_typography(word)
            word = word.translate(_COMMAS_BELOW) if self.language == "ro" else word
        if self.lowercase:
            if self.language in _DOTLESS_I:
                word = unicodedata.normalize("NFC", word).replace("I", "ı").replace("İ", "i")
            word = word.lower().replace("i\u0307", "i") if self.typography else word.lower()
        return unicodedata.normalize("NFC", word)

    def term(self, token: str) -> str:
        """The token's term, or "" if it has none."""
        term = self.fold(token)
        return term if self.punctuation or any(map(str.isalnum, term)) else ""

    def terms(self, tokens: Sequence[str]) -> list[str]:
        """`term` of each token, with no Python call for the usual ones."""
        if self.language in _DOTLESS_I:
            return list(map(self.term, tokens))
        terms = list(map(str.lower, tokens) if self.lowercase else tokens)
        if self.typography:
            others = list(_failing(str.isascii, tokens) | _failing(str.isalnum, tokens))
            unusual = {others[n] for n in _failing(_plain(self).fullmatch, [tokens[n] for n in others])}
        else:
            terms = list(map(partial(unicodedata.normalize, "NFC"), terms))
            unusual = set() if self.punctuation else _failing(str.isalnum, tokens)
        for place in unusual:
            terms[place] = self.term(tokens[place])
        return terms

    def as_data(self) -> dict[str, Any]:
        """The fields as they are stored and enter ids. The last two are left out while they are not set."""
        return {key: on for key, on in asdict(self).items() if on or key in ("lowercase", "punctuation")}


@cache
def _plain(spelling: Spelling) -> re.Pattern[str]:
    """Fits words such as `well-known`, `café` or `3.14`, which have nothing to fold but their case."""
    letters = filter(str.isalnum, map(chr, chain(*_ALPHABETS)))
    plain = "".join(c for c in letters if spelling.fold(c) == (c.lower() if spelling.lowercase else c))
    return re.compile(f"[{plain}'.,-]*[{plain}]")


def _failing(test: Callable[[str], object], tokens: Sequence[str]) -> set[int]:
    return set(compress(count(), map(not_, map(test, tokens))))
