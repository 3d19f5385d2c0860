"""Frequencies against plain loops, and their intervals against a simulation."""

import csv
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import dsmcore
from dsmcore.errors import DsmError, DsmWarning
from dsmcore_builtin.queries.corpus import tallies
from dsmcore_builtin.queries.corpus.rates import rates
from support.authors import AUTHORS, LETTERS, build


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return build(tmp_path_factory.mktemp("letters"))


def by_loop(letters, count):
    """The count, rate, documents and DP of what `count` finds in a list of words."""
    counts, sizes = [count(each["words"]) for each in letters], [len(each["words"]) for each in letters]
    total, tokens = sum(counts), sum(sizes)
    dp = sum(abs(c / total - s / tokens) for c, s in zip(counts, sizes, strict=True)) / 2 if total else None
    return pytest.approx((total, 1e6 * total / tokens, sum(map(bool, counts)), dp))


@pytest.mark.parametrize("block", [50, 1 << 18])
def test_the_list_has_every_word_commonest_first(tmp_path, monkeypatch, block):
    monkeypatch.setattr(tallies, "_TOKENS_AT_A_TIME", block)
    table = build(tmp_path).frequencies(n=0)
    assert table.columns == ("term", "count", "per_million", "documents", "dp")
    assert {row[0]: row[1] for row in table} == Counter(w for each in LETTERS for w in each["words"])
    assert table.column("count") == sorted(table.column("count"), reverse=True)
    for term, *figures in table:
        assert figures == by_loop(LETTERS, lambda words, term=term: words.count(term))


def test_each_group_has_its_own_list(model):
    table = model.frequencies(by="author", where={"year": "1903.."}, n=3)
    assert table.column("group") == sorted(AUTHORS * 3)
    for term, author, *figures in table:
        own = [each for each in LETTERS[3:] if each["author"] == author]
        assert figures == by_loop(own, lambda words, term=term: words.count(term))
        assert figures[0] >= Counter(w for each in own for w in each["words"]).most_common(3)[-1][1]


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("WAR", lambda words: words.count("war")),
        ("zeppelin", lambda words: words.count("zeppelin")),
        ("free*", lambda words: words.count("free") + words.count("freedom")),
        ("the war", lambda words: list(pairwise(words)).count(("the", "war"))),
        ("absent", lambda words: 0),
    ],
)
def test_given_words_by_period(model, typed, count):
    table = model.frequencies(typed, by="year", every=10)
    assert table.column("group") == ["1900–1909", "1910–1919", "1920–1923"]
    for start, (_, _, total, rate, low, high, documents, dp) in zip((0, 10, 20), table, strict=True):
        assert (total, rate, documents, dp) == by_loop(LETTERS[start : start + 10], count)
        assert 0 <= low <= rate < high
    assert ("'absent' is not in" in table.notes[-1]) == (typed == "absent")


def test_too_few_documents_give_no_interval(model):
    table = model.frequencies("war", by="year", cut=[1902, 1904, 1905])
    assert [low is None for low in table.column("low")] == [True, True, True, False]
    assert table[2][2:4] == (0, None)  # Its one document has no words.
    assert model.frequencies(by="year", where={"year": 1904}) == []


def test_one_document_has_no_dispersion(model):
    for words in ["the"], []:
        assert set(model.frequencies(*words, where={"year": 1900}).column("dp")) == {None}
        assert None not in model.frequencies(*words, where={"year": "1900..1901"}).column("dp")


def test_words_that_do_not_clump_get_the_exact_poisson_interval():
    found = rates(np.full(40, 2), np.full(40, 25_000), np.zeros(40, int), 1)
    assert (*found.low, *found.high) == pytest.approx(stats.chi2.ppf([0.025, 0.975], [160, 162]) / 2)


@pytest.mark.parametrize("documents", [3, 10, 100])
@pytest.mark.parametrize(("rate", "shape"), [(1e-2, 10), (1e-3, 1), (1e-3, 0.1), (1e-5, 0.1)])
def test_intervals_cover_the_true_rate(documents, rate, shape):
    chance, groups = np.random.default_rng(0), 2000
    lengths = chance.lognormal(7.5, 1, groups * documents).astype(int) + 1
    counts = chance.poisson(lengths * rate * chance.gamma(shape, 1 / shape, len(lengths)))
    found = rates(counts, lengths, np.arange(len(lengths)) // documents, groups)
    covered = np.mean((found.low <= 1e6 * rate) & (1e6 * rate <= found.high))
    assert covered >= 0.93
    assert covered <= 0.98 or documents < 100 or shape < 1


def test_a_written_table_keeps_words_as_text(model, tmp_path):
    table = model.frequencies(n=0, output=tmp_path / "list.csv")
    rows = list(csv.DictReader((tmp_path / "list.csv").read_text("utf-8").splitlines()))
    assert [int(row["count"]) for row in rows] == table.column("count")
    assert "'=sum" in [row["term"] for row in rows]


@pytest.mark.parametrize("groups", [{"every": 5}, {"by": "author"}, {"by": "year"}])
def test_the_picture_draws_the_table(model, groups, tmp_path):
    picture = model.plot_frequencies("war", "[bold]", **groups)
    assert picture.table == model.frequencies("war", "[bold]", **{"by": "year"} | groups)
    drawn = np.concatenate([line.get_xydata().ravel() for line in picture.axes[0].lines])
    assert set(picture.table.column("per_million")) - {None} <= set(drawn)
    assert [text.get_text() for text in picture.legends[0].texts] == ["war", "[bold]"]
    picture.save(tmp_path / "rates.svg")


@pytest.mark.parametrize("groups", [{"every": 10}, {"by": "author"}])
def test_the_legend_stands_close_under_the_chart(model, groups):
    picture = model.plot_frequencies("the", "war", **groups)
    picture.draw_without_rendering()
    gap = picture.axes[0].xaxis.label.get_window_extent().y0 - picture.legends[0].get_window_extent().y1
    assert 0 < gap / picture.dpi < 0.3


def test_a_picture_says_what_it_lacks(model):
    with pytest.warns(DsmWarning, match="Did you mean 'peace'"):
        model.plot_frequencies("peaec", every=10)
    with pytest.raises(DsmError, match="from 1 to 10 words"):
        model.plot_frequencies()


@pytest.mark.parametrize("query", ["frequencies", "plot_frequencies", "keywords"])
def test_mistakes_are_named(model, query):
    words = ["war"] * (query != "keywords")
    for where, message in ({"year": 1800}, "Nothing meets"), ({"autor": "x"}, "Did you mean 'author'"):
        with pytest.raises(DsmError, match=message):
            getattr(model, query)(*words, where=where)
    with pytest.raises(DsmError, match="has no text"):
        getattr(dsmcore.from_matrix(np.eye(2), ["war", "peace"]), query)(*words)
