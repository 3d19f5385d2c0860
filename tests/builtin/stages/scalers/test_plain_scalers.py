"""The scalers that are no association measure, against plain formulas and peers."""

from math import log, log10

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn.preprocessing import normalize

import dsmcore
from dsmcore import DsmError
from support.scaling import counts_of, scaled

CELLS = st.sampled_from([0, 0, 0, 0.25, 1, 2, 7, 1e4])
SHAPES = st.tuples(st.integers(2, 5), st.integers(1, 5))
COUNTS = arrays(float, SHAPES, elements=CELLS, fill=st.nothing())
SIGNED = arrays(float, SHAPES, elements=CELLS | CELLS.map(lambda x: -x), fill=st.nothing())


def both_ways(rows, *scalers):
    """The result on a sparse matrix, which must also be that on a dense one."""
    space = counts_of(rows)
    result = scaled(space, *scalers)
    assert scaled(space.with_matrix(np.array(rows, float)), *scalers) == near(result)
    return result


def near(expected):
    return pytest.approx(np.array(expected), rel=1e-5, abs=1e-6)


@given(SIGNED)
def test_scalers_of_single_cells(x):
    assert both_ways(x, "log") == near(np.sign(x) * np.log(1 + abs(x)))
    assert both_ways(x, "sqrt") == near(np.sign(x) * abs(x) ** 0.5)
    assert both_ways(x, "sigmoid") == near(2 * stats.logistic.cdf(2 * x) - 1)
    assert (both_ways(x, "binary") == (x > 0)).all()
    assert (both_ways(x, {"type": "binary", "threshold": 1}) == (x > 1)).all()


@pytest.mark.parametrize(("per", "axis"), [("target", 1), ("feature", 0), ("sample", None)])
def test_relative_frequency(per, axis):
    x = np.array([[1, 0, 3], [4, 2, 0]])
    assert both_ways(x, {"type": "relative-frequency", "by": per}) == near(x / x.sum(axis, keepdims=True))


@given(SIGNED, st.sampled_from([0.5, 1, 2, 3, 40, "inf"]))
def test_normalize_by_any_norm(x, p):
    norms = np.linalg.norm(x, float(p), axis=1, keepdims=True)
    assert both_ways(x, {"type": "normalize", "p": p}) == near(x / np.where(norms, norms, 1))


def test_a_high_power_does_not_overflow():
    assert both_ways([[1e10, 5e9]], {"type": "normalize", "p": 500}) == near([[1, 0.5]])


@given(SIGNED, st.booleans())
def test_standardize(x, center):
    spreads = x.std(axis=0, ddof=1)
    expected = (x - center * x.mean(axis=0)) / np.where(spreads, spreads, 1)
    assert both_ways(x, {"type": "standardize", "center": center, "dense": center}) == near(expected)


def test_standardize_by_root_mean_square_and_a_column_without_spread():
    assert both_ways([[3], [4]], {"type": "standardize", "spread": "rms"}) == near([[0.6], [0.8]])
    assert both_ways([[0.1]] * 3, "standardize") == near([[0.1]] * 3)


def test_center_leaves_zero_rows_out():
    assert both_ways([[1, 0], [0, 0], [3, 4]], {"type": "center", "dense": True}) == near(
        [[-1, -2], [0, 0], [1, 2]]
    )


@given(COUNTS)
def test_any_order(x):
    assert both_ways(x, "log", "normalize") == near(normalize(np.log1p(x)))
    assert both_ways(x, "normalize", "log") == near(np.log1p(normalize(x)))


def test_many_blocks_share_their_column_figures():
    x = np.random.default_rng(0).poisson(1.5, (900, 700))
    np.testing.assert_allclose(scaled(x, "standardize"), x / x.std(axis=0, ddof=1), 1e-6)
    rapp = scaled(x, {"type": "entropy", "by": "feature", "weighting": "entropy"})
    np.testing.assert_allclose(rapp, np.log1p(x) * stats.entropy(x), 1e-6)


def by_document(documents, scaler):
    return dsmcore.build({"context": "document", "scalers": [scaler]}, [text.split() for text in documents])


def test_tfidf_of_battle_in_four_plays():
    plays = ["good " + "battle " * count for count in (1, 0, 7, 13)]
    assert by_document(plays, "tfidf")["battle"] == pytest.approx([0.0376, 0, 0.1128, 0.1432], abs=5e-5)


def test_tfidf_of_words_in_one_two_and_all_documents():
    documents = ["one two all", "two two all", "all"]
    model = by_document(documents, "tfidf")
    assert model["one"] == near([log10(2) * log10(3), 0, 0])
    assert model["two"] == near([log10(2) * log10(1.5), log10(3) * log10(1.5), 0])
    assert not model["all"].any()
    raw = by_document(documents, {"type": "tfidf", "tf": "raw", "base": "e"})
    assert raw["two"] == near([log(1.5), 2 * log(1.5), 0])


def test_tfidf_of_a_window_takes_each_feature_s_own_document_frequency():
    model = dsmcore.build(
        {"context": {"window": 1}, "scalers": ["tfidf"]}, [["a", "b"], ["a", "c"], ["a", "c"]]
    )
    weights = dict(zip(model.counts.features, model["a"], strict=True))
    assert weights == pytest.approx({"a": 0, "b": log10(2) * log10(3), "c": log10(3) * log10(1.5)})


def test_entropy_is_normalised_by_the_size_of_the_corpus():
    documents = ["one one two", "two two two", "other"]
    model, h = by_document(documents, "entropy"), stats.entropy([1, 3])
    assert model["one"] == near([log(3), 0, 0])
    assert model["two"] == near(np.log([2, 4, 1]) * (1 - h / log(3)))
    inverse = by_document(documents, {"type": "entropy", "weighting": "inverse"})
    assert inverse["two"] == near(np.log([2, 4, 1]) / h)
    assert inverse["one"] == near([log(3), 0, 0])


@pytest.mark.parametrize("weight", ["complement", "inverse"])
def test_entropy_of_a_single_document_is_refused(weight):
    with pytest.raises(DsmError, match="a single document"):
        by_document(["a a b"], {"type": "entropy", "weighting": weight})


@pytest.mark.parametrize("settings", [{}, {"alpha": 0.75}, {"shift": 1.5}, {"alpha": 0.5, "shift": 1.5}])
def test_ppmi_of_a_word_that_is_only_ever_alone(settings):
    model = dsmcore.build({"scalers": [{"type": "ppmi", **settings}]}, [["a", "b"], ["c", "d"], ["alone"]])
    assert np.isfinite(model.vectors.data).all() and model["a"].any()
    assert not model["alone"].any()


@pytest.mark.parametrize("name", ["tfidf", "entropy"])
def test_weights_refuse_negative_numbers(name):
    with pytest.raises(DsmError, match="negative"):
        scaled([[1, -1], [2, 3]], name)
