import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

import dsmcore
from dsmcore.pipeline.resampling import rebuilt, resampled_spaces
from dsmcore_builtin.comparing.alignment import procrustes
from dsmcore_builtin.comparing.change import beyond_frequency

PPMI = {"scalers": ["ppmi"]}


def test_procrustes_is_scipys_and_pads_the_narrower_space():
    x, y = np.random.default_rng(0).normal(size=(2, 30, 5))
    assert procrustes(x, y) == pytest.approx(orthogonal_procrustes(x, y)[0])
    padded = x * [1, 1, 1, 0, 0]
    assert x[:, :3] @ procrustes(x[:, :3], y) == pytest.approx(padded @ orthogonal_procrustes(padded, y)[0])


def test_a_rare_words_noise_is_not_change():
    random = np.random.default_rng(0)
    frequencies = np.geomspace(10, 10_000, 500)
    moved = (1 + 0.1 * random.normal(size=500)) / np.log(frequencies)
    moved[450] += 0.1
    assert np.argmax(moved) < 50
    change = beyond_frequency(moved, [frequencies, frequencies])
    assert np.argmax(change) == 450
    assert abs(np.corrcoef(change, np.log(frequencies))[0, 1]) < 0.1


@pytest.mark.parametrize("reducer", [None, {"type": "svd", "dimensions": 6}])
def test_the_word_that_changed_topic_comes_first(reducer):
    def model(home):
        random = np.random.default_rng(home)
        topics = [[f"{t}-{i}" for i in range(10)] + ["mouse"] * (t == home) for t in range(6)]
        documents = [random.choice(words, 200).tolist() for words in topics for _ in range(3)]
        return dsmcore.build({**PPMI, "reducer": reducer}, documents, name=f"m{home}")

    found = model(0).compare(model(1), neighbours=5, word=["3-3"])
    term, *_, overlap, before, after = found.changed[0]
    assert (term, overlap, before[0][0], after[0][0]) == ("mouse", 0, "0", "1")
    assert found.words.column("term") == ["3-3"]


def test_overlap_is_that_of_the_neighbour_lists(toys):
    a, b = toys.values()
    lists = [[set(model.neighbours(term, 4).column("term")) for model in (a, b)] for term in a.terms]
    found = a.compare(b, neighbours=4)
    assert found.overlap == pytest.approx(np.mean([len(x & y) / 4 for x, y in lists]))
    assert (found.alignment, found.cosine) == ("none", None)
    same = b.compare(b)
    assert (same.overlap, same.cosine) == (1, pytest.approx(1))


def test_models_with_nothing_in_common(toys):
    with pytest.raises(dsmcore.DsmError, match="share 0 terms"):
        toys["plain"].compare(dsmcore.build({}, [["x", "y", "z"]]))


def test_a_rebuild_of_the_same_corpus_is_the_model(toy):
    assert np.array_equal(rebuilt(toy, toy.corpus).matrix, toy.vectors)


def test_stability_is_that_of_real_builds_on_the_drawn_documents(store):
    random = np.random.default_rng(1)
    documents = [random.choice(list("abcdefg"), 9).tolist() for _ in range(8)] + [["a", "rare", "b", "c"]]
    model = dsmcore.build(PPMI, documents)
    files = sorted(store.rglob("*"))
    found = model.stability("a", "b", "rare", n=2, resamples=8, level=0.5, seed=3)
    assert sorted(store.rglob("*")) == files

    random = np.random.default_rng(3)
    builds = [
        dsmcore.build(PPMI, [documents[i] for i in np.sort(random.integers(9, size=9))]) for _ in range(8)
    ]
    for term, own, low, high, stays, present in (*found.neighbours, *found.pairs):
        scores = [each.similarity("a", term) for each in builds if term in each]
        assert own == model.similarity("a", term)
        assert [low, high] == pytest.approx(np.quantile(scores, [0.25, 0.75]))
        assert stays == np.mean([term in each.neighbours("a", 2).column("term") for each in builds])
        assert present == len(scores) / 8
    assert found.pairs[1][-1] < 1
    assert "only 9 documents" in found.notes[-1]


def test_a_document_drawn_twice_is_two_features():
    model = dsmcore.build({"context": "document"}, [["a", letter] for letter in "bcdefg"])
    assert [space.shape[1] for space in resampled_spaces(model, 3)] == [6, 6, 6]


def test_one_document_cannot_be_resampled():
    with pytest.raises(dsmcore.DsmError, match="paragraph or line"):
        dsmcore.build({}, [["a", "b", "c"]]).stability("a")


def test_the_other_model_may_be_given_by_name(toys):
    assert toys["reduced"].compare("plain").changed == toys["reduced"].compare(toys["plain"]).changed
