"""A Project Gutenberg book without the header and the licence that every one of them carries."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

Line = tuple[int, str]

_HEADER_CHARACTERS = 1 << 16
_START = re.compile(
    r"\s*(\*{3} ?START OF TH(E|IS) (COPYRIGHTED )?PROJECT GUTENBERG|\*END[* ]+THE SMALL PRINT)", re.I
)
_END = re.compile(
    r"\s*(\*{3} ?END OF TH(E|IS) (COPYRIGHTED )?PROJECT GUTENBERG"
    r"|\**(The )?End of (th(e|is) )?Project Gutenberg(['’]s| E-?(text|book)))",
    re.I,
)
_CREDIT = re.compile(r"\s*(Produced|(This )?E-?(text|book) (was )?(prepared|produced)) by\b", re.I)
_CREDIT_LINES = 6


def book_text(text: str) -> str:
    """The book in a Project Gutenberg text. Any other text stays as it is."""
    if not _may_be_book(text[:_HEADER_CHARACTERS]):
        return text
    return "".join(line for _, line in book_lines(enumerate(text.splitlines(keepends=True))))


def book_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """As `book_text`, for numbered lines, which are read only as they are needed."""
    rest, opening, size = iter(lines), [], 0
    for line in rest:
        opening.append(line)
        if (size := size + len(line[1])) > _HEADER_CHARACTERS:
            break
    texts = [text for _, text in opening]
    marks = (text for text in texts if _START.match(text) or _END.match(text))
    if _may_be_book("".join(texts)) and _START.match(next(marks, "")):
        return _between_marks(chain(opening, rest))
    return chain(opening, rest)


def _may_be_book(text: str) -> bool:
    return "GUTENBERG" in text or "SMALL PRINT" in text


def _between_marks(lines: Iterator[Line]) -> Iterator[Line]:
    """A file may hold several books, joined end to end."""
    for _, text in lines:
        if not _START.match(text):
            continue
        while text.strip() and not text.rstrip().endswith("*"):  # A long title runs on to the next line.
            _, text = next(lines, (0, ""))
        for line in chain(_unless_credit(lines), lines):
            if _END.match(line[1]):
                break
            yield line


def _unless_credit(lines: Iterator[Line]) -> list[Line]:
    """Take the first lines, and give them back unless they are the paragraph that thanks the typists."""
    first: list[Line] = []
    for line in lines:
        if line[1].strip():
            first.append(line)
        elif first:
            return [] if _CREDIT.match(first[0][1]) else [*first, line]
        if len(first) > _CREDIT_LINES:
            break
    return first
