"""Scales on which people have rated some words."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dsmcore.errors import InputError
from dsmcore.toolkit import MISSING, Array, Columns, warn
from dsmcore_builtin.shared.totals import ends_in_total

_WORDS = "word", "term", "description", "lemma", "stimulus"
_WARRINER = {"valence": "V.Mean.Sum", "arousal": "A.Mean.Sum", "dominance": "D.Mean.Sum"}


def read_ratings(
    path: Path, scales: Sequence[str], encoding: str | None
) -> tuple[list[str], dict[str, Array]]:
    """The words, and for each scale their ratings, which are NaN where the file has none."""
    table = Columns(path, encoding, 2, _WORDS)
    sheet, words = table.sheet, table.cells(table.claim(table.named(*_WORDS), "the words"))
    known = {name: column for name, own in _WARRINER.items() if (column := sheet.find(own)) is not None}
    chosen = {
        scale: known[scale.lower()] if scale.lower() in known else sheet.column(scale) for scale in scales
    }
    chosen = chosen or known or {table.name(column): column for column in table.free(numeric=True)}
    if not chosen:
        raise InputError(path, None, "there is no column of ratings.")

    def numbers(column: int) -> Array:
        return np.array(
            [
                np.nan if row.cells[column].lower() in MISSING else sheet.number(row, column)
                for row in table.rows
            ]
        )

    ratings = np.column_stack(list(map(numbers, chosen.values())))
    if ends_in_total(words, ratings):
        warn(f"{path}: the row {words[-1]!r} is the sum of the others, and is left out.")
        words, ratings = words[:-1], ratings[:-1]
    return words, dict(zip(chosen, ratings.T, strict=True))
