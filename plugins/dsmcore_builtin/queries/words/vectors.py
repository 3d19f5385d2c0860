"""The words that a query is given, and the words closest to a vector."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from dsmcore import Model, Table
from dsmcore.stages import MetricLike
from dsmcore.toolkit import Array, lookup, missing_note, read_table, warn
from dsmcore_builtin.shared.made_vectors import as_row

Words: TypeAlias = str | Iterable[str]


def listed(model: Model, given: Iterable[Words] | str | None) -> list[str]:
    """One flat list. An item may be a list, or `a,b,c` as on a command line unless that is a term."""
    if not isinstance(given, str):
        return [word for item in given or () for word in listed(model, item)]
    return [given] if given in model else [word.strip() for word in given.split(",") if word.strip()]


def rows_of(model: Model, words: Iterable[str]) -> list[int]:
    return [row for row in map(lookup(model).find, words) if row is not None]


def closest(
    model: Model, vector: Array, words: Iterable[str], n: int, metric: MetricLike, what: str
) -> Table:
    """The neighbours of a made vector, other than the words that it was made from."""
    row = as_row(model, vector, metric, what)
    found = model.nearest(row, n, leave_out=rows_of(model, words), metric=metric)
    found.title = f"Closest to {what} ({found.title})"
    return found


def _read_classes(path: Path) -> dict[str, str]:
    """Each word with its finest class, as the task `categories` reads it, or with "" in a plain list."""
    from dsmcore_builtin.stages.tasks.categories import Categories

    sheet = read_table(path, columns=1, names=("word", "words", "term", "terms"))
    if sheet.width == 1:
        return {row.cells[0]: "" for row in sheet}
    return {member.word: next(iter(member.classes.values())) for member in Categories().read(path)}


def listed_rows(model: Model, path: Path, metric: MetricLike = None) -> dict[int, str]:
    """The rows of a file's words, with their classes. Unknown words are left out, with a warning."""
    matcher, placed = lookup(model).matcher, lookup(model).scorer(metric).comparable
    words = _read_classes(path)
    rows = {word: row for word in words if (row := matcher.row(word)) is not None and placed[row]}
    if missing := [word for word in words if word not in rows]:
        share = f"{len(rows):,} of the {len(words):,} words"
        warn(f"{model.name!r} has {share} in {path}. {missing_note(missing)}")
    return {row: words[word] for word, row in rows.items()}
