"""A small corpus with metadata, punctuation and rare words, and plain loops that count in it."""

import csv
import random
import re
from collections import Counter
from types import SimpleNamespace

import pytest

import dsmcore

WORDS = ["the", "ship", "of", "sea", "sails", "port", "storm", "crew", *(f"rare{n}" for n in range(60))]


def split(text):
    return re.findall(r"\w+", text.lower())


def _document(chance, number):
    def sentence():
        words = chance.choices(WORDS, [30, 20, 15, 10, 8, 6, 4, 3, *[0.2] * 60], k=chance.randint(1, 9))
        return " ".join(word + chance.choice(["", "", "", ",", " —"]) for word in words).capitalize() + "."

    sentences = [sentence() for _ in range(chance.randint(1, 6))]
    facts = {"year": 995 + number % 10, "side": ["north", "south"][number % 2], "text": " ".join(sentences)}
    return SimpleNamespace(**facts, words=split(facts["text"]), sentences=list(map(split, sentences)))


@pytest.fixture(scope="session")
def letters(tmp_path_factory):
    """The `documents`, and a `model` with a weighted and subsampled window. `build` makes others."""
    folder, chance = tmp_path_factory.mktemp("letters"), random.Random(1)
    documents = [_document(chance, number) for number in range(40)]
    with (folder / "letters.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("year", "side", "text"), *((d.year, d.side, d.text) for d in documents)])

    def build(name="other", **spec):
        common = {"tokenizer": {"type": "words", "lowercase": True}, "vocabulary": {"min_count": 5}}
        return dsmcore.build(common | spec, folder / "letters.csv", name=name, store=folder / "store")

    window = {"type": "surface", "window": 3, "weighting": "triangular", "subsample": 0.05}
    model = build("letters", context=window, scalers=["ppmi"])
    return SimpleNamespace(documents=documents, model=model, build=build, store=folder / "store")


def window_pairs(units, left, right, name=lambda word, _: word):
    """How often each word has each other in its window. `name` makes a feature of a word and its offset."""
    pairs = Counter()
    for words in units:
        for at, word in enumerate(words):
            for other in range(max(at - left, 0), min(at + right + 1, len(words))):
                if other != at:
                    pairs[word, name(words[other], other - at)] += 1
    return pairs
