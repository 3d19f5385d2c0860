"""`corpus.name_pattern`: metadata from the names of files."""

import re
from unicodedata import normalize

from dsmcore.errors import DsmError

_PART = re.compile(r"\{([^{}/]+)\}|\*")
_MOST_PARTS = 12


class NamePattern:
    """A pattern such as `{country}_{session}_{year}`, in which `*` stands for a part that is of no use.

    It describes the end of a path, so `{author}/{title}` takes a folder's name too.
    """

    def __init__(self, pattern: str) -> None:
        pattern = normalize("NFC", pattern.replace("\\", "/"))
        pieces = _PART.split(pattern)
        between, self._keys = pieces[::2], [key and key.strip() for key in pieces[1::2]]
        named = list(filter(None, self._keys))
        if not named or len(set(named)) < len(named) or re.search("[{}]", "".join(between)):
            raise DsmError("name_pattern: name each part once, in braces, as in '{country}_{year}'.")
        if not all(between[1:-1]) or len(self._keys) > _MOST_PARTS:
            raise DsmError(f"name_pattern: it takes up to {_MOST_PARTS} parts, with a mark between them.")
        self._depth = pattern.count("/") + 1
        # A part ends at the first mark that may follow it. The atomic group keeps a misfit from taking long.
        first, *middle, last = map(re.escape, between)
        inner = "".join(f"(?>([^/]+?){mark})" for mark in middle)
        self._regex = re.compile(f"{first}{inner}([^/]+){last}", re.IGNORECASE)

    def about(self, *paths: str) -> dict[str, str] | None:
        """The parts of the first of these paths that fits, or None."""
        for path in paths:
            if found := self._regex.fullmatch("/".join(path.split("/")[-self._depth :])):
                return {key: part for key, part in zip(self._keys, found.groups(), strict=True) if key}
        return None
