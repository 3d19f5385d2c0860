import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

import dsmcore
from dsmcore.model import stored_model
from dsmcore.pipeline.resampling import rebuilt, split_spaces
from dsmcore_builtin.queries.comparison.alignment import procrustes
from dsmcore_builtin.queries.comparison.change import beyond_frequency

PPMI = {"scalers": ["ppmi"]}


@pytest.fixture(scope="module")
def simulation():
    return runpy.run_path(str(Path(__file__).parents[4] / "benchmarks/stability.py"))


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


def vectors(folder, name, matrix):
    lines = (f"w{row} {' '.join(map(str, cells))}\n" for row, cells in enumerate(matrix.round(5).tolist()))
    (folder / f"{name}.vec").write_text(f"{matrix.shape[0]} {matrix.shape[1]}\n" + "".join(lines))
    return dsmcore.import_vectors(folder / f"{name}.vec", name=name)


@pytest.mark.parametrize("shape, offset", [((1964, 300), 0), ((400, 40), 2)])
def test_unrelated_spaces_do_not_agree_and_a_rotated_copy_does(tmp_path, shape, offset):
    random = np.random.default_rng(0)
    x, y = random.normal(offset, size=(2, *shape))
    rotation = np.linalg.qr(random.normal(size=(shape[1], shape[1])))[0]
    a, b, turned = (vectors(tmp_path, *each) for each in [("a", x), ("b", y), ("turned", x @ rotation)])
    found = a.compare(b, n=1)
    assert found.cosine == pytest.approx(0, abs=0.03)
    assert found.overlap == pytest.approx(found.overlap_by_chance, abs=0.02)
    assert a.compare(turned, n=1, limit=20).cosine == pytest.approx(1)  # Fewer words than dimensions.


def test_few_words_overlap_by_chance_and_cannot_be_aligned(tmp_path):
    x, y = np.random.default_rng(0).normal(size=(2, 40, 50))
    found = vectors(tmp_path, "a", x).compare(vectors(tmp_path, "b", y))
    assert found.overlap_by_chance == 20 / 39
    assert found.overlap == pytest.approx(20 / 39, abs=0.05)
    assert (found.alignment, found.cosine) == ("none", None)


def test_the_chance_cosine_of_sparse_spaces_is_that_of_different_words(toys):
    model = toys["plain"]
    cosines = [model.similarity(a, b) for a in model for b in model if a != b]
    assert model.compare(model).cosine_by_chance == pytest.approx(np.mean(cosines))


@pytest.mark.parametrize("reducer", [None, {"type": "svd", "dimensions": 8}])
def test_asking_for_a_word_changes_no_figure(simulation, reducer):
    documents = simulation["topical"](np.random.default_rng(0), 120, words=120)
    a, b = (dsmcore.build({**PPMI, "reducer": reducer}, documents[i::2], name=f"m{i}") for i in range(2))
    shared = [term for term in a if term in b]
    asked = [shared[3], *shared[-4:]]
    plain, together = a.compare(b, limit=50), a.compare(b, limit=50, word=asked)
    assert (together.compared, together.changed.column("term")) == (50, plain.changed.column("term"))
    assert (together.overlap, together.cosine) == pytest.approx((plain.overlap, plain.cosine))
    for term, *figures, in_a, in_b in together.words:
        assert list(a.compare(b, limit=50, word=term).words[0][1:4]) == pytest.approx(figures)
        assert [in_a, in_b] == [model.neighbours(term, 3).column("term") for model in (a, b)]


def test_models_with_nothing_in_common(toys):
    with pytest.raises(dsmcore.DsmError, match="share 0 terms"):
        toys["plain"].compare(dsmcore.build({}, [["x", "y", "z"]]))


def test_a_rebuild_of_the_same_corpus_is_the_model(toy):
    assert np.array_equal(rebuilt(toy, toy.corpus).matrix, toy.vectors)


def test_stability_foretells_fresh_corpora(simulation, store):
    random = np.random.default_rng(0)
    documents = simulation["topical"](random, 6 * 120, length=100, words=150)
    found = simulation["measure"](simulation["reduced"](8), documents, 6, 15, random, store)
    assert [found["neighbours covered"], found["pairs covered"]] == pytest.approx([0.9, 0.9], abs=0.03)
    assert found["kept, estimated"] == pytest.approx(found["kept, true"], abs=0.04)


def test_neighbours_that_are_pure_luck_are_not_kept():
    random = np.random.default_rng(0)
    model = dsmcore.build(PPMI, [[f"w{i}" for i in random.integers(200, size=100)] for _ in range(60)])
    assert model.stability("w0").neighbours_kept == pytest.approx(10 / 199, abs=0.05)


def test_neighbours_that_share_a_topic_are_kept(toy):
    files = sorted(stored_model(toy).store.root.rglob("*"))
    found = toy.stability("dog", "saw", "cat", n=5)
    assert sorted(stored_model(toy).store.root.rglob("*")) == files
    assert found.neighbours_kept == pytest.approx(np.mean(found.neighbours.column("stays")))
    assert found.neighbours_kept > 0.95
    for term, own, low, high, _, present in (*found.neighbours, *found.pairs):
        assert low <= own == toy.similarity("dog", term) <= high + 1e-6 <= 1.001
        assert present == 1
    saw, cat = found.pairs
    assert saw[4] == 0 and cat in list(found.neighbours)


def test_a_word_of_one_document_has_no_interval():
    random = np.random.default_rng(1)
    documents = [random.choice(list("abcdefg"), 9).tolist() for _ in range(8)] + [["a", "rare", "b", "c"]]
    model = dsmcore.build(PPMI, documents)
    found = model.stability("a", "rare", n=2, resamples=2)
    assert (found.resamples, found.pairs[0][2:4], found.pairs[0][-1]) == (8, (None, None), 0.5)
    assert model.stability("rare", n=2, resamples=2).neighbours_kept < 0.01


def test_parts_share_no_document_and_keep_the_corpuss_size():
    model = dsmcore.build({"context": "document"}, [["a", letter] for letter in "bcdefg"])
    a, b = split_spaces(model, 2, np.random.default_rng(0))
    assert (set(a.terms) & set(b.terms), a.shape, b.shape) == ({"a"}, (4, 6), (4, 6))


def test_too_few_documents_cannot_be_split():
    with pytest.raises(dsmcore.DsmError, match="paragraph or line"):
        dsmcore.build({}, [["a", "b", "c"]] * 3).stability("a")


def test_the_other_model_may_be_given_by_name(toys):
    assert toys["reduced"].compare("plain").changed == toys["reduced"].compare(toys["plain"]).changed
