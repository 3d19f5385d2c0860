"""What queries return. A result shows itself in a terminal and a notebook, and converts to JSON and CSV."""

from dsmcore.results.report import Report
from dsmcore.results.result import (
    Result,
    csv_cell,
    escaped,
    framed,
    framed_html,
    from_csv_cell,
    jsonable,
    shown,
)
from dsmcore.results.table import Table

__all__ = [
    "Report",
    "Result",
    "Table",
    "csv_cell",
    "escaped",
    "framed",
    "framed_html",
    "from_csv_cell",
    "jsonable",
    "shown",
]
