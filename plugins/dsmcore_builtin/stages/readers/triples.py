"""Ready counts: a target, a feature and a number in each row."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from unicodedata import normalize

import numpy as np
from attrs import evolve, frozen

from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Counts, CountsReader, Labels, Source, Where, param
from dsmcore.toolkit import (
    Array,
    Row,
    Sheet,
    column_key,
    csr,
    from_csv_cell,
    names_columns,
    read_table,
    tracked,
)
from dsmcore_builtin.stages.readers.marginals import (
    COUNTS,
    FEATURES,
    TARGETS,
    count_in,
    sample_size,
    with_totals,
)


@frozen
class Triples(CountsReader):
    """Ready counts in a table of target, feature and count, with or without a header.

    Rows for the same cell are summed. In a table of two columns, each row counts once.
    Columns are given by name or by number from 1, and `corpus.where` selects rows by any column.
    """

    name = "triples"
    version = 2

    target: tuple[str | int, ...] = param((), "The column of targets. Several are joined with `-`.")
    feature: tuple[str | int, ...] = param((), "The column of features. Several are joined with `-`.")
    count: str | int | None = param(None, "The column of counts.")
    header: bool | None = param(None, "Whether the first row names the columns. By default it is judged.")
    separator: str | None = param(None, "The character between cells. By default it is judged.")
    marginals: Path | None = param(None, "A table of term and total, for targets and features alike.")
    target_marginals: Path | None = param(None, "Such a table for the targets only.")
    feature_marginals: Path | None = param(None, "Such a table for the features only.")
    sample_size: float | None = param(None, "N. By default, what both sides' marginals sum to.", above=0)

    def counts(self, sources: Sequence[Source]) -> Counts:
        return self.selected(sources, Where({}))

    def selected(self, sources: Sequence[Source], where: Where) -> Counts:
        targets, features = (defaultdict[str, int](count().__next__) for _ in range(2))
        rows, columns, numbers = array("q"), array("q"), array("d")
        where.look_ahead(lambda: self._tested(sources, where))
        for source in tracked(sources, len(sources)):
            for target, feature, number in self._triples(source, where):
                rows.append(targets[target])
                columns.append(features[feature])
                numbers.append(number)
        where.report()
        if not any(numbers):
            raise DsmError(f"There are no counts in {', '.join(str(source.path) for source in sources)}.")
        cells = np.asarray(numbers), np.asarray(rows), np.asarray(columns)
        return self._with_marginals(_summed(*cells, Labels(targets), Labels(features)))

    def _tested(self, sources: Sequence[Source], where: Where) -> Iterator[list[str]]:
        for sheet, _ in map(self._opened, sources):
            tested = [sheet.column(condition.key) for condition in where.conditions]
            yield from ([from_csv_cell(row.cells[column]) for column in tested] for row in sheet)

    def _opened(self, source: Source) -> tuple[Sheet, tuple[list[int], list[int], int | None]]:
        given = [name for name in (*self.target, *self.feature) if not str(name).isdecimal()]
        names = [*TARGETS, *FEATURES, *map(str, given)]
        sheet = read_table(
            source.path, self.encoding, header=self.header, names=names, separator=self.separator
        )
        target, feature, counted = self._columns(sheet)
        if self.header is None and self.count is None:
            _check_header(sheet, counted, names, named=bool(given))
        return sheet, (target, feature, counted)

    def _triples(self, source: Source, where: Where) -> Iterator[tuple[str, str, float]]:
        sheet, (target, feature, counted) = self._opened(source)
        tested = [sheet.column(condition.key) for condition in where.conditions]
        for row in sheet:
            if not tested or where.keeps(from_csv_cell(row.cells[column]) for column in tested):
                number = 1.0 if counted is None else count_in(sheet, row, counted)
                yield _label(sheet, row, target), _label(sheet, row, feature), number

    def _columns(self, sheet: Sheet) -> tuple[list[int], list[int], int | None]:
        """What is neither stated nor plain from the header goes by position, if no column is to spare."""

        def known(stated: Sequence[str | int], usual: Sequence[str]) -> list[int]:
            found = None if stated else sheet.find(*usual)
            return list(map(sheet.column, stated)) if found is None else [found]

        stated = known(self.target, TARGETS), known(self.feature, FEATURES)
        roles = [*stated, known([] if self.count is None else [self.count], COUNTS)]
        taken = {place for role in roles for place in role}
        free = [i for i in range(sheet.width) if i not in taken and (not sheet.header or sheet.header[i])]
        if len(free) > roles.count([]) and not all(roles):
            problem = f"say which of its {sheet.width} columns to read: set `corpus.target`, `corpus.feature`"
            names = f" The columns are: {', '.join(sheet.header[:20])}." if sheet.header else ""
            raise InputError(sheet.path, None, f"{problem} and `corpus.count`.{names}")
        target, feature, counted = [role or [free.pop(0) for _ in free[:1]] for role in roles]
        if not (target and feature):
            raise InputError(sheet.path, None, "expected a column of targets and one of features.")
        return target, feature, counted[0] if counted else None

    def _with_marginals(self, counts: Counts) -> Counts:
        rows = with_totals(counts.rows, self.target_marginals or self.marginals, self.encoding)
        columns = with_totals(counts.columns, self.feature_marginals or self.marginals, self.encoding)
        counts = evolve(counts, rows=rows, columns=columns)
        return evolve(counts, sample_size=sample_size(counts, self.sample_size))


def _check_header(sheet: Sheet, counted: int | None, names: Sequence[str], *, named: bool) -> None:
    """Refuse a first row that could as well be a header as data: `word` and `term` are words too."""
    first = sheet.header or next(iter(sheet)).cells
    if {*map(column_key, first)} <= {"", *map(column_key, names)}:
        return
    shown = repr(" ".join(first)[:60])
    if counted is None and not named and (sheet.header or names_columns(first)):
        advice = "Set `corpus.header` to true if it is a header, or to false if it is a pair."
        raise InputError(sheet.path, None, f"the first row, {shown}, may be a header or a pair. {advice}")
    if counted is not None and sheet.header and sheet.find(*COUNTS, "n", "counts") is None:
        problem = f"the first row, {shown}, has no count and no usual name for one."
        advice = f"If column {counted + 1} holds the counts, set `corpus.count: {counted + 1}`."
        raise InputError(sheet.path, None, f"{problem} {advice} If the row is no header, correct it.")


def _label(sheet: Sheet, row: Row, columns: list[int]) -> str:
    cells = [from_csv_cell(row.cells[column]) for column in columns]
    if not all(cells):
        raise sheet.fault(row, "the target or the feature is empty.")
    return normalize("NFC", "-".join(cells))


def _summed(numbers: Array, rows: Array, columns: Array, targets: Labels, features: Labels) -> Counts:
    """Rows and columns go by falling total, so the order of the file does not matter."""
    from scipy.sparse import coo_array

    whole = (numbers == np.floor(numbers)).all() and numbers.sum() < 2**62
    cells = coo_array((numbers.astype(np.int64) if whole else numbers, (rows, columns))).tocsr()
    cells.eliminate_zeros()
    counts = Counts.of(csr(cells.data, cells.indices, cells.indptr, len(features)), targets, features)
    return counts.take(targets.ranked(cells.sum(axis=1)), features.ranked(cells.sum(axis=0)))
