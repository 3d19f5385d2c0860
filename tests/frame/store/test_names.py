"""Versions, tags, references, removal and gc."""

import json

import numpy as np
import pytest

import dsmcore
from dsmcore.errors import StoreError
from dsmcore.interop.matrices import from_matrix
from dsmcore.manage.gc import gc
from dsmcore.manage.verify import verify
from dsmcore.manage.versions import history, list_models, remove, tag
from support.shelf import STEPS, build, flip, folder_of, logged, snapshot


def tiny(number, name="m"):
    return from_matrix([[number, 1.0]], ["dog"], name=name)


def test_versions_and_id_prefixes_resolve():
    models = [tiny(1), tiny(2), tiny(1)]
    assert [model.version for model in models] == [1, 2, 3]
    assert [dsmcore.load(r)["dog"][0] for r in ("m", "m@2", models[1].id[:6], models[0].id.upper())] == [
        1,
        2,
        2,
        1,
    ]
    with pytest.raises(StoreError, match=r"no version '4'. It has: 1, 2, 3"):
        dsmcore.load("m@4")
    with pytest.raises(StoreError, match="no model ''"):
        dsmcore.load("")


def test_an_ambiguous_prefix_lists_its_candidates():
    models = [tiny(number) for number in range(17)]
    firsts = [model.id[0] for model in models]
    prefix = max(firsts, key=firsts.count)
    with pytest.raises(StoreError) as refusal:
        dsmcore.load(prefix)
    assert [f"{m.id[:12]} (m@{m.version})" in str(refusal.value) for m in models] == [
        f == prefix for f in firsts
    ]


@pytest.mark.parametrize(
    "name", ["../x", "/x", "a/b", "a\\b", "..", ".x", "-x", "a@1", "a\0", "a\nb", " a", "x" * 101]
)
def test_a_name_that_could_mislead_is_refused_before_anything_is_written(name, tmp_path):
    with pytest.raises(StoreError, match="cannot be a model's name"):
        tiny(1, name)
    with pytest.raises(StoreError, match="no model"):
        dsmcore.load(name)
    assert list(tmp_path.iterdir()) == []


def test_names_do_not_collide_on_any_file_system(store):
    names = ["dog", "Dog", "DOG", "con", "a:b", "a_b", "straße", "किताब", "猫" * 100, "[red]x", "café"]
    for number, name in enumerate(names):
        tiny(number, name)
    files = [path.name for path in store.glob("names/*")]
    assert len({file.casefold() for file in files}) == len(names)
    assert all(file.isascii() and len(file) < 100 and ":" not in file for file in files)
    assert [dsmcore.load(name)["dog"][0] for name in names] == list(range(len(names)))
    assert dsmcore.load("cafe\u0301").id == dsmcore.load("café").id
    assert sorted(list_models().column("name")) == sorted(names)


def test_a_tag_stays_with_its_version_until_it_is_moved(dsm):
    first = tiny(1)
    assert dsm("tag", "m", "paper").exit_code == 0
    second = tiny(2)
    assert dsmcore.load("m@paper").id == dsmcore.load("paper").id == first.id
    assert "--move" in dsm("tag", "m", "paper").stderr
    assert tag("m", "paper", move=True).column("tags") == [[], ["paper"]]
    assert dsmcore.load("m@paper").id == second.id
    assert tag("m", "paper", delete=True).column("tags") == [[], []]
    assert "a number after @ is a version" in dsm("tag", "m", "2026").stderr


def test_remove_takes_a_version_or_a_name_and_never_reuses_a_number(dsm):
    for number in range(3):
        tiny(number)
    assert remove("m@3").column("version") == [3]
    assert dsmcore.load("m").version == 2
    assert tiny(9).version == 4
    tag("m@1", "paper")
    assert "--force" in dsm("remove", "m").stderr
    assert history("m").column("version") == [1, 2, 4]
    assert dsm("remove", "m", "--force").exit_code == 0
    assert json.loads(dsm("list", "--json").stdout) == []


def test_list_and_history_say_what_there_is(texts, model, dsm):
    second = build(texts, "context.window=3")
    [row] = json.loads(dsm("list", "--json").stdout)
    size = sum(p.stat().st_size for p in folder_of(second, "space").iterdir() if p.name != "manifest.json")
    assert [row[key] for key in ("name", "version", "id", "terms", "dimensions", "size")] == [
        "m",
        2,
        second.id[:12],
        13,
        4,
        size,
    ]
    assert model.id[:12] in dsm("list", "--all").stdout
    assert history("m").column("change") == ["", "context.window: 2 -> 3"]


def test_gc_frees_exactly_what_no_name_reaches(texts, model, store, dsm):
    kept = set(store.glob("objects/*"))
    build(texts, "scalers.0.alpha=0.5")
    assert gc().size == 0
    remove("m@2")
    before = snapshot(store / "objects")
    forecast = json.loads(dsm("gc", "--dry-run", "--json").stdout)
    assert snapshot(store / "objects") == before
    size = sum(path.stat().st_size for path in store.glob("objects/*/*") if path.parent not in kept)
    assert gc().size == forecast["size"] == size
    assert set(store.glob("objects/*")) == kept


def test_without_intermediate_results_a_model_answers_and_a_build_restores_them(texts, model, store):
    neighbours, counts = model.neighbours("dog"), model.counts.cells.toarray()
    gc(intermediate=True)
    assert len(list(store.glob("objects/*"))) == 2
    assert dsmcore.load("m").neighbours("dog") == neighbours
    assert verify(rebuild=True).sound
    with pytest.raises(StoreError, match="counts"):
        dsmcore.load("m").counts  # noqa: B018
    again, log = logged(texts)
    assert log.steps == STEPS[:4]
    assert np.array_equal(again.counts.cells.toarray(), counts)


@pytest.mark.parametrize("pattern", ["names/m-*.json", "objects/{id}/model.json"])
def test_gc_deletes_nothing_when_it_cannot_tell_what_is_needed(model, store, pattern, dsm):
    tiny(1, "other")
    flip(next(store.glob(pattern.format(id=model.id))))
    before = snapshot(store / "objects")
    with pytest.raises(StoreError, match="Nothing was deleted"):
        gc()
    assert snapshot(store / "objects") == before
    listed = dsm("list")
    assert "other" in listed.stdout
    assert "damaged" in listed.output


def test_looking_at_a_missing_store_does_not_make_it(store, dsm):
    assert [dsm(command).exit_code for command in ("list", "gc", "verify")] == [0, 0, 1]
    assert not store.exists()
