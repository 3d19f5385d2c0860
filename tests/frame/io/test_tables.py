"""Delimited tables as people save them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsmcore import DsmError, DsmWarning
from dsmcore.io.tables import read_table

PAIRS = [("cat", "dog", 7.5), ("sun", "moon", 6.0), ("tea", "cup", 0.25)]


@pytest.fixture
def table(tmp_path):
    def read(text, **options):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return read_table(tmp_path / "t.csv", **options)

    return read


def scored(sheet):
    return [(*row.cells[-3:-1], sheet.number(row, sheet.width - 1)) for row in sheet]


@pytest.mark.parametrize(
    "text",
    [
        "cat\tdog\t7.5\nsun\tmoon\t6\ntea\tcup\t.25",
        "cat,dog,7.5\r\nsun,moon,6\r\ntea,cup,0.25\r\n",
        "cat  dog 7.5\rsun\tmoon 6\r tea cup 2.5e-1 \r",
        "cat dog 7,5\nsun moon 6,0\ntea cup 0,25\n",
        "\ufeffa;b;score\ncat;dog;7,5\n;;\nsun;moon;6\n\ntea;cup;0,25\n",
        "sep=|\na|b|score\ncat|dog|7.5\nsun|moon|6\ntea|cup|0.25\n",
        '"cat","dog","7,5"\n"sun","moon","6,0"\n"tea","cup","0,25"\n',
        "Ratings,,\nExported,2020,\n,,\na,b,score\ncat,dog,7.5\nsun,moon,6\ntea,cup,0.25\n",
        "Ratings, all of them\n\na\tb\tscore\ncat\tdog\t7.5\nsun\tmoon\t6\ntea\tcup\t0.25\n",
        "My three ratings\n\na b score\ncat dog 7.5\nsun moon 6\ntea cup 0.25\n",
        "a, b, score\ncat, dog, 7.5,\nsun, moon, 6,\na, b, score\ntea, cup, 0.25,\n",
        ",a,b,score\n0,cat,dog,7.5\n1,sun,moon,6\n2,tea,cup,0.25\n",
        '"a" "b" "score"\n"1" "cat" "dog" 7.5\n"2" "sun" "moon" 6\n"3" "tea" "cup" 0.25\n',
        "# a comment\ncat\tdog\t7.5\nsun\tmoon\t6\ntea\tcup\t0.25\n",
    ],
)
@pytest.mark.filterwarnings("error")
def test_one_table_saved_in_many_ways(table, text):
    assert scored(table(text, columns=3)) == PAIRS


def test_a_title_above_no_header_is_mentioned(table):
    with pytest.warns(DsmWarning, match="line 1: read as a title"):
        assert scored(table("Ratings\ncat,dog,7.5\nsun,moon,6\ntea,cup,0.25\n")) == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,1\n\nc,2\nd,e,3\n", "line 3: expected 3 cells separated by commas, found 2"),
        ("c,2\na,b,1\nd,e,3\n", "line 1: expected 3 cells"),
        ("a,b,1\nc,d,2,5\nd,e,3\n", "line 2: expected 3 cells separated by commas, found 4"),
        ("a,b,NA\nc,d,2\ne,f,3\n", "line 1: column 3: expected a number, not 'NA'"),
        ("a,b,\nc,d,2\ne,f,3\n", "line 1: column 3: a number is missing"),
        ("a,b,1x\nc,d,2\ne,f,3\n", "line 1: column 3: expected a number"),
        ("a,b,1\nc,d,1e999\n", "line 2.*too large"),
        ("a\tb\t1,234\nc\td\t12\n", "line 1.*thousands separator"),
        ("a;b;1.234\nc;d;12\n", "line 1.*thousands separator"),
        ('a,b,1\n"c,c",d,1\n"e,f,2\ng,h,3\n', "line 3: a quoted cell"),
        ("\n,,\n", "empty|at least 3"),
        ("a\nb\n", "at least 3 columns"),
    ],
)
def test_faults_name_their_line(table, text, message):
    with pytest.raises(DsmError, match=message):
        scored(table(text, columns=3))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1,234,567", "1,234", "−2", "1 000"], [1234567, 1234, -2, 1000]),
    ],
)
def test_other_numbers_settle_an_ambiguous_one(table, cells, numbers):
    sheet = table("".join(f"w\t{cell}\n" for cell in cells))
    assert [sheet.number(row, 1) for row in sheet] == numbers


def test_a_lone_quote_is_a_token_however_late_it_comes(table):
    rows = list(table("a\tb\t1\n" * 300 + '"\tc\t2\nd\te\t3\n"\tf\t4\n'))
    assert [row.cells for row in rows[300:]] == [['"', "c", "2"], ["d", "e", "3"], ['"', "f", "4"]]


def test_exact_cells_keep_their_blanks(table):
    sheet = table('\ufeff a,1\n"b\n",2\n\ufeffc, 3\n', exact=True)
    assert [(row.cells[0], sheet.number(row, 1)) for row in sheet] == [(" a", 1), ("b\n", 2), ("\ufeffc", 3)]


def test_columns_by_name_or_number(table):
    sheet = table("Word 1,CLASS\ncat,animal\n", names=["class"])
    assert [sheet.column("word_1"), sheet.column("class"), sheet.column(2), sheet.find("x")] == [
        0,
        1,
        1,
        None,
    ]
    with pytest.raises(DsmError, match=r"no column 'klass'.*Word 1, CLASS"):
        sheet.column("klass")
    assert not table("cat,animal\noak,tree\n", names=["class"]).header


@given(
    st.lists(st.text('ab ,;\t"\n', min_size=1).map(lambda text: f"x{text}x"), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(table, texts, separator):
    rows, written = [[str(number), text, "z"] for number, text in enumerate(texts)], io.StringIO()
    csv.writer(written, delimiter=separator).writerows([["id", "text", "more"], *rows])
    sheet = table(written.getvalue(), columns=1, header=True, names=["text"])
    assert [row.cells for row in sheet] == rows


def test_every_real_table_agrees_with_pandas(data):
    import pandas as pd

    files = *data.glob("eval/*/*"), *data.glob("wordspace/*.tsv")
    others = "association", "attachment", "compounds", "entailment", "fit"  # In formats of their own.
    paths = [path for path in files if path.suffix != ".xz" and path.parent.name not in others]
    assert len(paths) > 20
    for path in paths:
        options = {"sep": ","} if path.suffix == ".csv" else {"sep": "\t", "quoting": csv.QUOTE_NONE}
        header = None if path.name.startswith("EN-") else 0
        expected = pd.read_csv(path, header=header, dtype=str, keep_default_na=False, **options)
        rows = [[cell.strip() for cell in row] for row in expected.to_numpy().tolist()]
        assert [row.cells for row in read_table(path, names=["word", "id"])] == list(filter(any, rows)), path
