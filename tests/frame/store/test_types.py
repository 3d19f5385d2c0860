"""Loading checks kinds, formats, dtypes and shapes."""

import json
import re
import shutil

import numpy as np
import pytest

import dsmcore
from dsmcore.errors import StoreError
from support.shelf import build, flip, folder_of, forge


@pytest.mark.parametrize(
    ("role", "file", "change"),
    [
        ("space", "vectors.npy", lambda array: array[:-1]),
        ("space", "vectors.npy", lambda array: array.ravel()),
        ("space", "vectors.npy", lambda array: array > 0),
        ("space", "vectors.npy", np.asfortranarray),
        ("counts", "indices.npy", lambda array: array.astype(float)),
        ("counts", "data.npy", lambda array: array[1:]),
        ("counts", "rows-totals.npy", lambda array: array[1:]),
        ("corpus", "layer-0-ids.npy", lambda array: array[1:]),
        ("vocabulary", "is_target.npy", lambda array: array.astype(int)),
    ],
)
def test_a_wrong_dtype_or_shape_is_refused_though_its_digest_is_right(model, role, file, change):
    folder = folder_of(model, role)
    forge(folder, file, change(np.load(folder / file)))
    with pytest.raises(StoreError, match=file.removesuffix(".npy")):
        getattr(dsmcore.load("m"), role)
    assert not dsmcore.verify().sound


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "corpus"}, "a corpus where a space belongs"),
        ({"format": 2}, "format 2"),
        ({"recipe": {}}, "belongs to another object"),
        ({"files": {}}, "lacks"),
        ({"files": {"../x.npy": {"sha256": "0" * 64, "bytes": 1}}}, "wrongly"),
    ],
)
def test_a_wrong_manifest_is_refused(model, changes, message, dsm):
    forge(folder_of(model, "space"), **changes)
    result = dsm("neighbours", "m", "dog")
    assert (result.exit_code, message in " ".join(result.stderr.split())) == (1, True)


@pytest.mark.parametrize(
    ("file", "place"), [("vectors.npy", 0), ("vectors.npy", 22), ("rows-labels.json", 3)]
)
def test_a_query_notices_a_changed_header_or_label(model, file, place):
    flip(folder_of(model, "space") / file, place)
    with pytest.raises(StoreError, match=f"{file} is damaged"):
        dsmcore.load("m").neighbours("dog")


def test_an_object_under_another_s_key_is_refused(model):
    shutil.copytree(folder_of(model, "scaled"), folder_of(model, "space"), dirs_exist_ok=True)
    with pytest.raises(StoreError, match="belongs to another object"):
        dsmcore.load("m").neighbours("dog")


def test_a_pickled_array_is_never_loaded(model):
    forge(folder_of(model, "space"), "vectors.npy", model.vectors.astype(object))
    with pytest.raises(StoreError, match="damaged"):
        dsmcore.load("m").neighbours("dog")


def test_a_newer_store_is_refused_by_name_and_left_alone(texts, model, store, dsm):
    (store / "format.json").write_text(json.dumps({"format": 2, "release": "dsmcore 9.0"}))
    for act in (lambda: dsmcore.load("m"), lambda: build(texts), dsmcore.gc, dsmcore.list_models):
        with pytest.raises(StoreError, match=r"format 2, written by dsmcore 9\.0.*Upgrade"):
            act()


def test_vectors_are_mapped_and_cannot_be_changed(model):
    assert not model.vectors.flags.owndata
    with pytest.raises(ValueError, match="read-only"):
        model.vectors[0] = 0


def test_a_model_opens_without_the_stages_that_built_it(model, store, dsm):
    [path] = store.glob("names/*")
    path.write_text(re.sub('"(ppmi|svd|surface|words)"', '"uninstalled"', path.read_text()))
    assert dsmcore.load("m").neighbours("Dog") == model.neighbours("dog")
    assert dsm("show", "m").exit_code == 0
    path.write_text(path.read_text().replace('"cosine"', '"uninstalled"'))
    assert "--metric" in dsm("neighbours", "m", "dog").stderr
    assert dsm("neighbours", "m", "dog", "--metric", "cosine").exit_code == 0
