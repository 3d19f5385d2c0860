"""Lines of text, aligned on their key word, for a terminal and a notebook."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderableType
from rich.padding import Padding
from rich.text import Text

from dsmcore import Table
from dsmcore.toolkit import escaped, framed, framed_html, shown
from dsmcore_builtin.queries.evidence.lines import Line

_WIDEST = 140
_KEY, _MARK = "bold magenta", "underline green"


class _LongerLine(Line):
    """A line whose fields are followed by its document's metadata."""

    __slots__ = ()
    __repr__ = tuple.__repr__

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple.__new__, (_LongerLine, tuple(self))


class Concordance(Table):
    """Lines from the corpus, as a table whose rows are `Line`s. Columns of metadata follow their fields."""

    total: int
    """How many occurrences there are, of which the lines may be only some."""

    def __init__(
        self,
        lines: Iterable[Line],
        title: str = "",
        notes: Sequence[str] = (),
        *,
        sentences: bool = False,
        metadata: Mapping[str, Sequence[str]] | None = None,
        total: int | None = None,
    ) -> None:
        """`sentences` shows each line whole and not aligned. `metadata` has a value for each line."""
        names = [f"{name} (metadata)" if name in Line._fields else name for name in metadata or ()]
        super().__init__((*Line._fields, *names), (), title, notes)
        self.rows, self.sentences = list(lines), sentences
        if metadata:
            rows = zip(self.rows, *metadata.values(), strict=True)
            self.rows = [tuple.__new__(_LongerLine, (*line, *values)) for line, *values in rows]
        self.total = len(self.rows) if total is None else total

    def __iter__(self) -> Iterator[Line]:
        return iter(cast(list[Line], self.rows))

    def __rich__(self) -> RenderableType:
        body = [_Paragraph(line) for line in self] if self.sentences else [_Aligned(self.rows)]
        return framed(self.title, body, self.notes)

    def _repr_html_(self) -> str:
        rows = "".join(_html_row(line, self.sentences) for line in self)
        return framed_html(self.title, f"<table><tbody>{rows}</tbody></table>", self.notes)


def _sources(line: Line) -> list[str]:
    """What says where a line is from: the metadata that was asked for, or else the document's name."""
    return [shown(value).replace("\n", " ") for value in line[len(Line._fields) :] or [line.document]]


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
        names = [Text(name, "dim") for name in _in_columns(list(map(_sources, self.lines)), width)]
        words = [shown(line.word).replace("\n", " ") for line in self.lines]
        name_width = max((name.cell_len for name in names), default=0)
        room = width - name_width - 2
        half = max((room - max(map(cell_len, words), default=0)) // 2, 4)
        for line, name, word in zip(self.lines, names, words, strict=True):
            left, right = _sides(line, brackets=plain)
            left, right = left.fitted(half).mirrored(), right.fitted(room - half - cell_len(word))
            gap = " " * (2 + half - cell_len("".join(left)))
            before = left.far, (left.mark, _MARK), left.near
            after = right.near, (right.mark, _MARK), right.far
            yield Text.assemble(name, gap, *before, (word, _KEY), *after, no_wrap=True, overflow="crop")


def _in_columns(rows: Sequence[Sequence[str]], width: int) -> list[str]:
    """Each row's cells side by side. One that is too long loses its middle, as names differ at their ends."""

    def fitted(cell: str, size: int) -> str:
        if cell_len(cell) > size:
            cell = f"{set_cell_size(cell, size // 2)}…{set_cell_size(cell[::-1], (size - 1) // 2)[::-1]}"
        return set_cell_size(cell, size)

    sizes = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    while sum(sizes) > max(width // (4 if len(sizes) == 1 else 3), 4 * len(sizes)):
        sizes[sizes.index(max(sizes))] -= 1
    return [" ".join(map(fitted, row, sizes)) for row in rows]


class _Paragraph:
    """A whole sentence, wrapped, under the name of its source."""

    def __init__(self, line: Line) -> None:
        self.line = line

    def __rich_console__(self, console: Console, _: ConsoleOptions) -> Iterator[RenderableType]:
        plain, word = console.color_system is None, shown(self.line.word)
        mirrored, right = _sides(self.line, brackets=plain)
        left, key = mirrored.mirrored(), (f"«{word}»" if plain else word, _KEY)
        yield Text(", ".join(_sources(self.line)), "dim")
        parts = left.far, (left.mark, _MARK), left.near, key, right.near, (right.mark, _MARK), right.far
        yield Padding(Text.assemble(*parts), (0, 0, 0, 2), expand=False)


def _html_row(line: Line, whole: bool) -> str:
    def cell(content: str, align: str = "left", padding: str = "0", spaces: str = "pre") -> str:
        return f'<td style="text-align:{align};white-space:{spaces};padding:0.15em {padding}">{content}</td>'

    def marked(first: str, mark: str, last: str) -> str:
        return escaped(first) + (f"<mark>{escaped(mark)}</mark>" if mark else "") + escaped(last)

    left, right = (side if whole else side.fitted(50) for side in _sides(line))
    names = "".join(cell(f"<small>{escaped(name)}</small>", padding="0.6em") for name in _sources(line))
    before, after = (
        marked(*reversed(left.mirrored())),
        f"<strong>{escaped(line.word)}</strong>{marked(*right)}",
    )
    text = cell(before + after, spaces="normal") if whole else cell(before, "right") + cell(after)
    return f"<tr>{names}{text}</tr>"
