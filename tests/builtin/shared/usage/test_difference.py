"""The estimate, test and interval, on vectors whose truth is known."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from dsmcore_builtin.shared.usage.design import Control, Design
from dsmcore_builtin.shared.usage.difference import Difference, difference, forms
from dsmcore_builtin.shared.usage.drift import Ranking
from dsmcore_builtin.shared.usage.study import sound_fit
from dsmcore_builtin.shared.usage.tails import chance_above, false_discovery_rates

WIDTH = 30
SCALES = np.arange(1, WIDTH + 1) ** -0.5 / 2
"""A few directions vary most, as they do in text."""


def fitted(groups, means, counts=None, clusters=None, controls=()):
    documents = np.arange(len(groups))
    design = Design(tuple("abc"), groups, documents if clusters is None else clusters, controls)
    return sound_fit(design, documents, np.ones(len(groups)) if counts is None else counts, means)


def noise(random, count):
    return random.normal(size=(count, WIDTH)) * SCALES


def test_the_effect_is_made_of_products_of_different_documents():
    random = np.random.default_rng(0)
    a, b = noise(random, 7) + 0.3, noise(random, 12) + np.linspace(0, 0.5, WIDTH)
    within = sum(np.mean([x[i] @ x[j] for i in range(len(x)) for j in range(i)]) for x in (a, b))
    across = np.mean([x @ y for x in a for y in b])
    found = difference(fitted(np.repeat([0, 1], [7, 12]), np.r_[a, b]))
    assert found.effect == pytest.approx(1 - 2 * across / within)


def unequal_groups(random):
    """The small group varies more, and documents differ in size."""
    groups, counts = np.repeat([0, 1], [10, 40]), random.geometric(0.3, 50)
    return groups, noise(random, 50) * (np.sqrt(0.1 + 1 / counts) * (2 - groups))[:, None], counts


def three_groups(random):
    return random.permutation(45) % 3, noise(random, 45)


def speakers_within_groups(random):
    clusters = np.repeat(np.arange(16), random.integers(1, 9, 16))
    return clusters % 2, noise(random, len(clusters)) + noise(random, 16)[clusters], None, clusters


def speakers_in_both_groups(random):
    clusters, groups = np.repeat(np.arange(20), 6), random.integers(2, size=120)
    habits = noise(random, 20)[clusters] + noise(random, 40)[2 * clusters + groups]
    return groups, noise(random, 120) + habits, None, clusters


def a_label_that_follows_a_number(random):
    """Both bend with the year, so a straight line would not do. There are more documents than bundles."""
    year = np.linspace(-1, 1, 110)
    groups = (random.random(110) < 0.15 + 0.7 * year**2).astype(int)
    return groups, noise(random, 110) + np.outer(year**2, SCALES), None, None, (Control("year", year, True),)


def a_label_that_follows_a_category(random):
    kinds = np.arange(60) % 4
    groups = (random.random(60) < 0.2 + 0.2 * kinds).astype(int)
    return groups, noise(random, 60) + noise(random, 4)[kinds], None, None, (Control("kind", kinds, False),)


@pytest.mark.parametrize(
    "design",
    [
        unequal_groups,
        three_groups,
        speakers_within_groups,
        speakers_in_both_groups,
        a_label_that_follows_a_number,
        a_label_that_follows_a_category,
    ],
)
def test_with_no_difference_the_test_keeps_its_level_and_the_effect_is_zero(design):
    random = np.random.default_rng(1)
    fits = filter(None, (fitted(*design(random)) for _ in range(300)))
    found = [difference(fit.less(np.full((len(fit.groups), WIDTH), -0.15))) for fit in fits]
    assert len(found) > 280
    assert 0.02 <= np.mean([each.p < 0.05 for each in found]) <= 0.08
    assert abs(np.mean([each.effect for each in found])) < 0.015
    assert all((each.interval[0] > 0) == (each.p < 0.05) for each in found)


@pytest.mark.parametrize(("gap", "least_power"), [(0.4, 0.1), (0.8, 0.7), (2, 0.99)])
def test_the_interval_covers_a_planted_effect(gap, least_power):
    random, groups = np.random.default_rng(2), np.arange(50) % 2
    a = np.full(WIDTH, 0.1)
    b = a + gap * SCALES * np.resize([1, -1], WIDTH)
    truth = (a - b) @ (a - b) / (a @ a + b @ b)
    found = [difference(fitted(groups, noise(random, 50) + np.array([a, b])[groups])) for _ in range(250)]
    assert 0.92 <= np.mean([each.interval[0] <= truth <= each.interval[1] for each in found]) <= 0.985
    assert np.mean([each.p < 0.05 for each in found]) > least_power


def test_uses_that_are_all_the_same_do_not_differ():
    found = difference(fitted(np.arange(12) % 2, np.full((12, WIDTH), 0.1)))
    assert (found.effect, found.p) == (0, 1)


def test_groups_that_one_cluster_alone_tells_from_the_control_get_no_fit():
    groups, means = np.repeat([0, 1], 10), noise(np.random.default_rng(0), 20)
    for kinds in groups, np.r_[1, groups[1:]]:
        assert fitted(groups, means, controls=(Control("kind", kinds, False),)) is None
    assert forms(fitted(groups, means))[0] == pytest.approx(np.array([[1, -1], [-1, 1]]))


@pytest.mark.parametrize(
    ("values", "is_fitted"),
    [
        ([*range(1933, 1943), *range(1981, 1991)], False),
        ([*range(1944, 1954), *range(1953, 1963)], False),
        ([*range(1933, 1953, 2), *range(1934, 1954, 2)], True),
        ([0] * 15 + [1] * 5, True),
    ],
)
def test_a_words_documents_must_overlap_in_a_control_that_is_a_number(values, is_fitted):
    groups, means = np.repeat([0, 1], 10), noise(np.random.default_rng(0), 20)
    control = Control("year", np.array(values, float), True)
    assert (fitted(groups, means, controls=(control,)) is not None) == is_fitted


@pytest.mark.parametrize("value", [-3, 0, 2, 15, 60])
def test_the_saddlepoint_is_close_far_into_the_tail(value):
    grid = np.linspace(0, 200, 20_001)
    exact = np.trapezoid(stats.chi2.pdf(grid, 12) * stats.chi2.sf((value + grid / 2) / 2, 3), grid)
    assert chance_above(value, np.repeat([2, -0.5], [3, 12])) == pytest.approx(exact, rel=0.05)


def test_false_discovery_rates_are_scipys():
    chances = np.random.default_rng(0).random(50) ** 4
    assert false_discovery_rates(chances) == pytest.approx(stats.false_discovery_control(chances))


def test_neither_drift_nor_a_rare_words_noise_makes_a_word_stand_out():
    counts = np.geomspace(20, 20_000, 2000)
    errors = counts**-0.5
    effects = 0.3 + errors * np.random.default_rng(0).normal(size=2000)
    effects[1900] += 0.1
    ranking = Ranking.of(
        [Difference(e, 1e-12, s**2, 0, 50) for e, s in zip(effects, errors, strict=True)], counts
    )
    assert np.argmax(effects) < 500
    assert ranking.order[0] == 1900
    assert ranking.exceeds.sum() == 1
    assert 700 < np.median(ranking.order[:100]) < 1300


def test_the_regression_gives_context_s_published_estimates(data, monkeypatch, tmp_path):
    benchmarks = Path(__file__).parents[4] / "benchmarks"
    monkeypatch.setenv("DSM_BENCH_DIR", str(tmp_path))
    monkeypatch.syspath_prepend(benchmarks)
    script = runpy.run_path(str(benchmarks / "change.py"))
    for name, (plain, corrected, ours) in script["context_estimates"]().items():
        assert (plain, corrected) == pytest.approx(script["PUBLISHED"][name], abs=1e-5)
        assert ours == pytest.approx(corrected, abs=0.01)
