"""Named facts and tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from dsmcore.results.result import Result, escaped, framed, framed_html, jsonable, shown

if TYPE_CHECKING:
    from rich.console import RenderableType


class Report(Result, Mapping[str, Any]):
    """Named facts and tables. Each can be read as an item or as an attribute.

    `parts` maps the names to the values. A subclass declares them as fields, so that editors know them.
    """

    title: str
    """The heading that is shown above it."""

    def __init__(self, title: str, parts: Mapping[str, Any], notes: Sequence[str] = ()) -> None:
        self.title, self.notes = title, tuple(notes)
        self.parts = {name: p.item() if isinstance(p, np.generic) else p for name, p in parts.items()}

    def __getitem__(self, name: str) -> Any:
        return self.parts[name]

    if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt field.

        def __getattr__(self, name: str) -> Any:
            if name not in (parts := self.__dict__.get("parts", {})):
                raise AttributeError(f"This report has no {name!r}. It has: {', '.join(parts)}.")
            return parts[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.parts]

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def to_json(self) -> Any:
        """Return the parts and any notes as a dictionary of plain data."""
        return jsonable(self.parts | ({"notes": self.notes} if self.notes else {}))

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
