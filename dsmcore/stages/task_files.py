"""What a test set looks like, from which each task can tell whether the file is meant for it."""

import re
from contextlib import suppress
from enum import IntEnum
from itertools import islice
from pathlib import Path
from statistics import median

from attrs import frozen

from dsmcore._base.runtime import Quiet, running
from dsmcore.data.document import column_key
from dsmcore.errors import InputError
from dsmcore.io.decoding import read_lines
from dsmcore.io.tables.columns import ItemColumns
from dsmcore.io.tables.numbers import parse_number
from dsmcore.io.tables.workbooks import is_workbook

_SAMPLE = 200
_WORDS_IN_A_TEXT = 4
_FEWEST_ROWS = 8


class Fit(IntEnum):
    """How well a file suits a task: not at all, at a stretch, by its columns' contents, or by their names."""

    NONE = 0
    """The task cannot read it."""
    POSSIBLE = 1
    """The task could read it, but nothing speaks for that."""
    LIKELY = 2
    """Its columns hold what the task expects."""
    NAMED = 3
    """Its header or layout names the task's columns."""


@frozen
class Words:
    """A column that does not hold numbers."""

    cells: list[str]

    @property
    def repeats(self) -> float:
        """How often a value occurs, on average."""
        return len(self.cells) / len(set(self.cells))

    @property
    def are_labels(self) -> bool:
        """Whether a few values repeat throughout, as names of classes do."""
        return self.repeats >= max(3, len(self.cells) ** 0.5 / 2)

    @property
    def are_texts(self) -> bool:
        """Whether the typical cell has several words."""
        return median(len(cell.split()) for cell in self.cells[:_SAMPLE]) >= _WORDS_IN_A_TEXT


@frozen
class Shape:
    """What a test file looks like, for `Task.fit` to judge. A file that is no table has no columns."""

    is_folder: bool = False
    """Whether the path is a folder."""
    first_lines: tuple[str, ...] = ()
    """The first five lines that are not blank."""
    header: tuple[str, ...] = ()
    """The columns' names, as `column_key` spells them."""
    words: tuple[Words, ...] = ()
    """The columns that do not hold numbers. Each has `cells`, `repeats`, `are_labels` and `are_texts`."""
    numbers: tuple[list[float], ...] = ()
    """The first values of each column of numbers."""

    @classmethod
    def of(cls, path: Path, encoding: str | None) -> "Shape":
        """Look at a file or folder."""
        if path.is_dir():
            return cls(is_folder=True)
        numbered = () if (workbook := is_workbook(path)) else read_lines(path, encoding)
        lines = tuple(islice((line for _, line in numbered if line.strip()), 5))
        try:
            with running(observer=Quiet()):
                table = ItemColumns(path, encoding, 2, (), ragged=True)
        except InputError:
            if workbook:
                raise
            return cls(first_lines=lines)
        words = tuple(Words(table.cells(column)) for column in table.free(numeric=False))
        numbers = tuple(_numbers(table.cells(column)) for column in table.free(numeric=True))
        return cls(False, lines, tuple(map(column_key, table.sheet.header)), words, numbers)

    def names(self, *patterns: str) -> bool:
        """Whether each of these regular expressions is the whole name of some column."""
        return all(any(re.fullmatch(pattern, name) for name in self.header) for pattern in patterns)

    @property
    def varied(self) -> list[Words]:
        """The columns of words that are not labels."""
        return [column for column in self.words if not column.are_labels]

    @property
    def is_short(self) -> bool:
        """Whether there are too few rows for a lack of repeats to mean anything."""
        return all(len(column.cells) < _FEWEST_ROWS for column in self.words)

    @property
    def has_texts(self) -> bool:
        """Whether some column holds running text."""
        return any(column.are_texts for column in self.words)

    @property
    def has_fractions(self) -> bool:
        """Whether some number is not whole."""
        return any(number % 1 for column in self.numbers for number in column)


def _numbers(cells: list[str]) -> list[float]:
    found = []
    for cell in islice(filter(None, cells), _SAMPLE):
        with suppress(ValueError):
            found.append(parse_number(cell, "," if "," in cell and "." not in cell else "."))
    return found
