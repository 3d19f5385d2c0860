from collections import Counter

import numpy as np
import pytest

import dsmcore
from support.texts import grammatical, learned

models = pytest.importorskip("gensim.models")

SMALL = {"dimensions": 12, "subsample": None, "window": 2, "epochs": 3}


def peer(kind, model, **settings):
    theirs = kind(vector_size=12, window=2, sample=0, min_count=1, seed=0, workers=1, **settings)
    counts = Counter(word for sentence in grammatical() for word in sentence)
    theirs.build_vocab_from_freq({word: counts[word] for word in model.terms})
    theirs.train(grammatical(), total_words=1600, epochs=3)
    return theirs.wv


@pytest.mark.parametrize("method", ["skip-gram", "cbow"])
def test_one_thread_gives_gensims_own_vectors(method):
    model = learned(grammatical(), {"type": "word2vec", "method": method, "repeatable": True, **SMALL})
    np.testing.assert_array_equal(
        model.vectors, peer(models.Word2Vec, model, sg=method == "skip-gram")[list(model)]
    )


def test_fasttext_answers_for_an_unseen_word_after_a_reload():
    name = learned(grammatical(), {"type": "fasttext", "buckets": 500, "repeatable": True, **SMALL}).name
    theirs = peer(models.FastText, model := dsmcore.load(name), sg=1, bucket=500)
    assert "horses" not in model
    for word in "horse", "horses", "café":
        np.testing.assert_allclose(model[word], theirs[word], atol=1e-6)
    assert model.similarity("horses", "horse") == pytest.approx(
        theirs.similarity("horses", "horse"), abs=1e-5
    )


@pytest.mark.parametrize("repeatable", [True, False])
def test_a_threaded_run_says_that_it_is_not_repeatable(repeatable, dsm, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(map(" ".join, grammatical(15_000))))
    spec = {
        "corpus": {"document": "line"},
        "learner": {"type": "word2vec", "repeatable": repeatable, **SMALL},
    }
    dsmcore.build(spec, tmp_path / "a.txt", name="m", threads=2)
    verified = dsm("verify", "m", "--rebuild")
    assert verified.exit_code == (0 if repeatable else 1)
    for shown in dsm("show", "m").stdout, verified.stdout:
        assert ("2 threads, in no fixed order" in shown) != repeatable
