"""`weat`, and `axis` on the uses in a text."""

import json

import numpy as np
import pytest
from scipy import stats

import dsmcore
from dsmcore import DsmError
from dsmcore._base.runtime import running
from dsmcore.model import stored_model
from dsmcore.toolkit import Groups
from dsmcore_builtin.queries.usage.gauges import plain_study, vectors_of
from dsmcore_builtin.queries.usage.studies import types_of
from dsmcore_builtin.shared.association import association, effect_size
from dsmcore_builtin.shared.usage.closeness import Gauge

LISTS = "fish,boat,bank", "coin,loan", "river0,river1", "money0,money1"
ENDS = {"low": "money0,money1", "high": "river0,river1"}


@pytest.mark.parametrize(
    ("names", "published"),
    [
        ("flowers insects pleasant_5 unpleasant_5a", 1.54),
        ("instruments weapons pleasant_5 unpleasant_5a", 1.63),
        ("male_names female_names career family", 1.89),
        ("math arts male_terms female_terms", 0.97),
        ("science arts_2 male_terms_2 female_terms_2", 1.24),
    ],
)
def test_caliskans_effect_sizes(data, names, published):
    lists = json.loads((data / "eval/association/WEAT.json").read_text("utf-8"))
    model = dsmcore.import_vectors(data / "eval/association/weat-word2vec.txt")
    result = model.weat(*(lists[name] for name in names.split()))
    assert result.effect == pytest.approx(published, abs=0.005)
    assert result.low < result.effect < result.high and result.p < 0.05


def test_the_effect_is_the_plain_formulas(eras):
    x, y, a, b = (words.split(",") for words in LISTS)
    scores = [np.mean([eras.similarity(w, p) - eras.similarity(w, q) for p in a for q in b]) for w in x + y]
    result = eras.weat(*LISTS)
    expected = (np.mean(scores[:3]) - np.mean(scores[3:])) / np.std(scores, ddof=1)
    assert (result.effect, result.p, result.groups) == (pytest.approx(expected, abs=1e-4), 0.1, None)
    assert "p cannot fall below 0.1" in result.notes[-1]


@pytest.mark.parametrize(("sizes", "tolerance"), [((4, 7), 1e-12), ((7, 4), 1e-12), ((12, 12), 0.01)])
def test_p_is_scipys(sizes, tolerance):
    x, y = (
        np.random.default_rng(size + shift).normal(shift / 2, 1, size) for shift, size in enumerate(sizes)
    )
    options = {"alternative": "greater", "n_resamples": 50_000, "rng": 0}
    expected = stats.permutation_test((x, y), lambda x, y, axis: x.mean(axis) - y.mean(axis), **options)
    assert association(x, y).p == pytest.approx(expected.pvalue, abs=tolerance)


@pytest.mark.parametrize("gap", [0, 1, 4])
def test_the_effects_interval_covers_that_of_all_such_words(gap):
    samples = np.random.default_rng(gap).normal(size=(500, 2, 10))
    _, low, high = np.transpose([effect_size(x + gap, y) for x, y in samples])
    truth = gap / np.sqrt(1 + gap**2 / 4)
    assert 0.92 <= np.mean((low <= truth) & (truth <= high)) <= 0.98


def test_lists_with_no_spread_get_an_interval():
    effect, low, high = effect_size(np.ones(3), np.zeros(3))
    assert 1.7 < low <= effect <= high < 1.83


def test_lists_come_from_files_and_missing_words_are_named(eras, dsm, tmp_path):
    (tmp_path / "x.txt").write_text("fish\nboat\nbank\nwhale\n")
    command = "weat", "eras", tmp_path / "x.txt", *LISTS[1:], "--store", stored_model(eras).store.root
    printed = json.loads(dsm(*command, "--json").stdout)
    assert printed["effect"] == eras.weat("fish,boat,bank," + "z" * 300, *LISTS[1:]).effect
    assert "Left out of x, as the model lacks them: whale." in printed["notes"]


@pytest.mark.parametrize(
    ("lists", "options", "problem"),
    [
        (("fish,whale", *LISTS[1:]), {}, "x needs 2 or more words.*lacks: whale"),
        (("fish,coin", *LISTS[1:]), {}, "x and y both have coin"),
        (("absent.txt", *LISTS[1:]), {}, "absent.txt"),
        (("fish,once", *LISTS[1:]), {"uses": True}, "each need 2 words that 4 or more documents"),
        (LISTS, {"cluster": "house"}, "4 or more values of 'house'"),
    ],
)
def test_weat_refuses(eras, lists, options, problem):
    with pytest.raises(DsmError, match=problem):
        eras.weat(*lists, **options)


def test_vectors_with_no_text_or_no_differences_are_refused():
    model = dsmcore.from_matrix(np.ones((6, 2)), list("pqrstu"))
    with pytest.raises(DsmError, match="same score"):
        model.weat("p,q", "r,s", "t", "u")
    with pytest.raises(DsmError, match="text"):
        model.axis("p", low="t", high="u", uses=True)


def test_weat_by_group_is_made_of_the_scores_of_axis(eras):
    result = eras.weat("fish,boat,bank,radio", *LISTS[1:], by="year", cut=[1950, 1980, 2007])
    scores = eras.axis(*LISTS[:2], **ENDS, by="year", cut=[1950, 1980, 2007]).column("score")
    words = np.reshape(scores, (5, 4))[:, :3].astype(float)
    *measured, small = result.groups.to_json()
    assert [row["score"] for row in measured] == pytest.approx(words[:3].mean(0) - words[3:].mean(0))
    assert measured[0]["gap"] is None and measured[2]["gap_high"] < 0
    assert set(small.values()) == {"2007–2008", None}
    assert "Too few of the words are used in 2007–2008." in result.groups.notes
    assert any(note.endswith("use them: radio.") for note in result.notes)


def test_axis_over_the_whole_text_and_by_group(eras):
    whole = eras.axis("once", "coin", "fish", **ENDS, uses=True)
    assert whole.columns == ("term", "count", "score", "low", "high")
    fish, coin, once = whole
    assert (fish[:2], once) == (("fish", 90), ("once", 5, None, None, None))
    assert coin[4] < 0 < fish[3] and "no score where fewer than 4 documents" in " ".join(whole.notes)
    with running(threads=1):
        grouped = eras.axis("bank", "radio", **ENDS, by="year", every=30).to_json()
    with running(threads=3):
        assert eras.axis("bank", "radio", **ENDS, by="year", every=30).to_json() == grouped
    first, _, last, absent, start, later = grouped
    assert first["low"] > 0 > last["high"] and last["gap"] == pytest.approx(last["score"] - first["score"])
    assert (absent["score"], start["gap"]) == (None, None) and later["gap_low"] < later["gap_high"]


@pytest.mark.parametrize(
    ("words", "options", "problem"),
    [
        ([], {}, "Name the words"),
        (["bank"], {"metric": "euclidean"}, "Leave out `metric`"),
        (["bank"], {"low": "river0"}, "Both ends of the axis have river0"),
        (["bank"], {"vectors": "other"}, "no model"),
    ],
)
def test_axis_refuses(eras, words, options, problem):
    with pytest.raises(DsmError, match=problem):
        eras.axis(*words, **ENDS | options, uses=True)


def gauged(model, cluster, where):
    """The scores of `bank` in the two houses, and those of its single uses in each."""
    study = plain_study(model, Groups.of(model.corpus, where, "house"), cluster, None)
    direction = vectors_of(model, study, ["coin"])["coin"]
    (usage,) = study.each(types_of(model, ["bank"]), lambda own: own)
    scores, groups = usage.vectors @ direction, study.design.groups[usage.documents]
    return Gauge(study).mean(usage, direction[None]), scores[groups == 0], scores[groups == 1]


def test_with_one_use_in_each_document_the_interval_is_students(eras):
    found, first, _ = gauged(eras, None, None)
    expected = first.mean(), *stats.ttest_1samp(first, 0).confidence_interval()
    assert found.figures[:, 0, 0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.filterwarnings("ignore:`where`")
def test_a_gap_within_the_same_clusters_is_the_paired_test(eras):
    found, first, second = gauged(eras, "writer", {"year": "1950..1969"})
    expected = second.mean() - first.mean(), *stats.ttest_rel(second, first).confidence_interval()
    assert found.gaps.figures[:, 1, 0] == pytest.approx(expected, abs=1e-5)


def test_gaps_between_groups_dealt_by_lot_cover_zero(demo):
    halves = np.random.default_rng(0).integers(2, size=len(demo.corpus.documents))
    study = plain_study(demo, Groups("lot", ("a", "b"), halves), None, None)
    direction, gauge = np.subtract(*vectors_of(demo, study, ["war", "peace"]).values())[None], Gauge(study)
    found = study.each(np.arange(200, 1700, 5), lambda own: gauge.mean(own, direction).gaps.figures)
    _, low, high = np.array(found)[:, :, 1, 0].T
    assert 0.91 <= np.mean((low <= 0) & (high >= 0)) <= 0.99
