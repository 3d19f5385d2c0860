"""A user's own table of word pairs, with each model's similarities added."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Lexicon
from dsmcore.toolkit import Columns, encoding_of, lexicon_of, names_columns, stored_model, told_apart
from dsmcore_builtin.queries.options import EncodingOption, MetricOption
from dsmcore_builtin.queries.outputs import writing
from dsmcore_builtin.shared.extending import extended

_USUAL = [
    ("word1", "word2"),
    ("w1", "w2"),
    ("prime", "target"),
    ("cue", "target"),
    ("cue", "response"),
    ("first", "second"),
    ("word a", "word b"),
]
_NUMBERED = re.compile(r"(\D*)1\t\1[2]|0\t1")  # As in Stim1 and Stim2, or the 0 and 1 of pandas.


class Similarities(Report):
    """A table of word pairs with the similarities that models give them."""

    pairs: int
    """How many rows the file has."""
    columns: list[str]
    """The names of its two columns of words."""
    file: str | None
    """The path of the copy, if one was written."""
    table: Table
    """The file's rows with the new columns, whether or not they are shown."""
    models: Table
    """Each model's column, and how many pairs it scored."""


def similarities(
    model: Model,
    file: Path,
    *,
    also: Annotated[Sequence[Model], "Another model, for another column. May be repeated."] = (),
    columns: Annotated[tuple[str, str] | None, "The two columns of words, by name or number."] = None,
    output: Annotated[Path | None, "Write a copy of FILE here, with the new columns."] = None,
    metric: MetricOption = None,
    encoding: EncodingOption = None,
) -> Similarities:
    """Add each model's similarities to a table of word pairs.

    A pair that a model cannot score gets NA, and the column `missing` names the word.
    """

    file = Path(file).expanduser()
    others = [also] if isinstance(also, str | Model) else also
    lexicons = [lexicon_of(each, metric) for each in told_apart([model, *others], stored_model(model).store)]
    table, places = _pairs(file, columns, encoding)
    first, second = map(table.cells, places)
    found = (own.similarities(first, second).tolist() for own in lexicons)
    scores = [[None if np.isnan(score) else score for score in column] for column in found]
    missing = (_missing(lexicons, pair) for pair in zip(first, second, strict=True))
    added = list(zip(*scores, missing, strict=True))
    header = list(map(table.name, range(table.sheet.width)))
    names = _unlike(header, [*(own.model.name for own in lexicons), "missing"])
    if output is not None:
        encoding = encoding or encoding_of(file) or "utf-8"
        with writing(output, encoding) as out:
            out.write(_encodable(extended(table.sheet, names, added), encoding))
    rows = Table([*header, *names], ([*row.cells, *own] for row, own in zip(table.rows, added, strict=True)))
    counts = (
        (name, own.model.id[:12], own.metric.name, len(rows) - column.count(None), len(own.unknown_words))
        for name, own, column in zip(names, lexicons, scores, strict=False)
    )
    facts = {
        "pairs": len(rows),
        "columns": list(map(table.name, places)),
        "file": output and str(output),
        "table": None if output else rows,
        "models": Table(("column", "id", "metric", "scored", "missing_words"), counts),
    }
    report = Similarities(f"Similarities for {file.name}", facts)
    report.table = rows
    return report


def _pairs(path: Path, chosen: Sequence[str | int] | None, encoding: str | None) -> tuple[Columns, list[int]]:
    """The table, and its columns of words: those chosen, those with usual names, or the only two."""
    if chosen is not None and (isinstance(chosen, str) or len(chosen) != 2):
        raise DsmError("`columns` takes two names or numbers.")
    named = [name for name in map(str, chosen or ()) if not name.isdecimal()]
    table = Columns(path, encoding, 2, named or [name for pair in _USUAL for name in pair])
    if table.sheet.header and not named and not _usual_places(table):  # `prime minister` is a pair.
        table = Columns(path, encoding, 2, ())
    top = [] if table.sheet.header else list(filter(None, table.rows[0].cells))
    if _NUMBERED.fullmatch("\t".join(top)):
        table = Columns(path, encoding, 2, (), header=True)
    elif top and names_columns(top):
        advice = "Give a header's two names as `columns` (--columns A B), or head the pairs word1 and word2."
        raise table.fault(table.rows[0], f"{' '.join(top)[:60]!r} could be a header or a pair. {advice}")
    if chosen:
        return table, list(map(table.sheet.column, chosen))
    if len(places := _usual_places(table) or table.free(numeric=False)) != 2:
        found = f"{len(places)} columns hold words ({', '.join(map(table.name, places[:20]))})"
        raise InputError(path, None, f"{found}, not 2. Name the pair's as `columns` (--columns A B).")
    return table, places


def _usual_places(table: Columns) -> list[int]:
    found = ([place for name in pair if (place := table.sheet.find(name)) is not None] for pair in _USUAL)
    return next((places for places in found if len(places) == 2), [])


def _missing(lexicons: Sequence[Lexicon], pair: tuple[str, str]) -> str:
    lacking = {word: [own.model.name for own in lexicons if not own.knows(word)] for word in pair}
    if "" in lacking:
        return "(an empty cell)"
    return " ".join(f"{word} ({' '.join(models)})" for word, models in lacking.items() if models)


def _unlike(taken: Sequence[str], names: Sequence[str]) -> list[str]:
    """The names, with a number after any that the table has already."""
    seen, unique = Counter(taken), []
    for name in names:
        unique.append(name + f"_{seen[name] + 1}" * (name in seen))
        seen[name] += 1
    return unique


def _encodable(text: str, encoding: str) -> str:
    """Text that the encoding can spell. The file's own words fit it, but a model's name may not."""
    return text.encode(encoding, "backslashreplace").decode(encoding)
