"""Every path through a metric gives the plain formula's number."""

import numpy as np
import pytest

from dsmcore.registry.plugins import registry
from dsmcore.spec.stages import make_stage
from dsmcore.stages.nearest import nearest
from support.spaces import FORMULAS, METRICS, RANKS, counts, scorer_of, scores

both_layouts = pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])


def rows_for(metric, height, width):
    rows = counts(height, width) * np.random.default_rng(1).uniform(0.5, 1.5, (height, width))
    if not make_stage("metric", metric).needs_non_negative:
        rows[::2, ::3] *= -1
    return rows.astype(np.float32).astype(np.float64)


def test_every_metric_is_tested():
    built_in = {n for n, m in registry().stages("metric").items() if "dsmcore_builtin" in m.__module__}
    with_their_models = {"ancestor", "smoothed"}
    assert {make_stage("metric", metric).name for metric in METRICS} == built_in - with_their_models


@both_layouts
@pytest.mark.parametrize("metric", FORMULAS)
def test_formula(metric, sparse):
    rows = rows_for(metric, 9, 14)
    expected = np.array([[FORMULAS[metric](x, y, rows) for y in rows] for x in rows])
    scorer = scorer_of(metric, rows, sparse)
    matrix, shifted = scorer.space.matrix, np.roll(np.arange(9), 1)
    apart = ~np.eye(9, dtype=bool)
    assert scorer.between(matrix, matrix) == pytest.approx(expected, rel=1e-10, abs=2e-6)
    assert scorer.metric.between(matrix, matrix)[apart] == pytest.approx(expected[apart], rel=1e-10)
    assert scorer.paired(matrix, matrix[shifted]) == pytest.approx(expected[range(9), shifted], rel=1e-10)
    assert scorer.against_all(matrix)[apart] == pytest.approx(expected[apart], rel=1e-5, abs=1e-6)
    assert scorer.against(matrix[:1], 3, 7)[0] == pytest.approx(expected[0, 3:7], rel=1e-5, abs=1e-6)
    assert scorer.between(rows[:1], matrix[1:])[0] == pytest.approx(expected[0, 1:], rel=1e-10)


@both_layouts
@pytest.mark.parametrize("metric", METRICS)
def test_neighbours_are_the_best_of_all_pair_scores(metric, sparse, monkeypatch):
    for module in "nearest", "shortlists":  # Several batches, each in several tiles.
        monkeypatch.setattr(f"dsmcore.stages.{module}.SCORES_AT_ONCE", 160)
    monkeypatch.setattr("dsmcore.stages.nearest._SPARE", 1)
    scorer = scorer_of(metric, rows_for(metric, 40, 12), sparse)
    matrix = scorer.space.matrix
    everything = scorer.between(matrix[:12], matrix)
    found = list(nearest(scorer, matrix[:12], 3, [[row, 39] for row in range(12)]))
    assert len(found) == 12
    for row, (rows, given) in enumerate(found):
        others = np.sort(np.delete(everything[row], [row, 39]))
        assert given == pytest.approx((others if scorer.metric.is_distance else others[::-1])[:3])
        assert given == pytest.approx(everything[row, rows])
        assert not {row, 39} & set(rows)


@both_layouts
@pytest.mark.parametrize("ranking", ["cosine", "angle", "manhattan", "dot", "skew"])
def test_rank_is_the_place_in_the_list_of_neighbours(ranking, sparse):
    rows = rows_for(ranking, 15, 9) + 0.01
    closeness = scores(ranking, rows) * (1 if make_stage("metric", ranking).is_distance else -1)
    np.fill_diagonal(closeness, -np.inf)
    places = closeness.argsort().argsort()
    for way, expected in {"forward": places, "backward": places.T, "mean": (places + places.T) / 2}.items():
        rank = {"type": "neighbour-rank", "metric": ranking, "direction": way}
        assert scores(rank, rows, sparse).tolist() == expected.tolist()


def test_tied_neighbours_share_the_better_rank():
    assert scores(RANKS[0], [[1, 0, 0], [1, 1, 0], [2, 0, 2], [0, 1, 1]])[0].tolist() == [0, 1, 1, 3]


def test_neighbours_by_backward_rank_have_a_limit():
    scorer = scorer_of(RANKS[1], np.ones((20_001, 1)))
    with pytest.raises(Exception, match="more than 20,000 terms"):
        next(nearest(scorer, np.ones((1, 1)), 1, [[]]))


def test_rank_cannot_rank_itself():
    with pytest.raises(Exception, match="another metric"):
        make_stage("metric", {"type": "neighbour-rank", "metric": "neighbour-rank"})


def test_published_cosines():
    cherry, digital, information = (442, 8, 2), (5, 1683, 1670), (5, 3982, 3325)
    found = scores("cosine", [information, cherry, digital])[0, 1:]
    assert found == pytest.approx([0.01775, 0.99632], abs=5e-6)


@pytest.mark.parametrize("size", [2.0**-135, 1e-30, 1e30])
@both_layouts
def test_cosine_takes_any_size_of_number(size, sparse):
    scorer = scorer_of("cosine", np.array([[3, 4], [4, 3], [-1, 0]]) * size, sparse)
    rows, found = next(nearest(scorer, scorer.space.matrix[:1], 2, [[0]]))
    assert (rows.tolist(), found.tolist()) == ([1, 2], pytest.approx([0.96, -0.6]))


@pytest.mark.parametrize(
    ("metric", "distance", "similarity"),
    [("cosine", 0.4, 0.6), ("angle", 53.130102, 0.6), ("dot", -3, 3), ("manhattan", 6, 1 / 7)],
)
def test_conversions(metric, distance, similarity):
    stage, score = make_stage("metric", metric), scores(metric, [[3, 4], [1, 0]])[0, 1]
    assert (stage.distance(score), stage.similarity(score)) == pytest.approx((distance, similarity))
