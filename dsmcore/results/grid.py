"""Cells of text in columns, for a terminal."""

from collections.abc import Sequence

from attrs import frozen
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, JustifyMethod, RenderableType, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

_GAP, _HEADING = "   ", Style(color="cyan")
_KEPT_WHOLE, _FEW_COLUMNS = 12, 8  # Short cells, such as ids, stay on one line unless the table is very wide.


@frozen
class Grid:
    """Draws a table as rich would, but faster. Rich's own table is used only where cells must fold."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    flush_right: Sequence[bool]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = [self.headings, *self.rows]
        widths = [max(1, *map(cell_len, column)) for column in zip(*lines, strict=True)]
        width = sum(widths) + len(_GAP) * (len(widths) - 1)
        one_line_each = all(cell.isprintable() for line in lines for cell in line)
        if not (0 < width <= options.max_width and one_line_each) or options.ascii_only:
            yield self._folded()
            return
        heading, *body = (self._line(cells, widths) for cells in lines)
        yield Segment(heading, _HEADING)
        yield Segment("\n".join(["", "─" * width, *body, ""]))

    def _line(self, cells: Sequence[str], widths: Sequence[int]) -> str:
        blanks = (" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True))
        parts = zip(cells, blanks, self.flush_right, strict=True)
        return _GAP.join(blank + cell if right else cell + blank for cell, blank, right in parts)

    def _folded(self) -> RenderableType:
        from rich import box
        from rich.table import Table

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style=_HEADING)
        for place, (heading, right) in enumerate(zip(self.headings, self.flush_right, strict=True)):
            cells = heading, *(row[place] for row in self.rows)
            whole = all(" " not in cell and len(cell) <= _KEPT_WHOLE for cell in cells)
            width = max(map(cell_len, cells)) if whole and len(self.headings) <= _FEW_COLUMNS else None
            justify: JustifyMethod = "right" if right else "left"
            table.add_column(Text(heading), justify=justify, overflow="fold", width=width)
        for row in self.rows:
            table.add_row(*map(Text, row))
        return table
