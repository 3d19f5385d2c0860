"""A made-up corpus of 90 years, in which `bank` moves from the river to money."""

import csv
import random

import pytest

import dsmcore

RIVER, MONEY, PETS = ([f"{topic}{n}" for n in range(12)] for topic in ("river", "money", "pet"))


def letter(number):
    """`dog` stays, `radio` comes in 1950, `$x$` and `=rare` are awkward, and `once` stands in one letter."""
    chance, era = random.Random(number), number // 30
    topics = [("bank", (RIVER, RIVER + MONEY, MONEY)[era]), ("dog", PETS), ("$x$", PETS)]
    topics += [("fish", RIVER), ("boat", RIVER), ("coin", MONEY), ("loan", MONEY)]
    topics += [("radio", MONEY)] * (era > 0) + [("=rare", PETS)] * (number % 15 == 0)
    topics += [("once", PETS)] * 5 * (number == 7)
    chance.shuffle(topics)
    sides = (" ".join(chance.choices(words * 3 + PETS, k=20)) for _, words in topics for _ in range(2))
    return {
        "year": 1920 + number if number != 89 else "unknown",
        "writer": f"w{number % 10}",
        "house": ("[upper]", "lower")[number // 10 % 2] if number < 80 else "",
        "text": " ".join(f"{next(sides)} {word} {next(sides)}" for word, _ in topics),
    }


@pytest.fixture(scope="session")
def eras(tmp_path_factory):
    """Its periods are those of `every=30`. Tests must leave its store as it is."""
    folder, rows = tmp_path_factory.mktemp("eras"), list(map(letter, range(90)))
    with (folder / "letters.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    spec = {"tokenizer": "whitespace", "scalers": ["ppmi"], "reducer": {"type": "svd", "dimensions": 6}}
    return dsmcore.build(spec, [folder / "letters.csv"], name="eras", store=folder / "store")
