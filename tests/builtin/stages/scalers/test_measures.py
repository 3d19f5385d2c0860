"""Every association measure against its textbook formula, one table at a time, and against peers."""

import math
from math import factorial, log, log2, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dsmcore._base.runtime import running
from dsmcore.registry.plugins import registry
from dsmcore.spec.stages import make_stage
from dsmcore.stages import Contingency, Measure, Traits
from support.scaling import counts_of, scaled

MEASURES = [name for name, stage in registry().stages("scaler").items() if issubclass(stage, Measure)]


def score(measure, a, b, c, d):
    table = Contingency(*np.array([[a], [a + b], [a + c]], float), a + b + c + d)
    return make_stage("scaler", measure).scores(table)[0]


def inventory(a, b, c, d):
    """Pecina's 55 measures in their order, as they are printed."""
    R, C, N = a + b, a + c, a + b + c + d
    E, x, y, xy = R * C / N, R / N, C / N, a / N
    cells = [(a, E), (b, R * (N - C) / N), (c, (N - R) * C / N), (d, (N - R) * (N - C) / N)]
    p, q = (a + d) / N, x * y + (1 - x) * (1 - y)
    u_cost = log(1 + (min(b, c) + a) / (max(b, c) + a))
    s_cost, r_cost = log(1 + min(b, c) / (a + 1)) ** -0.5, log(1 + a / R) * log(1 + a / C)
    added = max(a / R - y, a / C - x)

    def j(b, R, y):
        return xy * log(a / R / y) + b / N * log(b / R / (1 - y))

    def gini(b, c, R, y):
        given_x, given_other = (a / R) ** 2 + (b / R) ** 2, (c / (N - R)) ** 2 + (d / (N - R)) ** 2
        return R / N * given_x + (1 - R / N) * given_other - y**2 - (1 - y) ** 2

    return {
        "joint-probability": a / N,
        "conditional-probability": a / R,
        "reverse-conditional-probability": a / C,
        "pmi": log2(a / E),
        "mutual-dependency": log2(a * a / (R * C)),
        "biased-mutual-dependency": log2(a * a / (R * C)) + log2(a / N),
        "dice": 2 * a / (R + C),
        "mutual-expectation": 2 * a / (R + C) * a / N,
        "salience": log2(a * a / (R * C)) * log2(a),
        "pearson-chi-squared": sum((o - e) ** 2 / e for o, e in cells),
        "fisher": -stats.hypergeom.logsf(a - 1, N, R, C),
        "t-test": (a - E) / sqrt(a * (1 - a / N)),
        "z-test": (a - E) / sqrt(E * (1 - E / N)),
        "poisson-significance": (E - a * log(E) + log(factorial(a))) / log(N),
        "log-likelihood-ratio": 2 * sum(o * log(o / e) for o, e in cells),
        "squared-log-likelihood-ratio": -2 * sum(log(o * o) / e for o, e in cells),
        "russell-rao": a / N,
        "sokal-michener": (a + d) / N,
        "rogers-tanimoto": (a + d) / (a + 2 * b + 2 * c + d),
        "hamann": ((a + d) - (b + c)) / N,
        "third-sokal-sneath": (b + c) / (a + d),
        "jaccard": a / (a + b + c),
        "first-kulczynski": a / (b + c),
        "second-sokal-sneath": a / (a + 2 * (b + c)),
        "second-kulczynski": (a / R + a / C) / 2,
        "fourth-sokal-sneath": (a / R + a / C + d / (d + b) + d / (d + c)) / 4,
        "odds-ratio": a * d / (b * c),
        "yule-omega": (sqrt(a * d) - sqrt(b * c)) / (sqrt(a * d) + sqrt(b * c)),
        "yule-q": (a * d - b * c) / (a * d + b * c),
        "driver-kroeber": a / sqrt(R * C),
        "fifth-sokal-sneath": a * d / sqrt(R * C * (d + b) * (d + c)),
        "pearson": (a * d - b * c) / sqrt(R * C * (d + b) * (d + c)),
        "baroni-urbani": (a + sqrt(a * d)) / (a + b + c + sqrt(a * d)),
        "braun-blanquet": a / max(R, C),
        "simpson": a / min(R, C),
        "michael": 4 * (a * d - b * c) / ((a + d) ** 2 + (b + c) ** 2),
        "mountford": 2 * a / (2 * b * c + a * b + a * c),
        "fager": a / sqrt(R * C) - max(b, c) / 2,
        "unigram-subtuples": log(a * d / (b * c)) - 3.29 * sqrt(1 / a + 1 / b + 1 / c + 1 / d),
        "u-cost": u_cost,
        "s-cost": s_cost,
        "r-cost": r_cost,
        "t-combined-cost": sqrt(u_cost * s_cost * r_cost),
        "phi": (xy - x * y) / sqrt(x * y * (1 - x) * (1 - y)),
        "kappa": (p - q) / (1 - q),
        "j-measure": max(j(b, R, y), j(c, C, x)),
        "gini-index": max(gini(b, c, R, y), gini(c, b, C, x)),
        "confidence": max(a / R, a / C),
        "laplace": max((a + 1) / (R + 2), (a + 1) / (C + 2)),
        "conviction": max(x * (1 - y) / (b / N), (1 - x) * y / (c / N)),
        "piatetsky-shapiro": xy - x * y,
        "certainty-factor": max((a / R - y) / (1 - y), (a / C - x) / (1 - x)),
        "added-value": added,
        "collective-strength": p / q * (1 - q) / (1 - p),
        "klosgen": sqrt(xy) * added,
    }


def others(a, b, c, d):
    R, C, N = a + b, a + c, a + b + c + d
    E = R * C / N
    sign = np.sign(a - E)
    return {
        "frequency": a,
        "relative-frequency": a / R,
        "ppmi": max(0, log2(a / E)),
        "local-mi": a * log2(a / E),
        "t-score": (a - E) / sqrt(a),
        "z-score": (a - E) / sqrt(E),
        "simple-ll": sign * 2 * (a * log(a / E) - (a - E)),
        "log-dice": 14 + log2(2 * a / (R + C)),
        "log-likelihood": sign * stats.chi2_contingency([[a, b], [c, d]], False, "log-likelihood").statistic,
        "chi-squared": sign * N * max(abs(a * d - b * c) - N / 2, 0) ** 2 / (R * C * (N - R) * (N - C)),
    }


@given(st.integers(1, 300), st.integers(1, 3000), st.integers(1, 3000), st.integers(1, 10**6))
def test_every_measure_equals_its_formula(a, b, c, d):
    expected = inventory(a, b, c, d) | others(a, b, c, d)
    found = {name: score(name, a, b, c, d) for name in MEASURES}
    assert found.pop("fisher") == pytest.approx(expected.pop("fisher"), rel=1e-7, abs=1e-7)
    assert found == pytest.approx(expected, rel=1e-7, abs=1e-9)


def test_small_scores_of_a_large_sample_keep_their_digits():
    table = 30, 2000, 500, 10**7
    expected = inventory(*table)
    assert {name: score(name, *table) for name in expected} == pytest.approx(expected, rel=1e-7, abs=0)


def test_the_inventory_is_complete_and_each_docstring_has_its_number():
    names = list(inventory(1, 2, 3, 4))
    assert len(names) == 55
    for number, name in enumerate(names, 1):
        assert f"Pecina {number}" in registry().stage("scaler", name).__doc__


def test_measures_agree_with_nltk_and_scipy():
    from nltk.metrics import BigramAssocMeasures as Peer

    a, b, c, d = 8, 15820, 4667, 14287173
    peers = {
        "pmi": Peer.pmi,
        "t-score": Peer.student_t,
        "pearson-chi-squared": Peer.chi_sq,
        "log-likelihood-ratio": Peer.likelihood_ratio,
        "jaccard": Peer.jaccard,
        "dice": Peer.dice,
    }
    for name, peer in peers.items():
        assert score(name, a, b, c, d) == pytest.approx(peer(a, (a + b, a + c), a + b + c + d), rel=1e-6)
    assert score("chi-squared", a, b, c, d) == pytest.approx(stats.chi2_contingency([[a, b], [c, d]])[0])
    plain = {"type": "chi-squared", "yates": False}
    assert score(plain, 1, 9, 9, 1) == pytest.approx(-stats.chi2_contingency([[1, 9], [9, 1]], False)[0])


def test_yates_s_correction_stops_at_the_expected_count():
    tables = [(a, 30 - a, 30 - a, 10**6 - 60 + a) for a in (0.2, 0.4, 0.6)]
    found = [score("chi-squared", *table) for table in tables]
    assert found == pytest.approx([stats.chi2_contingency(np.reshape(t, (2, 2)))[0] for t in tables])
    assert found == pytest.approx([0, 0, 10.9], abs=0.05)


def test_salience_does_not_grow_as_a_count_fades():
    assert [score("salience", a, 30, 30, 10**6) for a in (0.01, 0.5, 1)] == [0, 0, 0]


@pytest.mark.parametrize("table", [(8, 2, 1, 5), (1, 9, 11, 3), (3, 0, 0, 4), (4, 3, 2, 0), (5, 5, 5, 5)])
def test_fisher_gives_the_tail_or_the_chance_of_the_table(table):
    a, b, c, d = table
    tail = stats.fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
    assert score("fisher", *table) == pytest.approx(-log(tail), abs=1e-12)
    chance = stats.hypergeom.pmf(a, sum(table), a + b, a + c)
    assert score({"type": "fisher", "tail": False}, *table) == pytest.approx(chance)


def test_fisher_goes_far_below_the_smallest_float():
    assert score("fisher", 2000, 0, 0, 10**6) == pytest.approx(log(math.comb(10**6 + 2000, 2000)))


def test_a_formula_without_a_value_gets_half_added_to_every_cell():
    assert score("odds-ratio", 3, 0, 2, 10) == pytest.approx(3.5 * 10.5 / (0.5 * 2.5))
    assert score("first-kulczynski", 3, 0, 0, 10) == pytest.approx(3.5)
    assert score("first-kulczynski", 3, 0, 2, 10) == 1.5
    assert score("yule-q", 3, 0, 2, 10) == pytest.approx(1)
    assert score("log-likelihood", 3, 0, 0, 3) == pytest.approx(12 * log(2))


def test_a_word_that_is_the_whole_sample_tells_nothing():
    for name in "chi-squared", "odds-ratio", "phi", "log-likelihood", "pmi":
        assert scaled([[3, 4]], name) == pytest.approx(0)


def test_fractional_counts_meet_the_same_rule():
    tenths = counts_of([[0.1, 0.2], [0.4, 0]])
    expected = log(0.6 * 0.5 / (0.7 * 0.9)) - 3.29 * sqrt(1 / 0.6 + 1 / 0.7 + 1 / 0.9 + 1 / 0.5)
    assert scaled(tenths, "unigram-subtuples")[0, 0] == pytest.approx(expected)


CELL = st.sampled_from([0, 0, 0, 1, 1, 2, 0.2, 7, 10**4, 10**10])


@given(
    st.integers(1, 3).flatmap(
        lambda n: st.lists(st.lists(CELL, min_size=n, max_size=n), min_size=1, max_size=3)
    )
)
def test_no_measure_leaves_the_finite_numbers_or_fills_an_unseen_cell(rows):
    counts = counts_of(rows)
    for name in MEASURES:
        with running(threads=1):  # Starting a pool would take longer than these few cells.
            result = scaled(counts, name)
        assert np.isfinite(result).all() and not result[np.array(rows) == 0].any(), name
        if make_stage("scaler", name).after(Traits(counts=True)).non_negative:
            assert result.min() >= 0, name


@pytest.mark.parametrize("name", ["dice", "t-score", "mutual-dependency"])
def test_positive_keeps_the_cells_seen_more_often_than_expected(name):
    rows = np.array([[10, 1, 0], [2, 9, 4], [1, 1, 8]])
    above = rows > np.outer(rows.sum(1), rows.sum(0)) / rows.sum()
    assert np.array_equal(scaled(rows, {"type": name, "positive": True}), scaled(rows, name) * above)


def test_a_stored_zero_is_not_a_seen_cell():
    counts = counts_of([[1, 2], [3, 4]])
    counts.cells.data[0] = 0
    assert scaled(counts, "sokal-michener")[0, 0] == 0


FRUIT = [[2, 8, 9, 442, 25], [0, 0, 1, 60, 19], [1670, 1683, 85, 5, 4], [3325, 3982, 378, 5, 13]]


@pytest.mark.parametrize(
    ("alpha", "expected"), [(1, [4.3793, 5.5115, 0.0944]), (0.75, [3.6434, 4.0082, 0.2260])]
)
def test_ppmi_of_the_textbook_table(alpha, expected):
    result = scaled(FRUIT, {"type": "ppmi", "alpha": alpha})
    assert result[[0, 1, 3], [3, 4, 1]] == pytest.approx(expected, abs=6e-5)
    shifted = scaled(FRUIT, {"type": "ppmi", "alpha": alpha, "shift": 4})
    assert shifted == pytest.approx(np.maximum(result - 2, 0), abs=1e-6)


def test_ppmi_does_not_jump_between_no_smoothing_and_a_little_after_pruning():
    pruned = counts_of(FRUIT).take(columns=np.array([2, 3, 4]))
    assert scaled(pruned, {"type": "ppmi", "alpha": 0.99999}) == pytest.approx(
        scaled(FRUIT, "ppmi")[:, 2:], abs=1e-3
    )


def test_many_blocks_give_what_the_whole_matrix_gives():
    rows = np.random.default_rng(0).poisson(1.5, (900, 700))
    expected = np.outer(rows.sum(1), rows.sum(0)) / rows.sum()
    np.testing.assert_allclose(
        scaled(rows, "z-score"), (rows > 0) * (rows - expected) / np.sqrt(expected), 1e-6
    )
