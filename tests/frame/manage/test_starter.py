import pytest

import dsmcore
from dsmcore.registry.plugins import registry
from dsmcore.spec.parser import load_spec


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "my letters").mkdir()
    (folder / "1.txt").write_text("a dog bites a man")
    return folder


@pytest.mark.parametrize(
    "preset", [name for name in registry().presets if load_spec(name).reader.name == "auto"]
)
def test_a_starter_means_its_preset(preset, texts):
    path = dsmcore.init("my letters", preset=preset, output="my letters/../start.yaml")
    assert load_spec(path).data() == load_spec({"extends": preset, "name": "start", "corpus": texts}).data()


def test_every_commented_setting_can_be_switched_on():
    path = dsmcore.init("my letters")
    before, text = dsmcore.dry_run(path)["id"], path.read_text("utf-8")
    assert "  # document: file" in text and "paths: [my letters]" in text
    path.write_text(text.replace("\n  # ", "\n  "), "utf-8")
    assert dsmcore.dry_run(path)["id"] == before


def test_an_untidy_folder(texts, dsm):
    (texts / "old").mkdir()
    for name in "old/2.TXT", "notes.doc", "notes.rtf", "Thumbs.db", "~$1.txt":
        (texts / name).write_text("a cat")
    assert "Not read: notes.doc, notes.rtf" in dsm("init", "my letters", "--preset", "hal").stderr
    assert list(dsmcore.build("my letters.yaml", overrides=["vocabulary.min_count=1"]).corpus.documents) == [
        "1.txt",
        "old/2.TXT",
    ]
    assert "exists already" in dsm("init", "my letters").stderr


def test_a_spreadsheet(tmp_path):
    (tmp_path / "sheet.csv").write_text("year;body\n1900;a dog\n")
    path = dsmcore.init("sheet.csv", preset="hal", overrides=["corpus.text=body"])
    corpus = dsmcore.build(path, overrides=["vocabulary.min_count=1"]).spec["corpus"]
    assert (corpus["format"], corpus["text"]) == ("csv", ["body"])


def test_a_spec_that_cannot_build_yet_says_so(tmp_path, dsm):
    (tmp_path / "St. Mary.CSV").write_text("year;Full Text\n1900;a dog\n")
    assert "no column 'body'" in dsm("init", "St. Mary.CSV", "--set", "corpus.text=body").stderr
    assert "  text: [body]" in (tmp_path / "St. Mary.yaml").read_text("utf-8")


def test_files_are_not_lost_to_their_folder_or_their_letter_case(texts):
    (texts / "box").mkdir()
    for name in "box/1850.txt", "1860.TXT", "1900.txt":
        (texts / name).write_text("a cat")
    model = dsmcore.build({"corpus": {"where": {"document": "18*"}}}, texts)
    assert list(model.corpus.documents) == ["1860.TXT", "box/1850.txt"]
    if not (texts / "1860.txt").exists():  # Else the file system ignores case.
        with pytest.warns(dsmcore.DsmWarning, match="leaves out 1 files such as 1860.TXT"):
            dsmcore.dry_run({}, texts / "*.txt")


def test_a_spec_is_no_part_of_its_own_corpus(texts, monkeypatch):
    monkeypatch.chdir(texts)
    path = dsmcore.init(".", preset="hal")
    with pytest.warns(dsmcore.DsmWarning, match=r"Not read: my letters\.yaml"):
        model = dsmcore.build(path, overrides=["vocabulary.min_count=1"])
    assert list(model.corpus.documents) == ["1.txt"]
