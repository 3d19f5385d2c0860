"""Finding a corpus's files, and reading them as plain text."""

import bz2
import gzip
import lzma
import os
import subprocess
import sys

import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning
from support.viewing import SAVED, terms, units, whole

TEXT = "The café is open.\nIt has a 猫.\n\nWe like it.\n"
PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.fixture
def folder(write):
    for name in ["b.txt", "a.txt", "[x].txt", "in/c.txt", "in/d.md", ".hidden", "Thumbs.db", ".git/e.txt"]:
        path = write(f"texts/{name}", f"this is {name}")
    return path.parents[1]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["."], ["[x].txt", "a.txt", "b.txt", "in/c.txt", "in/d.md"]),
        (["b.txt", "a.txt", "b.txt"], ["b.txt", "a.txt"]),
        (["?.txt"], ["a.txt", "b.txt"]),
        (["**/?.txt"], ["a.txt", "b.txt", "in/c.txt"]),
        (["[x].txt"], ["[x].txt"]),
        (["in", "a.txt", "in/*.md"], ["in/c.txt", "in/d.md", "a.txt"]),
    ],
)
def test_files_folders_and_globs(folder, paths, names):
    corpus = dsmcore.build({}, [folder / path for path in paths]).corpus
    assert list(corpus.documents) == names
    assert [text.replace(" ", "") for text in units(corpus, "document")] == [f"thisis{n}" for n in names]


def test_a_link_back_up_reads_nothing_twice(folder):
    before = dsmcore.build({}, folder).id
    (folder / "in" / "up").symlink_to(folder, target_is_directory=True)
    assert dsmcore.build({}, folder).id == before
    (folder / "gone").symlink_to(folder / "nothing")
    with pytest.raises(DsmError, match="gone: this is a broken link"):
        dsmcore.build({}, folder)


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files(read, suffix):
    packed = PACKERS[suffix](TEXT.encode())
    assert terms(read(packed, f"a.txt{suffix}")) == terms(read(TEXT))
    assert terms(read(packed * 2, f"a.txt{suffix}")) == terms(read(TEXT)) * 2
    for damaged in (packed[:-12], packed[:15] + b"?" * 20 + packed[35:]):
        with pytest.raises(DsmError, match=rf"a.txt\{suffix}.*(cannot be read|not utf-8)"):
            read(damaged, f"a.txt{suffix}")


@pytest.mark.parametrize(
    ("document", "names", "sizes"),
    [
        ("file", ["file.txt"], [14]),
        ("paragraph", ["file.txt:1", "file.txt:4"], [10, 4]),
        ("line", ["file.txt:1", "file.txt:2", "file.txt:4"], [5, 5, 4]),
    ],
)
@pytest.mark.parametrize("saved", [name for name in SAVED if name != "with empty lines"])
def test_documents_however_they_were_saved(read, document, names, sizes, saved):
    corpus = read(SAVED[saved](TEXT), document=document)
    assert (list(corpus.documents), [len(text.split()) for text in units(corpus, "document")]) == (
        names,
        sizes,
    )
    assert whole(corpus) == whole(read(TEXT, document=document))


def test_turns_in_a_transcript(read):
    corpus = read("ANN: Hello.\nIt is 3:30.\nDr. Bob Ray: Note: hi\n*CHI:\tmore", turns="label")
    assert units(corpus, "turn") == ["Hello . It is 3 : 30 .", "Note : hi", "more"]
    assert units(read("a b\nc\n\nd", turns="line"), "turn") == ["a b", "c", "d"]
    with pytest.warns(DsmWarning, match="no line that starts with a speaker"):
        read("a b", turns="label")


def test_a_missing_or_empty_corpus(dsm, write):
    root = write("texts/empty.txt", "\ufeff \n").parents[1]
    (root / "bare").mkdir()
    messages = {
        root / "txets": "Did you mean 'texts'",
        root / "texts" / "*.md": "No file or folder matches",
        root / "bare": "there are no files in",
        root / "texts": "there is no text in",
        write("marks.txt", "... !"): "only punctuation",
        write("paper.rtf", "{\\rtf1 a b}"): "Save it as .docx or .txt",
    }
    for path, message in messages.items():
        result = dsm("build", "ppmi-svd", path)
        assert (result.exit_code, result.stdout) == (1, "")
        assert message in " ".join(result.stderr.split())
    with pytest.raises(DsmError, match="There is no corpus"):
        dsmcore.build({})


@pytest.mark.parametrize("encoding", ["klingon", "hex", "utf-16", "a\0"])
def test_an_encoding_that_cannot_read_the_file(read, encoding):
    with pytest.raises(DsmError, match="encoding"):
        read("a b", encoding=encoding)


def test_the_locale_changes_nothing(write):
    path = write("a.txt", TEXT)
    script = "import dsmcore, sys; m = dsmcore.build({}, sys.argv[1]); print(m.id, ascii([*m.terms]))"
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", script, path]
    printed = subprocess.run(
        command, env=os.environ | plain, capture_output=True, text=True, check=True
    ).stdout
    model = dsmcore.build({}, path, store=path.parent / "other")
    assert printed == f"{model.id} {[*model.terms]!a}\n"
    assert {"café", "猫"} <= {*model.terms}


def test_a_line_of_100_megabytes_is_read_whole(write):
    word, times = "w" * 99, 1_000_001
    spec = {"corpus": {"document": "line"}, "context": {"window": 1}}
    model = dsmcore.build(spec, write("a.txt", f"first {f'{word} ' * times}last"))
    assert (len(model.corpus), len(model.corpus.documents)) == (times + 2, 1)
    assert (model.counts[word, word], model.counts["last", word]) == (2 * (times - 1), 1)


def test_token_lists_are_taken_as_they_are():
    lists = [["The", "dog", ","], [], ["New York", "the"]]
    model = dsmcore.build({}, (iter(tokens) for tokens in lists))
    assert terms(model.corpus) == ["The", "dog", ",", "New York", "the"]
    assert (list(model.corpus.documents), model.id) == (["1", "2", "3"], dsmcore.build({}, lists).id)
    assert terms(dsmcore.build({"tokenizer": "words"}, lists).corpus) == ["the", "dog", "new york", "the"]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ([], "empty"),
        ([[]], "empty"),
        ([["a"], ["b", 1]], "Document 2.*must be text"),
        ([["a"], 5], "not int"),
    ],
)
def test_faulty_token_lists(corpus, message):
    with pytest.raises(DsmError, match=message):
        dsmcore.build({}, corpus)
