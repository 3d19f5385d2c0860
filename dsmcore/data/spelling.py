"""How a written token becomes a term. A model keeps this, to read queries as it read its corpus."""

import unicodedata
from collections.abc import Sequence
from functools import partial
from itertools import compress
from operator import not_

from attrs import frozen


@frozen
class Spelling:
    lowercase: bool = False
    punctuation: bool = True
    """Whether a token with no letter or digit in it is a term."""

    def fold(self, word: str) -> str:
        return unicodedata.normalize("NFC", word.lower() if self.lowercase else word)

    def term(self, token: str) -> str:
        """The token's term, or "" if it has none."""
        return self.fold(token) if self.punctuation or any(map(str.isalnum, token)) else ""

    def terms(self, tokens: Sequence[str]) -> list[str]:
        """`term` of each token, with no Python call for those that are all letters and digits."""
        terms = list(
            map(partial(unicodedata.normalize, "NFC"), map(str.lower, tokens) if self.lowercase else tokens)
        )
        for place in (
            () if self.punctuation else compress(range(len(tokens)), map(not_, map(str.isalnum, tokens)))
        ):
            if not any(map(str.isalnum, tokens[place])):
                terms[place] = ""
        return terms
