"""Builds and sweeps on a real `dask scheduler` and two `dask worker` processes, all on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from attrs import frozen

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.model import stored_model
from dsmcore.pipeline.cluster import client as connection
from dsmcore.stages import Context, Measure
from dsmcore_builtin.stages.contexts.surface import Surface
from dsmcore_builtin.stages.tokenizers.words import Words

distributed = pytest.importorskip("distributed")

# Loaded by each worker. While the file `kill` exists, the first worker to count deletes it and dies.
# The file `fail` makes counting raise an error, and a window of 9 makes it warn.
PRELOAD = """
import os
from pathlib import Path
from dsmcore.toolkit import warn
from dsmcore_builtin.stages.contexts.surface import Surface

def count(self, shards, real=Surface.count):
    if self.window == 9:
        warn("The window is wide.")
    if Path("fail").exists():
        raise TimeoutError("the drive is slow")
    try:
        Path("kill").unlink()
    except FileNotFoundError:
        return real(self, shards)
    os.kill(os.getpid(), 9)

Surface.count = count
"""
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with (folder / "log").open("a") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def cluster_in(folder, workers):
    """Gives the scheduler's address and the workers' processes."""
    (folder / "preload.py").write_text(PRELOAD)
    file = "--scheduler-file", str(folder / "scheduler.json")
    worker = (
        "worker",
        *file,
        "--nthreads",
        "1",
        "--no-nanny",
        "--preload",
        "preload.py",
        "--local-directory",
        ".",
    )
    with ExitStack() as stack:
        stack.enter_context(dask(folder, "scheduler", "--port", "0", *file))
        processes = [stack.enter_context(dask(folder, *worker)) for _ in range(workers)]
        with distributed.Client(scheduler_file=file[1], timeout=120, set_as_default=False) as client:
            if workers:
                client.wait_for_workers(workers, timeout=120)
            address = client.scheduler.address
        yield address, processes


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with cluster_in(tmp_path_factory.mktemp("cluster"), 2) as (address, _):
        yield address


@pytest.fixture
def text(tmp_path, prose, monkeypatch):
    monkeypatch.setattr(Words, "batch_characters", 3000)
    (path := tmp_path / "text.txt").write_text(prose(0, 90), "utf-8")
    return {"paths": [str(path)], "document": "line"}


@pytest.fixture
def nothing_here(monkeypatch):
    """After this call, tokenising and counting fail unless a worker does them."""

    def forbid():
        for stage, method in (Words, "tokenize"), (Surface, "count"):
            monkeypatch.setattr(stage, method, lambda *_: pytest.fail("it ran in the client"))

    return forbid


def test_a_build_has_the_bytes_of_a_local_one(scheduler, text, tmp_path, digests, nothing_here, dsm):
    contexts = [{"type": "surface", "subsample": 0.01, "structured": True}, "document"]
    (spec := tmp_path / "spec.yaml").write_text(
        json.dumps({"corpus": text, "context": contexts, "term": "stem"})
    )
    local = dsmcore.build(spec, store=tmp_path / "local")
    nothing_here()
    built = dsm("build", spec, "--scheduler", scheduler)
    assert built.exit_code == 0, built.stderr
    remote = dsmcore.load("spec")
    assert remote.id == local.id and digests(remote) == digests(local)
    assert not [path for path in stored_model(remote).store.drafts.folder.iterdir() if path.suffix != ".lock"]


def test_spacy_parses_on_the_workers(scheduler, tmp_path, digests, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    monkeypatch.setattr("dsmcore_builtin.stages.tokenizers.parsing.Spacy.batch_characters", 40)
    (path := tmp_path / "a.txt").write_text(
        "A dog bit a man.\nThe man's dog bit a cat.\nCats chase mice.\n" * 3
    )
    spec = {"corpus": {"paths": [path], "document": "line"}, "tokenizer": "spacy", "context": "syntactic"}
    remote = dsmcore.build(spec, scheduler=scheduler)
    assert remote.counts["dog", "bit"] == 6
    assert digests(remote) == digests(dsmcore.build(spec, store=tmp_path / "local"))


def test_a_workers_warning_reaches_the_user_once(scheduler, text):
    with pytest.warns(DsmWarning, match="is wide") as heard:
        dsmcore.build({"corpus": text, "context": {"window": 9}}, scheduler=scheduler)
    assert sum("is wide" in str(warning.message) for warning in heard) == 1


@pytest.fixture
def grid(text, tmp_path):
    (tmp_path / "pairs.txt").write_text(
        "".join(f"w{a}\tw{b}\t{a * b % 7}\n" for a in (1, 2, 4, 5) for b in range(6, 16))
    )
    axes = {"context.window": [1, 3], "scalers": [["ppmi"], ["log"]], "reducer.skip": [0, 1, 5000]}
    evaluate = {"similarity": str(tmp_path / "pairs.txt")}
    return {
        "corpus": text,
        "reducer": {"type": "svd", "dimensions": 4},
        "sweep": {**axes, "evaluate": evaluate},
    }


@pytest.mark.filterwarnings("ignore::dsmcore.DsmWarning")
def test_a_sweep_has_the_scores_and_failures_of_a_local_one(
    scheduler, grid, tmp_path, nothing_here, monkeypatch
):
    local = dsmcore.sweep(grid, store=tmp_path / "local")
    nothing_here()
    monkeypatch.setattr(
        "dsmcore.evaluation.sweeps.scores.Scorebook.score", lambda *_: pytest.fail("it ran in the client")
    )
    remote = dsmcore.sweep(grid, scheduler=scheduler)
    assert (len(remote.ranking), remote.failed) == (8, 4) and remote.to_json() == local.to_json()


def test_a_killed_worker_changes_nothing_and_a_failing_one_is_quoted(text, tmp_path, digests):
    (folder := tmp_path / "cluster").mkdir()
    (folder / "kill").touch()
    with cluster_in(folder, 2) as (address, workers):
        remote = dsmcore.build({"corpus": text}, scheduler=address)
        assert sum(worker.poll() is None for worker in workers) == 1
        (folder / "fail").touch()
        with pytest.raises(DsmError, match="A worker failed: the drive is slow"):
            dsmcore.build({"corpus": text, "context": {"window": 7}}, scheduler=address)
    assert digests(remote) == digests(dsmcore.build({"corpus": text}, store=tmp_path / "local"))


@frozen
class Private(Context):
    """Only the client has it."""

    name = "private"

    def pairs(self, shard):
        return Surface().pairs(shard)


class Secret(Measure):
    """Only the client has it."""

    name = "secret"

    def score(self, t):
        return t.a


def test_a_worker_that_lacks_a_plugin_is_named(scheduler, text, grid, register):
    register(Private)
    register(Secret)
    with pytest.raises(DsmError, match=r"worker tcp://127.0.0.1:\d+: It lacks the context 'private'"):
        dsmcore.build({"corpus": text, "context": "private"}, scheduler=scheduler)
    grid["sweep"]["scalers"] = [["secret"]]
    with pytest.raises(DsmError, match=r"worker tcp://.*lacks a stage.*secret"):
        dsmcore.sweep(grid, scheduler=scheduler)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that each process sees in its own way")
def test_a_worker_that_lacks_a_file_or_the_store_is_named(scheduler, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "patterns.txt").write_text("X w1 Y\n")
    context = {"type": "pattern", "file": "/proc/self/cwd/patterns.txt"}
    with pytest.raises(DsmError, match=r"worker tcp://.*patterns.txt"):
        dsmcore.build({"corpus": text, "context": context}, scheduler=scheduler)
    with pytest.raises(DsmError, match=r"worker tcp://.* cannot see .*--store"):
        dsmcore.build({"corpus": text}, store="/proc/self/cwd/own", scheduler=scheduler)


def test_a_scheduler_without_workers(text, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "WORKER_SECONDS", 0.3)
    with cluster_in(tmp_path, 0) as (address, _), pytest.raises(DsmError, match=r"no workers.*dask worker"):
        dsmcore.build({"corpus": text}, scheduler=address)


def test_an_unreachable_scheduler(text, dsm, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{silent.getsockname()[1]}", "127.0.0.1:port", "nonsense://", " "):
            refused = dsm("build", "ppmi-svd", *text["paths"], "--scheduler", address)
            assert refused.exit_code == 1 and "`dask scheduler`" in refused.stderr
