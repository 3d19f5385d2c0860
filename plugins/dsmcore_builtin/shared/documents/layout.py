"""From the lines on printed pages to paragraphs, without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

_NUMBER = re.compile(r"\d+|^[ivxlc]+\b|\b[ivxlc]+$")
_PAGE_NUMBER = re.compile(r"\W*(page )?\d{1,3}( ?(of|/) ?\d+)?\W*", re.IGNORECASE)
_FINISHED = re.compile(r"[.!?:…。！？][\"'”’“»«)\]]*$")
_HYPHENATED = re.compile(r"\w[-\u2010\u00ad]$")
_APART = 1.25  # Times the usual distance between lines.
_MARGIN_LINES = 3
_NEARBY_LINES = 10


class Line(NamedTuple):
    """A line of print. `height` is that of its baseline on the page, and `size` that of its letters."""

    text: str
    left: float
    right: float
    height: float
    size: float


def without_running_heads(pages: Sequence[Sequence[Line]]) -> list[list[Line]]:
    """Leave out what stands apart at the top or bottom, and recurs at that place but for its numbers."""
    lines = list(chain.from_iterable(pages))
    if not lines:
        return [[] for _ in pages]
    spacing, size = _spacing(lines), median(line.size for line in lines)
    margins = [[line for line in _margins(page, spacing) if line.size < 1.15 * size] for page in pages]
    times = Counter(key for margin in margins for key in set(map(_pattern, margin)))
    recurring = [[line for line in margin if times[_pattern(line)] > 1] for margin in margins]
    # A chapter's heading recurs too, but at a height where most pages have their text.
    heads, used = _pages_by_height(recurring), _pages_by_height(pages)
    kept = []
    for page, margin, repeated in zip(pages, margins, recurring, strict=True):
        running = {line for line in repeated if 2 * heads[_level(line)] > used[_level(line)]}
        running |= {line for line in margin if _PAGE_NUMBER.fullmatch(line.text)}
        running |= {line for line in page if line.text.isdigit() and line.size < 0.75 * size}  # Of a note.
        kept.append([line for line in page if line not in running])
    return kept


def flowed(lines: Sequence[Line]) -> str:
    """The lines as text, with a blank line wherever a paragraph ends."""
    spacing, widths = _spacing(lines), [line.right - line.left for line in lines]
    pieces = [line.text for line in lines[:1]]
    for number, (line, following) in enumerate(pairwise(lines)):
        full = max(widths[max(0, number - _NEARBY_LINES) : number + _NEARBY_LINES])
        beside = line, lines[min(number + 2, len(lines) - 1)]
        indented = any(0.7 * line.size < following.left - other.left < 6 * line.size for other in beside)
        pieces += (
            "\n\n" if _ends_paragraph(line, following, spacing, full, indented) else "\n",
            following.text,
        )
    return "".join(pieces)


def _ends_paragraph(line: Line, following: Line, spacing: float, full_width: float, indented: bool) -> bool:
    if _HYPHENATED.search(line.text[-2:]):
        return False
    step = line.height - following.height
    if step > _APART * spacing * line.size or abs(line.size - following.size) > 0.15 * line.size:
        return True
    if not _FINISHED.search(line.text[-8:]):
        return False
    next_word = (following.right - following.left) * len(following.text.split()[0]) / len(following.text)
    return indented or line.right - line.left + next_word + 4 * line.size < full_width


def _spacing(lines: Sequence[Line]) -> float:
    """The distance between the lines of a paragraph, as a multiple of the letters' size."""
    steps = ((above.height - below.height) / above.size for above, below in pairwise(lines))
    usual = sorted(step for step in steps if 0.7 < step < 2.6)
    return usual[len(usual) // 4] if usual else 1.2


def _margins(page: Sequence[Line], spacing: float) -> Iterator[Line]:
    """The few lines at the top and at the bottom that a gap parts from the rest."""
    ordered = sorted(page, key=lambda line: line.height)
    for lines in (ordered, ordered[::-1]):
        for count, (outer, inner) in enumerate(pairwise(lines[: _MARGIN_LINES + 1]), 1):
            if abs(outer.height - inner.height) > _APART * spacing * min(outer.size, inner.size):
                yield from lines[:count]
                break


def _level(line: Line) -> int:
    return round(line.height / 3)


def _pattern(line: Line) -> tuple[str, int]:
    return _NUMBER.sub("0", line.text.lower()), _level(line)


def _pages_by_height(pages: Sequence[Sequence[Line]]) -> Counter[int]:
    return Counter(level for page in pages for level in set(map(_level, page)))
