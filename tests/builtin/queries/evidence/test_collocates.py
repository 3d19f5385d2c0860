import json
from collections import Counter
from math import copysign, log2

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import dsmcore
from dsmcore import DsmError
from dsmcore.stages import Context, Pairs
from support.letters import window_pairs
from support.stories import from_texts

PAIRS = {"tea strong": 8, "tea the": 10, "tea oolong": 1, "car the": 20, "car strong": 1, "car fast": 10}


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "counts.tsv"
    path.write_text("".join(f"{pair} {count}\n".replace(" ", "\t") for pair, count in PAIRS.items()))
    return dsmcore.build({"corpus": {"format": "triples"}, "scalers": ["log"]}, path, name="drinks")


def test_each_measure_ranks_the_counts_in_its_own_way(model):
    assert model.collocates("tea").column("feature") == ["strong", "oolong", "the"]
    assert model.collocates("tea", measure="frequency", n=2).column("feature") == ["the", "strong"]
    expected = 19 * 1 / 50
    best = ("oolong", 1, pytest.approx(expected), pytest.approx(log2(1 / expected)))
    assert model.collocates("tea", measure="pmi", n=1) == [best]
    assert model.collocates("tea", measure="pmi", min_count=2).column("feature") == ["strong", "the"]


def test_measures_side_by_side(model, dsm):
    rows = json.loads(
        dsm("collocates", "drinks", "tea", "--measure", "dice", "--measure", "pmi", "--json").stdout
    )
    assert rows[0] == pytest.approx(
        {"feature": "strong", "count": 8, "expected": 3.42, "dice": 16 / 28, "pmi": log2(8 / 3.42)}
    )
    assert json.loads(dsm("collocates", "drinks", "tea", "--measure", "Dice, PMI", "--json").stdout) == rows
    apart = model.collocates("tea", measure=["frequency", "pmi"], separately=True)
    assert (apart.column("by frequency")[0], apart.column("by pmi")[0]) == ("the", "oolong")


def test_a_measure_with_parameters_scores_as_it_does_in_a_build(model):
    smoothed = {"type": "ppmi", "alpha": 0.5}
    built = dsmcore.build({**model.spec, "scalers": [smoothed]}, name="smoothed")
    table = model.collocates("tea", measure=[smoothed, "ppmi"])
    assert table.columns[-2:] == ("ppmi", "ppmi (2)")
    assert table.column("ppmi") == pytest.approx([built.space["tea", f] for f in table.column("feature")])


def test_each_context_keeps_its_own_marginals():
    texts, near = [["a", "b", "c"], ["a", "c", "b", "b"]], {"type": "surface", "window": 1}
    both = dsmcore.build({"context": [near, "textual"]}, texts).collocates("a", measure="pmi")
    alone = [dsmcore.build({"context": c}, texts).collocates("a", measure="pmi") for c in (near, "textual")]
    assert sorted(both.column("pmi")) == sorted(alone[0].column("pmi") + alone[1].column("pmi"))
    assert len(set(both.column("feature"))) == 4


FILLER = list("abcdef")
COUPLE = [[*FILLER, "hong", "kong", *FILLER]] * 4


@pytest.mark.parametrize(
    ("context", "feature"),
    [
        ({"window": 5}, "kong"),
        ({"window": 5, "weighting": "triangular"}, "kong"),
        ({"window": 5, "structured": True}, "kong-l"),
        ({"window": 5, "structured": "position"}, "kong-l1"),
        ({"type": "textual"}, "kong"),
    ],
)
def test_log_dice_of_words_that_always_stand_together_is_14(context, feature):
    model = dsmcore.build({"context": {"type": "surface", **context}, "scalers": ["log-dice"]}, COUPLE)
    best = model.collocates("hong", measure="log-dice", n=1)
    assert (model.space["hong", feature], best.column("log-dice")) == (14, [14])


def test_log_dice_takes_the_words_own_frequencies_and_never_passes_14():
    texts = [*COUPLE, ["kong"] * 8, ["x", "y"] * 9]
    model = dsmcore.build({"context": {"window": 5}, "scalers": ["log-dice"]}, texts)
    assert model.space["hong", "kong"] == pytest.approx(14 + log2(2 * 4 / (4 + 12)))
    assert model.space["x", "y"] == 14


def by_loop(pairs, word):
    """Each feature's count, expected count and G², with scipy's test on the table of all pairs."""
    rows, columns, total = Counter(), Counter(), pairs.total()
    for (target, feature), count in pairs.items():
        rows[target] += count
        columns[feature] += count
    wanted = {}
    for feature, a in ((f, count) for (target, f), count in pairs.items() if target == word):
        table = [[a, rows[word] - a], [columns[feature] - a, total - rows[word] - columns[feature] + a]]
        test = chi2_contingency(table, correction=False, lambda_="log-likelihood")
        expected = test.expected_freq[0, 0]
        wanted[feature] = pytest.approx((a, expected, copysign(test.statistic, a - expected)), abs=1e-8)
    return wanted


def as_dict(table):
    return {feature: tuple(figures) for feature, *figures in table}


@pytest.mark.parametrize("kept", [True, False])
@pytest.mark.parametrize("window", [None, 1, 50])
@pytest.mark.parametrize("side", [None, "south"])
def test_counts_and_tables_are_those_of_the_text(letters, kept, window, side):
    units = [d.words for d in letters.documents if side in (None, d.side)]
    word = "ship" if kept else next(word for words in units for word in words if word not in letters.model)
    table = letters.model.collocates(word, window=window, where=side and {"side": side}, n=0)
    assert as_dict(table) == by_loop(window_pairs(units, window or 3, window or 3), word) != {}
    assert all(type(count) is int for count in table.column("count"))
    assert letters.model.collocates(word, window=window, where=side and {"side": side}, n=3) == table[:3]
    feature, count, *_ = table[0]
    assert len(letters.model.kwic(word, feature, window=window, where=side and {"side": side}, n=0)) == count


@pytest.mark.parametrize(
    ("structured", "name"),
    [
        (False, lambda word, _: word),
        (True, lambda word, offset: f"{word}-{'rl'[offset > 0]}"),
        ("position", lambda word, offset: f"{word}-{'rl'[offset > 0]}{abs(offset)}"),
    ],
)
def test_the_default_window_has_the_models_sides_and_boundary(letters, structured, name):
    model = letters.build(context={"left": 1, "right": 4, "boundary": "sentence", "structured": structured})
    pairs = window_pairs([sentence for d in letters.documents for sentence in d.sentences], 1, 4, name)
    assert as_dict(model.collocates("sea", n=0)) == by_loop(pairs, "sea")


@pytest.mark.parametrize("side", [None, "north"])
def test_another_context_is_counted_again_in_a_part(letters, side):
    model = letters.build(context="textual", vocabulary={"min_count": 1})
    pairs = window_pairs(
        [s for d in letters.documents if side in (None, d.side) for s in d.sentences], 99, 99
    )
    assert as_dict(model.collocates("sea", n=0, where=side and {"side": side})) == by_loop(pairs, "sea")
    assert len(model.kwic("sea", "ship", n=0, where=side and {"side": side})) == pairs["sea", "ship"]


def test_groups_are_each_as_a_part(letters):
    table = letters.model.collocates("ship", by="year", cut=[1000], n=2)
    parts = {"995..999": "..999", "1000–1004": "1000.."}
    alone = [
        (g, *row)
        for g, years in parts.items()
        for row in letters.model.collocates("ship", where={"year": years}, n=2)
    ]
    assert table == alone


def test_a_phrase_has_its_window_around_it(tmp_path):
    model = from_texts(tmp_path, {"a.txt": "In New York, rain fell on new roads. New York slept."})
    found = model.collocates("new york", window=1, n=0)
    assert dict(row[:2] for row in found) == {"in": 1, "rain": 1, "roads": 1, "slept": 1}


def test_stop_words_take_a_place_and_are_not_listed(letters):
    model = letters.build(vocabulary={"min_count": 5, "stop_words": ["the"]}, context={"window": 3})
    assert model.collocates("ship", n=0) == [
        row for row in letters.model.collocates("ship", n=0) if row[0] != "the"
    ]


def test_log_dice_is_14_under_the_default_preset_and_weights_are_no_counts(tmp_path):
    with pytest.warns(dsmcore.DsmWarning):
        model = dsmcore.build("ppmi-svd", COUPLE * 500)
    assert model.collocates("hong", measure="log-dice", n=1).column("log-dice") == [14]
    received = dsmcore.unpack(dsmcore.pack(model, tmp_path / "m.dsm").file, store=tmp_path / "other")
    for query in received.collocates, received.kwic, received.sketch:
        with pytest.raises(DsmError, match="no longer in the store"):
            query("hong")


def test_positive_log_dice_keeps_the_cells_above_the_table_s_expectation():
    texts, measure = [*COUPLE, ["a", "hong", "a", "a", "b"] * 9], {"type": "log-dice", "positive": True}
    table = dsmcore.build({}, texts).collocates("a", measure=["log-dice", measure])
    assert {count > expected for _, count, expected, *_ in table} == {True, False}
    assert all(kept == score * (count > expected) for _, count, expected, score, kept in table)


def test_a_word_without_features_says_so():
    table = dsmcore.build({}, [["a", "b"], ["alone"]]).collocates("alone")
    assert (len(table), table.notes) == (0, ("It occurs 1 time.", "No feature was counted at all with it."))


def test_the_occurrences_of_each_group_and_part_are_stated(letters):
    north, south = (sum(d.words.count("sea") for d in letters.documents[start::2]) for start in (0, 1))
    notes = letters.model.collocates("sea", by="side").notes
    assert notes[0] == f"Its occurrences: {north} in north; {south} in south."
    nowhere = letters.model.collocates("port port port port", where={"side": "north"})
    assert nowhere.notes[0] == "It occurs 0 times in the 20 chosen documents."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "log"}, "no association measure"),
        ({"measure": "pmii"}, "Did you mean"),
        ({"n": -1}, "at least"),
        ({"window": 2}, "ready counts, so it has no text"),
    ],
)
def test_mistakes(model, options, message):
    with pytest.raises(DsmError, match=message):
        model.collocates("tea", **options)


def test_a_model_without_counts(tmp_path):
    (tmp_path / "vectors.txt").write_text("tea 0.5 1\ncar 2 -1\n")
    with pytest.raises(DsmError, match="imported vectors"):
        dsmcore.build({"corpus": {"format": "glove"}}, tmp_path / "vectors.txt").collocates("tea")


@pytest.mark.parametrize("denominator", [1, 4])
def test_the_weights_of_a_plugin_are_no_counts(denominator, register):
    @register
    class Next(Context):
        name = f"next-{denominator}"

        def pairs(self, shard):
            at = np.arange(len(shard.corpus) - 1)
            yield Pairs(
                shard.targets[at], shard.features[at + 1], np.full(len(at), 3), denominator, at, at + 1
            )

    model = dsmcore.build({"context": Next.name}, [list("ababac")])
    assert dict(row[:2] for row in model.collocates("a")) == {"b": 2, "c": 1}
    assert len(model.kwic("a", "b")) == 2
