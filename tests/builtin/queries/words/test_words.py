"""Arithmetic, the odd one out, axes, clusters, the thesaurus and slots."""

import csv

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import dsmcore
from dsmcore.interop.matrices import from_matrix
from dsmcore_builtin.queries.words.arithmetic import parse
from support.stories import build


@pytest.fixture(scope="module")
def peer(gensim, either):
    vectors = gensim.models.KeyedVectors(either.vectors.shape[1])
    vectors.add_vectors(list(either.terms), np.array([either[term] for term in either.terms]))
    return vectors


def assert_same(found, wanted, tolerance=1e-5):
    assert [row[0] for row in found] == [row[0] for row in wanted]
    assert [row[1] for row in found] == pytest.approx([row[1] for row in wanted], abs=tolerance)


def test_arithmetic_as_in_gensim(either, peer):
    wanted = peer.most_similar(["army", "vessels"], ["navy"])
    assert_same(either.calculate("Army - navy + vessels"), wanted)
    assert_same(either.analogy("navy", "army", "vessels"), wanted)
    assert_same(either.most_similar(["army", "vessels"], negative="navy"), wanted)
    assert_same(either.calculate("2*army - 0.5*navy"), peer.most_similar([("army", 2), ("navy", -0.5)]))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_multiplied_analogies_as_in_gensim(either, peer):
    """The constant that guards the division is the paper's 0.001, where gensim has 0.000001."""
    wanted = dict(peer.most_similar_cosmul(["army", "vessels"], ["navy"], topn=20))
    for term, score in either.analogy("navy", "army", "vessels", method="multiply"):
        if either.space.is_sparse:  # No similarity is negative, so none is shifted, as in the task.
            a, b, c = (peer.similarity(term, word) for word in ("navy", "army", "vessels"))
            wanted[term] = b * c / (a + 0.001)
        assert score == pytest.approx(wanted[term], rel=5e-3)


def test_the_odd_one_and_an_axis_as_in_gensim(either, peer):
    words = ["army", "navy", "vessels", "treaty"]
    assert either.odd_one_out(*words).odd_one == peer.doesnt_match(words)

    def score(word):
        return peer.similarity(word, "war") - np.mean(
            [peer.similarity(word, w) for w in ("peace", "commerce")]
        )

    def ranked(words):
        return sorted(((word, score(word)) for word in words), key=lambda row: -row[1])

    assert_same(either.axis(*words, low="peace,commerce", high=["war"]), ranked(words))
    everything = ranked(set(either.terms) - {"war", "peace", "commerce"})
    assert_same(either.axis(low=["peace", "commerce"], high="war", n=2), everything[:2] + everything[-2:])


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ("a-b+c", [("a", 1), ("b", -1), ("c", 1)]),
        ("-a +b − .5 * c", [("a", -1), ("b", 1), ("c", -0.5)]),
        ("well-known - c++", [("well-known", 1), ("c++", -1)]),
        ("a-b", [("a-b", 1)]),
        ("new york + a", [("new york", 1), ("a", 1)]),
    ],
)
def test_expressions(expression, wanted):
    assert parse(from_matrix(np.eye(5), ["a", "b", "c", "c++", "well-known"]), expression) == wanted


@pytest.fixture
def groups():
    vectors = np.repeat(np.eye(3), 3, axis=0) + 0.1 * np.random.default_rng(0).random((9, 3))
    return from_matrix(vectors, ["dog", "cat", "pig", "red", "tan", "blue", "one", "two", "=1+1"])


@pytest.mark.parametrize("method", ["bisection", "k-means", "hierarchical"])
def test_clusters_find_planted_groups(groups, method):
    found = groups.clusters("dog,red,one,cat", ["tan", "two"], "pig", k=3, method=method).clusters
    assert list(map(set, found.column("words"))) == [{"dog", "cat", "pig"}, {"red", "tan"}, {"one", "two"}]


def test_clusters_of_a_file_with_classes(groups, tmp_path):
    rows = "word,class", "dog,animal", "cat,animal", "red,colour", "tan,colour", "pig,colour", "elk,animal"
    (file := tmp_path / "words.csv").write_text("\n".join(rows))
    with pytest.warns(dsmcore.DsmWarning, match="elk"):
        assert groups.clusters(file=file).purity == 0.8


@pytest.mark.parametrize(("name", "separator"), [("all.csv", ","), ("all.tsv", "\t")])
def test_a_thesaurus_against_scipy(groups, tmp_path, name, separator):
    groups.thesaurus(output=tmp_path / name, n=2)
    _, *rows = csv.reader((tmp_path / name).read_text("utf-8").splitlines(), delimiter=separator)
    cells, similar = [*groups.terms[:-1], "'=1+1"], 1 - cdist(groups.vectors, groups.vectors, "cosine")
    assert [(*row[:3], float(row[3])) for row in rows] == [
        (cells[a], str(rank), cells[b], pytest.approx(similar[a, b], abs=1e-5))
        for a in range(9)
        for rank, b in enumerate(np.argsort(-similar[a])[1:3], 1)
    ]


def test_a_slot_against_a_loop(tmp_path):
    model = build(tmp_path, context={"type": "syntactic", "structured": True})
    seen = model.counts.matrix.toarray()
    column = seen[:, model.counts.features.index("bite-obj")]
    expected = seen.sum(axis=1) * column.sum() / seen.sum()
    scores = {t: o * np.log2(o / e) for t, o, e in zip(model.terms, column, expected, strict=True) if o > e}
    found = model.slot_fit("bite", "obj", "dog", "big")
    assert sorted(found.typical_fillers) == sorted(scores)
    assert [scores[t] for t in found.typical_fillers] == sorted(scores.values(), reverse=True)
    assert found.fit.column("noun") == ["dog", "big"]
    for noun, fit, count in found.fit:
        prototype = sum(model[t] / np.linalg.norm(model[t]) for t in scores if t != noun)
        assert fit == pytest.approx(1 - cdist([prototype], [model[noun]], "cosine")[0, 0], abs=1e-6)
        assert count == model.counts[noun, "bite-obj"]
    with pytest.raises(dsmcore.DsmError, match=r"commonest slots are: .*obj"):
        model.slot_fit("bite", "object", "dog")
    with pytest.raises(dsmcore.DsmError, match="Did you mean 'bite'"):
        model.slot_fit("bitte", "obj", "dog")
