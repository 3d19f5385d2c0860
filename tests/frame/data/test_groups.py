"""Choosing and grouping the documents of a stored corpus."""

import numpy as np
import pytest
from attrs import evolve

from dsmcore.errors import DsmError, DsmWarning
from dsmcore.stages import Corpus
from dsmcore.toolkit import Groups, chosen_documents


def corpus(**columns):
    size = len(next(iter(columns.values())))
    return evolve(Corpus.of_tokens([["a"]] * size), metadata=columns)


def named(groups):
    return [groups.labels[group] if group >= 0 else None for group in groups.of_document]


SPEECHES = corpus(
    year=["1899", "1900", "1790", "1925", "", "1924.0"], Party=["Whig", "whig ", "Tory", "", "Tory", "Tory"]
)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ({"party": "WHIG"}, [0, 1]),
        ({"party": ["Whig", "Tory"], "year": 1924}, [5]),
        ({"year": range(1899, 1901)}, [0, 1]),
        ({"document": "3"}, [2]),
        (None, [0, 1, 2, 3, 4, 5]),
    ],
)
@pytest.mark.filterwarnings("ignore:`where`")
def test_where_takes_what_a_spec_takes(where, kept):
    assert chosen_documents(SPEECHES, where).nonzero()[0].tolist() == kept


def test_values_in_any_case_are_one_group_and_missing_ones_are_said():
    groups = Groups.of(SPEECHES, by="party")
    assert named(groups) == ["Whig", "Whig", "Tory", None, "Tory", "Tory"]
    assert (groups.column, groups.places) == ("Party", None)
    assert groups.notes == ("1 document is left out, with no value in 'Party'.",)


def test_numbers_are_in_their_own_order():
    groups = Groups.of(corpus(session=["10", "9", "100", "9.0"]), by="session")
    assert (groups.labels, groups.places.tolist()) == (("9", "10", "100"), [9, 10, 100])


@pytest.mark.parametrize(
    ("periods", "labels"),
    [
        ({"cut": [1900]}, ["1790–1899", "1900–1925", "1790–1899", "1900–1925", None, "1900–1925"]),
        ({"cut": ["1925", "1800"]}, ["1899–1924", "1899–1924", "1790", "1925", None, "1899–1924"]),
        ({"every": 25}, ["1899", "1900–1924", "1790", "1925", None, "1900–1924"]),
    ],
)
@pytest.mark.filterwarnings("ignore:`where`")
def test_a_cut_starts_a_period_whose_name_chooses_it(periods, labels):
    groups = Groups.of(SPEECHES, by="year", **periods)
    assert named(groups) == labels
    for place, label in enumerate(groups.labels):
        assert (chosen_documents(SPEECHES, {"year": label}) == (groups.of_document == place)).all()


def test_dates_are_cut_by_day_or_by_year():
    dates = corpus(date=["10.09.2001", "11.09.2001", "25.12.2002", "2001", "n.d."])
    by_day = Groups.of(dates, by="date", cut="2001-09-11")
    assert named(by_day) == ["2001-09-10", *["2001-09-11..2002-12-25"] * 2, None, None]
    assert "2 documents are left out" in by_day.notes[0]
    assert named(Groups.of(dates, by="date", every=1)) == ["2001", "2001", "2002", "2001", None]
    unclear = corpus(date=["03/04/2001", "05/06/2002"])
    assert named(Groups.of(unclear, by="date", cut=2002)) == ["2001", "2002"]
    with pytest.raises(DsmError, match="day or the month first"):
        Groups.of(unclear, by="date", cut="2001-04-01")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "yaer"}, "no column 'yaer'. Did you mean 'year'"),
        ({"where": {"speaker": "x"}}, "They have: document, year, Party"),
        ({"where": {"party": "Wig"}}, "Nothing meets all of `where`.*Did you mean 'whig'"),
        ({"where": "party=Whig"}, "maps columns to values"),
        ({"cut": [1900]}, "Name it with `by`"),
        ({"by": "year", "cut": ["1900,1950,2000"]}, "takes one number"),
        ({"by": "year", "every": 0}, "above 0"),
        ({"by": "year", "every": "ten"}, "a number above 0"),
        ({"where": {"party": "Whig,Tory"}}, "give a list, or repeat the option"),
        ({"where": {"document": ""}}, "document is never empty"),
        ({"by": "party", "every": 10}, "None of the documents has a number or date in 'Party'"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(DsmError, match=message):
        Groups.of(SPEECHES, **options)


def test_a_document_is_in_one_group():
    assert Groups.of(corpus(tags=['["a"]', "a", "[]"]), by="tags").of_document.tolist() == [0, 0, -1]
    with pytest.raises(DsmError, match="--where tags=a"):
        Groups.of(corpus(tags=['["a", "b"]']), by="tags")


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (["Whig", "NA", "n/a", " ", "None", "Nan", "NaN"], ("Nan", "None", "Whig")),
        (["ZA", "NA", "BW", "N/A"], ("BW", "NA", "ZA")),
        (["10", "NA", "9", "none", "n.d."], ("9", "10")),
    ],
)
def test_a_mark_for_no_value_is_no_group(values, labels):
    groups = Groups.of(corpus(column=values), by="column")
    assert groups.labels == labels
    assert groups.notes[0].startswith(f"{len(values) - len(labels)} document")


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"year": "1900.."}, "left out where year is empty"),
        ({"year": ["1800..", "..1900"]}, "For those in both, write 1800..1900"),
    ],
)
@pytest.mark.filterwarnings("ignore:`where`")
def test_a_doubtful_choice_gets_a_warning(where, message):
    with pytest.warns(DsmWarning, match=message):
        chosen_documents(SPEECHES, where)


def test_a_cut_that_divides_nothing_is_said():
    groups = Groups.of(SPEECHES, by="year", cut=np.int64(19000))
    assert groups.notes[-1] == "A `cut` leaves a period with no document. There are: 1790–1925."


def test_timestamps_go_by_their_days_and_years_are_whole():
    posts = corpus(posted=["2001-03-31T23:59:00Z", "2001-04-01 00:01", "2002-01-01T10:00:00+02:00"])
    assert Groups.of(posts, by="posted", cut="2001-04").labels == ("2001-03-31", "2001-04-01..2002-01-01")
    with pytest.raises(DsmError, match="whole years"):
        Groups.of(posts, by="posted", every=0.25)
