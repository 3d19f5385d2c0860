"""From text with marks at the edges of its blocks to text with a blank line between paragraphs."""

import re

BLOCK = "\ufdd0"
"""Marks the edge of a block. Unicode keeps U+FDD0 to U+FDEF for such uses, so no text has them."""

_BLANK_LINES = re.compile(r"\n[ \t\r\xa0]*+\n\s*")


def without_blank_lines(text: str) -> str:
    """Blank lines in markup end no paragraph. A line end stays, since a word may be hyphenated there."""
    return _BLANK_LINES.sub("\n", text)


def paragraphs(marked: str) -> str:
    """The blocks that have text, with a blank line between them."""
    return "\n\n".join(filter(None, map(str.strip, marked.split(BLOCK))))
