"""Text in tables and in JSON Lines."""

import csv
import json

import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.errors import NoTextError
from support.viewing import SAVED, labels, units, whole

CSV = 'id,year,text\na,1850,"Yes, ""we"" can"\nb,1900,null and NA\n'
JSONL = r"""{"id": "a", "year": 1850, "text": "Yes, \"we\" can"}
{"text": "null and NA", "id": "b", "year": 1900}
"""


def check(corpus):
    assert units(corpus, "document") == ['Yes , " we " can', "null and NA"]
    assert (list(corpus.documents), corpus.metadata["year"]) == (["a", "b"], ["1850", "1900"])


@pytest.mark.parametrize(("format", "text"), [("csv", CSV), ("jsonl", JSONL)], ids=["csv", "jsonl"])
@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.filterwarnings("error")
def test_files_however_they_were_saved(read, format, text, saved):
    check(read(SAVED[saved](text), format=format))


@pytest.mark.parametrize(
    "text",
    [
        'id\tyear\ttext\na\t1850\tYes, "we" can\nb\t1900\tnull and NA\n',
        'ID;year;Text\n;;\na;1850;"Yes, ""we"" can"\nb;1900;null and NA\n',
        f"Speeches\n{CSV}",
        f"Speeches, all of them\n\n{CSV}",
        f"Speeches,,\n,,\n{CSV}",
        f"Speeches,exported,today\n{CSV}",
        CSV.replace(" can", "\ncan"),
    ],
)
@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_separators_titles_and_case(read, text, format):
    check(read(text, format=format))


def test_a_title_above_json_lines(read):
    with pytest.warns(DsmWarning, match="line 1: read as a title"):
        check(read(f"Speeches\n{JSONL}", format="jsonl"))


def test_named_and_numbered_text_columns(read):
    corpus = read("title,body\nOne,two three\n", format="csv", text=["title", "body"])
    assert (units(corpus, "paragraph"), list(corpus.documents)) == (["One", "two three"], ["file.txt:2"])
    assert labels(read("x\ta b\ny\tc\n", format="csv", header=False, text=2)) == ["a", "b", "c"]
    assert labels(read("text\nyes, sir\nno, sir\n", format="csv")) == ["yes", ",", "sir", "no", ",", "sir"]
    nested = read('{"post": {"body": "a b", "tags": [1]}}', format="jsonl", text="post.Body")
    assert (labels(nested), dict(nested.metadata)) == (["a", "b"], {"post.tags": ["[1]"]})


def test_rows_as_turns(read):
    rows = "call,who,text\n1,Ann,hi\n1,Ann,Bob\n1,Bob,hello\n2,Bob,bye now\n"
    corpus = read(rows, format="csv", speaker="who", id="call")
    assert (units(corpus, "turn"), list(corpus.documents)) == (["hi Bob", "hello", "bye now"], ["1", "2"])


def test_an_empty_text_is_mentioned(read):
    with pytest.warns(DsmWarning, match=r"line 3: the text is empty \(1 such"):
        corpus = read("id,text\na,x y\nb,\n", format="csv")
    assert whole(corpus)["units"]["document"] == [0, 2, 2]


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("csv", f"{CSV}c,1950,one, two\n", "line 4: expected 3 cells.*found 4"),
        ("csv", f'{CSV}c,1950,"one, two\nd,1960,three\n', "line 4: a quoted cell"),
        ("csv", "id,text\n", "no text"),
        ("jsonl", f'{JSONL}{{"text": "a\n', "line 3: this is not JSON"),
        ("jsonl", f'{JSONL}{{"texts": "a"}}\n', "line 3: .*no field 'text'"),
        ("jsonl", f'{JSONL}{{"text": ["a"]}}\n', "line 3: .*must hold text"),
        ("jsonl", '[{"text": "a"}]', "line 1: this is not an object"),
        ("jsonl", '{"a":' * 5000 + "1" + "}" * 5000, "line 1: .*nested too deeply"),
    ],
    ids=lambda value: value[-25:],
)
def test_faults_name_their_place(read, format, text, message):
    with pytest.raises(DsmError, match=message):
        read(text, format=format)


def test_semcor_sentences_equal_a_plain_reading(data):
    path = data / "wordspace" / "SemCorWSD.tsv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for column in ("sentence", "lemma"):
        spec = {"corpus": {"format": "csv", "text": column}, "tokenizer": "whitespace"}
        corpus = dsmcore.build(spec, path).corpus
        assert units(corpus, "document") == [" ".join(row[column].split()) for row in rows]
        assert corpus.metadata["sense"] == [row["sense"] for row in rows]


OBJECTS = [json.loads(line) for line in JSONL.splitlines()]
BY_COLUMN = {key: [item[key] for item in OBJECTS] for key in OBJECTS[0]}
PROSE = "the dog barks at the old cat"


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OBJECTS, indent=2),
        json.dumps({"count": 2, "tags": ["x"], "result": {"speeches": OBJECTS}}),
        json.dumps(BY_COLUMN),
        json.dumps({key: dict(enumerate(column)) for key, column in BY_COLUMN.items()}),
        json.dumps({item["id"]: item for item in OBJECTS}),
        JSONL,
    ],
    ids=["list", "held", "columns", "pandas", "by id", "lines"],
)
@pytest.mark.filterwarnings("error")
def test_shapes_of_json(read, text):
    check(read(text, "a.json"))


def test_json_strings_and_one_object(read):
    assert list(read('["a b", "c d"]', "a.json").documents) == ["a.json:1", "a.json:2"]
    one = read(json.dumps({"text": "a b", "replies": [{"text": PROSE}]}), "a.json")
    assert units(one, "document") == ["a b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"text": "a"},\n{"text": }]', "line 2: this is not JSON"),
        ('[{"text": "a"}, {"txt": "b"}]', "item 2: there is no field 'text'"),
        (json.dumps({"train": OBJECTS, "test": OBJECTS}), "'train' or 'test'"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(4),
)
def test_faults_in_json(read, text, message):
    with pytest.raises(DsmError, match=message):
        read(text, "a.json")


@pytest.mark.parametrize(
    ("table", "text"),
    [
        (f"who,when,said\nJohn Tyler,Wed Oct 10 20:19:24 +0000 2018,{PROSE}\n", PROSE),
        ("party,body\nFree Soil,dogs bark\n", "dogs bark"),
        (f"summary,Text\n{PROSE},a b\n", "a b"),
    ],
)
def test_the_text_column_is_found(read, table, text):
    assert units(read(table, "a.csv"), "document") == [text]


def test_two_candidates_are_named_with_advice_that_works(write):
    path = write("a.csv", f"question,the answer\n{PROSE},{PROSE} too\n")
    with pytest.raises(DsmError, match="'the answer' or 'question'") as caught:
        dsmcore.build("ppmi-svd", path)
    corpus = dsmcore.build({}, path, overrides=[str(caught.value).split('"')[1]]).corpus
    assert units(corpus, "document") == [f"{PROSE} too"]


@pytest.mark.parametrize(
    "table", ["id,who\na,John Tyler\n", f"file,topic\na.txt,{PROSE}\n", f"id,title\na,{PROSE}\n"]
)
def test_a_table_about_other_files_has_no_text(read, table):
    with pytest.raises(NoTextError, match=r"corpus\.metadata"):
        read(table, "a.csv", format="csv")


def test_a_first_text_is_not_taken_for_a_heading(read):
    with pytest.raises(DsmError, match="may be a heading or the first text"):
        read(f"{PROSE}\n{PROSE} too\n", "a.csv")
    assert len(read(f"{PROSE}\n{PROSE} too\n", "a.csv", header=False).documents) == 2


def test_fields_of_their_own_are_refused_early(read):
    lines = "".join(f'{{"text": "a b", "field{n}": 1}}\n' for n in range(20_000))
    with pytest.raises(DsmError, match=r"first 2,237 documents.*2,237 fields"):
        read(lines, "a.jsonl")
