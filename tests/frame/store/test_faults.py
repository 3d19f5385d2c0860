"""Failed writes, kills, damage and builds at the same time."""

import errno
import json
import multiprocessing
import os
import random
import shutil
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import dsmcore
from dsmcore._base.runtime import running
from dsmcore.errors import DsmError, StoreError
from dsmcore.manage.gc import gc
from dsmcore.manage.pack import pack
from dsmcore.manage.show import show
from dsmcore.manage.unpack import unpack
from dsmcore.manage.verify import verify
from dsmcore.manage.versions import remove, tag
from dsmcore.model import stored_model
from dsmcore.pipeline.dry_run import dry_run
from dsmcore.store.store import Store
from support.shelf import SPEC, STEPS, build, flip, folder_of, logged, snapshot

_on_write = []


def _audit(event, arguments):
    if _on_write and (
        event == "os.rename"
        or (event == "os.mkdir" and not os.path.lexists(arguments[0]))
        or (event == "open" and arguments[1] in ("w", "x"))
    ):
        _on_write[0]()


sys.addaudithook(_audit)


@pytest.fixture
def failing(monkeypatch):
    """Makes the write step with this number fail, whether it creates, syncs or renames. Yields if it did."""
    monkeypatch.setattr(os, "fsync", lambda _: _on_write and _on_write[0]())

    @contextmanager
    def at(number, error):
        steps, failed = count(), []

        def step():
            if next(steps) == number:
                failed.append(error)
                raise error

        _on_write.append(step)
        try:
            with running(threads=1):
                yield failed
        finally:
            _on_write.clear()

    return at


def full_disk():
    return OSError(errno.ENOSPC, "No space left on device")


def stored_steps(store):
    objects = Store(store).objects
    return {objects.manifest(key)["label"] for key in objects.keys()}  # noqa: SIM118


@pytest.mark.parametrize("make_error", [full_disk, KeyboardInterrupt])
def test_a_failure_at_every_write_step_of_a_build(texts, model, store, tmp_path, failing, make_error):
    """Each attempt fails one write later than the last, in the step that the last one left unfinished."""
    earlier = snapshot(store / "objects")
    (texts / "d.txt").write_text("owl sees owl")
    expected = build(texts, store=tmp_path / "clean")
    number = failures = 0
    while True:
        had = len(list(store.glob("objects/*")))
        with failing(number, make_error()) as failed:
            try:
                built = build(texts)
            except (StoreError, KeyboardInterrupt) as error:
                assert isinstance(error, KeyboardInterrupt) or "No space left" in str(error)
        if not failed:
            break
        failures += 1
        assert dsmcore.load("m").id in (model.id, expected.id)
        assert not [path for path in store.glob("drafts/*") if path.is_dir()]
        number = number + 1 if len(list(store.glob("objects/*"))) == had else 0
    assert failures > 2 * len(list(stored_model(expected).store.root.glob("objects/*/*")))
    assert verify().sound
    assert earlier.items() <= snapshot(store / "objects").items()
    assert (built.id, built.version, built.vectors.tobytes()) == (expected.id, 2, expected.vectors.tobytes())


@pytest.mark.parametrize("action", ["unpack", "tag", "remove", "gc", "pack"])
def test_a_failure_at_every_write_step_of_the_other_commands(texts, model, store, tmp_path, failing, action):
    pack(build(texts, "scalers.0.alpha=0.5", store=tmp_path / "other"), tmp_path / "m.dsm", counts=False)
    build(texts, "reducer.0.power=0")
    act = {
        "unpack": lambda: unpack(tmp_path / "m.dsm"),
        "tag": lambda: tag("m@1", "paper"),
        "remove": lambda: remove(build(texts, "reducer.0.power=0")),
        "gc": lambda: gc(intermediate=True),
        "pack": lambda: pack("m@1", tmp_path / "new.dsm"),
    }[action]
    for number in count():
        with failing(number, full_disk()) as failed, suppress(DsmError):
            act()
        if not failed:
            break
        assert verify("m").sound
        assert np.array_equal(dsmcore.load("m@1").vectors, model.vectors)
        assert not list(tmp_path.glob("*new.dsm"))
    assert number > 1
    assert verify().sound


def test_everything_is_on_the_disk_before_it_becomes_visible(texts, store, monkeypatch):
    synced, moved, replace = set(), [], os.replace

    def checked_replace(draft, path):
        moved.append({part.stat().st_ino for part in (Path(draft), *Path(draft).glob("*"))} <= synced)
        replace(draft, path)
        synced.clear()

    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(os, "replace", checked_replace)
    build(texts)
    assert moved == [True] * (len(STEPS) + 2)  # With the format's marker and the name.
    assert (store / "names").stat().st_ino in synced


@pytest.mark.parametrize("step", STEPS[1:])
def test_the_next_build_resumes_after_the_last_finished_step(texts, step):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        logged(texts, at={step: interrupt})
    assert logged(texts)[1].steps == STEPS[STEPS.index(step) :]


def _keep_building(texts, number, ready):
    ready.send(True)
    for turn in count():
        (texts / "d.txt").write_text(f"dog sees fox {number} {turn}")
        build(texts, threads=1)
        if turn % 2:
            remove(dsmcore.load("m"))
            gc()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="a fresh process for each kill would take minutes")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_fifty_kills_at_random_moments_lose_nothing(texts, model, store, tmp_path):
    earlier, chance, fork = snapshot(store / "objects"), random.Random(0), multiprocessing.get_context("fork")
    start = time.perf_counter()
    build(texts, store=tmp_path / "timing", threads=1)
    span, versions, caught_writing = 2 * (time.perf_counter() - start), {model.id}, 0
    for number in range(50):
        waiting, ready = fork.Pipe(duplex=False)
        child = fork.Process(target=_keep_building, args=(texts, number, ready))
        child.start()
        waiting.recv()
        time.sleep(chance.uniform(0, min(span, 0.5)))
        child.kill()
        child.join()
        assert child.exitcode == -9
        caught_writing += any(path.is_dir() for path in store.glob("drafts/*"))
        with running(threads=1):
            assert verify().sound
        assert earlier.items() <= snapshot(store / "objects").items()
        assert versions <= {version["id"] for version in stored_model(model).store.names.history("m")}
        if number % 10 == 0:
            versions.add(build(texts).id)
        for version in stored_model(model).store.names.history(
            "m"
        ):  # Keeps the store, and so this test, small.
            if version["id"] not in versions:
                remove(f"m@{version['version']}")
        gc()
    assert caught_writing > 0
    assert build(texts).vectors.tobytes() == build(texts, store=tmp_path / "clean").vectors.tobytes()
    assert {path.name for path in store.glob("drafts/*") if path.suffix != ".lock"} == set()


@pytest.mark.parametrize("changes", [["seed=0"] * 3, ["seed=0", "seed=1", "scalers.0.alpha=0.5"]])
def test_builds_at_once_share_their_steps_and_lose_no_version(texts, store, changes):
    barrier = threading.Barrier(len(changes))

    def run(change):
        barrier.wait()
        return logged(texts, change)

    with ThreadPoolExecutor(len(changes)) as pool:
        models, logs = zip(*pool.map(run, changes), strict=True)
    assert sum(len(log.steps) for log in logs) == len(list(store.glob("objects/*")))
    assert sorted(v["id"] for v in stored_model(models[0]).store.names.history("m")) == sorted(
        {m.id for m in models}
    )
    assert verify().sound


def test_gc_before_every_step_of_a_build_takes_nothing_from_it(texts, model):
    remove("m")
    freed = []
    at = dict.fromkeys(STEPS, lambda: freed.extend(gc(intermediate=True)["objects"] or ()))
    built, log = logged(texts, "scalers.0.alpha=0.5", at=at)
    assert log.steps == STEPS[3:]
    assert sorted(row[0] for row in freed) == sorted(STEPS[3:])  # The removed model's own.
    assert all(map(stored_model(built).has, stored_model(built).record["roles"]))
    assert verify().sound


def test_gc_leaves_the_draft_of_a_running_build_and_takes_that_of_a_dead_one(model):
    drafts, users = (
        stored_model(model).store.drafts,
        stored_model(model).store.drafts.folder / "my chapter.txt",
    )
    with drafts.claim(["a" * 64]), drafts.draft("a" * 64) as live, drafts.draft("b" * 64) as dead:
        for path in (live, dead, users):
            path.write_text("half")
        gc()
        assert [path.exists() for path in (live, dead, users)] == [True, False, True]


@pytest.mark.parametrize("harm", [flip, os.remove, lambda path: path.write_bytes(path.read_bytes()[:-3])])
@pytest.mark.parametrize(
    ("role", "file"),
    [
        ("corpus", "spaces.npy"),
        ("counts", "data.npy"),
        ("scaled", "manifest.json"),
        ("space", "vectors.npy"),
        ("model", "model.json"),
    ],
)
def test_a_damaged_object_is_reported_and_built_again(texts, model, role, file, harm):
    vectors = np.array(model.vectors)
    harm(folder_of(model, role) / file)
    assert "damaged" in " ".join(dry_run(SPEC, texts).steps.column("why"))
    again, log = logged(texts)
    assert len(log.steps) == 1
    assert [file in warning and "damaged" in warning for warning in log.warnings] == [True]
    assert np.array_equal(again.vectors, vectors)
    assert verify().sound


def test_rot_that_leaves_no_trace_in_size_or_time_is_still_never_used(texts, model, tmp_path):
    path = folder_of(model, "counts") / "data.npy"
    flip(path)
    os.utime(path, (1, 1))
    changed, log = logged(texts, "scalers.0.alpha=0.5")
    assert log.steps == STEPS[2:]
    assert np.array_equal(
        changed.vectors, build(texts, "scalers.0.alpha=0.5", store=tmp_path / "clean").vectors
    )


def test_a_file_that_changes_during_a_build_is_not_stored_under_its_old_digest(texts, store, tmp_path):
    original = (texts / "a.txt").read_bytes()
    with pytest.raises(DsmError, match=r"a\.txt.*changed during the build"):
        logged(texts, at={"read": lambda: (texts / "a.txt").write_text("owl owl owl")})
    assert stored_steps(store) == set()
    (texts / "a.txt").write_bytes(original)
    assert np.array_equal(build(texts).vectors, build(texts, store=tmp_path / "clean").vectors)


def test_a_read_only_store_answers_and_is_not_written_to(texts, model, store, tmp_path, dsm):
    shutil.rmtree(store / "drafts")
    paths = [store, *store.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    before = snapshot(store)  # The administrator may write anyway, so look for traces.
    try:
        assert dsm("neighbours", "m", "dog").exit_code == 0
        assert show("m").id == model.id
        assert verify("m", rebuild=True).sound
        assert set(dry_run(SPEC, texts).steps.column("status")) == {"cached"}
        assert pack("m", tmp_path / "m.dsm", corpus=True).id == model.id
        assert gc(intermediate=True, dry_run=True).size > 0
        assert snapshot(store) == before
    finally:
        for path in paths:
            path.chmod(0o755)


def test_a_claim_whose_lock_cannot_be_tried_is_respected(model, store, monkeypatch):
    def refuse(*arguments, **keywords):
        raise OSError(errno.EROFS, "Read-only file system")

    (store / "drafts" / f"{'a' * 64}.claim").write_text(
        json.dumps(["a" * 64, *stored_model(model).store.objects.keys()])
    )
    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    assert gc(intermediate=True, dry_run=True).size == 0


@pytest.mark.filterwarnings("ignore:flock")
def test_a_file_system_without_flock_builds_and_keeps_gc_out(texts, monkeypatch):
    def unsupported(*arguments):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", unsupported)
    freed = []
    model, log = logged(texts, at={"svd": lambda: freed.append(gc().size)})
    assert (freed, log.steps, verify(model).sound) == ([0], STEPS, True)


def test_a_store_that_cannot_be_made_is_explained(texts):
    with pytest.raises(StoreError, match="Cannot write to the store"):
        build(texts, store=texts / "a.txt" / "store")
    with pytest.raises(StoreError, match="is a file"):
        build(texts, store=texts / "a.txt")
