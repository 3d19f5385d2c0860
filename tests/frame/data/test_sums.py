"""The path that all contexts share, against sums in plain Python."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dsmcore
from dsmcore._base.runtime import running
from dsmcore.data.counting import rows, tally
from dsmcore.data.counting.rows import Occurrences, count_pairs
from dsmcore.data.labels import Labels
from dsmcore.data.pairs import Pairs, Shard
from dsmcore.data.space import Counts

WIDTH = 9000
COLUMNS = st.sampled_from([0, 1, 63, 64, 4095, 4096, 8191, 8192, WIDTH - 1])  # The bitmap's edges.
WEIGHTS = st.integers(-2, 2) | st.integers(2**31 - 2, 2**31 + 2) | st.integers(2**53, 2**55)


def filled(matrix):
    found = matrix.tocoo()
    return dict(
        zip(zip(found.row.tolist(), found.col.tolist(), strict=True), found.data.tolist(), strict=True)
    )


def columns_of(listed, count):
    return np.array(listed, np.int64).reshape(-1, count).T


@pytest.fixture
def shards():
    model = dsmcore.build({"context": "surface"}, [["a", "b"], ["b", "c"], ["c", "a"]])
    return [Shard(part, model.vocabulary) for part in model.corpus.shards(1)]


@given(st.lists(st.integers(-1, 5)), st.integers(1, 3))
def test_occurrences_are_a_stable_sort(targets, threads):
    with running(threads):
        found = Occurrences.of(np.array(targets, np.int32), 6)
    by_row = [part.tolist() for part in np.split(found.order, found.starts[1:-1])]
    assert by_row == [[at for at, target in enumerate(targets) if target == row] for row in range(6)]


@given(st.lists(st.tuples(st.integers(0, 3), COLUMNS, WEIGHTS), max_size=60), st.booleans())
def test_cells_and_marginals_equal_plain_sums(listed, weighted):
    expected = Counter()
    for row, column, weight in listed:
        expected[row, column] += weight if weighted else 1
    targets, features, weights = columns_of(listed, 3)
    cells = count_pairs(targets, features, weights if weighted else None, (4, WIDTH))
    assert list(filled(cells).items()) == sorted((cell, total) for cell, total in expected.items() if total)

    counts = Counts.of(cells, Labels("abcd"), Labels(map(str, range(WIDTH))))
    for side, axis in enumerate((counts.rows, counts.columns)):
        sums = Counter()
        for cell, total in expected.items():
            sums[cell[side]] += total
        assert axis.totals.tolist() == [float(sums[at]) for at in range(len(axis))]
    assert counts.sample_size == float(expected.total())


@pytest.mark.parametrize("threads", [1, 2])
def test_blocks_of_narrow_and_wide_rows_stack_exactly(monkeypatch, threads):
    monkeypatch.setattr(rows, "_BLOCK_WORK", 50)
    targets, features = np.random.default_rng(0).integers(30, size=(2, 2000))
    weights, expected = np.where(targets == 17, 2**53 + 1, 1), np.zeros((30, 30), np.int64)
    np.add.at(expected, (targets, features), weights)
    with running(threads):
        assert (count_pairs(targets, features, weights, (30, 30)).toarray() == expected).all()


@given(
    st.lists(st.tuples(st.integers(0, 2), st.sampled_from("xyz"), st.integers(1, 2**40), st.integers(1, 7))),
    st.integers(1, 2),
)
def test_a_tally_merges_labels_and_fractions_exactly(shards, monkeypatch, listed, threads):
    monkeypatch.setattr(tally, "_PENDING_PAIRS", 2)

    def pairs(shard):
        for row, label, weight, denominator in listed[shard.corpus.origin["document"] :: 3]:
            yield Pairs(*columns_of([row, 0, weight], 3), denominator, feature_labels=Labels([label]))

    expected = Counter()
    for row, label, weight, denominator in listed:
        expected[row, label] += Fraction(weight, denominator)
    with running(threads):
        counts = tally.tally(pairs, shards)
    found = filled(counts.cells).items()
    assert {(r, counts.features[c]): Fraction(n, counts.denominator) for (r, c), n in found} == expected
    assert counts.columns.totals.tolist() == sorted(counts.columns.totals, reverse=True)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (([3], [0]), "targets that are not positions among its 3 labels"),
        (([0], [-1]), "features that are not positions"),
        (([0.0], [0]), "targets that are not positions"),
        (([0, 1], [0]), "different lengths"),
        (([0], [0], [1, 1]), "different lengths"),
        (([0], [0], [0.5]), "not integers"),
    ],
)
def test_faulty_pairs_never_reach_a_compiled_loop(shards, arrays, message):
    with pytest.raises(dsmcore.DsmError, match=message):
        tally.tally(lambda _: [Pairs(*map(np.array, arrays))], shards)
