"""Borrowing by spelling, against a plain loop."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dsmcore
from dsmcore.data.space import Axis, Space
from dsmcore.io.demo import demo_folder
from dsmcore.spec.parser import load_spec
from dsmcore_builtin.stages.reducers.subword import Subword

WORDS = st.text("abé猫", min_size=1, max_size=6)


def grams(word):
    marked = f"<{word}>"
    return {marked[i : i + n] for n in (2, 3) for i in range(len(marked) - n + 1)}


def lent(word, vectors):
    sharing = [[v for other, v in vectors.items() if g in grams(other)] for g in grams(word)]
    means = [np.mean(group, axis=0) for group in sharing if group]
    return np.mean(means, axis=0) if means else None


def space_of(frequencies):
    vectors = np.random.default_rng(0).normal(size=(len(frequencies), 40)).astype(np.float32)
    rows = Axis(frequencies, frequencies=np.array(list(frequencies.values())))
    return Space(vectors, rows, Axis.numbered(40)), dict(zip(frequencies, vectors, strict=True))


@given(st.dictionaries(WORDS, st.integers(1, 1000), min_size=1, max_size=12))
def test_each_word_borrows_by_its_rarity(frequencies):
    space, vectors = space_of(frequencies)
    mixed = Subword(shortest=2, longest=3, strength=30).apply(space).matrix
    for found, (word, own) in zip(mixed, vectors.items(), strict=True):
        weight = 30 / (30 + frequencies[word])
        assert found == pytest.approx((1 - weight) * own + weight * lent(word, vectors), abs=1e-5)


def test_words_with_no_n_grams_keep_their_vectors():
    space, _ = space_of({"a": 1, "b" * 200: 1})
    assert Subword().apply(space).matrix == pytest.approx(space.matrix)


@given(st.lists(WORDS, min_size=2, max_size=12, unique=True))
def test_an_unseen_word_gets_only_what_is_lent(words):
    space, vectors = space_of(dict.fromkeys(words[1:], 1))
    found, wanted = Subword(shortest=2, longest=3).unseen(space, words[0]), lent(words[0], vectors)
    assert found is None if wanted is None else found == pytest.approx(wanted, abs=1e-5)


def test_the_preset_answers_for_words_that_the_corpus_lacks():
    speeches = sorted((demo_folder() / "speeches").iterdir())[:60]
    model = dsmcore.build("ppmi-svd-subword", speeches)
    assert "Unconstitutionalness" not in model
    assert any("constitution" in term for term, _ in model.neighbours("Unconstitutionalness", 3))
    with pytest.raises(dsmcore.DsmError, match="not in the model"):
        model.neighbours("qqxqq")
    assert load_spec("ppmi-svd-subword").reducers[:-1] == load_spec("ppmi-svd").reducers


def test_a_sparse_space_is_refused_before_building():
    with pytest.raises(dsmcore.DsmError, match="after a reducer"):
        dsmcore.build({"reducer": "subword"}, [["a", "b"]])
