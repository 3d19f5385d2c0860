"""Every query on the command line and in Python, on models that lack something, and on awkward words."""

import json
import shlex
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest

import dsmcore
from dsmcore.interop.matrices import from_matrix
from dsmcore.model import stored_model
from dsmcore.results import Report, Table, jsonable
from support.stories import from_texts

WORDS = ["[bold]", "</script>", "$x$", "[/]", "\x1b[2J"]
A, B, C = WORDS[:3]
TEXTS = {
    "[red]one.txt": f"{A} dog {B} cat {C} dog {A} {B} bites [/] dog",
    "two&amp;.txt": f"cat {A} {B} bites {C} \x1b[2J cat dog",
    "three.txt": f"bites {C} cat {B} cat",
}
OF_VECTORS = {
    f"profile {A}": lambda m: m.profile(A),
    f"explain {A} {B} -n 3": lambda m: m.explain(A, B, n=3),
    "dimensions 1 2": lambda m: m.dimensions(1, 2),
    f"calculate {A} - dog + {B}": lambda m: m.calculate(f"{A} - dog + {B}"),
    f"most-similar {A} --negative dog,cat": lambda m: m.most_similar(A, negative=["dog", "cat"]),
    f"analogy {A} {B} dog --method multiply": lambda m: m.analogy(A, B, "dog", method="multiply"),
    f"odd-one-out {A} {B} {C}": lambda m: m.odd_one_out(A, B, C),
    f"axis {A} {B} --low dog --high cat": lambda m: m.axis(A, B, low="dog", high="cat"),
    f"phrase '{A} dog'": lambda m: m.phrase(f"{A} dog"),
    f"clusters {A} {B} {C} --method hierarchical": lambda m: m.clusters(A, B, C, method="hierarchical"),
}
OF_TEXT = {
    f"kwic {A}": lambda m: m.kwic(A),
    f"kwic {A} {B}": lambda m: m.kwic(A, B),
    f"kwic '{A} {B}' --sentences": lambda m: m.kwic(f"{A} {B}", sentences=True),
    f"collocates {A}": lambda m: m.collocates(A),
    f"sketch {A} {B}": lambda m: m.sketch(A, B),
    f"search {A} --expand 1": lambda m: m.search(A, expand=1),
    "similar-documents three": lambda m: m.similar_documents("three"),
    "senses dog -k 2": lambda m: m.senses("dog", k=2),
    f"compositionality '{A} {B}'": lambda m: m.compositionality(f"{A} {B}"),
}
QUERIES = OF_VECTORS | OF_TEXT | {f"slot-fit dog l {A}": lambda m: m.slot_fit("dog", "l", A)}


def awkward(folder):
    contexts = ["surface", {"type": "surface", "window": 1, "structured": True}]
    reducer = {"type": "svd", "dimensions": 3}
    return from_texts(folder, TEXTS, tokenizer="whitespace", context=contexts, reducer=reducer)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return awkward(tmp_path_factory.mktemp("awkward"))


def asking(dsm, model, line, *more):
    query, *arguments = shlex.split(line)
    return dsm(query, model.name, *arguments, "--store", stored_model(model).store.root, *more)


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, _=None):
        self.tags.add(tag)

    handle_endtag = handle_starttag

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("line", QUERIES)
def test_each_face_gives_the_same_answer_and_words_stay_text(model, dsm, line):
    result = QUERIES[line](model)
    data = json.dumps(jsonable(result), ensure_ascii=False)
    assert json.loads(asking(dsm, model, line, "--json").stdout) == json.loads(data)
    page, present = Page(result), [word for word in WORDS[:4] if word in data]
    assert present
    assert page.tags <= {"p", "strong", "small", "span", "mark", "table", "thead", "tbody", "tr", "th", "td"}
    assert not any(text.count("$") > 1 for text in page.texts)
    for text in asking(dsm, model, line).stdout, "".join(page.texts):
        assert all(word in text for word in present)
        assert "\x1b" not in text


def test_without_the_files_the_store_still_has_the_text(tmp_path):
    before = awkward(tmp_path).kwic(A, B)
    shutil.rmtree(tmp_path / "texts")
    assert dsmcore.load("texts").kwic(A, B) == before != []


def test_without_its_corpus_a_model_says_so_and_shows_the_rest(tmp_path):
    model = awkward(tmp_path)
    before = model.explain(A, B, n=99)
    shutil.rmtree(stored_model(model).store.objects.path(stored_model(model).record["roles"]["corpus"][0]))
    after = dsmcore.load("texts").explain(A, B, n=99)
    assert after.shared.columns == ("feature", "share")
    assert dict(after.shared) == {row[0]: row[1] for row in before.shared}
    assert "lines" not in after
    assert "no longer in the store" in after.notes[-1]


@pytest.mark.parametrize("lack", ["no longer in the store", "imported vectors"])
def test_with_vectors_alone(model, tmp_path, dsm, lack):
    if lack == "imported vectors":
        bare = from_matrix(np.array(model.vectors), model.terms)
    else:
        awkward(tmp_path)
        dsm("gc", "--intermediate")
        bare = dsmcore.load("texts")
    for line in OF_VECTORS:
        assert asking(dsm, bare, line).exit_code == 0, line
    for line in OF_TEXT:
        assert lack in asking(dsm, bare, line).stderr, line
    found = bare.explain(A, B)
    assert found.sum_of_shares == pytest.approx(model.similarity(A, B), abs=1e-6)
    assert lack in found.notes[0]
    assert lack in bare.profile(A).notes[0]
    assert bare.analogy(A, B, "dog") == model.analogy(A, B, "dog")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("profile dgo", "is not in the model"),
        ("explain dog cat -n 0", "at least 1"),
        ("kwic dog -n -1", "at least 0"),
        ("kwic dog ''", "was not counted with"),
        ("calculate dog - dog", "all zero"),
        ("calculate dog + + cat", "Two signs"),
        ("calculate", "A word is missing"),
        ("odd-one-out dog cat dog", "three different words"),
        ("axis dog --low , --high cat", "one word at each end"),
        ("search ''", "none of the words"),
        ("senses dog -k 99", "at least 99 occurrences"),
        ("compositionality dog", "at least two words"),
        ("compositionality 'dog dgo cat'", "is not in the model"),
        ("clusters dog cat -k 3", "3 clusters of 2"),
        ("profile dog --metric nope", "nope"),
    ],
)
def test_a_mistake_gets_a_message(model, dsm, line, message):
    answer = asking(dsm, model, line)
    assert (answer.exit_code, answer.stdout) == (1, "")
    assert message in answer.stderr


def test_a_model_and_its_spec_display_themselves(model):
    for thing, wanted in (model, ["texts@1", model.id, "cosine"]), (model.spec, ["whitespace", "svd"]):
        page = Page(thing)
        assert all(text in repr(thing) and text in "".join(page.texts) for text in wanted)
    assert "table" in Page(model).tags


def test_results_in_a_prompt():
    table = Table(
        ("term", "score"), [("[bold]", np.float32(0.5)), ("猫", float("nan"))], "Title", ["A note."]
    )
    assert repr(table).splitlines() == [
        "Title",
        "term      score",
        "───────────────",
        "[bold]   0.5000",
        "猫          nan",
        "A note.",
    ]
    assert jsonable(table) == [{"term": "[bold]", "score": 0.5}, {"term": "猫", "score": None}]
    report = Report("All", {"big_number": 12345, "units": ["a, paragraph 1", "b"], "table": table})
    assert repr(report).splitlines()[:3] == ["All", "big number  12,345", "units       a, paragraph 1; b"]
    assert report.table is report["table"] is table
    assert "big_number" in dir(report)
