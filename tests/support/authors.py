"""A small corpus with metadata, held as plain lists for the loops that check counts."""

import csv
import random

import dsmcore

WORDS = ["the", "of", "war", "peace", "free", "freedom", "trade", "=sum", "[bold]"]
AUTHORS = ["Ann Lee", "Smith, John", "O'Hara"]


def _letter(number, chance):
    words = chance.choices(WORDS, [20, 10, 1 + 6 * (number % 3 == 0), 3, 2, 1, 1, 1, 1], k=20 + 9 * number)
    words = [] if number == 4 else words + ["zeppelin"] * 2 * (number == 7)
    return {"name": f"l{number}", "author": AUTHORS[number % 3], "year": 1900 + number, "words": words}


LETTERS = [_letter(number, random.Random(number)) for number in range(24)]


def build(folder, letters=LETTERS, name="letters", **spec):
    """Each text ends in a full stop, which is a token but no term."""
    with (path := folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(e["name"], e["author"], e["year"], " ".join([*e["words"], "."])) for e in letters]
        csv.writer(file).writerows([("id", "author", "year", "text"), *rows])
    spec = {
        "corpus": {"paths": [str(path)], "id": "id"},
        "tokenizer": {"type": "whitespace", "lowercase": True, "punctuation": False},
        "vocabulary": {"min_count": 5},
        "context": "surface",
        **spec,
    }
    return dsmcore.build(spec, name=name, store=folder / "store")
