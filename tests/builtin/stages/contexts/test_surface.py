import math
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import dsmcore
from dsmcore_builtin.stages.contexts.surface import Surface
from support.worlds import UNITS, assert_counts_as_listed, cells, occurrences, worlds

BITES = [s.split() for s in ("a dog bite a man", "the man 's dog bite a dog", "a dog bite a man")]
WEIGHTS = {
    "uniform": lambda d, n: 1,
    "triangular": lambda d, n: (n - d + 1) / n,
    "inverse-distance": lambda d, n: 1 / d,
    "gaussian": lambda d, n: math.exp(-(d**2) / (2 * (n / 2) ** 2)),
}


def counted(documents, **context):
    return dsmcore.build({"context": {"type": "surface", **context}}, documents).counts


def window_loop(world, c):
    for unit in world.units(c.boundary):
        for (i, own), (j, other) in permutations(enumerate(unit), 2):
            size, distance = c.left if j < i else c.right, abs(i - j)
            if c.distance == "characters":
                first, *between = world.tokens[min(own.at, other.at) : max(own.at, other.at)]
                distance = 1 + first.spaces + sum(len(token.form) + token.spaces for token in between)
            if distance <= size:
                side = "-l" if i < j else "-r"
                feature = world.feature(other) + {False: "", True: side}.get(
                    c.structured, f"{side}{distance}"
                )
                yield world.target(own), feature, own.at, other.at, WEIGHTS[c.weighting](distance, size)


@settings(max_examples=120)
@given(
    worlds(),
    st.integers(0, 12),
    st.integers(0, 12),
    st.sampled_from(list(WEIGHTS)),
    st.sampled_from(UNITS),
    st.sampled_from(
        [("words", "position"), *((d, s) for d in ("words", "characters") for s in (False, True))]
    ),
)
def test_windows_equal_a_plain_loop(world, left, right, weighting, boundary, kind):
    assume(left or right)
    context = Surface(
        left=left, right=right, weighting=weighting, boundary=boundary, distance=kind[0], structured=kind[1]
    )
    tolerance = 5e-4 if weighting == "gaussian" else 1e-9
    assert_counts_as_listed(context, world, window_loop(world, context), tolerance)


def test_the_reference_table():
    plain, sided = (counted(BITES, window=3, boundary="sentence", structured=s) for s in (False, True))
    assert [plain[word, "bite"] for word in ("dog", "man")] == [4, 3]
    assert [sided[word, f"bite-{side}"] for word in ("dog", "man") for side in "lr"] == [3, 1, 1, 2]


def test_a_symmetric_window_fills_both_triangles():
    expected = dict.fromkeys([("x", "y"), ("y", "x"), ("y", "z"), ("z", "y")], 1)
    assert cells(counted([list("xyz")], window=1)) == expected


@pytest.mark.parametrize(("weighting", "expected"), [("uniform", 2), ("inverse-distance", 1)])
def test_a_word_meets_itself_in_both_directions(weighting, expected):
    assert counted([list("xyx")], window=2, weighting=weighting)["x", "x"] == expected


def test_a_right_hand_window_keeps_the_order():
    assert cells(counted([list("xy"), list("yx"), list("yx")], left=0)) == {("x", "y"): 1, ("y", "x"): 2}


def test_sigma_sets_the_gaussian():
    counts = counted([list("xyz")], weighting="gaussian", sigma=1)
    assert [counts["x", "y"], counts["x", "z"]] == pytest.approx(np.exp([-0.5, -2]), abs=1e-6)


@pytest.mark.parametrize(
    ("context", "message"),
    [
        ({"left": 0, "right": 0}, "would be empty"),
        ({"sigma": 2}, "only to `weighting: gaussian`"),
        ({"structured": "position", "distance": "characters"}, "1 to 50 words"),
        ({"structured": "position", "window": 51}, "1 to 50 words"),
        ({"window": 10**6}, "at most 10,000"),
        ({"boundary": "turn"}, "turn"),
        ({"type": "textual", "left": 0}, "unknown key"),
        ({"type": "document", "structured": True}, "unknown key"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(context, message):
    with pytest.raises(dsmcore.DsmError, match=message):
        counted(BITES, **context)


def test_subsampling_gives_what_lots_would_give_on_average():
    """A third of the tokens is `x`, whose share is √(1/12 ÷ 1/3) = ½. The rest are too rare to be thinned."""
    documents = [[f"a{n % 50}", "x", f"b{n % 50}"] for n in range(4000)]
    for seed in 0, 1:
        context = {"type": "surface", "window": 1, "subsample": 1 / 12, "seed": seed}
        counts = dsmcore.build({"context": context}, documents).counts
        assert (counts["a7", "x"], counts["x", "b7"], counts["a7", "b7"]) == (40, 40, 40)


def test_subsampled_counts_follow_the_formula_in_a_plain_loop():
    text = np.random.default_rng(0).zipf(1.5, 3000).clip(max=40).astype(str).tolist()
    share = {word: min(1, math.sqrt(0.004 * len(text) / text.count(word))) for word in set(text)}
    expected = Counter()
    for place, word in enumerate(text):
        distance = 1
        for other in text[place + 1 : place + 200]:
            for pair in (word, other), (other, word):
                expected[pair] += share[word] * share[other] * max(0, (4 - distance) / 3)
            distance += share[other]
    context = {"type": "surface", "window": 3, "weighting": "triangular", "subsample": 0.004}
    counts = dsmcore.build({"context": context}, [text]).counts
    assert {pair: counts[pair] for pair in expected} == pytest.approx(expected, rel=2e-3, abs=2e-3)
    assert counts.sample_size == pytest.approx(expected.total(), rel=1e-3)
    assert (counts.cells != counts.cells.T).nnz == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"window": 2},
        {"left": 0, "right": 3, "structured": "position", "weighting": "gaussian"},
        {"window": 9, "distance": "characters", "structured": True, "boundary": "sentence"},
    ],
)
@given(world=worlds())
def test_subsampled_pairs_are_those_counted_however_the_corpus_is_cut(settings, world):
    context = Surface(subsample=0.05, **settings)
    assert_counts_as_listed(context, world, occurrences(context, world.shards(10**6)))
