"""Metadata as numbers and dates, and `where` on them."""

from datetime import date, datetime, timedelta

import pytest

from dsmcore import DsmError, DsmWarning
from dsmcore.data import dates
from dsmcore.data.dates import Days, quantities
from dsmcore.data.where import Where

DAY = Days(date(2018, 10, 3), date(2018, 10, 3))


def kept(wanted, column):
    where = Where({"date": (wanted,)})
    where.look_ahead(lambda: ([value] for value in column))
    found = [value for value in column if where.keeps([value])]
    where.report()
    return found


@pytest.mark.parametrize(
    "text",
    [
        "2018-10-03",
        "2018/10/3",
        "20181003",
        "2018-10-03T23:19:24.5-05:00",
        "2018-10-03T00:19:24Z",
        "Wed Oct 03 20:19:24 +0000 2018",
        "Wed Oct 03 20:19:24 -0500 2018",
        "Wed, 3 Oct 2018 20:19:24 +0100",
        "October 3rd, 2018 at 8:19 PM",
        "03-Oct-2018",
        "3. Oktober 2018",
        "mer. 3 octobre 2018",
        "3 de octubre de 2018",
        "3 октября 2018 г.",
    ],
)
def test_one_day_in_many_spellings(text):
    assert quantities([text], "date") == [DAY]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("1850", 1850),
        ("0,1234", 0.1234),
        ("Feb 1900", Days(date(1900, 2, 1), date(1900, 2, 28))),
        ("02/1904", Days(date(1904, 2, 1), date(1904, 2, 29))),
        *((text, Days.of_year(1850)) for text in ("c. 1850", "1850-00-00", "week 3, 1850", "March-May 1850")),
        *((text, None) for text in ("", "n.d.", "May", "12:30", "03/04/01", "1200 BC", "-0044-03-15")),
    ],
)
def test_nothing_is_made_up(text, meant):
    assert quantities([text], "date") == [meant]


@pytest.mark.parametrize(("last", "month"), [("25/12/2001", 4), ("12/25/2001", 3)])
def test_a_later_value_settles_the_column(last, month):
    assert quantities(["03/04/2001", last], "date")[0].first.month == month
    assert kept("2001-04-01..", ["03/04/2001", last]) == ["03/04/2001"] * (month == 4) + [last]


@pytest.mark.parametrize("others", [["05/05/2001"], ["25/12/2001", "12/25/2001"]])
def test_an_unsettled_column_is_refused_but_has_years(others):
    column = ["03/04/2001", *others]
    with pytest.raises(DsmError, match="'03/04/2001' in 'date' may have the day or the month first"):
        quantities(column, "date")
    with pytest.raises(DsmError, match="day or the month first"):
        kept("2001-04", column)
    assert kept("2001", [*column, "03/04/2002"]) == column


@pytest.mark.parametrize(
    ("wanted", "inside", "outside"),
    [
        ("..1999", "Sun Oct 10 20:19:24 +0000 1999", "Wed Oct 10 20:19:24 +0000 2018"),
        ("2001", "2001-03-04", "2002-03-04"),
        ("2001-03-04", "2001-03-04 23:59:59", "2001-03-05T00:00:00"),
        ("2001-04-01..2001-04-30", "April 2001", "1 May 2001"),
        ("2001..2001", "20010304", "20020304"),
        ("20010301..20010331", "20010304", "20010404"),
        ("..5000", "17", "20010304"),
        ("a", '["a", "b"]', '["ab", "c"]'),
        ("1..3", "[2, 9]", "[9]"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_what_where_keeps(wanted, inside, outside):
    assert kept(wanted, [outside, inside]) == [inside]


def test_a_date_that_lies_partly_inside_is_mentioned():
    with pytest.warns(DsmWarning, match="no date that is exact enough, as in '2001'"):
        assert kept("2001-06..", ["2001", "2002"]) == ["2002"]


def test_timestamps_are_parsed_once_a_day():
    moments = [datetime(1971, 1, 1) + timedelta(minutes=7 * n) for n in range(2000)]
    before = dates._dates.cache_info().misses
    found = quantities([f"{moment:%a %b %d %H:%M:%S +0000 %Y}" for moment in moments], "date")
    assert [days.first for days in found] == [moment.date() for moment in moments]
    assert dates._dates.cache_info().misses - before == 10


@pytest.mark.parametrize("wanted", ["1990..", "..2010", "2020", "1990-01.."])
@pytest.mark.parametrize(
    ("key", "column"),
    [
        ("date", ["18264", "43831.5"]),
        ("createdAt", ["946684800000"]),
        ("time", ["946684800"]),
        ("date", ["19990304", "20010300"]),
        ("when", ["43831", "2020-02-02"]),
    ],
)
def test_a_count_of_days_or_seconds_is_not_compared_with_a_year(wanted, key, column):
    where = Where({key: (wanted,)})
    with pytest.raises(DsmError, match="is no year or date"):
        [where.keeps([value]) for value in column]


@pytest.mark.parametrize(
    ("key", "wanted"), [("date", "40000.."), ("words", "2000.."), ("time", "2000.."), ("candidate", "2000..")]
)
def test_other_large_numbers_are_compared(key, wanted):
    where = Where({key: (wanted,)})
    assert [where.keeps([value]) for value in ("43831", "1500")] == [True, False]


def test_dates_that_look_like_numbers_among_years():
    assert kept("1990..2010", ["03.1999", "12.2020", "1995", "20010304"]) == ["03.1999", "1995", "20010304"]
    assert kept("3..4", ["3.1999", "3.25", "5"]) == ["3.1999", "3.25"]


def test_a_year_keeps_the_dates_that_give_no_more():
    assert kept("1850", ["c. 1850", "1850?", "1850-03-04", "c. 1851"]) == ["c. 1850", "1850?", "1850-03-04"]
    titles = Where({"title": ("1984",)})
    assert [titles.keeps([title]) for title in ("1984", "Notes on 1984")] == [True, False]
