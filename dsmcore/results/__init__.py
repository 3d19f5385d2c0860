"""What queries return. A result shows itself in a terminal and a notebook, and converts to JSON and CSV."""

from dsmcore.results.cells import csv_cell, escaped, from_csv_cell, shown
from dsmcore.results.report import Report
from dsmcore.results.result import Result, framed, framed_html, jsonable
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
