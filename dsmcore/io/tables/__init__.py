"""Delimited tables as people save them: any separator, quotes, titles, empty rows, a header or none."""

from dsmcore.io.tables.records import Row
from dsmcore.io.tables.sheet import Sheet, column_key, read_table

__all__ = ["Row", "Sheet", "column_key", "read_table"]
