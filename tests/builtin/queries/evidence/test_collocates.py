import json
from math import log2

import pytest

import dsmcore
from dsmcore import DsmError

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


@pytest.mark.filterwarnings("ignore::dsmcore.DsmWarning")
@pytest.mark.parametrize("context", [{}, {"subsample": 1e-4}, {"subsample": None, "weighting": "gaussian"}])
def test_log_dice_of_collocates_is_that_of_the_text_though_the_counts_are_thinned(context):
    texts = [*COUPLE, ["a", "b", "c"] * 5] * 50
    context = {"type": "surface", "window": 2, "subsample": 1e-3, **context}
    model = dsmcore.build({"context": context}, texts)
    table = model.collocates("hong", measure=["log-dice", "pmi"], n=3)
    assert table.column("feature") == ["kong", "e", "f"]
    assert table.column("in text") == [200] * 3
    assert table.column("log-dice") == pytest.approx([14, *[14 + log2(2 * 200 / (200 + 400))] * 2])
    apart = model.collocates("hong", measure=["pmi", "log-dice"], separately=True)
    alone = model.collocates("hong", measure="pmi")
    assert [*filter(None, apart.column("by pmi"))] == alone.column("feature")


def test_log_dice_is_14_under_the_default_preset_and_needs_the_text(tmp_path):
    with pytest.warns(dsmcore.DsmWarning):
        model = dsmcore.build("ppmi-svd", COUPLE * 500)
    assert model.collocates("hong", measure="log-dice", n=1).column("log-dice") == [14]
    received = dsmcore.unpack(dsmcore.pack(model, tmp_path / "m.dsm").file, store=tmp_path / "other")
    with pytest.raises(DsmError, match="log-dice needs its text"):
        received.collocates("hong", measure="log-dice")


def test_positive_log_dice_keeps_the_cells_above_the_table_s_expectation():
    texts, measure = [*COUPLE, ["a", "hong", "a", "a", "b"] * 9], {"type": "log-dice", "positive": True}
    table = dsmcore.build({}, texts).collocates("a", measure=["log-dice", measure])
    assert {count > expected for _, count, expected, *_ in table} == {True, False}
    assert all(kept == score * (count > expected) for _, count, expected, score, kept in table)


def test_a_word_without_features_says_so():
    table = dsmcore.build({}, [["a", "b"], ["alone"]]).collocates("alone")
    assert (len(table), table.notes) == (0, ("No feature was counted at all with it.",))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "log"}, "no association measure"),
        ({"measure": "pmii"}, "Did you mean"),
        ({"n": 0}, "at least"),
    ],
)
def test_mistakes(model, options, message):
    with pytest.raises(DsmError, match=message):
        model.collocates("tea", **options)


def test_a_model_without_counts(tmp_path):
    (tmp_path / "vectors.txt").write_text("tea 0.5 1\ncar 2 -1\n")
    with pytest.raises(DsmError, match="counts"):
        dsmcore.build({"corpus": {"format": "glove"}}, tmp_path / "vectors.txt").collocates("tea")
