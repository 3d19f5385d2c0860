"""What enters a model's id, and what a build reuses."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import dsmcore
from dsmcore.store import objects
from support.shelf import SPEC, STEPS, build, flip, folder_of, logged, snapshot, write_texts


def test_the_same_build_again_runs_no_step_and_changes_nothing(texts, store):
    first, log = logged(texts)
    assert log.steps == STEPS
    before = snapshot(store / "objects"), snapshot(store / "names")
    again, log = logged(texts)
    assert (log.steps, again.id, again.version) == ([], first.id, 1)
    assert (snapshot(store / "objects"), snapshot(store / "names")) == before


def test_the_same_build_again_reads_no_intermediate_result(texts, model, store, monkeypatch):
    for path in store.glob("objects/*/*"):  # Clocks are coarse, and these files were written within a tick.
        if path.name != "manifest.json":
            os.utime(path, (1, 1))
    hashed, digest_of = set(), objects.digest_of
    monkeypatch.setattr(objects, "digest_of", lambda path: hashed.add(path.parent) or digest_of(path))
    build(texts)
    assert hashed == {folder_of(model, "space"), folder_of(model, "model")}


@pytest.mark.parametrize(
    ("change", "first"),
    [
        ("scalers.0.alpha=0.5", "ppmi"),
        ("reducer.0.power=0", "cut, normalize"),
        ("context.window=3", "count surface"),
    ],
)
def test_a_change_runs_only_what_follows_it(texts, model, change, first):
    changed, log = logged(texts, change)
    assert log.steps == STEPS[STEPS.index(first) :]
    assert changed.id != model.id


def test_one_thread_and_two_give_the_same_id_and_counts(tmp_path):
    texts = write_texts(tmp_path / "long", words=550_000)  # More than one shard.
    one, two = (build(texts, threads=n, store=tmp_path / str(n)) for n in (1, 2))
    assert len(one.corpus.shards()) > 1
    assert one.id == two.id
    assert (one.counts.terms, one.counts.features) == (two.counts.terms, two.counts.features)
    assert np.array_equal(one.counts.cells.toarray(), two.counts.cells.toarray())


def test_moving_the_corpus_keeps_the_id_and_updates_the_spec(texts, model, tmp_path):
    moved, log = logged(shutil.move(texts, tmp_path / "elsewhere"))
    assert (moved.id, moved.version, log.steps) == (model.id, 1, [])
    assert moved.spec["corpus"]["paths"] == [str(tmp_path / "elsewhere")]


def test_one_changed_byte_changes_the_id_though_size_and_time_stay(texts, model):
    before = (texts / "b.txt").stat()
    flip(texts / "b.txt", -2)
    os.utime(texts / "b.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert build(texts).id != model.id


def test_a_file_s_name_enters_the_id_and_the_model_s_does_not(texts, model):
    assert build(texts, name="other").id == model.id
    (texts / "c.txt").rename(texts / "d.txt")
    assert build(texts).id != model.id


def test_two_fresh_processes_give_equal_vectors(texts, tmp_path):
    (tmp_path / "m.yaml").write_text(json.dumps(SPEC))
    for seed in "12":
        command = [sys.executable, "-m", "dsmcore", "build", tmp_path / "m.yaml", texts]
        settings = {"PYTHONHASHSEED": seed, "DSM_STORE": str(tmp_path / seed)}
        subprocess.run(command, env=os.environ | settings, check=True, capture_output=True)
    one, two = (dsmcore.load("m", tmp_path / seed) for seed in "12")
    assert (one.id, one.terms, one.vectors.tobytes()) == (two.id, two.terms, two.vectors.tobytes())


def test_a_build_leaves_the_global_random_state_alone(texts):
    before = np.random.get_state()  # noqa: NPY002
    build(texts)
    after = np.random.get_state()  # noqa: NPY002
    assert (before[1].tolist(), before[2]) == (after[1].tolist(), after[2])


def test_a_warning_from_a_cached_step_is_repeated_once(texts):
    first, again = (logged(texts, "reducer.0.dimensions=300")[1] for _ in range(2))
    assert again.steps == []
    assert again.warnings == first.warnings
    assert ["300" in warning for warning in again.warnings] == [True]


def test_a_store_inside_the_corpus_folder_is_no_part_of_the_corpus(texts, model):
    assert [build(texts, store=texts / "store").id for _ in range(2)] == [model.id] * 2
