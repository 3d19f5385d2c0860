"""What is made for sharing tells nothing of the author's machine, and still rebuilds on another."""

import base64
import gzip
import io
import re
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import numpy as np
import pytest
from attrs import frozen

import dsmcore
from dsmcore.errors import DsmError
from dsmcore.manage.sharing import shared_spec, without_folders
from dsmcore.model import stored_model
from dsmcore.registry.plugins import registry
from dsmcore.stages import Term, param
from support.shelf import SPEC, Log, build, write_texts

USER = "jqdoe"
pytestmark = pytest.mark.filterwarnings("ignore::dsmcore.errors.DsmWarning")


@frozen
class Tagger(Term):
    """Its folder's path enters the key, as that of a spaCy pipeline does in the first release's stores."""

    name = "tagger"
    folder: str = param("", "Where it lies.")

    def apply(self, corpus):
        return corpus


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The author's folder, and the working one."""
    (folder := tmp_path / "home" / USER / "My Project").mkdir(parents=True)
    for name, value in {"HOME": folder.parent, "USER": USER, "LOGNAME": USER}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(folder)
    write_texts(folder / "texts")
    (folder / "lists").mkdir()
    (folder / "lists" / "stop.txt").write_text("the\n")
    (folder / "years.csv").write_text("file,year\na.txt,1990\nb.txt,1991\n")
    return folder


def authored(*overrides, name="m"):
    log = Log()
    settings = "corpus.metadata=years.csv", "vocabulary.stop_words=lists/stop.txt", *overrides
    model = build("texts", *settings, name=name, observer=log)
    assert any(USER in warning for warning in log.warnings)
    return model


def layers(content):
    """Some bytes, and all that is packed or compressed in them."""
    yield content
    inner = [base64.b64decode(found) for found in re.findall(rb"H4sI[\w+/]+=*", content)]
    if content.startswith(b"\x1f\x8b"):
        inner.append(gzip.decompress(content))
    elif is_zipfile(io.BytesIO(content)):
        with ZipFile(io.BytesIO(content)) as archive:
            inner += map(archive.read, archive.namelist())
    for stream in re.findall(rb"stream\n(.*?)endstream", content, re.S):
        with suppress(zlib.error):
            inner.append(zlib.decompressobj().decompress(stream))
    for each in inner:
        yield from layers(each)


def test_nothing_made_for_sharing_holds_a_folder_or_the_user_s_name(project, tmp_path, dsm, monkeypatch):
    monkeypatch.setitem(registry().stages("term"), "tagger", Tagger)
    model = authored(f"term={{type: tagger, folder: {project / 'tagger'}}}")
    Path("pairs.txt").write_text("dog cat 9\ndog owl 1\nhen owl 8\n")
    Path("given.csv").write_text("word,x,y\ndog,1,2\ncat,2,1\nTotal,3,3\n")
    assert dsm("import", project / "given.csv").exit_code == 0
    (out := project / "out").mkdir()
    words = "dog", "cat", "owl", "hen"
    commands = [
        ["pack", "m", out / "m.dsm"],
        ["pack", "m", out / "whole.dsm", "--corpus"],
        ["pack", "given", out / "given.dsm"],
        ["report", "m", "-o", out / "m.html", "--evaluate", "similarity", project / "pairs.txt"],
        ["report", "given", "-o", out / "given.html", "-n", 1],
        *(["export", "m", out / name] for name in ("v.txt.gz", "v.bin", "v.npz", "v.csv", "v.mtx")),
        *(["export", "m", out / name, "--format", name] for name in ("projector", "triples", "glove")),
        *(["plot", "heatmap", "m", *words, "-o", out / f"p.{suffix}"] for suffix in ("png", "pdf", "svg")),
        ["plot", "graph", "m", *words, "-o", out / "p.graphml"],
        ["plot", "ratings", "m", project / "pairs.txt", "-o", out / "ratings.svg"],
    ]
    for command in commands:
        assert (result := dsm(*command)).exit_code == 0, (command, result.stderr)
    secrets = [
        text.encode(code) for text in (USER, tmp_path.name) for code in ("utf-8", "utf-16-be", "utf-32-le")
    ]
    files = [path for path in out.rglob("*") if path.is_file()]
    assert len(files) > len(commands)
    leaks = [f.name for f in files for layer in layers(f.read_bytes()) if any(s in layer for s in secrets)]
    assert leaks == []
    copy = dsmcore.unpack(out / "m.dsm", store=tmp_path / "there")
    assert copy.id == model.id and np.array_equal(copy.vectors, model.vectors)
    assert dsmcore.verify(copy).sound
    assert "Warning: years.csv has no row for 1" in dsm("show", "m", "--store", tmp_path / "there").stdout
    dsmcore.pack(copy, tmp_path / "again.dsm")
    assert (tmp_path / "again.dsm").read_bytes() == (out / "m.dsm").read_bytes()


@pytest.mark.parametrize(
    ("message", "shared"),
    [
        ("/home/J O'Doe/My Texts/a b.txt, line 3: read as 'and/or'.", "a b.txt, line 3: read as 'and/or'."),
        (r"C:\Users\J Doe\t.csv has no row for 'x/a.txt'.", "t.csv has no row for 'x/a.txt'."),
        (r"See \\host\doe\a.txt and '/home/doe/b.txt' for km/h.", "See a.txt and 'b.txt' for km/h."),
        ("1 / 2 of the words are and/or.", "1 / 2 of the words are and/or."),
    ],
)
def test_a_warning_keeps_all_but_its_folders(message, shared):
    assert without_folders(message) == shared


@pytest.mark.parametrize(
    ("paths", "shared"),
    [
        (["My Project/texts"], ["./texts"]),
        (["My Project/texts/a.txt"], ["./a.txt"]),
        (["My Project/t*/*.txt"], ["./t*/*.txt"]),
        (["My Project/texts/a.txt", "My Project/lists"], ["./texts/a.txt", "./lists"]),
        (["."], ["./"]),
    ],
)
def test_a_shared_spec_keeps_the_corpus_s_layout_and_every_other_setting(project, paths, shared):
    (project / "years.csv").unlink()
    model = build([project.parent / path for path in paths], "vocabulary.stop_words=[/, /r/cats, texts]")
    assert shared_spec(stored_model(model)) == {
        **model.spec,
        "corpus": {**model.spec["corpus"], "paths": shared},
    }


def test_a_corpus_that_is_partly_at_home_does_not_show_the_home_folder(project, tmp_path):
    (tmp_path / "archive").mkdir()
    write_texts(tmp_path / "archive" / "texts")
    model = build([project / "texts", tmp_path / "archive" / "texts" / "a.*", project / "lists" / "stop.txt"])
    names = ["texts/a.txt", "texts/b.txt", "texts/c.txt", "texts (2)/a.txt", "lists/stop.txt"]
    assert list(model.corpus.documents) == names
    assert shared_spec(stored_model(model))["corpus"]["paths"] == [
        "./texts",
        "./texts (2)/a.*",
        "./lists/stop.txt",
    ]
    with pytest.raises(DsmError, match="built from"):
        model.export(project / "texts" / "b.txt", format="glove")
    dsmcore.pack(model, tmp_path / "whole.dsm", corpus=True)
    dsmcore.unpack(tmp_path / "whole.dsm", store=tmp_path / "there")
    assert dsmcore.verify("m", rebuild=True, store=tmp_path / "there").sound


def test_documents_that_an_earlier_release_named_after_the_home_folder_are_not_shared(project, texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", "/nowhere")
        model = build([project / "texts", texts])
    assert USER in model.corpus.documents[0]
    for share in dsmcore.pack, lambda model: model.report():
        with pytest.raises(DsmError, match="Build the model again"):
            share(model)


@pytest.fixture
def received(project, tmp_path, monkeypatch):
    """A co-author's folder, with their copy of the files. The author's are gone."""

    def receive(model):
        dsmcore.pack(model, tmp_path / "m.dsm")
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("DSM_STORE", str(tmp_path / "there"))
        dsmcore.unpack("m.dsm")
        (tmp_path / "mine").mkdir()
        return project.rename(tmp_path / "mine" / "copy")

    return receive


def test_a_co_author_rebuilds_from_their_own_copy(received, tmp_path, dsm):
    copy = received(authored())

    def outcome(*paths):
        return dsmcore.verify("m", paths, rebuild=True).rebuilt[0][3]

    assert "`dsm verify m@1 CORPUS --rebuild`" in outcome()
    assert dsm("verify", "m", copy / "texts", "--rebuild").exit_code == 0
    table = (copy / "years.csv").rename(tmp_path / "renamed.csv")
    assert "years.csv was not found. Put it beside the corpus, or give its path" in outcome(copy / "texts")
    assert dsm("verify", "m", copy / "texts", table, "--rebuild").exit_code == 0
    (copy / "years.csv").write_text("file,year\na.txt,2000\n")
    assert "years.csv changed" in outcome(copy / "texts", copy / "years.csv")
    shutil.copy(table, copy / "texts" / "years.csv")
    assert "identical" in outcome(copy / "texts")


def test_two_lists_of_one_name_are_told_apart(project, received):
    Path("stop.txt").write_text("old\n")
    copy = received(authored("vocabulary.features.stop_words=stop.txt"))
    assert dsmcore.verify("m", copy / "texts", rebuild=True).sound


def test_a_pipeline_s_folder_is_found_beside_the_corpus(project, received):
    pytest.importorskip("spacy").blank("en").to_disk("pipeline")
    spec = {**SPEC, "tokenizer": {"type": "spacy", "model": str(project / "pipeline")}}
    copy = received(dsmcore.build(spec, "texts", name="m"))
    assert dsmcore.load("m").spec["tokenizer"]["model"] == "./pipeline"
    assert dsmcore.verify("m", copy / "texts", rebuild=True).sound


@pytest.mark.parametrize("name", ["m", "other"])
def test_unpacking_into_the_author_s_store_keeps_its_paths(project, name):
    model = authored()
    assert dsmcore.unpack(dsmcore.pack(model).file, name=name).spec == model.spec


def test_the_first_release_s_pack_is_packed_again_with_its_text_and_no_path(tmp_path):
    model = dsmcore.unpack(Path(__file__).parents[1] / "store" / "version1" / "pets.dsm")
    dsmcore.pack(model, tmp_path / "pets.dsm", corpus=True)
    assert not any(tmp_path.name.encode() in layer for layer in layers((tmp_path / "pets.dsm").read_bytes()))
    copy = dsmcore.unpack(tmp_path / "pets.dsm", store=tmp_path / "there")
    assert Path(copy.spec["corpus"]["paths"][0]).is_file() and dsmcore.verify(copy).sound
