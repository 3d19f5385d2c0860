"""Intervals and tests hold their level, and halves share no source."""

import runpy
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from dsmcore import DsmError, evaluate
from dsmcore.evaluation.item_set import ItemSet, numbered
from dsmcore.spec.stages import make_stage
from dsmcore.stages.uncertainty import Estimate, jackknife


@pytest.fixture(scope="module")
def levels():
    return runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "intervals.py"))["levels"]


@pytest.mark.parametrize(
    ("design", "runs"),
    [
        ("similarity, 15 pairs of 28 words", 200),
        ("choice, 5 questions", 400),
        ("choice, 10 targets with 4 questions each", 400),
        ("relations, 200 concepts", 200),
        ("analogy, 132 questions of 12 pairs", 300),
        ("priming, no effect, 12 pairs", 200),
        ("sweep, 65 pairs of 48 words", 100),
        ("classify, 60 texts", 10),
    ],
)
def test_simulated_levels(levels, design, runs):
    """So few runs add their own error to the three points that are allowed."""
    allowed = 3 + 100 * np.sqrt(0.05 * 0.95 / runs)
    for what, level in levels(design, runs).items():
        assert level == pytest.approx(95 if what == "interval" else 5, abs=allowed), what


@pytest.mark.parametrize(("right", "count"), [(5, 5), (0, 5), (13, 20)])
def test_independent_answers_get_wilsons_interval(model_of, file_of, right, count):
    vectors = {f"{kind}{n}": [1, y] for n in range(count) for kind, y in (("t", 0), ("near", 1), ("far", 9))}
    rows = [(f"t{n}", *(f"near{n}", f"far{n}")[:: 1 if n < right else -1]) for n in range(count)]
    wanted = stats.binomtest(right, count).proportion_ci(method="wilson")
    assert evaluate(model_of(vectors), "choice", file_of(rows)).interval == pytest.approx(tuple(wanted))


def test_independent_values_get_students_test():
    values = np.random.default_rng(0).normal(0.3, size=25)
    peer, found = stats.ttest_1samp(values, 0), Estimate.of_mean(values, numbered([[n] for n in range(25)]))
    assert found.test() == pytest.approx((*peer.confidence_interval(), peer.statistic, peer.pvalue))


def test_copies_of_an_item_add_no_certainty():
    values, sources = np.random.default_rng(0).normal(size=30), numbered([[n] for n in range(30)])
    copied = Estimate.of_mean(values.repeat(10), sources.repeat(10, axis=0))
    assert copied.interval() == pytest.approx(Estimate.of_mean(values, sources).interval(), abs=0.005)


def test_the_jackknife_in_batches_finds_a_means_influences():
    values = np.random.default_rng(0).normal(size=900)
    assert 899 * jackknife(np.mean, values, 300, 0) == pytest.approx(values - values.mean(), abs=0.15)


def test_what_cannot_hold_is_not_printed(model, ratings, file_of):
    few = evaluate(model, "similarity", file_of(ratings[:5]))
    assert few.interval is None and "too few independent items" in few.notes[-1]
    classes = evaluate([model, model], "categories", file_of([(f"w{n}", "ab"[n % 2]) for n in range(40)]))
    assert classes.scores.column("low") == classes.comparisons.column("p") * 2 == [None, None]


def test_no_pair_of_an_analogy_is_in_both_halves(file_of):
    rows = [(f"a{a}", f"b{a}", f"a{b}", f"b{b}") for a, b in permutations(range(20), 2)]
    rows += [(b.upper(), a, d, c) for a, b, c, d in rows]
    item_set = ItemSet.of(make_stage("task", "analogy"), file_of(rows))
    halves = [item_set.half(half, 0).items for half in ("tuning", "held-out")]
    tuning, held_out = ({word.lower() for item in half for word in item[1:]} for half in halves)
    assert len(tuning | held_out) == len(tuning) + len(held_out) == 40
    assert min(map(len, halves)) == 2 * 10 * 9


def test_a_word_that_is_in_every_pair_is_no_obstacle(model, file_of):
    path = file_of([("w0", f"w{n}", n % 7) for n in range(1, 39)])
    result = evaluate(model, "similarity", path, half="tuning")
    assert result.total == 19 and result.low < result.spearman < result.high
    with pytest.raises(DsmError, match="too few items with no word in common"):
        evaluate(model, "similarity", file_of("w1 w2 1\nw2 w3 2\nw1 w3 3\n"), half="held-out")


def test_googles_analogies_are_worth_their_pairs(demo, data):
    result = evaluate(demo, "analogy", data / "eval/analogy/google-analogies.csv", items=True)
    questions = [((a, b), (c, d)) for _, a, b, c, d, *_ in result.item_scores]
    places = {pair: place for place, pair in enumerate(sorted({pair for both in questions for pair in both}))}
    first, second = np.array([[places[pair] for pair in both] for both in questions]).T
    # A plain bootstrap of the pairs: a question counts as often as its two pairs were drawn.
    drawn = np.random.default_rng(0).multinomial(len(places), [1 / len(places)] * len(places), 1000)
    weights = drawn[:, first] * drawn[:, second]
    scores = weights @ np.array(result.item_scores.column("correct")) / weights.sum(axis=1)
    assert result.interval == pytest.approx(np.percentile(scores, [2.5, 97.5]), abs=0.008)
