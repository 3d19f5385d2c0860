"""What queries return. A result shows itself in a terminal and a notebook, and converts to JSON and CSV."""

import html
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from rich.console import RenderableType

_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(10), *range(11, 32), *range(127, 160))}


def shown(value: object) -> str:
    """A value as a reader should see it. Control characters are spelled out, so no word steers a terminal."""
    if isinstance(value, np.ndarray | np.generic):
        return shown(value.tolist())
    if isinstance(value, float):
        if value.is_integer() and abs(value) >= 100:
            return f"{value:,.0f}"
        return f"{value:.2e}" if 0 < abs(value) < 1e-3 else f"{value:,.4f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, list | tuple):
        items = list(map(shown, value))
        return ("; " if any(", " in item for item in items) else ", ").join(items)
    return "" if value is None else str(value).translate(_CONTROLS)


def escaped(value: object) -> str:
    """A value as HTML text. A `$` stands in an element of its own, so that no notebook sees a formula."""
    return html.escape(shown(value)).replace("$", "<span>$</span>")


def jsonable(value: Any) -> Any:
    """Any result as plain data. JSON has no NaN, so that becomes null."""
    if isinstance(value, Result):
        return jsonable(value.to_json())
    if isinstance(value, np.ndarray | np.generic):
        return jsonable(value.tolist())
    if isinstance(value, Mapping):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def csv_cell(value: object) -> object:
    """A cell that a spreadsheet shows as text, though it looks like a formula."""
    risky = isinstance(value, str) and value.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


class Result:
    """Subclasses say how they look in a terminal, in HTML and as data."""

    notes: Sequence[str] = ()

    def __rich__(self) -> "RenderableType":
        raise NotImplementedError

    def _repr_html_(self) -> str:
        raise NotImplementedError

    def to_json(self) -> Any:
        raise NotImplementedError

    def __repr__(self) -> str:
        from rich.console import Console

        out = io.StringIO()
        Console(file=out, force_jupyter=False, color_system=None).print(self)
        return "\n".join(line.rstrip() for line in out.getvalue().splitlines())


class Table(Result, Sequence[tuple[Any, ...]]):
    """A sequence of rows, each a tuple.

    Only for display, `headings` stand in for the columns' names and `decimals` round the named columns.
    """

    def __init__(
        self,
        columns: Sequence[str],
        rows: Iterable[Iterable[Any]],
        title: str = "",
        notes: Sequence[str] = (),
        *,
        headings: Sequence[str] = (),
        decimals: Mapping[str, int] | None = None,
    ) -> None:
        self.headings, self.decimals = tuple(headings or columns), decimals or {}
        self.columns, self.title, self.notes = tuple(columns), title, tuple(notes)
        self.rows = [tuple(c.item() if isinstance(c, np.generic) else c for c in row) for row in rows]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self.rows == list(other)

    def column(self, name: str) -> list[Any]:
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def to_json(self) -> Any:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_csv(self) -> str:
        import csv

        out = io.StringIO()
        csv.writer(out, lineterminator="\n").writerows(
            map(csv_cell, row) for row in (self.columns, *self.rows)
        )
        return out.getvalue()

    def _written(self) -> Iterator[list[str]]:
        def written(cell: object, column: str) -> str:
            rounded = isinstance(cell, float) and column in self.decimals
            return f"{cell:,.{self.decimals[column]}f}" if rounded else shown(cell)

        return (list(map(written, row, self.columns)) for row in self.rows)

    def __rich__(self) -> "RenderableType":
        from dsmcore.grid import Grid

        numeric = [any(type(row[i]) in (int, float) for row in self.rows) for i in range(len(self.headings))]
        grid = Grid(list(map(shown, self.headings)), list(self._written()), numeric)
        return framed(self.title, [grid], self.notes)

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[object]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escaped(cell)}</{tag}>" for cell in cells) + "</tr>"

        body = "".join(line("td", row) for row in self._written())
        table = f"<table><thead>{line('th', self.headings)}</thead><tbody>{body}</tbody></table>"
        return framed_html(self.title, table, self.notes)


class Report(Result, Mapping[str, Any]):
    """Named facts and tables. Each can be read as an item or as an attribute."""

    def __init__(self, title: str, parts: Mapping[str, Any], notes: Sequence[str] = ()) -> None:
        self.title, self.notes = title, tuple(notes)
        self.parts = {name: p.item() if isinstance(p, np.generic) else p for name, p in parts.items()}

    def __getitem__(self, name: str) -> Any:
        return self.parts[name]

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dict__.get("parts", ()):
            raise AttributeError(name)
        return self.parts[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.parts]

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def to_json(self) -> Any:
        return self.parts | ({"notes": self.notes} if self.notes else {})

    def _split(self) -> tuple[list[tuple[str, str]], list[Result]]:
        facts = [(name, part) for name, part in self.items() if not isinstance(part, Result | None)]
        sections = [part for part in self.values() if isinstance(part, Result)]
        return [(name.replace("_", " "), shown(part)) for name, part in facts], sections

    def __rich__(self) -> "RenderableType":
        from rich import table
        from rich.text import Text

        facts, sections = self._split()
        grid = table.Table.grid(table.Column(style="cyan"), table.Column(overflow="fold"), padding=(0, 2))
        for name, text in facts:
            grid.add_row(Text(shown(name)), Text(text))
        body = [line for section in sections for line in (Text(), section)]
        return framed(self.title, [grid, *body] if facts else body[1:], self.notes)

    def _repr_html_(self) -> str:
        facts, sections = self._split()
        rows = "".join(f"<tr><th>{escaped(name)}</th><td>{escaped(t)}</td></tr>" for name, t in facts)
        body = f"<table>{rows}</table>" + "".join(section._repr_html_() for section in sections)
        return framed_html(self.title, body, self.notes)


def framed(title: str, body: Sequence[Any], notes: Sequence[str]) -> "RenderableType":
    from rich.console import Group
    from rich.text import Text

    heading = [Text(shown(title), style="bold")] if title else []
    return Group(*heading, *body, *(Text(shown(note), style="dim") for note in notes))


def framed_html(title: str, body: str, notes: Sequence[str]) -> str:
    heading = f"<p><strong>{escaped(title)}</strong></p>" if title else ""
    return heading + body + "".join(f"<p><small>{escaped(note)}</small></p>" for note in notes)
