"""Tables as people save them: workbooks, any separator, quotes, titles, empty rows, a header or none."""

from dsmcore.io.tables.layout import Row
from dsmcore.io.tables.sheet import Sheet, read_table, read_tables

__all__ = ["Row", "Sheet", "read_table", "read_tables"]
