"""One value as text, which stays text in a terminal, a web page and a spreadsheet."""

import html

import numpy as np

from dsmcore._base.controls import spelled_out


def shown(value: object) -> str:
    """Return a value as text for a reader. Control characters are spelled out, so none steers a terminal."""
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
    return "" if value is None else spelled_out(str(value))


def escaped(value: object) -> str:
    """Return a value as HTML text. A `$` gets an element of its own, so that no notebook sees a formula."""
    return html.escape(shown(value)).replace("$", "<span>$</span>")


def csv_cell(value: object) -> object:
    """Put an apostrophe before text that looks like a formula, so that a spreadsheet shows it as text."""
    risky = isinstance(value, str) and value.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


def from_csv_cell(cell: str) -> str:
    """Return a cell without the apostrophe that `csv_cell` puts before a formula."""
    return cell[1:] if cell[:1] == "'" and csv_cell(cell[1:]) == cell else cell
