"""The first format stays readable: by this release, and by the reader in its documentation."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import dsmcore
from support.shelf import build

KEPT = Path(__file__).parent / "version1"
EXPECTED = json.loads((KEPT / "expected.json").read_bytes())


@pytest.fixture
def kept(tmp_path):
    return shutil.copytree(KEPT / "store", tmp_path / "kept")


def contents(model):
    return {"id": model.id, "vectors": {term: model[term].tolist() for term in model.terms}}


def test_the_kept_store_opens_with_the_same_keys_and_values(kept, dsm):
    assert {reference: contents(dsmcore.load(reference, kept)) for reference in EXPECTED} == EXPECTED
    assert dsmcore.verify(store=kept).sound
    model = dsmcore.load("pets@paper", kept)
    assert (model.version, model.counts["dog", "bites"], model.counts["bites", "the"]) == (1, 1, 4)
    for command in (
        ["neighbours", "pets", "Dog"],
        ["kwic", "pets", "dog"],
        ["show", "pets"],
        ["history", "pets"],
    ):
        assert dsm(*command, "--store", kept).exit_code == 0, command


def test_the_kept_pack_opens_and_its_spec_builds_the_same_vectors(tmp_path):
    model = dsmcore.unpack(KEPT / "pets.dsm")
    assert contents(model) == EXPECTED["pets@2"]
    again = dsmcore.build(model.spec, store=tmp_path / "new")
    assert again.terms == model.terms
    np.testing.assert_allclose(again.vectors @ again.vectors.T, model.vectors @ model.vectors.T, atol=1e-4)


def test_the_documented_reader_needs_only_numpy(kept, texts):
    page = (Path(__file__).parents[3] / "docs" / "store-format.md").read_text("utf-8")
    [code] = re.findall(r"```python\n(.*?)```", page, re.S)
    assert re.findall(r"^\s*(?:import|from) (\w+)", code, re.M) == ["json", "pathlib", "numpy"]
    exec(code, reader := {})
    new = build(texts, "scalers=[]", "reducer=[]", "context.weighting=triangular", name="pets", store=kept)
    for version, expected in enumerate([*EXPECTED.values(), contents(new)], 1):
        terms, vector = reader["read_model"](kept, "pets", version)
        assert {term: vector(row).tolist() for row, term in enumerate(terms)} == expected["vectors"]
