"""What each metric declares, the identities between metrics, and the cases where an axiom fails."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from dsmcore.spec.stages import make_stage
from support.spaces import METRICS, RANKS, counts, matrices, scorer_of, scores

NORMS = ["euclidean", "manhattan", "maximum", "{type: minkowski, p: 1.5}", "{type: minkowski, p: 12}"]


def distances(metric, rows):
    """Between the rows that the metric can place."""
    scorer = scorer_of(metric, rows)
    placed = scorer.space.matrix[scorer.comparable]
    return scorer.metric.distance(scorer.between(placed, placed))


def worst_detour(d):
    """By how much going straight from x to z is longer than going by way of y."""
    return (d[:, None, :] - d[:, :, None] - d[None, :, :]).max(initial=0)


@pytest.mark.parametrize("metric", METRICS)
@given(data=st.data())
def test_declared_axioms(metric, data):
    stage = make_stage("metric", metric)
    rows = data.draw(matrices(signed=not stage.needs_non_negative))
    d = distances(metric, rows)
    if stage.name != "dot":
        assert d.min(initial=0) >= 0
    if stage.name != "dot" and stage.self_similar:
        assert d.diagonal().max(initial=0) <= 1.1 * getattr(stage, "smoothing", 1e-12)
    if stage.symmetric:
        assert d == pytest.approx(d.T)
    if stage.triangle_inequality:
        assert worst_detour(d) < 1e-6


@pytest.mark.parametrize("metric", METRICS)
@given(data=st.data())
def test_sparse_equals_dense_and_all_is_finite_with_zero_rows(metric, data):
    stage = make_stage("metric", metric)
    rows = data.draw(matrices(signed=not stage.needs_non_negative))
    rows[0] = 0
    with np.errstate(invalid="raise", divide="raise", over="raise"):
        exact = scores(metric, rows)
        scorer = scorer_of(metric, rows, sparse=True)
        assert np.isfinite([exact, stage.similarity(exact), stage.distance(exact)]).all()
        assert scores(metric, rows, sparse=True) == pytest.approx(exact, abs=1e-7)
        rough = scorer.against_all(scorer.space.matrix)
    assert rough == pytest.approx(exact, abs=0.05 if metric == "angle" else 1e-4)


@pytest.mark.parametrize("metric", METRICS)
def test_what_a_metric_does_not_declare_fails_somewhere(metric):
    stage = make_stage("metric", metric)
    d = distances(metric, counts(30, 3))
    assert np.allclose(d, d.T) == stage.symmetric
    assert (worst_detour(d) < 1e-6) == stage.triangle_inequality


@pytest.mark.parametrize("metric", ["cosine", "{type: minkowski, p: 0.5}", "dice", "lin"])
def test_a_detour_that_is_shorter(metric):
    d = distances(metric, [[1, 0], [1, 1], [0, 1]])
    assert d[0, 2] > d[0, 1] + d[1, 2]


def test_the_jensen_shannon_divergence_needs_its_root():
    d = distances("jensen-shannon", [[1, 0], [1, 1], [0, 1]])
    assert d[0, 2] <= d[0, 1] + d[1, 2]
    assert d[0, 2] ** 2 > d[0, 1] ** 2 + d[1, 2] ** 2


@pytest.mark.parametrize("metric", ["kl", "skew", "overlap", "weeds", "invcl"])
def test_a_narrow_word_is_closer_to_a_broad_one_than_the_other_way(metric):
    d = distances(metric, [[1, 0], [1, 1]])
    assert d[0, 1] < d[1, 0]


@given(matrices(), st.integers(1, 9))
def test_the_axioms_of_inclusion(rows, factor):
    rows = np.abs(rows) + (np.arange(rows.shape[1]) == 0)
    weeds, clarke, invcl = (scores(name, rows) for name in ("weeds", "overlap", "invcl"))
    assert (invcl >= 0).all() and (invcl**2 <= clarke + 1e-9).all()
    assert (clarke <= weeds + 1e-9).all() and (weeds <= 1).all()
    assert weeds.diagonal() == pytest.approx(1) and clarke.diagonal() == pytest.approx(1)
    assert not invcl.diagonal().any()
    has_all = ((rows[:, None] > 0) <= (rows[None] > 0)).all(axis=2)
    assert np.array_equal(weeds > 1 - 1e-9, has_all)
    assert np.array_equal(clarke > 1 - 1e-9, (rows[:, None] <= rows[None]).all(axis=2))
    sizes = rows.sum(axis=1)
    assert (invcl >= invcl.T - 1e-9)[sizes[:, None] <= sizes].all()
    assert scores("weeds", rows * (factor + np.arange(len(rows)))[:, None]) == pytest.approx(weeds)
    assert scores("invcl", rows * factor) == pytest.approx(invcl, abs=1e-6)


def test_mean_rank_is_symmetric_where_forward_rank_is_not():
    rows = [[1, 0], [1, 1], [1, 1.2]]
    assert [(d[0, 1], d[1, 0]) for d in (distances(rank, rows) for rank in RANKS)] == [
        (1, 2),
        (2, 1),
        (1.5, 1.5),
    ]


@given(matrices())
def test_minkowski_falls_to_the_maximum_as_p_grows(rows):
    steps = [scores({"type": "minkowski", "p": p}, rows) for p in (1, 2, 4, 50, 1e6)]
    assert (np.diff(steps, axis=0) <= 1e-9).all()
    assert steps[0] == pytest.approx(scores("manhattan", rows))
    assert steps[-1] == pytest.approx(scores("maximum", rows), rel=1e-5)


@pytest.mark.parametrize("metric", NORMS)
@given(rows=matrices(), factor=st.integers(-9, 9), shift=st.integers(-9, 9))
def test_norms_are_homogeneous_and_ignore_translation(metric, rows, factor, shift):
    assert scores(metric, rows * factor) == pytest.approx(abs(factor) * scores(metric, rows))
    assert scores(metric, rows + shift * np.arange(rows.shape[1])) == pytest.approx(scores(metric, rows))


@given(matrices(), st.integers(1, 1000))
def test_cosine_ignores_positive_scaling(rows, factor):
    factors = factor + np.arange(len(rows))[:, None]
    assert scores("cosine", rows * factors) == pytest.approx(scores("cosine", rows))


@given(matrices())
def test_between_unit_vectors_distance_follows_from_the_cosine(rows):
    rows[:, 0] += ~rows.any(axis=1)
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    straight, cosines = scores("euclidean", unit), scores("cosine", unit)
    assert straight == pytest.approx(np.sqrt(2 - 2 * cosines), abs=1e-6)
    assert (np.diff(np.take_along_axis(straight, np.argsort(-cosines), 1)) > -1e-6).all()


@given(matrices(columns=(2, 6)), st.integers(0, 1000))
def test_an_orthogonal_map_keeps_distances_and_angles(rows, seed):
    turned = rows @ ortho_group.rvs(rows.shape[1], random_state=seed)
    for metric in ("euclidean", "angle"):
        assert scores(metric, turned) == pytest.approx(scores(metric, rows), abs=1e-4)
