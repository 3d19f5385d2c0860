"""The tables that patterns draw on: seed pairs, and words with their classes."""

from pathlib import Path

from dsmcore_builtin.stages.contexts.labels import fold

_X, _Y = ("x", "hyponym", "word1"), ("y", "hypernym", "word2")


def read_seeds(path: Path) -> list[tuple[str, str]]:
    """X and Y are the columns that the header names so, or else the first two."""
    from dsmcore.toolkit import Columns

    table = Columns(path, "utf-8", 2, (*_X, *_Y))
    x, y = table.named(*_X), table.named(*_Y)
    xs, ys = (map(fold, table.words(table.claim(column, slot))) for column, slot in ((x, "X"), (y, "Y")))
    return list(dict.fromkeys(zip(xs, ys, strict=True)))


def read_classes(path: Path) -> list[tuple[str, str]]:
    """Each row's word and finest class, under a name that a pattern can write."""
    import regex

    from dsmcore_builtin.stages.tasks.categories import Categories

    rows = ((member.word, next(iter(member.classes.values()))) for member in Categories().read(path))
    return [(fold(word), "-".join(regex.findall(r"[\w-]+", fold(name))) or "-") for word, name in rows]
