"""Workbooks as corpora, as metadata and as test sets."""

import csv
import lzma
from datetime import date, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.toolkit import make_stage, read_table
from support.viewing import units, whole

ROWS = [
    ["id", "year", "share", "date", "text"],
    ["a", 1850, 0.1 + 0.2, date(1950, 3, 4), "Dogs bark\nat cats"],
    ["b", 1900.0, None, datetime(2001, 3, 4, 5, 6), "A café opens"],
]
CSV = 'id,year,share,date,text\na,1850,0.3,1950-03-04,"Dogs bark\nat cats"\n'
CSV += "b,1900,,2001-03-04 05:06:00,A café opens\n"


def xlsx(**sheets):
    book = Workbook()  # Its first sheet stays empty.
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := BytesIO())
    return content.getvalue()


def ods(manifest="", **sheets):
    """An ods file from each sheet's rows as XML, in which `@` stands for `table:`."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    tables = "".join(f'<@table @name="{name}">{rows}</@table>' for name, rows in sheets.items())
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>".replace(
        "@", "table:"
    )
    with ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return content.getvalue()


def row(*cells, times=1):
    return f'<@table-row @number-rows-repeated="{times}">{"".join(cells)}</@table-row>'


def cell(text, down=1, across=1):
    spans = f'@number-rows-spanned="{down}" @number-columns-spanned="{across}"'
    return f'<@table-cell office:value-type="string" {spans}><text:p>{text}</text:p></@table-cell>'


def blank(times, kind="table-cell"):
    return f'<@{kind} @number-columns-repeated="{times}"/>'


@pytest.mark.parametrize("top", [[], [["Speeches"], []]])
@pytest.mark.filterwarnings("error")
def test_a_workbook_equals_its_csv(read, top):
    assert whole(read(xlsx(S=top + ROWS), "a.xlsx")) == whole(read(CSV, "a.csv"))


@pytest.mark.filterwarnings("error")
def test_so_does_an_ods_file(read):
    import pandas as pd

    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(content := BytesIO(), engine="odf", index=False)
    assert whole(read(content.getvalue(), "a.ods")) == whole(read(CSV, "a.csv"))


def test_a_merged_cell_of_an_ods_file_holds_for_its_rows_and_its_text_counts_once(read):
    margin, covered = blank(3), blank(1, "covered-table-cell")
    header = row(margin, cell("party"), cell("house"), cell("text"))
    first = [
        row(blank(16384), times=3),
        row(margin, cell("Speeches", across=3), blank(2, "covered-table-cell")),
        f"<@table-header-rows>{header}</@table-header-rows>",
        row(margin, cell("Whig", down=2), cell("Lords", down=3), cell("a b")),
        row(margin, blank(2, "covered-table-cell"), cell("c d", down=2)),
        row(margin, cell("Tory"), covered, covered),
        row(blank(5), cell("e f")),
        row(blank(16384), times=1_000_000),
    ]
    second = header + row(margin, cell("Green"), cell("Commons", down=2), cell("g h"))
    second += row(blank(4), covered, cell("i j"))
    with pytest.warns(DsmWarning, match="line 8: the text is empty"):
        corpus = read(ods(Old="".join(first), New=second), "a.ods")
    assert corpus.metadata["party"] == ["Whig", "Whig", "Tory", "", "Green", ""]
    assert corpus.metadata["house"] == ["Lords", "Lords", "Lords", "", "Commons", "Commons"]
    assert len(corpus) == 10


def test_every_sheet_is_read_or_named(read):
    book = xlsx(Old=[["text"], ["a b"]], Sums=[["n"], [2]], New=[["text"], ["c d"]])
    with pytest.warns(DsmWarning, match="sheet 'Sums' has no text"):
        corpus = read(book, "a.xlsx")
    assert (list(corpus.documents), corpus.metadata["sheet"]) == (
        ["a.xlsx:Old:2", "a.xlsx:New:2"],
        ["Old", "New"],
    )
    assert units(read(book, "a.xlsx", format="xlsx", sheet="new"), "document") == ["c d"]


def test_a_sheet_of_notes_is_no_text(read):
    notes = [["Read this"], ["These speeches were typed in from the printed record."]]
    with pytest.warns(DsmWarning, match="sheet 'About' has no text"):
        assert list(read(xlsx(About=notes, Data=ROWS), "a.xlsx").documents) == ["a", "b"]


def test_metadata_from_one_of_several_sheets(write):
    sheets = {name: [["file", "party"], ["a", name]] for name in ("Whig", "Tory")}
    keys, text = {"metadata": write("m.xlsx", xlsx(**sheets))}, write("a.txt", "a b")
    with pytest.raises(DsmError, match=r"'Whig' and 'Tory' could each be the table.*metadata_sheet"):
        dsmcore.build({"corpus": keys}, text)
    assert dsmcore.build({"corpus": keys | {"metadata_sheet": "Tory"}}, text).corpus.metadata["party"] == [
        "Tory"
    ]


@pytest.mark.parametrize(
    ("task", "rows"),
    [
        ("similarity", [["word1", "word2", "score"], ["dog", "cat", 7.125], ["dog", "ship", 1]]),
        ("analogy", [["dog", "dogs", "cat", "cats"], ["ship", "ships", "boat", "boats"]]),
    ],
)
def test_test_sets(write, task, rows):
    plain, stage = "".join("\t".join(map(str, row)) + "\n" for row in rows), make_stage("task", task)
    assert stage.read(write("t.xlsx", xlsx(S=rows))) == stage.read(write("t.tsv", plain)) != []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xlsx(S=ROWS)[:-200], "damaged"),
        (b"no workbook", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (xlsx(S=[["text"], *[[]] * 4000, {"XFD": "stray"}]), "reaches to XFD4002"),
        (ods(S=row(cell("text")) + row(blank(1), times=4000) + row(blank(16383), cell("x"))), "to XFD4002"),
        (ods("<manifest:encryption-data/>", S="\x07<"), "encrypted"),
        (ods(S=row(cell("a & b"))), "damaged"),
        (ods(S=row(cell("a", down="two"))), "damaged"),
    ],
    ids=["cut", "other", "encrypted", "vast", "vast ods", "encrypted ods", "ill-formed ods", "no number"],
)
def test_unusable_workbooks_are_named(write, content, message):
    with pytest.raises(DsmError, match=rf"bad\.xlsx: .*{message}"):
        read_table(write("bad.xlsx", content))


def test_similarities_are_added_to_a_copy_as_csv(write, tmp_path):
    model = dsmcore.from_matrix([[1.0, 0.0], [1.0, 1.0]], ["dog", "cat"], name="m")
    model.similarities(
        write("p.xlsx", xlsx(S=[["word1", "word2"], ["dog", "cat"]])), output=tmp_path / "o.csv"
    )
    assert (tmp_path / "o.csv").read_text().split() == ["word1,word2,m,missing", "dog,cat,0.707107,"]


def test_the_speakers_of_the_debates(data, write):
    with lzma.open(data / "debates" / "speeches-2006-2022.csv.xz", "rt", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["country"] in ("BRA", "USA", "CHL")]
    lines = "".join(f"{row['country']},{row['session']},{row['year']},a b\n" for row in rows)
    keys = {
        "metadata": data / "debates" / "Speakers_by_session.xlsx",
        "where": {"country": "BRA", "year": 2022},
    }
    corpus = dsmcore.build({"corpus": keys}, write("a.csv", f"country,session,year,text\n{lines}")).corpus
    assert corpus.metadata["Name of Person Speaking"] == ["Jair Bolsonaro"]
