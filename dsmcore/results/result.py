"""What all results share: their frame, and values as text that is safe in a terminal, a page or a sheet."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from dsmcore._base.controls import spelled_out

if TYPE_CHECKING:
    from rich.console import RenderableType


class Result:
    """The base of tables and reports. A subclass says how it looks in a terminal, in HTML and as data."""

    notes: Sequence[str] = ()
    """Remarks that are shown below it."""

    def __rich__(self) -> "RenderableType":
        raise NotImplementedError

    def _repr_html_(self) -> str:
        raise NotImplementedError

    def to_json(self) -> Any:
        """Return the content as plain data, which `json.dumps` can write."""
        raise NotImplementedError

    def __repr__(self) -> str:
        from rich.console import Console

        out = io.StringIO()
        Console(file=out, force_jupyter=False, color_system=None).print(self)
        return "\n".join(line.rstrip() for line in out.getvalue().splitlines())


def jsonable(value: Any) -> Any:
    """Return any result as plain data. JSON has no NaN, so that becomes null."""
    if isinstance(value, Result):
        return jsonable(value.to_json())
    if isinstance(value, np.ndarray | np.generic):
        return jsonable(value.tolist())
    if isinstance(value, Mapping):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def framed(title: str, body: Sequence[Any], notes: Sequence[str]) -> "RenderableType":
    """Return what rich can print in `body`, with a title above it and notes below."""
    from rich.console import Group
    from rich.text import Text

    heading = [Text(shown(title), style="bold")] if title else []
    return Group(*heading, *body, *(Text(shown(note), style="dim") for note in notes))


def framed_html(title: str, body: str, notes: Sequence[str]) -> str:
    """Return the HTML in `body` with a title above it and notes below, which are escaped."""
    heading = f"<p><strong>{escaped(title)}</strong></p>" if title else ""
    return heading + body + "".join(f"<p><small>{escaped(note)}</small></p>" for note in notes)


def shown(value: object) -> str:
    """Return a value as text for a reader. Control characters are spelled out, so none steers a terminal."""
    if isinstance(value, str):
        return spelled_out(str(value))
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
        return _joined(list(map(shown, value)))
    return "" if value is None else spelled_out(str(value))


def _joined(items: Sequence[str]) -> str:
    return ("; " if any(", " in item for item in items) else ", ").join(items)


def escaped(value: object) -> str:
    """Return a value as HTML text. A `$` gets an element of its own, so that no notebook sees a formula."""
    import html  # Its table of entities is slow to load.

    return html.escape(shown(value)).replace("$", "<span>$</span>")


def csv_cell(value: object) -> object:
    """Put an apostrophe before text that looks like a formula, so that a spreadsheet shows it as text.

    A list becomes one text, as in `a, b`.
    """
    if isinstance(value, list | tuple):
        value = _joined(["" if item is None else str(item) for item in value])
    risky = isinstance(value, str) and value.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


def from_csv_cell(cell: str) -> str:
    """Return a cell without the apostrophe that `csv_cell` puts before a formula."""
    return cell[1:] if cell[:1] == "'" and csv_cell(cell[1:]) == cell else cell
