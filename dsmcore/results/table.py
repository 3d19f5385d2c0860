"""Rows and columns."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.results.result import Result, csv_cell, escaped, framed, framed_html, shown

if TYPE_CHECKING:
    from rich.console import RenderableType


class UnknownColumnError(DsmError, ValueError):
    """A table was asked for a column that it lacks."""


class Table(Result, Sequence[tuple[Any, ...]]):
    """A sequence of rows, each a tuple.

    Only for display, `headings` stand in for the columns' names and `decimals` round the named columns.
    """

    columns: tuple[str, ...]
    """The names of the columns."""
    rows: list[tuple[Any, ...]]
    """The rows, in the order in which they are shown."""
    title: str
    """The heading that is shown above it."""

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
        """Return the values in the column of this `name`."""
        if name not in self.columns:
            known = ", ".join(self.columns)
            raise UnknownColumnError(f"There is no column {name!r}. The columns are: {known}.")
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def to_pandas(self) -> Any:
        """Return a copy as a pandas data frame with the same columns."""
        return pandas().DataFrame(self.rows, columns=list(self.columns))

    def to_json(self) -> Any:
        """Return a dictionary for each row."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_csv(self, separator: str = ",") -> str:
        """Return the table as CSV text with a header. A cell that looks like a formula stays text."""
        out = io.StringIO()
        writer = csv.writer(out, delimiter=separator, lineterminator="\n")
        writer.writerows(map(csv_cell, row) for row in (self.columns, *self.rows))
        return out.getvalue()

    def _written(self) -> Iterator[list[str]]:
        def written(cell: object, column: str) -> str:
            rounded = isinstance(cell, float) and column in self.decimals
            return f"{cell:,.{self.decimals[column]}f}" if rounded else shown(cell)

        return (list(map(written, row, self.columns)) for row in self.rows)

    def __rich__(self) -> "RenderableType":
        from dsmcore.results.grid import Grid

        numeric = [any(type(row[i]) in (int, float) for row in self.rows) for i in range(len(self.headings))]
        grid = Grid(list(map(shown, self.headings)), list(self._written()), numeric)
        return framed(self.title, [grid], self.notes)

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[object]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escaped(cell)}</{tag}>" for cell in cells) + "</tr>"

        body = "".join(line("td", row) for row in self._written())
        table = f"<table><thead>{line('th', self.headings)}</thead><tbody>{body}</tbody></table>"
        return framed_html(self.title, table, self.notes)


def pandas() -> ModuleType:
    """Import pandas, or say how to install it."""
    try:
        return import_module("pandas")
    except ImportError as error:
        raise DsmError("This needs pandas. Run: pip install pandas") from error
