"""Moving a model as one file."""

import json
import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

import dsmcore
from dsmcore.errors import DsmError
from dsmcore.manage.gc import gc
from dsmcore.manage.pack import pack
from dsmcore.manage.unpack import unpack
from dsmcore.manage.verify import verify
from dsmcore.manage.versions import remove, tag
from dsmcore.model import stored_model
from support.shelf import build, flip, folder_of, forge


@pytest.fixture
def packed(model, tmp_path):
    return Path(pack(model, tmp_path / "m.dsm", corpus=True).file)


def members_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def refusal(path, **options):
    """The message, once it is clear that the pack has left nothing anywhere."""
    there, before = path.parent / "there", set(path.parent.rglob("*"))
    with pytest.raises(DsmError) as error:
        unpack(path, store=there, **options)
    new = {p.name for p in set(path.parent.rglob("*")) - before if p.suffix != ".lock"}
    assert new <= {"there", "drafts", "format.json"}
    return str(error.value)


def test_a_pack_carries_the_model_and_its_provenance(model, tmp_path, dsm):
    tag("m", "paper")
    assert dsm("pack", "m", tmp_path / "m.dsm").exit_code == 0
    assert dsm("unpack", tmp_path / "m.dsm", "--store", tmp_path / "there").exit_code == 0
    copy = dsmcore.load("m@paper", tmp_path / "there")
    assert (copy.id, copy.spec, copy.created, dict(stored_model(copy).record)) == (
        model.id,
        {**model.spec, "corpus": {**model.spec["corpus"], "paths": ["./texts"]}},
        model.created,
        dict(stored_model(model).record),
    )
    assert np.array_equal(copy.vectors, model.vectors)
    assert copy.counts["old", "café"] == model.counts["old", "café"] > 0
    assert verify(store=stored_model(copy).store).sound


def test_a_pack_holds_the_text_only_when_asked(texts, tmp_path):
    (texts / "d.txt").write_text("the old licensedword")
    model = build(texts, "vocabulary.min_count=2")
    for corpus in (False, True):
        pack(model, tmp_path / "m.dsm", corpus=corpus)
        assert (b"licensedword" in b"".join(members_of(tmp_path / "m.dsm").values())) == corpus
        assert stored_model(unpack(tmp_path / "m.dsm", store=tmp_path / str(corpus))).has("corpus") == corpus


@pytest.mark.parametrize("paths", [["."], ["*.txt"], ["sub/e.txt", "c.txt", "a.txt"]])
def test_with_its_corpus_a_pack_rebuilds_where_the_files_never_were(texts, tmp_path, paths):
    (texts / "sub").mkdir()
    (texts / "sub" / "e.txt").write_text("owl sees owl")
    (tmp_path / "stop.txt").write_text("the\n")
    model = build([texts / path for path in paths], f"vocabulary.stop_words={tmp_path / 'stop.txt'}")
    pack(model, tmp_path / "m.dsm", corpus=True)
    shutil.rmtree(texts)
    (tmp_path / "stop.txt").unlink()
    copy = unpack(tmp_path / "m.dsm", store=tmp_path / "there", name="theirs")
    assert "the" not in copy
    assert verify(copy, rebuild=True).sound
    assert dsmcore.build(copy.spec, store=stored_model(copy).store).id == model.id
    flip(next(stored_model(copy).store.sources.rglob("a.txt")))
    assert not verify(copy).sound
    (
        remove("theirs", store=stored_model(copy).store),
        remove("m", store=stored_model(copy).store),
        gc(stored_model(copy).store),
    )
    assert list(stored_model(copy).store.sources.iterdir()) == []


def test_unpacking_adds_a_version_and_mends_damage(texts, model, packed):
    build(texts, "seed=1")
    flip(folder_of(model, "space") / "vectors.npy")
    assert [unpack(packed).version for _ in range(2)] == [3, 3]
    assert verify().sound


def test_a_damaged_model_or_a_changed_corpus_is_not_packed(texts, model, tmp_path):
    flip(texts / "a.txt", -2)
    with pytest.raises(DsmError, match=r"a\.txt changed"):
        pack(model, tmp_path / "m.dsm", corpus=True)
    flip(folder_of(model, "space") / "vectors.npy")
    with pytest.raises(DsmError, match=r"vectors\.npy differs"):
        pack(model, tmp_path / "m.dsm")
    assert not list(tmp_path.glob("*.dsm"))


@pytest.mark.parametrize("part", ["vectors.npy", "manifest.json", "sources/", "pack.json"])
@pytest.mark.parametrize("gone", [False, True])
def test_a_changed_or_missing_member_is_refused(packed, part, gone):
    members = members_of(packed)
    name = next(name for name in members if part in name)
    content = members.pop(name)
    rewrite(packed, members if gone else members | {name: content[:-1] + b"?"})
    assert "damaged" in refusal(packed)


@pytest.mark.parametrize("content", [b"", b"not a zip", None])
def test_a_file_that_is_no_whole_pack_is_refused(packed, content):
    packed.write_bytes(packed.read_bytes()[:-100] if content is None else content)
    assert "not a pack" in refusal(packed)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "../../x"}, "cannot be a model's name"),
        ({"objects": ["../../x"]}, "not an object"),
        ({"objects": []}, "damaged"),
        ({"places": {"a": "../../../x"}}, "outside the store"),
        ({"version": {"id": "../x"}}, "damaged"),
        ({"format": 2, "release": "dsmcore 9.0"}, "format 2, written by dsmcore 9.0"),
    ],
)
def test_a_faulty_index_is_refused(packed, change, message):
    members = members_of(packed)
    rewrite(packed, members | {"pack.json": json.dumps(json.loads(members["pack.json"]) | change)})
    assert message in refusal(packed)


def test_a_member_s_name_never_becomes_a_path(model, packed, tmp_path):
    stray = ["../stray", f"objects/{model.id}/../../../stray", str(tmp_path / "stray")]
    rewrite(packed, members_of(packed) | dict.fromkeys(stray, "x"))
    assert unpack(packed, store=tmp_path / "deep" / "there").id == model.id
    assert not list(tmp_path.rglob("stray"))


def test_indices_out_of_range_are_refused_though_their_digest_is_right(model, tmp_path):
    forge(folder_of(model, "counts"), "indices.npy", model.counts.cells.indices + 1000)
    pack(model, tmp_path / "m.dsm")
    assert "out of range" in refusal(tmp_path / "m.dsm")


def test_unpacking_stops_at_the_stated_size(packed):
    rewrite(packed, members_of(packed) | {"padding": bytes(2_000_000)})
    assert packed.stat().st_size < 100_000
    assert "limit of 1.0 MB" in refusal(packed, max_gigabytes=0.001)
