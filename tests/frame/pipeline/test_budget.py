"""A budget of memory changes where the arrays lie, and no byte of the result."""

import errno
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from attrs import frozen
from threadpoolctl import threadpool_info, threadpool_limits

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore._base.memory.budget import available, parse_size, resident, spelled_size
from dsmcore._base.runtime import one_blas_thread
from dsmcore.data.labels import Labels
from dsmcore.model import stored_model
from dsmcore.stages import Context, Pairs, Reducer
from dsmcore_builtin.shared.linalg import svd

CONTEXTS = [
    {"type": "surface", "weighting": "triangular", "subsample": 0.01},
    {"type": "surface", "structured": "position", "window": 2},
    {"type": "surface", "window": 12, "distance": "characters", "structured": True},
    {"type": "textual", "once": True},
    {"type": "document"},
    {"type": "document", "unit": "sentence"},
    {"type": "pattern", "patterns": "X w1 _? Y", "targets": "pairs"},
    {"type": "pattern", "patterns": "X w1 _? Y", "structured": True},
    {"type": "pattern", "patterns": "X w1 _? Y", "min_count": 3},
    {"type": "pattern", "mine": {"size": 5}},
    {"type": "parity"},
]


@frozen
class Parity(Context):
    """A stranger's context, with labels of its own."""

    name = "parity"

    def pairs(self, shard):
        tokens = np.flatnonzero(shard.targets >= 0)
        odd = (tokens + shard.corpus.origin["token"]) % 2
        yield Pairs(shard.targets[tokens], odd, feature_labels=Labels(["even", "odd"]))


@frozen
class Greedy(Reducer):
    """Holds much memory."""

    name = "greedy"

    def apply(self, space):
        held = np.ones(700 << 20, np.uint8)
        time.sleep(0.3)
        return space.with_dimensions(np.ones((len(space.rows), 2)) * held[0])


@pytest.fixture
def text(tmp_path, prose):
    (path := tmp_path / "text.txt").write_text(prose(0, 90), "utf-8")
    return {"paths": [path], "document": "line"}


@pytest.mark.parametrize("context", CONTEXTS, ids=lambda context: context["type"])
def test_counting_in_loads_and_through_files_changes_no_byte(
    context, text, tmp_path, cramp, digests, register
):
    register(Parity)
    vocabulary = {"min_count": 2, "features": {"max_size": 50}}
    spec = {"corpus": text, "context": context, "vocabulary": vocabulary, "scalers": ["dice", "sqrt"]}
    roomy = dsmcore.build(spec, store=tmp_path / "roomy")
    cramp()
    cramped = dsmcore.build(spec, memory="1G")
    assert roomy.counts.cells.nnz > 20
    assert cramped.id == roomy.id and digests(cramped) == digests(roomy)
    assert dsmcore.verify().sound
    assert not [
        path for path in stored_model(cramped).store.drafts.folder.iterdir() if path.suffix != ".lock"
    ]


def test_the_svd_by_slabs_and_in_files_changes_no_byte(tmp_path, cramp, digests, monkeypatch):
    monkeypatch.setattr(svd, "DIRECT_WORK", 0)
    documents = (np.random.default_rng(0).zipf(1.2, (100, 150)) % 900).astype(str).tolist()
    spec = {"scalers": ["ppmi"], "reducer": [{"type": "svd", "dimensions": 8}, "normalize", "center"]}
    roomy = dsmcore.build(spec, documents, store=tmp_path / "roomy")
    cramp()
    assert len(roomy) > 700 and digests(dsmcore.build(spec, documents)) == digests(roomy)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_the_least_budget_is_named_at_the_start_and_suffices_under_a_real_cap(data, dsm, store):
    shard = data / "wiki" / "enwiki-00.txt.xz"
    options = [
        "ppmi-svd",
        shard,
        "--set",
        "corpus.document=line",
        "--set",
        "reducer={type: svd, dimensions: 20}",
    ]
    refused = dsm("build", *options, "--memory", "100M")
    assert refused.exit_code == 1 and not store.exists()
    least = re.search(r"The least that would do is about --memory (\w+)", refused.stderr)[1]
    program = f"""
import atexit, resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, [{parse_size(least)} + 2**27] * 2)  # Some stays untouched.
atexit.register(lambda: print(open("/proc/self/status").read()))
runpy.run_module("dsmcore", run_name="__main__")
"""
    command = [sys.executable, "-c", program, "build", *map(str, options), "--memory", least]
    built = subprocess.run(command, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    assert int(re.search(r"VmHWM:\s+(\d+)", built.stdout)[1]) * 1024 <= parse_size(least)


def test_a_document_too_long_for_the_budget_is_named(text, store, monkeypatch):
    monkeypatch.setattr("dsmcore.pipeline.memory_needs._A_TOKEN", 10**6)
    with pytest.raises(DsmError, match=r"a document of about [\d,]+ tokens.*--memory \d.*document: line"):
        dsmcore.build({}, text["paths"], memory="1G")
    assert not list(store.rglob("*.npy"))
    with pytest.raises(DsmError, match=r"a document of 3,\d\d\d tokens.*--memory \d.*document: line"):
        dsmcore.build({"corpus": text | {"document": "paragraph"}}, memory="1G")
    assert len(dsmcore.build({"corpus": text}, memory="1G")) > 100


def test_a_stage_that_overruns_the_budget_is_named(text, register):
    register(Greedy)
    with pytest.warns(DsmWarning, match="'greedy' took .* budget of 450M"):
        dsmcore.build({"corpus": text, "reducer": "greedy"}, memory="450M")


def test_a_full_disk_is_explained(text, cramp, monkeypatch):
    def opening(path, mode="r", *more, **options):
        if mode == "ab":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, mode, *more, **options)

    real = Path.open
    cramp()
    monkeypatch.setattr(Path, "open", opening)
    with pytest.raises(DsmError, match=r"No space left on device.*dsm gc"):
        dsmcore.build({"corpus": text})


@pytest.mark.parametrize(
    ("written", "size"),
    [
        ("1G", 2**30),
        ("1.5g", 3 << 29),
        (" 800 M", 800 << 20),
        ("2GiB", 2**31),
        ("8GB", 8 * 10**9),
        ("4Gi", 2**32),
        (5_000_000, 5_000_000),
    ],
)
def test_sizes(written, size):
    assert parse_size(written) == size <= parse_size(spelled_size(size))


@pytest.mark.parametrize("written", ["", "lots", "-1G", "0", "8", "1,5G", "4GG", "inf", "9" * 400])
def test_what_is_no_size(written, dsm):
    refused = dsm("build", "ppmi-svd", "text.txt", "--memory", written)
    assert refused.exit_code == 1 and "is not an amount of memory" in refused.stderr


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/\n", {"memory.max": "{}"}),
        ("0::/job/step\n", {"job/step/memory.max": "max", "job/memory.max": "{}"}),
        ("5:cpu:/\n4:memory:/docker/abc\n", {"memory/memory.limit_in_bytes": "{}"}),
    ],
)
def test_the_default_follows_a_containers_limit(tmp_path, membership, limits):
    files = {"proc/self/cgroup": membership} | {
        f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()
    }
    assert available(tmp_path) > 200 << 20
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content.format(resident() + (100 << 20)) + "\n" * ("cgroup/" in name))
    assert 90 << 20 < available(tmp_path) < 110 << 20


def test_the_other_processes_in_a_container_count(tmp_path):
    (group := tmp_path / "sys/fs/cgroup").mkdir(parents=True)
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text("0::/\n")
    (group / "memory.max").write_text(f"{2**40 + 5000}\n")
    (group / "memory.stat").write_text(f"anon {2**40}\nfile {2**41}\n")
    assert available(tmp_path) == 5000


def test_a_small_budget_says_that_it_cuts_the_threads(text, dsm):
    built = dsm("build", "ppmi-svd", *text["paths"], "--memory", "500M", "--threads", "4")
    assert "500M of memory allows 1 of 4 threads" in built.stderr


def test_blas_stays_on_one_thread_until_the_last_caller_is_done():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert counts() == {1}
        second.__exit__(None, None, None)
        assert counts() == {2}
