"""Side tables, and choosing documents with `where`."""

import csv

import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.io.demo import demo_folder
from support.viewing import SAVED, TREEBANK, units

TABLE = """\
file,Party,year,date,lang
a,Whig,1841,1841-12-07,no
b,Whig,1850,1850-01-02,en
c,Free Soil,1852,1852-06-01,en
"""


@pytest.fixture
def chosen(write):
    """The corpus of three files, with their table among them, under some `--set` options."""

    def corpus(*settings, table=TABLE):
        for name in ("a.txt", "b.txt", "in/c.txt"):
            write(f"texts/{name}", f"this is {name[-5]}")
        write("texts/about.csv", table)
        spec = write("spec.yaml", "corpus: {paths: texts, metadata: texts/about.csv}")
        return dsmcore.build(spec, overrides=settings).corpus

    return corpus


@pytest.mark.parametrize(
    ("where", "years"),
    [
        ("{party: whig}", "1841 1850"),
        ("{Party: [Whig, Free Soil], lang: en}", "1850 1852"),
        ("{lang: no}", "1841"),
        ("{party: Free*}", "1852"),
        ("{year: 1850}", "1850"),
        ("{year: {from: 1850, to: 1852}}", "1850 1852"),
        ("{year: {to: 1849}}", "1841"),
        ("{year: 1841..1850}", "1841 1850"),
        ("{year: [1800-1845, 1852..]}", "1841 1852"),
        ("{date: 1850..1851}", "1850"),
        ("{date: {from: 1841-12-08, to: 1852-06}}", "1850 1852"),
        ("{document: in/*}", "1852"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_where(chosen, where, years):
    corpus = chosen(f"corpus.where={where}")
    assert corpus.metadata["year"] == years.split()
    assert [text.split()[-1] for text in units(corpus, "document")] == corpus.metadata["file"]


@pytest.mark.parametrize(
    "table",
    [
        *(save(TABLE) for save in SAVED.values()),
        TABLE.replace(",", ";"),
        f"Who spoke when\n\n{TABLE}",
        "Party,name\nFree Soil,in\\C.TXT\nWhig,a.txt\nWhig,./b.txt\nTory,absent.txt\n",
        "Party,name\nFree Soil,texts/in/c.txt\nWhig,texts/a.txt\nWhig,texts/b.txt\n",
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_side_table_however_it_was_saved(chosen, table):
    assert chosen(table=table).metadata["Party"] == ["Whig", "Whig", "Free Soil"]


@pytest.mark.parametrize(
    ("where", "table", "message"),
    [
        ("{prty: Whig}", TABLE, "have no 'prty'. Did you mean 'Party'"),
        ("{party: Wig}", TABLE, "Nothing meets.*never 'wig'. Did you mean 'whig'"),
        ("{year: 1900..1950}", TABLE, "Nothing meets.*1841, 1850, 1852"),
        ("{year: {since: 1850}}", TABLE, "`from` and `to`"),
        ("{year: {from: then}}", TABLE, "between numbers"),
        ("{}", "file,x\nq,1\n", "names no document, such as 'a.txt'"),
        ("{}", f"{TABLE}a,Tory,1,1,en\n", "line 5: 'a' has a row on line 2"),
    ],
    ids=range(7),
)
def test_mistakes_are_refused(chosen, where, table, message):
    with pytest.raises(DsmError, match=message):
        chosen(f"corpus.where={where}", table=table)


@pytest.mark.parametrize(
    ("where", "table", "message"),
    [
        ("{party: [Whig, Tory]}", TABLE, "never 'tory'"),
        ("{year: 1800..1900}", TABLE.replace(",1852,", ",n.d.,"), "no number or date, as in 'n.d.'"),
        ("{party: Whig}", TABLE.replace("\nc,", "\nd,"), "no row for 1 of the documents, such as 'in/c.txt'"),
    ],
    ids=range(3),
)
def test_nothing_is_left_out_silently(chosen, where, table, message):
    with pytest.warns(DsmWarning, match=message):
        assert list(chosen(f"corpus.where={where}", table=table).documents) == ["a.txt", "b.txt"]


def test_a_files_row_describes_each_of_its_lines(chosen):
    assert list(chosen("corpus.document=line", "corpus.where.year=1850").documents) == ["b.txt:1"]


def test_accents_have_one_spelling_in_names_and_values(write):
    table = write("about.csv", "file,city\ncafé,Ko\u0308ln\ntea,Bonn\n")
    paths = [write(f"{name}.txt", "a b") for name in ("cafe\u0301", "tea")]
    corpus = dsmcore.build({"corpus": {"metadata": table, "where": {"city": "Köln"}}}, paths).corpus
    assert corpus.metadata["file"] == ["café"]


def test_an_edited_table_is_read_again(chosen):
    assert len(chosen("corpus.where.lang=en").documents) == 2
    assert len(chosen("corpus.where.lang=en", table=TABLE.replace(",no", ",en")).documents) == 3


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("conllu", TREEBANK),
        ("csv", "genre,text\nnews,Dogs bark\nblog,The lights shine\n"),
        ("jsonl", '{"text": "Dogs bark"}\n{"genre": "blog", "text": "The lights shine"}\n'),
        ("vertical", '<doc genre="news">\nDogs\n</doc>\n<doc genre="blog">\nThe\nlights\nshine\n</doc>\n'),
    ],
    ids=["conllu", "csv", "jsonl", "vertical"],
)
def test_a_formats_own_metadata(read, format, text):
    corpus = read(text, format=format, where={"genre": "blog"})
    assert (units(corpus, "sentence"), corpus.metadata["genre"]) == (["The lights shine"], ["blog"])


def test_the_whigs_of_the_demo_corpus():
    table, where = demo_folder() / "metadata.csv", {"party": "Whig", "year": {"to": 1849}}
    with table.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["party"] == "Whig" and int(row["year"]) <= 1849]
    corpus = dsmcore.build({"corpus": {"metadata": table, "where": where}}, demo_folder() / "speeches").corpus
    assert list(corpus.documents) == sorted(f"{row['fileid']}.txt" for row in rows) != []


SPEAKERS = "Year,ISO Code,Country,Speaker\n2020,USA,United States,Ann\n2021,USA,United States,Bo\n"
SPEAKERS += "2020,FRA,France,Cy\n"


@pytest.fixture
def debates(write):
    def corpus(content="a b", suffix="txt", table=SPEAKERS, **keys):
        paths = [write(f"{name}.{suffix}", content) for name in ("FRA_75_2020", "USA_75_2020", "USA_76_2021")]
        keys = {"name_pattern": "{country}_{session}_{year}", "metadata": write("m.csv", table), **keys}
        return dsmcore.build({"corpus": keys}, paths).corpus

    return corpus


@pytest.mark.parametrize("key", [None, {"country": "iso code", "year": "Year"}])
@pytest.mark.parametrize(
    ("content", "suffix"),
    [("a b", "txt"), ("id,text\nx,a b\n", "csv"), ("<text id='x'>\na\nb\n</text>\n", "vrt")],
    ids=["text", "csv", "vertical"],
)
@pytest.mark.filterwarnings("ignore:.*repeat an earlier name")
def test_names_of_files_lead_to_rows(debates, content, suffix, key):
    metadata = debates(content, suffix, metadata_key=key, where={"country": "USA"}).metadata
    assert (metadata["session"], metadata["Speaker"]) == (["75", "76"], ["Ann", "Bo"])


def test_a_column_that_differs_from_a_field_only_in_case(debates):
    assert debates(where={"Country": "France"}).metadata["country"] == ["FRA"]


def test_a_key_that_fits_several_rows_is_refused(debates):
    with pytest.raises(DsmError, match="'2020' has a row on line 2 too"):
        debates(table="year,speaker\n2020,Ann\n2020,Cy\n2021,Bo\n")


def test_patterns_of_names(write):
    paths = [write(name, "a b") for name in ("Poe/1845-The-Raven.txt", "Poe/notes.txt")]
    keys = {"name_pattern": "{author}/{year}-*"}
    with pytest.warns(DsmWarning, match="does not fit 1 of the files, such as 'Poe/notes.txt'"):
        corpus = dsmcore.build({"corpus": keys}, paths[0].parents[1]).corpus
    assert dict(corpus.metadata) == {"author": ["Poe", ""], "year": ["1845", ""]}
    for pattern, message in (
        ("{a}_{b}", "fits no file's name"),
        ("{a}{b}", "mark between"),
        ("a", "in braces"),
    ):
        with pytest.raises(DsmError, match=message):
            dsmcore.build({"corpus": {"name_pattern": pattern}}, paths)


def test_the_last_row_settles_the_dates_of_the_first(write):
    path = write("a.csv", "text,other,n,date\na a,b,1,03/04/2001\nc,d,1,04/03/2001\ne,f,1,25/01/2001\n")
    where = {"date": "2001-04"}
    assert units(dsmcore.build({"corpus": {"where": where}}, path).corpus, "document") == ["a a"]
    keys = {"format": "triples", "target": "text", "feature": "other", "count": "n", "where": where}
    assert list(dsmcore.build({"corpus": keys}, path).terms) == ["a a"]


@pytest.mark.filterwarnings("error")
def test_a_stray_code_among_names_does_not_make_their_column_the_key(write):
    table = write("about.csv", "Country,Code,Year,post\nUSA,USA,1990,a\nUnited States,USA,1991,b\n")
    files = [write(f"texts/USA_{year}.txt", "we the people") for year in (1990, 1991)]
    spec = {"corpus": {"metadata": str(table), "name_pattern": "{country}_{year}"}}
    assert dsmcore.build(spec, files).corpus.metadata["post"] == ["a", "b"]


def test_two_columns_of_one_name_are_both_kept(write):
    corpus = dsmcore.build({}, write("a.csv", "text,tag,tag\nwe the people,x,y\n")).corpus
    assert dict(corpus.metadata) == {"tag 2": ["x"], "tag 3": ["y"]}


def test_a_metadata_table_keeps_both_columns_of_one_name(write):
    text, table = write("a.txt", "dog bites man"), write("table.csv", "file,tag,tag\na.txt,x,y\n")
    corpus = dsmcore.build({"corpus": {"metadata": table}}, text).corpus
    assert (list(corpus.metadata["tag 2"]), list(corpus.metadata["tag 3"])) == (["x"], ["y"])
