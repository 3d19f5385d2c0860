"""Delimited tables as people save them: any separator, quotes, titles, empty rows, a header or none."""

from dsmcore.io.tables.layout import Row, column_key
from dsmcore.io.tables.sheet import Sheet, read_table

__all__ = ["Row", "Sheet", "column_key", "read_table"]
