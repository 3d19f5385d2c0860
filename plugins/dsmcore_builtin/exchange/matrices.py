"""A matrix as a delimited table: words down the first column, and perhaps a row of column names."""

import re
from collections.abc import Sequence

from dsmcore_builtin.exchange.rows import is_number

_KEY_HEADINGS = {"", "word", "words", "term", "terms", "token", "key", "label", "lemma", "target", "name"}
_WHOLE = re.compile(r"\s*\d{1,9}\s*")


def is_heading(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether a table's first row names its columns. Names may be whole numbers, such as years."""
    names = [cell for cell in first[1:] if cell.strip()]
    numbers = [name for name in names if is_number(name)]
    if not all(map(_WHOLE.fullmatch, numbers)):
        return not first[0].strip() or 2 * len(numbers) < len(names)
    if len(numbers) < len(names) or not names:
        return True
    run = [int(number) for number in numbers]
    if len(set(run)) < len(run):
        return False
    if first[0].strip().lower() in _KEY_HEADINGS:
        return True
    counts_up = len(run) > 1 and run[0] <= 2 and run == list(range(run[0], run[0] + len(run)))
    return counts_up and not all(map(_WHOLE.fullmatch, second[1:]))
