"""From arrays of figures to the tables of `trend`, `axis` and `weat`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dsmcore import Table
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.usage.closeness import Scores

GAPS = "gap", "gap_low", "gap_high"
GAP_NOTE = "gap is from the first group that has a figure. It is clear if its interval leaves out 0."


def with_gaps(scores: Scores) -> list[tuple[Any, ...]]:
    """For each group, the score on one direction with its interval, and then the cells of `GAPS`."""
    return cells(*scores.figures[..., 0], *scores.gaps.figures[..., 0])


def headings_of(columns: Sequence[str]) -> list[str]:
    return [name.removeprefix("gap_") for name in columns]


def without(table: Table, *names: str) -> Table:
    kept = [name for name in table.columns if name not in names]
    return Table(kept, zip(*map(table.column, kept), strict=True), "", table.notes, decimals=table.decimals)


def cells(*columns: Array) -> list[tuple[Any, ...]]:
    """The rows of some columns of numbers, with None for what is not known."""
    return [tuple(None if cell != cell else cell for cell in row) for row in np.transpose(columns).tolist()]
