"""A user's list of words, with or without their classes."""

from pathlib import Path

from dsmcore import Model
from dsmcore.stages import MetricLike
from dsmcore.toolkit import lookup, missing_note, warn


def read_classes(path: Path) -> dict[str, str]:
    """Each word with its finest class, as the task `categories` reads it, or with "" in a plain list."""
    from dsmcore.toolkit import read_table
    from dsmcore_builtin.stages.tasks.categories import Categories

    sheet = read_table(path, columns=1, names=("word", "words", "term", "terms"))
    if sheet.width == 1:
        return {row.cells[0]: "" for row in sheet}
    return {member.word: next(iter(member.classes.values())) for member in Categories().read(path)}


def listed_rows(model: Model, path: Path, metric: MetricLike = None) -> dict[int, str]:
    """The rows of a file's words, with their classes. Unknown words are left out, with a warning."""
    matcher, placed, words = (
        lookup(model).matcher,
        lookup(model).scorer(metric).comparable,
        read_classes(path),
    )
    rows = {word: row for word in words if (row := matcher.row(word)) is not None and placed[row]}
    if missing := [word for word in words if word not in rows]:
        warn(
            f"{model.name!r} has {len(rows):,} of the {len(words):,} words in {path}. {missing_note(missing)}"
        )
    return {row: words[word] for word, row in rows.items()}
