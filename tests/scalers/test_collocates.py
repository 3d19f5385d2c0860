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
