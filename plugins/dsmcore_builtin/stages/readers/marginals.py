"""Totals that come with ready counts, for when the table holds only part of what was counted."""

from pathlib import Path
from unicodedata import normalize

import numpy as np
from attrs import evolve

from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Axis, Counts
from dsmcore.toolkit import Row, Sheet, read_table

# The usual names of columns.
TARGETS = "target", "term", "word"
FEATURES = "feature", "context"
COUNTS = "count", "f", "freq", "frequency", "total"


def count_in(sheet: Sheet, row: Row, column: int) -> float:
    """A cell as a count."""
    number = sheet.number(row, column, counts=True)
    if not 0 <= number < 2**53:
        raise sheet.fault(row, f"a count must be from 0 to 2^53, not {row.cells[column]}.")
    return number


def with_totals(axis: Axis, path: Path | None, encoding: str | None) -> Axis:
    """The axis with the totals in a table of marginals."""
    if path is None:
        return axis
    assert axis.totals is not None
    given = _totals(read_table(path, encoding))
    if missing := [label for label in axis.labels if label not in given]:
        raise InputError(path, None, f"there is no total for {missing[0]!r} ({len(missing):,} are missing).")
    totals = np.array([given[label] for label in axis.labels])
    if (low := totals < axis.totals * (1 - 1e-9)).any():
        label, least = axis.labels[low.argmax()], axis.totals[low.argmax()]
        raise InputError(path, None, f"the total of {label!r} is below the sum of its counts, {least:g}.")
    return evolve(axis, totals=totals)


def _totals(sheet: Sheet) -> dict[str, float]:
    term, total = sheet.find(*TARGETS, *FEATURES) or 0, sheet.find(*COUNTS)
    if total is None and (sheet.width > 2 or term):
        raise InputError(sheet.path, None, "expected a column of terms and then one of totals, named `f`.")
    totals: dict[str, float] = {}
    for row in sheet:
        number = count_in(sheet, row, 1 if total is None else total)
        if totals.setdefault(normalize("NFC", row.cells[term]), number) != number:
            advice = "Give each side a table: `corpus.target_marginals` and `corpus.feature_marginals`."
            raise sheet.fault(row, f"{row.cells[term]!r} has two totals. {advice}")
    return totals


def sample_size(counts: Counts, stated: float | None) -> float:
    """N, as stated or as the marginals imply."""
    rows, columns = counts.rows.totals, counts.columns.totals
    assert rows is not None and columns is not None
    if stated is None:
        if not np.isclose(rows.sum(), columns.sum()):
            sums = f"The marginals sum to {rows.sum():,.0f} and {columns.sum():,.0f}"
            advice = "State it in `corpus.sample_size`: the number of all the pairs that were counted."
            raise DsmError(f"{sums}, so they do not tell the sample size N. {advice}")
        return float(max(rows.sum(), columns.sum()))
    if stated < (least := max(counts.sample_size, rows.max(), columns.max())):
        raise DsmError(f"`corpus.sample_size` must be at least {least:,.0f}, given the counts and marginals.")
    return stated
