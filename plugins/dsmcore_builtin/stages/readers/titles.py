"""A title above the records of a format that has no place for one."""

from collections.abc import Callable, Iterator
from itertools import dropwhile, islice
from pathlib import Path

from dsmcore.toolkit import read_lines, warn

_MAX_LINES = 3


def below_title(
    path: Path, encoding: str | None, is_data: Callable[[str], object]
) -> Iterator[tuple[int, str]]:
    """A file's lines from the first that looks like data. Each line passed over gets a warning.

    If no data comes soon, the file is in another format: all lines are kept, for the reader to refuse.
    """
    filled = (line for line in read_lines(path, encoding) if line[1].strip())
    top = list(islice(filled, _MAX_LINES + 1))
    start = next((number for number, line in top if is_data(line)), 0)
    for number, line in top:
        if number < start:
            warn(f"{path}, line {number}: read as a title, not as data: {line.strip()[:60]!r}.")
    return dropwhile(lambda line: line[0] < start, read_lines(path, encoding))
