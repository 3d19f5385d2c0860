"""A model's answers: unknown words, ties, zero vectors, huge sparse spaces, and lists of words."""

import copy
import csv
import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from attrs import frozen
from scipy.sparse import csr_array

import dsmcore
from dsmcore.errors import DsmError, SpecError, UnknownWordError
from dsmcore.model import lookup
from dsmcore.registry.plugins import registry
from dsmcore.stages.reducer import Reducer
from dsmcore_builtin.stages.metrics.cosine import Cosine
from support.spaces import counts, model_of

TEXT = "The Dog bit the man. The dog saw the cat. The cat saw the man. A café dog bit a café man. Zebra."


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(TEXT, "utf-8")
    return tmp_path / "text.txt"


@pytest.fixture
def small(text):
    spec = {"tokenizer": {"lowercase": True}, "vocabulary": {"min_count": 2}, "context": {"window": 1}}
    return dsmcore.build(spec, text, name="small")


def test_an_unknown_word_gets_suggestions(small):
    with pytest.raises(UnknownWordError, match=r"'dogg' is not in the model 'small'. Did you mean 'dog'"):
        small.neighbours("dogg")


def test_a_pruned_word_gets_its_count_and_the_threshold(small, dsm):
    result = dsm("similarity", "small", "dog", "Zebra")
    assert result.exit_code == 1
    assert "has it 1 time, but `vocabulary.min_count` is 2" in " ".join(result.stderr.split())


def test_queries_are_spelled_as_the_corpus_was(small, text):
    assert small.neighbours("DOG") == small.neighbours("dog")
    assert (small["Cafe\u0301"] == small["café"]).all()
    cased = dsmcore.build({"tokenizer": {"lowercase": False}}, text)
    assert lookup(cased).row("Dog") != lookup(cased).row("dog")
    with pytest.raises(UnknownWordError, match="Did you mean 'Zebra'"):
        lookup(cased).row("ZEBRA")


@pytest.mark.parametrize("metric", ["cosine", "angle", "euclidean", "jaccard", "jensen-shannon"])
@pytest.mark.parametrize("sparse", [False, True])
def test_identical_vectors_list_each_other_in_vocabulary_order(metric, sparse):
    rows = np.random.default_rng(0).random((60, 37))
    rows[5::2] = rows[5]
    model, same = model_of(rows, sparse), [f"t{row}" for row in range(5, 60, 2)]
    for word in same[0], same[1], same[-1]:
        assert model.neighbours(word, 3, metric=metric).column("term") == [w for w in same if w != word][:3]


def test_equal_and_opposite_vectors_score_exactly_one_and_pairs_agree_with_lists():
    rows = np.random.default_rng(0).standard_normal((50, 300))
    rows[1], rows[2] = rows[0], -rows[0]
    model = model_of(rows)
    found = model.neighbours("t0", 100)
    assert (len(found), found[0], found[-1]) == (49, ("t1", 1.0), ("t2", -1.0))
    assert found.column("score") == [model.similarity("t0", term) for term, _ in found]


@pytest.mark.parametrize("sparse", [False, True])
def test_a_zero_vector_has_no_direction(sparse):
    model = model_of([[1, 0], [0, 0], [-1, 0]], sparse)
    assert model.neighbours("t0") == [("t2", -1)]
    for ask in (lambda: model.neighbours("t1"), lambda: model.similarity("t0", "t1")):
        with pytest.raises(DsmError, match="'t1' is all zero, so cosine cannot compare it"):
            ask()
    assert model.neighbours("t0", metric="euclidean") == [("t1", 1), ("t2", 2)]


def test_a_lone_word_has_no_neighbours():
    assert model_of([[1, 2]]).neighbours("t0") == []


@pytest.mark.parametrize("sparse", [False, True])
def test_nearest_takes_any_vector_that_fits(sparse):
    model = model_of([[1, 0], [1, 1], [0, 1]], sparse)
    for vector in ([0, 2], np.array([[0.0, 2.0]]), csr_array([[0, 2]])):
        assert model.nearest(vector, 1) == [("t2", 1)]
    for vector, problem in (([1, 2, 3], "2 finite"), ([1, np.nan], "2 finite"), ([0, 0], "all zero")):
        with pytest.raises(DsmError, match=problem):
            model.nearest(vector)
    with pytest.raises(DsmError, match="no negative numbers"):
        model.nearest([1, -1], metric="lin")


@pytest.mark.parametrize("n", [0, -1, 2.5, "3"])
def test_a_senseless_number_of_neighbours(small, n):
    with pytest.raises(DsmError, match="at least one"):
        small.neighbours("dog", n)


def test_deriving_a_model_leaves_the_first_as_it_was(small, text):
    before = small.neighbours("dog")
    small["dog"][:] = 0
    derived = dsmcore.build({**small.spec, "reducer": {"type": "svd", "dimensions": 2}}, text, name="derived")
    assert derived.neighbours("dog") == dsmcore.load("derived").neighbours("dog") != before
    assert small.neighbours("dog") == copy.deepcopy(small).neighbours("dog") == before


def test_a_model_answers_without_the_plugin_that_built_it(text, monkeypatch):
    @frozen
    class FirstThree(Reducer):
        name = "first-three"

        def apply(self, space):
            return space.with_dimensions(space.matrix[:, :3].toarray())

    with monkeypatch.context() as installed:
        installed.setitem(registry().stages("reducer"), "first-three", FirstThree)
        answer = dsmcore.build({"reducer": "first-three"}, text, name="orphan").neighbours("dog")
    model = dsmcore.load("orphan")
    assert model.neighbours("dog") == answer
    assert "orphan" in repr(model)
    with pytest.raises(UnknownWordError):
        lookup(model).row("unicorn")


def test_a_model_whose_own_metric_is_gone_answers_under_another(text, monkeypatch):
    class Mine(Cosine):
        name = "mine"

    with monkeypatch.context() as installed:
        installed.setitem(registry().stages("metric"), "mine", Mine)
        answer = dsmcore.build({"metric": "mine"}, text, name="orphan").neighbours("dog")
    with pytest.raises(DsmError, match="Install its plugin, or name another as `metric`"):
        dsmcore.load("orphan").neighbours("dog")
    assert dsmcore.load("orphan").neighbours("dog", metric="cosine") == answer


@pytest.mark.parametrize("metric", ["kl", "skew", "jensen-shannon", "hellinger", "lin", "jaccard", "overlap"])
def test_a_spec_that_gives_negative_numbers_is_refused_before_building(metric, text, store):
    with pytest.raises(SpecError, match=f"'{metric}' needs vectors with no negative numbers"):
        dsmcore.build({"reducer": "svd", "metric": metric}, text)
    assert not list(store.glob("objects/*"))
    with pytest.raises(DsmError, match="no negative numbers"):
        model_of([[1, -1], [1, 1]]).neighbours("t0", metric=metric)


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def test_a_huge_sparse_model_is_printed_and_queried_in_little_memory():
    cells = csr_array((np.ones(1000), (np.arange(1000), np.arange(1000) // 2)), (200_000, 200_000))
    model = model_of(cells)
    assert len(repr(model) + repr(model.space) + model._repr_html_() + repr(model.terms)) < 1500
    assert "1,000 cells filled" in repr(model.space)
    assert peak_megabytes(lambda: (repr(model), model.neighbours("t0"), model.distances(["t0", "t9"]))) < 60
    assert model.neighbours("t0", 1) == [("t1", 1)]


def test_ppmi_svd_and_neighbours_of_100000_words_make_no_square():
    size = 100_000
    columns = np.random.default_rng(0).zipf(1.3, 3 * size) % size
    cells = csr_array((np.ones(3 * size), (np.arange(3 * size) // 3, columns)), (size, size))
    steps = {"scalers": ["ppmi"], "reducer": {"type": "svd", "dimensions": 2}}
    found = []
    assert peak_megabytes(lambda: found.extend(model_of(cells, **steps).neighbours("t0"))) < 1500
    assert len(found) == 10


def test_a_query_on_a_dense_model_loads_no_heavy_library():
    model_of(counts(9, 4), name="light")
    script = """
import sys
from dsmcore.cli.main import dsm
for metric in ("cosine", "manhattan", "kl", "neighbour-rank"):
    dsm(["neighbours", "light", "t0", "--metric", metric], standalone_mode=False)
sys.exit(" ".join({"scipy", "numba", "sklearn", "matplotlib", "yaml"} & set(sys.modules)) or None)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")


def test_distance_matrix(dsm, tmp_path):
    model = model_of([[1, 0], [1, 3]], name="two")
    assert model.distances(["t0", "t1"], metric="overlap") == [("t0", 0, 0), ("t1", 0.75, 0)]
    assert model.distances(["t0", "t1"], metric="manhattan", similarity=True)[0] == ("t0", 1, 0.25)
    result = dsm("distances", "two", "t0", "t1", "--metric", "maximum", "-o", tmp_path / "d.csv", "--json")
    assert json.loads(result.stdout)[1] == {"": "t1", "t0": 3, "t1": 0}
    written = list(csv.reader((tmp_path / "d.csv").read_text().splitlines()))
    assert written == [["", "t0", "t1"], ["t0", "0.0", "3.0"], ["t1", "3.0", "0.0"]]


@pytest.mark.parametrize("sparse", [False, True])
def test_batch_neighbours_equal_single_ones(sparse):
    model = model_of(counts(300, 8), sparse)
    words = model.terms[::7]
    singly = [(w, rank, *found) for w in words for rank, found in enumerate(model.neighbours(w, 4), 1)]
    assert model.batch_neighbours(words, n=4) == singly


def test_a_list_of_words_from_a_file_with_some_missing(small, dsm, tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeffDog\r\n\r\nunicorn\r\ncafé\r\n".encode())
    asked = "batch-neighbours", "small", "--file", tmp_path / "words.txt", "-n", 1
    assert "'unicorn' is not in the model" in dsm(*asked).stderr
    table = small.batch_neighbours(file=tmp_path / "words.txt", n=1, missing="skip")
    assert (table.column("word"), table.notes) == (["Dog", "café"], ("Skipped, with no vector (1): unicorn",))
    assert "Name some words" in dsm("distances", "small").stderr
