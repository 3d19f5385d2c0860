"""Input that could be misread gets the right result, or a message."""

import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning

TEXT = [["the", "dog", "don’t", "bite", "a", "man"]]


def test_documents_of_one_name_stay_apart(write):
    files = [write("a.csv", "id,text\n1,dog\n1 (2),bird\n"), write("b.csv", "id,text\n1,cat\n1,fish\n")]
    with pytest.warns(DsmWarning, match="2 documents repeat an earlier name"):
        counts = dsmcore.build({"corpus": {"format": "csv"}, "context": "document"}, files).counts
    assert list(counts.features) == ["1", "1 (2)", "1 (3)", "1 (4)"]
    assert (counts["dog", "1"], counts["cat", "1"], counts["cat", "1 (3)"]) == (1, 0, 1)


@pytest.mark.parametrize(
    "listed",
    [
        " | Snowball\nthe    | article\na\t| another\ndon't\n",
        "the # article\na\ndon't\n",
        "1\tthe\t100\n2\ta\t50\n3\tdon't\t9\n",
        '"the",\n"a",\n"don\'t"\n',
    ],
)
def test_stop_lists_in_common_layouts(write, listed):
    model = dsmcore.build({"vocabulary": {"stop_words": write("stop.txt", listed)}}, TEXT)
    assert set(model) == {"dog", "bite", "man"}


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("the, a, man", "one entry on each line"),
        ("the;a;man", "semicolons"),
    ],
)
def test_stop_lists_that_are_refused(write, listed, message):
    with pytest.raises(DsmError, match=message):
        dsmcore.build({"vocabulary": {"stop_words": write("stop.txt", listed)}}, TEXT)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"vocabulary": {"stop_words": ["the a man"]}}, "a line of its own"),
        ({"vocabulary": {"stop_words": ["der", "die"]}}, "None of the stop words"),
        ({"scalers": [{"type": "ppmi", "shift": 1000}]}, "Every cell is zero after 'ppmi'"),
    ],
)
def test_settings_that_cannot_be_meant(spec, message):
    with pytest.warns(DsmWarning, match=message):
        dsmcore.build(spec, TEXT)


def test_counting_by_document_needs_more_than_one():
    with pytest.raises(DsmError, match="a single document"):
        dsmcore.build({"context": "document"}, TEXT)


@pytest.mark.filterwarnings("error")
def test_subsampling_a_small_corpus_loses_no_pair():
    counts = dsmcore.build({"context": {"subsample": 1e-4}}, [TEXT[0] * 2]).counts  # Each share is 2%.
    assert counts.shape == (6, 6) and (counts.matrix.toarray() > 0).all()


@pytest.mark.parametrize(
    ("content", "spec", "message"),
    [
        ("dogs\tbite\t2\n", {"corpus": {"format": "triples"}, "term": "stem"}, "`term` has no effect"),
        (
            "dogs\tNOUN\tdog\nbark\tVERB\tbark\n",
            {
                "corpus": {"format": "vertical"},
                "context": {"type": "pattern", "patterns": ["X Y", "X[pos=N] Y"]},
            },
            "No token has the pos N. The corpus has: NOUN VERB",
        ),
    ],
)
def test_files_that_may_be_misread(write, content, spec, message):
    with pytest.warns(DsmWarning, match=message):
        dsmcore.build(spec, write("file.txt", content))


def test_markup_is_not_counted_as_words(write):
    letter = write("letter.xml", "<p>Dear Sir</p>")
    assert set(dsmcore.build({}, letter)) == {"dear", "sir"}
    with pytest.raises(DsmError, match="file is not plain text"):
        dsmcore.build({"corpus": {"format": "text"}}, letter)


def test_a_senseless_chain_is_reported_beside_other_faults():
    with pytest.raises(DsmError, match=r"(?s)2 faults.*contxt.*needs counts"):
        dsmcore.build({"contxt": "surface", "scalers": ["log", "ppmi"]}, TEXT)


def test_the_versions_that_a_model_shows_can_be_pinned(dsm):
    model = dsmcore.build({"reducer": {"type": "svd@2", "dimensions": 2}}, TEXT)
    assert "svd@2" in dsm("show", model.name).stdout


def test_python_calls_of_the_wrong_shape():
    model = dsmcore.build({}, TEXT)
    with pytest.raises(DsmError, match="its term and its feature"):
        model.counts["dog"]
    with pytest.raises(DsmError, match="mapping of features"):
        model.project(["dog"])
