"""Metadata on the command line and in the REPL: KEY=VALUE, Tab, and the columns in `dsm show`."""

import json
import shlex

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import dsmcore
from dsmcore.cli.repl.completion import Completions
from dsmcore.cli.repl.session import Session
from dsmcore.manage.columns import columns_table
from support.authors import LETTERS, build


@pytest.fixture
def model(tmp_path):
    return build(tmp_path)


@pytest.mark.parametrize(
    ("typed", "where"),
    [
        ("--where 'author=Smith, John'", {"author": "Smith, John"}),
        ('--where author="Ann Lee" --where year=1910..', {"author": "Ann Lee", "year": "1910.."}),
        ("--where year=1901 --where year==1903", {"year": [1901, 1903]}),
        ("--where year=1901 --where YEAR=1903", {"year": [1901, 1903]}),
        ("--where 'year = 1901'", {"year": 1901}),
    ],
)
def test_each_face_chooses_the_same_documents(model, dsm, typed, where):
    expected = model.frequencies("the", where=where).to_json()
    assert json.loads(dsm("frequencies", "letters", "the", "--json", *shlex.split(typed)).stdout) == expected
    assert json.loads(dsm("repl", "letters", input=f"frequencies the --json {typed}").stdout) == expected


def test_periods_and_another_model(model, dsm, tmp_path):
    printed = dsm("frequencies", "letters", "war", "--by=year", "--cut=1905", "--cut=1915", "--json").stdout
    assert json.loads(printed) == model.frequencies("war", by="year", cut=[1905, 1915]).to_json()
    other = build(tmp_path, [each | {"words": each["words"][:15]} for each in LETTERS], "other")
    printed = dsm("keywords", "letters", "--against", "other", "--json").stdout
    assert json.loads(printed) == model.keywords(against=other).to_json()
    assert "write KEY=VALUE" in dsm("keywords", "letters", "--against", "Whig").stderr


@pytest.mark.parametrize("typed", ["year>=1900", "year >= 1900", "year>1900", "year!=1900", "1900", "=1900"])
def test_a_comparison_is_refused_with_an_example(model, dsm, typed):
    result = dsm("frequencies", "letters", "--where", typed)
    assert (result.exit_code, "year=1900.." in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("frequencies war --by ", ["id", "author", "year"]),
        ("frequencies --where a", ["author="]),
        ("keywords --against author=A", ['"author=Ann Lee"']),
    ],
)
def test_tab_offers_columns_and_values(model, line, expected):
    found = Completions(Session(None, "letters")).get_completions(Document(line), CompleteEvent())
    assert [completion.text for completion in found] == expected


def test_show_sums_up_each_column():
    table = columns_table(
        {
            "year": ["1900", "NA", "980", "1900"],
            "date": ["25.12.2001", "03.04.2001", "2002-01-01T10:00:00Z", ""],
            "party": ["Tory", "Whig", "whig", "n/a"],
            "tags": ['["a", "b"]', '["b"]', "[]", "b"],
            "file": ["1790-Washington-1", "1791-Washington-1", "1792-Washington-1", "x" * 99],
        }
    )
    assert table == [
        ("year", 2, 1, "980..1900"),
        ("date", 3, 1, "2001-04-03..2002-01-01"),
        ("party", 2, 1, "Whig (2), Tory (1)"),
        ("tags", 2, 1, "b (3), a (1)"),
        ("file", 4, 0, "1790-Washington-1, 1791-Washington-1, …"),
    ]


def test_the_demos_columns_fit_a_narrow_screen(demo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    table = dsmcore.show(demo).metadata
    assert table.column("column") == list(demo.corpus.metadata)
    assert max(map(len, repr(table).splitlines())) <= 80
