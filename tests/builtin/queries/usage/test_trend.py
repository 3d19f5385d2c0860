"""`trend`, and the pictures of it and of `contrast`."""

import csv
import json
import warnings
from itertools import combinations

import numpy as np
import pytest

from dsmcore import DsmError, DsmWarning
from dsmcore._base.runtime import running
from dsmcore.model import stored_model
from dsmcore.toolkit import Picture

DATED = {"writer": [f"w{number}" for number in range(9)]}


def rows(result, term):
    return [row for row in result.periods.to_json() if row["term"] == term]


def test_a_word_that_moves_and_one_that_stays(eras):
    result = eras.trend("bank", "dog", every=30, toward="fish,coin")
    first, middle, last = rows(result, "bank")
    assert [row["group"] for row in (first, middle, last)] == ["1920–1949", "1950–1979", "1980–2008"]
    assert 0 == first["effect"] < middle["low"] < middle["high"] < last["low"] > 5 * last["drift"]
    assert first["toward_fish_low"] > middle["toward_fish_high"] > last["toward_fish_high"]
    assert first["toward_coin_high"] < middle["toward_coin_low"] < last["toward_coin_low"]
    assert {word[:5] for word in first["nearest"]} == {"river"}
    assert {word[:5] for word in last["nearest"]} == {"money"}
    assert all(row["high"] < 0.05 for row in rows(result, "dog"))
    assert any("1 document is left out" in note for note in result.notes)


def test_it_agrees_with_contrast_and_frequencies(eras):
    options = {"by": "year", "cut": 1965}
    table, tested = eras.trend("bank", **options).periods, eras.contrast("bank", **options).words
    counted = eras.frequencies("bank", **options)
    for name in "effect", "low", "high":
        assert table.column(name)[1] == pytest.approx(tested.column(name)[0])
    assert table.column("count") == counted.column("count")
    for ours, theirs in ("per_million", "per_million"), ("per_million_low", "low"):
        assert table.column(ours) == pytest.approx(counted.column(theirs))


def test_a_nearest_word_has_the_closeness_that_toward_gives(eras):
    _, group, word, *figures = eras.trend("bank", every=30, n=2).nearest[-1]
    last = rows(eras.trend("bank", every=30, toward=word, n=0), "bank")[-1]
    assert (last["group"], last["nearest"]) == (group, [])
    assert [last[f"toward_{word}{end}"] for end in ("", "_low", "_high")] == pytest.approx(figures, abs=1e-6)


def test_any_number_of_threads_gives_the_same(eras):
    def answers():
        return eras.trend("bank", every=30, toward="coin", cluster="writer").to_json()

    with running(threads=1):
        alone = answers()
    with running(threads=3):
        assert answers() == alone


def test_what_cannot_be_known_is_said_and_gets_no_number(eras):
    result = eras.trend("radio", "=rare", "once", every=30, toward="coin")
    absent, start, _ = rows(result, "radio")
    assert (absent["count"], absent["effect"], absent["toward_coin"], start["effect"]) == (0, None, None, 0)
    unknown = rows(result, "=rare") + rows(result, "once")
    assert {row[name] for row in unknown for name in ("effect", "high", "drift", "toward_coin")} == {None}
    said = " ".join(result.notes)
    assert "'radio' does not occur in 1920–1949." in said and "'radio' are from 1950–1979" in said
    assert "'once' is too rare to measure in 1920–1949: fewer than 4 documents" in said
    lone = eras.trend("radio", cut=1950)
    assert lone.periods.column("effect") == [None, None] and lone.periods.column("nearest")[1]
    assert "only 1950–2008 has enough uses" in " ".join(lone.notes)


def test_many_periods_get_the_drift_at_even_steps(eras):
    result = eras.trend("bank", every=5, n=0)
    known = [place for place, drift in enumerate(result.periods.column("drift")) if drift is not None]
    assert (len(result.periods), len(known), known[0], known[-1]) == (18, 12, 1, 17)
    assert "rough, as they start from 5 uses" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("words", "options", "problem"),
    [
        ([], {"every": 30}, "Name a word"),
        (["bank"], {}, "Too few documents.*`cut` or `every`"),
        (["bank"], {"by": None}, "Name the column"),
        (["bank"], {"cut": 1800}, "nothing to compare"),
        (["bank"], {"every": 30, "toward": "coyn"}, "Did you mean.*coin"),
        (["bank"], {"every": 30, "cluster": "house"}, "Too few values of 'house'"),
    ],
)
def test_refusals(eras, words, options, problem):
    with pytest.raises(DsmError, match=problem):
        eras.trend(*words, **options)


def test_the_commands_print_and_write_what_python_gives(eras, dsm, tmp_path):
    options = "eras", "bank", "=rare", "--every", 30, "-n", 3, "--store", stored_model(eras).store.root
    result = eras.trend("bank", "=rare", every=30, n=3)
    assert json.loads(dsm("trend", *options, "--json").stdout) == json.loads(json.dumps(result.to_json()))
    assert "the start" in dsm("trend", *options, "-o", tmp_path / "table.csv").stdout
    dsm("plot", "trend", *options, "-o", tmp_path / "drawn.csv")
    text = (tmp_path / "table.csv").read_text("utf-8")
    assert text == (tmp_path / "drawn.csv").read_text("utf-8")
    written = list(csv.DictReader(text.splitlines()))
    assert (float(written[2]["effect"]), written[3]["term"]) == (result.periods.column("effect")[2], "'=rare")


def drawn_texts(picture):
    """The words that stand in the panels, once it is checked that none covers another."""
    picture.draw_without_rendering()
    texts = [text for axes in picture.axes for text in axes.texts if text.get_text()]
    assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in combinations(texts, 2))
    return [text.get_text() for text in texts]


def test_the_picture_of_a_trend_shows_its_table(eras):
    with warnings.catch_warnings(action="error", category=DsmWarning):
        picture = eras.plot_trend("bank", every=30, toward=["fish", "$x$"], where=DATED, n=3)
    table = eras.trend("bank", every=30, toward=["fish", "$x$"], where=DATED, n=3).periods
    assert picture.table == table.rows
    panels = ["per_million"], ["effect"], ["toward_fish", "toward_$x$"]
    for axes, names in zip(picture.axes, panels, strict=False):
        lines = [list(line.get_ydata()) for line in axes.lines]
        assert all(table.column(name) in lines for name in names)
    band = picture.axes[1].collections[0].get_paths()[0].vertices[:, 1]
    assert set(band) == {*table.column("low"), *table.column("high")}
    assert drawn_texts(picture) == [word for words in table.column("nearest") for word in words]
    assert [text.get_text() for text in picture.axes[2].get_legend().texts] == ["fish", "$x$"]


@pytest.mark.parametrize("options", [{"every": 30}, {"by": "house"}])
def test_a_picture_warns_of_what_it_cannot_draw(eras, options):
    with pytest.warns(DsmWarning) as said:
        picture = eras.plot_trend("once", "=rare", toward="coin", **options)
    assert any("'once' does not occur" in str(warning.message) for warning in said)
    assert drawn_texts(picture) == [] and len(picture.axes) == 2


def test_the_picture_of_a_contrast_shows_its_table(eras, tmp_path):
    words, options = ("bank", "$x$", "radio"), {"by": "year", "cut": 1950, "where": DATED}
    with pytest.warns(DsmWarning) as said:
        picture = eras.plot_contrast(*words, **options)
    assert ["'radio' has no figures" in str(warning.message) for warning in said] == [True]
    tested = eras.contrast(*words, **options).words
    assert [row[: len(tested.columns)] for row in picture.table] == tested.rows
    bars = np.array(picture.axes[0].collections[0].get_segments())[..., 0]
    assert bars.T.tolist() == [tested.column("low")[:2], tested.column("high")[:2]]
    filled = next(line for line in picture.axes[0].lines if line.get_label().startswith("differs"))
    assert list(filled.get_xdata()) == tested.column("effect")[:1]
    texts = drawn_texts(picture)
    assert texts[0] == "too few uses" and texts[1].startswith(picture.table.column("leans_1920–1948")[0][0])
    picture.save(tmp_path / "numbers.tsv")
    header, bank, *_ = (
        line.split("\t") for line in (tmp_path / "numbers.tsv").read_text("utf-8").splitlines()
    )
    assert (tuple(header), bank[-1]) == (picture.table.columns, ", ".join(picture.table[0][-1]))


@pytest.mark.filterwarnings("ignore::dsmcore.DsmWarning")
def test_pictures_of_a_ranking_and_of_nothing(eras):
    ranked = eras.plot_contrast(by="year", cut=1965, n=3)
    assert [text.get_text() for text in ranked.axes[0].get_yticklabels()] == ranked.table.column("term")
    assert (ranked.table[0][0], len(ranked.table)) == ("bank", 3) and all(row[-1] for row in ranked.table)
    assert drawn_texts(eras.plot_contrast("once", by="house")) == ["too few uses"]
    with pytest.raises(DsmError, match="holds 60 words"):
        eras.plot_contrast(by="house", n=61)


def test_any_picture_saves_its_numbers(eras, tmp_path):
    (picture := eras.plot_map("=rare", "bank", "coin")).save(tmp_path / "map.csv")
    header, first, *_ = csv.reader((tmp_path / "map.csv").read_text("utf-8").splitlines())
    assert (tuple(header), first[0], float(first[-1])) == (
        picture.table.columns,
        "'=rare",
        picture.table[0][-1],
    )
    with pytest.raises(DsmError, match="no table of numbers"):
        Picture().save(tmp_path / "none.csv")
