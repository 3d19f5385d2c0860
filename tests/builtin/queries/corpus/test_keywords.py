"""Keywords against plain loops, scipy and a published value, and `q` against simulations."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy import sparse, stats

from dsmcore.errors import DsmError, DsmWarning
from dsmcore_builtin.queries.corpus.tallies import whole_tally
from dsmcore_builtin.shared import keyness
from dsmcore_builtin.shared.tally import Tally
from support.authors import LETTERS, build

ANN = {"author": "Ann Lee"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("letters")


@pytest.fixture(scope="module")
def model(folder):
    return build(folder)


def tally(counts, lengths):
    return Tally(sparse.csr_array(np.array(counts)), np.array(lengths))


def q_values(focus, reference):
    p = keyness.p_values(focus, reference, keyness.joint_clumping(focus, reference))
    return keyness.q_values(focus, reference, p)


def check(table, first, second):
    ours, theirs = (Counter(word for each in part for word in each["words"]) for part in (first, second))
    assert sorted(table.column("term")) == sorted(ours + theirs)
    size, other_size = ours.total(), theirs.total()
    for term, a, b, documents, ratio, likelihood, maths, _ in table:
        assert (a, b, documents) == (ours[term], theirs[term], sum(term in each["words"] for each in first))
        assert ratio == pytest.approx(math.log2(((a or 0.5) / size) / ((b or 0.5) / other_size)))
        cells = [[a, size - a], [b, other_size - b]]
        assert likelihood == pytest.approx(stats.chi2_contingency(cells, False, "log-likelihood").statistic)
        assert maths == pytest.approx((1e6 * a / size + 1) / (1e6 * b / other_size + 1))


def test_against_the_rest_and_against_a_part(model):
    check(model.keywords(ANN, n=0), LETTERS[::3], LETTERS[1::3] + LETTERS[2::3])
    check(model.keywords(ANN, {"author": "O'Hara"}, n=0), LETTERS[::3], LETTERS[2::3])


def test_the_typical_come_first_and_those_of_the_other_part_last(model):
    table = model.keywords(ANN)
    assert (table[0][0], table[0][-1] < 0.05) == ("war", True)
    assert min(table.column("simple_maths")) > 1
    assert model.keywords({"author": ["O'Hara", "Smith, John"]}, n=0)[-1][0] == "war"


def test_shared_documents_are_said_and_counted_once(model):
    with pytest.warns(DsmWarning, match="share 4 documents"):
        table = model.keywords(ANN, {"year": "1912.."}, n=0)
    check(table, LETTERS[::3], LETTERS[13::3] + LETTERS[14::3])


def test_against_another_model_with_other_words_and_some_of_the_same_texts(model, folder):
    new = [each | {"words": ["rail", *each["words"][::2]]} for each in LETTERS[:6]]
    other = build(folder, [*new, LETTERS[9] | {"name": "renamed"}], "other")
    with pytest.warns(DsmWarning, match="share 1 document,"):
        check(model.keywords(against=other, n=0), LETTERS, new)
    check(model.keywords({"author": "O'Hara"}, "other", n=0), LETTERS[2::3], [*new, LETTERS[9]])
    with pytest.warns(DsmWarning, match="make their terms in different ways"):
        model.keywords(against=build(folder, new, "stemmed", term="stem"))


def test_too_few_documents_give_no_q(model):
    table = model.keywords({"year": "1906..1907"})
    assert set(table.column("q")) == {None}
    assert "each part needs 3 documents" in table.notes[-1]


@pytest.mark.parametrize(
    ("where", "against", "message"),
    [
        (None, None, "Choose the first with `where`"),
        ({"year": "1900.."}, None, "No document with any words is left for the comparison"),
        ({"year": 1904}, None, "No document with any words is left for `where`"),
        (ANN, {"year": 1903}, "is in the first part too"),
        (None, "letters", "is in the first part too"),
        (ANN, {"year": 1800}, "Nothing meets all of `against`"),
    ],
)
def test_mistakes_are_named(model, where, against, message):
    with pytest.raises(DsmError, match=message):
        model.keywords(where, against)


def test_sketch_engines_example_of_simple_maths():
    focus, reference = tally([[35]], [112_289_776]), tally([[263]], [1_559_716_979])
    assert keyness.simple_maths(focus, reference) == pytest.approx([1.1224], abs=5e-5)


def test_words_that_do_not_clump_get_the_exact_binomial_test():
    once = np.arange(4000)[:, None]
    focus, reference = tally(1 * (once[:1000] < 9), [50] * 1000), tally(1 * (once < 8), [50] * 4000)
    p = keyness.p_values(focus, reference, keyness.joint_clumping(focus, reference))
    assert p == pytest.approx([2 * stats.binomtest(9, 17, 0.2, "greater").pvalue], rel=0.02)


@pytest.mark.parametrize("length", [1000, 1_000_000])
@pytest.mark.parametrize("background", [0, 2])
def test_one_long_speech_makes_no_keyword(length, background):
    counts = [[length // 10], *[[background]] * 30]
    focus, reference = tally(counts, [length, *[1000] * 30]), tally([[background]] * 3000, [1000] * 3000)
    assert keyness.log_likelihood(focus, reference) > 100
    assert keyness.p_values(focus, reference, keyness.joint_clumping(focus, reference)) > 0.05


def simulated(chance, documents, length, raised=1):
    """600 words from common to rare and from even to bursty, of which every tenth may be `raised`."""
    rate, shape = np.geomspace(3e-3, 2e-5, 600), np.tile([0.05, 0.5, 5], 200)
    rate[::10] *= raised
    lengths = (length * chance.lognormal(0, 1, documents)).astype(int) + 1
    own = chance.gamma(shape, rate / shape, (documents, 600))
    return tally(chance.poisson(own * lengths[:, None]), lengths)


@pytest.mark.parametrize(
    ("first", "second"),
    [((3, 3000), (3, 3000)), ((5, 3000), (200, 3000)), ((10, 50_000), (200, 300)), ((30, 300), (30, 9000))],
)
def test_parts_that_do_not_differ_have_no_keywords(first, second):
    chance = np.random.default_rng(0)
    found = [q_values(simulated(chance, *first), simulated(chance, *second)).min() < 0.05 for _ in range(20)]
    assert sum(found) <= 2


def test_words_that_differ_are_found():
    chance = np.random.default_rng(0)
    found = q_values(simulated(chance, 100, 3000, raised=4), simulated(chance, 100, 3000)) < 0.05
    assert found[20::30].mean() >= 0.9  # The even words.
    assert found[10::30].mean() >= 0.5
    assert found[::10].sum() >= 0.9 * found.sum()


def test_on_real_speeches_random_halves_have_none_and_a_war_has_its_own(demo):
    whole, chance = whole_tally(demo), np.random.default_rng(0)
    halves = (np.array_split(chance.permutation(len(whole.lengths)), 2) for _ in range(20))
    assert sum(q_values(*map(whole.of_documents, pair)).min() < 0.05 for pair in halves) <= 2
    table = demo.keywords({"year": "1941..1945"}, n=10)
    assert {"war", "victory", "japanese"} <= set(table.column("term"))
    assert max(table.column("q")) < 0.05
