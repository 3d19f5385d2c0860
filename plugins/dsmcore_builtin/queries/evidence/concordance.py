"""Lines of text, aligned on their key word, for a terminal and a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from dsmcore import Table
from dsmcore.toolkit import escaped, framed, framed_html, shown
from dsmcore_builtin.queries.evidence.lines import Line

_WIDEST = 140
_KEY, _MARK = "bold magenta", "underline green"


class Concordance(Table):
    """Lines from the corpus, as a table whose rows are `Line`s."""

    def __init__(self, lines: Iterable[Line], title: str = "", notes: Sequence[str] = ()) -> None:
        super().__init__(Line._fields, (), title, notes)
        self.rows = list(lines)

    def __iter__(self) -> Iterator[Line]:
        return map(Line._make, self.rows)

    def __rich__(self) -> RenderableType:
        return framed(self.title, [_Aligned(self.rows)], self.notes)

    def _repr_html_(self) -> str:
        rows = "".join(map(_html_row, self.rows))
        return framed_html(self.title, f"<table><tbody>{rows}</tbody></table>", self.notes)


class _Side(NamedTuple):
    """The text on one side of the key word, from the word outwards: the left side is held reversed."""

    near: str
    mark: str = ""
    far: str = ""

    def mirrored(self) -> "_Side":
        return _Side(*(part[::-1] for part in self))

    def fitted(self, width: int) -> "_Side":
        """At most `width` columns, in whole words. The mark stays in sight, at the cost of what precedes."""
        mark = _cropped(self.mark, width - 3)
        near, room = self.near, width - cell_len(mark)
        if mark and cell_len(near) > room:
            near = _cropped(near, room - 3).rstrip() + " … "
        near = _cropped(near, room)
        return _Side(near, mark, _cropped(self.far, room - cell_len(near)))


def _cropped(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    kept = set_cell_size(text, max(width, 0))
    whole_words = kept if text[len(kept) :].startswith(" ") else kept.rpartition(" ")[0]
    return (whole_words if len(kept) - len(whole_words) < 16 else kept).rstrip()


def _sides(line: Any, brackets: bool = False) -> tuple[_Side, _Side]:
    def side(near: str, mark: str = "", far: str = "") -> _Side:
        mark = f"‹{mark}›" if mark and brackets else mark
        return _Side(*(shown(part).replace("\n", " ") for part in (near, mark, far)))

    left, right, (start, stop) = side(line.left), side(line.right), line.mark or (0, 0)
    if 0 < stop <= len(line.left):
        left = side(line.left[stop:], line.left[start:stop], line.left[:start])
    elif start >= (skipped := len(line.left + line.word)):
        start, stop = start - skipped, stop - skipped
        right = side(line.right[:start], line.right[start:stop], line.right[stop:])
    return left.mirrored(), right


class _Aligned:
    def __init__(self, lines: Sequence[Any]) -> None:
        self.lines = lines

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        width, plain = min(options.max_width, _WIDEST), console.color_system is None
        names = [Text(shown(line.document).replace("\n", " "), "dim") for line in self.lines]
        words = [shown(line.word).replace("\n", " ") for line in self.lines]
        name_width = min(max((name.cell_len for name in names), default=0), width // 4)
        room = width - name_width - 2
        half = max((room - max(map(cell_len, words), default=0)) // 2, 4)
        for line, name, word in zip(self.lines, names, words, strict=True):
            left, right = _sides(line, brackets=plain)
            left, right = left.fitted(half).mirrored(), right.fitted(room - half - cell_len(word))
            name.truncate(name_width, overflow="ellipsis", pad=True)
            gap = " " * (2 + half - cell_len("".join(left)))
            before = left.far, (left.mark, _MARK), left.near
            after = right.near, (right.mark, _MARK), right.far
            yield Text.assemble(name, gap, *before, (word, _KEY), *after, no_wrap=True, overflow="crop")


def _html_row(line: Any) -> str:
    def cell(content: str, align: str, padding: str) -> str:
        return f'<td style="text-align:{align};white-space:pre;padding:0.15em {padding}">{content}</td>'

    def marked(first: str, mark: str, last: str) -> str:
        return escaped(first) + (f"<mark>{escaped(mark)}</mark>" if mark else "") + escaped(last)

    left, right = _sides(line)
    name = cell(f"<small>{escaped(line.document)}</small>", "left", "0.6em")
    before = cell(marked(*reversed(left.fitted(50).mirrored())), "right", "0")
    after = cell(f"<strong>{escaped(line.word)}</strong>{marked(*right.fitted(50))}", "left", "0")
    return f"<tr>{name}{before}{after}</tr>"
