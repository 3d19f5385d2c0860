"""How a written token becomes a term. A model keeps this, to read queries as it read its corpus."""

import unicodedata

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
