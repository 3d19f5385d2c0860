"""CoNLL-U and vertical text."""

import re
from collections import Counter

import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning
from support.viewing import SAVED, TREEBANK, labels, units, whole

VERTICAL = """\
<?xml version="1.0"?>
<text id="one" year='1850' title="R&amp;D > all">
<p>
<s n="1">
Dogs\tNNS\tdog
bark\tVVP\t<unknown>
<g/>
.\tSENT\t.
</s>
<s>
&lt;\tSYM\t&lt;
<\tSYM\t<
New York\tNP\tNew York
</s>
</p>
<p>
<s>
#\tSYM\t#
</s>
</p>
</text>
<text id="two" year="1900">
<u who="Ann">
Yes\tUH\tyes
</u>
</text>
"""
FILES = {"conllu": TREEBANK, "vertical": VERTICAL}


def test_everything_in_a_treebank(read):
    corpus = read(TREEBANK, format="conllu", attributes=["Sense", "number"])
    assert units(corpus, "sentence") == ["Dogs do n't light fires .", "New York sleeps", "The lights shine"]
    assert corpus.text(0, 6) == "Dogs don't light fires. "
    assert corpus.heads.tolist() == [3, 2, 1, 0, -1, -2, 1, 1, 0, 1, 1, 0]
    assert [labels(corpus, name)[4] for name in ("lemma", "pos", "tag", "relation", "Sense", "number")] == [
        "fire", "NOUN", "NNS", "obj", "fire.2", "Plur",
    ]  # fmt: skip
    assert [corpus.offsets[unit].tolist() for unit in ("paragraph", "turn")] == [[0, 6, 9, 12]] * 2
    assert (list(corpus.documents), dict(corpus.metadata)) == (
        ["first", "second"],
        {"genre": ["news", "blog"]},
    )


def test_everything_in_vertical_text(read):
    corpus = read(VERTICAL, format="vertical")
    assert units(corpus, "sentence") == ["Dogs bark .", "< < New York", "#", "Yes"]
    assert labels(corpus, "lemma") == ["dog", "bark", ".", "<", "<", "New York", "#", "yes"]
    assert (corpus.text(0, 3), corpus.offsets["paragraph"].tolist()) == ("Dogs bark. ", [0, 6, 7, 8])
    assert list(corpus.documents) == ["one", "two"]
    assert (corpus.metadata["year"], corpus.metadata["title"]) == (["1850", "1900"], ["R&D > all", ""])


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.filterwarnings("error")
def test_files_however_they_were_saved(read, format, saved):
    assert whole(read(SAVED[saved](FILES[format]), format=format)) == whole(
        read(FILES[format], format=format)
    )


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize("title", ["Corpus", "My little corpus", "1999 speeches, tagged"])
def test_a_title_is_mentioned(read, format, title):
    with pytest.warns(DsmWarning, match=f"line 1: read as a title.*{title}"):
        titled = read(f"{title}\n\n{FILES[format]}", format=format)
    assert whole(titled) == whole(read(FILES[format], format=format))


def test_spaces_for_tabs(read):
    assert whole(read(TREEBANK.replace("\t", "  "), format="conllu")) == whole(
        read(TREEBANK, format="conllu")
    )
    spaced = read("a DT a\ndog NN dog\n</s>\n", format="vertical", columns=["word", "pos", "lemma"])
    assert labels(spaced, "pos") == ["DT", "NN"]


def test_treetagger_has_no_sentence_marks(read):
    corpus = read("Hi\tUH\thi\n!\tSENT\t!\nGo\tVV\tgo\n\nnow\tRB\tnow\n", format="vertical")
    assert units(corpus, "sentence") == ["Hi !", "Go", "now"]


@pytest.mark.filterwarnings("error")
def test_lemmas_may_come_before_tags(read):
    swapped = re.sub(r"\t(.*)\t(.*)", r"\t\2\t\1", VERTICAL)
    assert whole(read(swapped, format="vertical")) == whole(read(VERTICAL, format="vertical"))
    twice = "Dogs\tdog\tdogs\nbark\tbark\tbark\n"
    with pytest.raises(DsmError, match=r"look like lemmas.*\[form, lemma, _\]"):
        read(twice, format="vertical")
    assert labels(read(twice, format="vertical", columns=["form", "lemma", "_"]), "lemma") == ["dog", "bark"]


@pytest.mark.filterwarnings("error")
def test_only_some_lines_have_the_last_column(read):
    text, names = "The\tDT\tthe\nbanks\tNNS\tbank\tbank.1\n", ["form", "pos", "lemma", "sense"]
    assert labels(read(text, format="vertical", columns=names), "sense") == ["", "bank.1"]
    usual = read("to\tTO\nthe\tDT\tthe\ndogs\tNNS\tdog\n", format="vertical")
    assert labels(usual, "lemma") == ["to", "the", "dog"]
    sparse = read("The\nNew York\nbanks\tbank.1\n", format="vertical", columns=["form", "sense"])
    assert whole(sparse)["layers"] == {"form": ["The", "New York", "banks"], "sense": ["", "", "bank.1"]}
    with pytest.raises(DsmError, match="no line has all 5 columns"):
        read(text, format="vertical", columns=["_", *names])


@pytest.mark.parametrize(
    ("names", "elements"),
    [
        (("sentence", "paragraph", "document"), {}),
        (("seg", "ab", "Chapter"), {"seg": "sentence", "ab": "paragraph", "Chapter": "document"}),
    ],
)
def test_other_names_for_elements(read, names, elements):
    renamed = dict(zip(("s", "p", "text"), names, strict=True))
    usual = VERTICAL.replace("SENT", "PUN")
    text = re.sub(r"(</?)(s|p|text)\b", lambda mark: mark[1] + renamed[mark[2]], usual)
    assert whole(read(text, format="vertical", elements=elements)) == whole(read(usual, format="vertical"))


def test_a_comment_that_varies_by_sentence_is_not_the_documents(read):
    word = "1\ta" + "\t_" * 8
    text = "".join(f"# lang = en\n# genre = {genre}\n{word}\n\n" for genre in ("news", "blog", "news"))
    assert dict(read(text, format="conllu").metadata) == {"lang": ["en"]}


def test_a_space_that_is_a_typing_error_is_still_a_space(read):
    corpus = read(TREEBANK.replace("SpaceAfter", "CorrectSpaceAfter"), format="conllu")
    assert corpus.text(0, 6) == "Dogs don't light fires . "


@pytest.mark.parametrize(("row", "token"), [("2-3\tdon't", 1), ("4\tlight", 3)])
def test_a_paragraph_may_start_within_a_sentence(read, row, token):
    marked = re.sub(f"(?m)^({row}.*)_$", r"\1NewPar=Yes", TREEBANK)
    expected = whole(read(TREEBANK, format="conllu"))
    expected["units"]["paragraph"].insert(1, token)
    assert whole(read(marked, format="conllu")) == expected


def test_named_columns_with_a_parse(read):
    text = "<s>\n1\tdogs\t2\tsubj\tA\n2\tbark\t0\troot\t_\n</s>\n"
    corpus = read(text, format="vertical", columns=["_", "word", "head", "deprel", "sense"])
    assert whole(corpus)["layers"] == {
        "form": ["dogs", "bark"],
        "relation": ["subj", "root"],
        "sense": ["A", ""],
    }
    assert corpus.heads.tolist() == [1, 0]
    with pytest.raises(DsmError, match=r"line 2: name these 5 columns in `corpus.columns`"):
        read(text, format="vertical")


@pytest.mark.parametrize(
    ("format", "old", "new", "message"),
    [
        ("conllu", "\tcompound", "", "line 16: expected 10 columns.*found 9"),
        ("conllu", "2\tYork", "4\tYork", "line 17: expected word 2"),
        ("conllu", "2\tcompound", "7\tcompound", "line 16: the head must be"),
        ("conllu", "2\tcompound", "x\tcompound", "line 16: the head must be"),
        ("conllu", "_\t3\tnsubj", "_\t1\tnsubj", "line 16: .*in a circle"),
        ("conllu", "1\tNew\t", "1\t\t", "line 16: this token has no word form"),
        ("conllu", TREEBANK, "Plain\ntext\nof\nno\ntreebank", "line 1: expected 10 columns"),
        ("vertical", "\tUH", "", "line 24: a cell is missing"),
        ("vertical", "\tUH\tyes", " sir", "line 24: expected one token with the columns form, pos, lemma"),
        ("vertical", "<p>\n<s>", "<p\n<s>", "line 16: expected one token"),
    ],
)
def test_a_malformed_row_names_its_line(read, format, old, new, message):
    with pytest.raises(DsmError, match=f"file.txt, {message}"):
        read(FILES[format].replace(old, new), format=format)


def test_a_layer_that_one_file_lacks_is_mentioned(write):
    paths = [write("a.vrt", VERTICAL), write("b.vrt", "bare\nforms\n")]
    with pytest.warns(DsmWarning) as warned:
        corpus = dsmcore.build({"corpus": {"format": "vertical"}}, paths).corpus
    assert any("b.vrt has no 'lemma'" in str(warning.message) for warning in warned)
    assert (len(corpus), list(corpus.layers)) == (10, ["form"])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"context": "syntactic"}, "context 'syntactic' needs .*`tokenizer: spacy`.*`corpus.format: conllu`"),
        ({"term": "lemma"}, "needs lemmas.*`tokenizer: spacy`.*conllu` or `tei` or `vertical"),
        ({"vocabulary": {"features": {"pos": "N"}}}, "needs parts of speech.*spacy"),
        ({"term": {"type": "column", "column": "sense"}}, "needs the layer 'sense'.*vertical"),
        ({"context": {"type": "textual", "unit": "turn"}}, "needs speaker turns.*csv"),
    ],
)
def test_a_missing_layer_is_told_before_the_text_is_read(write, spec, message):
    with pytest.raises(DsmError, match=message):
        dsmcore.build(spec, write("a.txt", b"\xff is not even text"))


def test_a_treebank_may_leave_its_parse_out(write):
    unparsed = write("a.conllu", "1\ta\ta\tX\t_\t_\t_\t_\t_\t_\n2\tb\tb\tX\t_\t_\t_\t_\t_\t_\n")
    with pytest.raises(DsmError, match=r"'syntactic' needs .*which this corpus lacks.*spacy"):
        dsmcore.build({"corpus": {"format": "conllu"}, "context": "syntactic"}, unparsed)


@pytest.mark.parametrize(
    "name", ["de_gsd-ud-test", "en_ewt-ud-dev", "en_ewt-ud-test", "en_pud-ud-test", "zh_gsd-ud-test"]
)
@pytest.mark.filterwarnings("error")
def test_real_treebanks_equal_a_plain_reading(data, name):
    path = data / "conllu" / f"{name}.conllu"
    text = path.read_text("utf-8")
    rows = [line.split("\t") for line in text.split("\n") if re.match(r"\d+\t", line)]
    model = dsmcore.build({"corpus": {"format": "conllu"}, "context": {"window": 1}}, path)
    corpus, vocabulary = model.corpus, model.vocabulary
    for layer, column in {"form": 1, "pos": 3, "relation": 7}.items():
        assert labels(corpus, layer) == [row[column] for row in rows]
    assert corpus.heads.tolist() == [int(row[6]) and int(row[6]) - int(row[0]) for row in rows]
    assert len(units(corpus, "sentence")) == text.count("# sent_id")
    assert len(corpus.documents) == max(text.count("# newdoc"), 1)
    assert dict(zip(vocabulary.types.labels, vocabulary.frequencies, strict=True)) == Counter(
        r[1] for r in rows
    )


def test_the_words_of_a_contraction_are_joined_only_if_they_spell_it(tmp_path):
    rows = [
        ("1-2", "zum"),
        (1, "zu"),
        (2, "dem"),
        ("3-5", "dámelo"),
        (3, "dá"),
        (4, "me"),
        (5, "lo"),
        (6, "x"),
    ]
    (path := tmp_path / "a.conllu").write_text(
        "".join(f"{n}\t{w}" + "\t_" * 8 + "\n" for n, w in rows), "utf-8"
    )
    assert dsmcore.build({"corpus": {"format": "conllu"}}, path).corpus.text(0, 6) == "zu dem dámelo x "
