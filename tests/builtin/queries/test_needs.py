"""A query is offered to just those models that can answer it."""

import numpy as np
import pytest

import dsmcore
from dsmcore.model.queries import all_queries, can_answer

TEXT = [s.split() for s in ("a dog bites a man", "a cat bites a dog", "the man sees the cat") * 2]
ASKED = {
    "kwic": ["dog"],
    "collocates": ["dog"],
    "dimensions": [],
    "search": ["dog"],
    "topics": [],
    "next_words": ["a"],
    "probability": ["a dog"],
    "classes": [],
    "fill_gap": ["a _ bites"],
    "slot_fit": ["bites", "l"],
    "neighbours": ["dog"],
}
COUNTED = {"kwic", "collocates", "search", "neighbours"}
SPEAKING = {"kwic", "collocates", "search", "neighbours", "next_words", "probability"}


def offered(model):
    return {name for name in ASKED if can_answer(model, all_queries()[name])}


def answers(model, name):
    try:
        getattr(model, name)(*ASKED[name])
    except dsmcore.DsmError:
        return False
    return True


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({}, COUNTED),
        ({"context": {"structured": True}}, COUNTED | {"slot_fit"}),
        ({"reducer": {"type": "svd", "dimensions": 2}}, COUNTED | {"dimensions"}),
        ({"learner": "ngram"}, SPEAKING),
    ],
)
def test_a_built_model_is_offered_what_it_answers(spec, expected):
    model = dsmcore.build(spec, TEXT, name="m")
    assert offered(model) == expected == {name for name in ASKED if answers(model, name)}


def test_imported_vectors_are_offered_nothing_that_needs_text_or_counts():
    model = dsmcore.from_matrix(np.eye(3) - 0.2, ["dog", "cat", "man"], name="m")
    assert offered(model) == {"dimensions", "neighbours"} == {name for name in ASKED if answers(model, name)}
