from functools import reduce

import numpy as np
import pytest
from scipy.linalg import circulant

import dsmcore
from dsmcore.model import lookup, stored_model
from support.texts import CLASSES, grammatical, learned, zipfian


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_against_circular_convolution_in_a_plain_loop():
    text = zipfian(15, words=6)
    model = learned(text, {"type": "beagle", "dimensions": 32, "longest": 4, "stop_words": ["w0"]})
    [beagle] = stored_model(model).stages("learner")
    context, order = np.zeros((2, len(model), 32))

    def vector(row, place=0):
        return beagle.vectors(beagle.codes([row]), place)[0]

    for rows in (list(map(lookup(model).row, words)) for words in text):
        for at, row in enumerate(rows):
            others = [
                other for place, other in enumerate(rows) if place != at and other != lookup(model).row("w0")
            ]
            context[row] += sum(map(vector, others))
            for first in range(at + 1):
                for stop in range(max(at + 1, first + 2), min(len(rows), first + 4) + 1):
                    bound = (vector(-1 if i == at else rows[i], i - at) for i in range(first, stop))
                    order[row] += reduce(lambda x, y: circulant(x) @ y, bound)
    np.testing.assert_allclose(model.vectors, unit(context) + unit(order), atol=1e-4)


def test_a_gap_is_filled_by_a_word_of_the_right_class():
    model = learned(grammatical(), "beagle")
    assert set(model.fill_gap("the _ bites", n=4).column("term")) == set(CLASSES["noun"])
    assert set(model.fill_gap("_ dog", n=3).column("term")) == set(CLASSES["determiner"])
    beside_unknown = model.fill_gap("zebra dog _", n=3)
    assert set(beside_unknown.column("term")) == set(CLASSES["verb"]) and "zebra" in beside_unknown.notes[0]
    for text, problem in ("the dog", "one gap"), ("zebra _", "beside the gap"):
        with pytest.raises(dsmcore.DsmError, match=problem):
            model.fill_gap(text)
