"""`dsm build` in a new process and an empty store, with its time and its peak memory."""

import json
import lzma
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import dsmcore
from common import WORK, shards, table_row, verdict
from dsmcore.model import stored_model

# A process starts with its parent's peak, so a small one stands between the benchmark and the build.
_MEASURED = """
import os, resource, subprocess, sys
if sys.argv[1]:
    open(sys.argv[1], "w").write(str(os.getpid()))
subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


class Build(NamedTuple):
    seconds: float
    gigabytes: float
    model: dsmcore.Model

    @property
    def digests(self):
        stored = stored_model(self.model)
        return {
            step["key"]: stored.store.objects.manifest(step["key"])["files"]
            for step in stored.record["steps"]
        }


def timed_build(spec, *options, name="timed", store=WORK / "timed", group=""):
    """`group` is the file by which a process joins a control group."""
    shutil.rmtree(store, ignore_errors=True)
    (path := WORK / "spec.yaml").write_text(json.dumps(spec), encoding="utf-8")
    command = [sys.executable, "-m", "dsmcore", "build", path, "--name", name, "--store", store, *options]
    os.sync()
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", _MEASURED, group, *command], stdout=subprocess.PIPE, check=True
    )
    return Build(time.perf_counter() - start, int(done.stdout) / 1e9, dsmcore.load(name, store=store))


def header():
    table_row(["what", "measured", "figure", "target"])
    table_row(["---", "---", "---:", "---"])


def row(what, measured, value, **target):
    table_row([what, measured, f"{value:.3g}", verdict(value, **target)])


def ratio(what, above, below, **target):
    row(what, f"{above:,.1f} s against {below:,.1f} s", above / below, **target)


def peak(what, build, at_most):
    row(f"{what}: peak memory, GB", f"in {build.seconds:.1f} s", build.gigabytes, at_most=at_most)


@contextmanager
def capped(size):
    """A control group with a limit on memory, inside the one that `DSM_BENCH_CGROUP` names."""
    (group := Path(os.environ["DSM_BENCH_CGROUP"]) / f"dsm-{os.getpid()}").mkdir()
    try:
        limit = next(
            file for file in (group / "memory.max", group / "memory.limit_in_bytes") if file.exists()
        )
        limit.write_text(str(size), "ascii")
        yield group / "cgroup.procs"
    finally:
        group.rmdir()


def one_file(count):
    """The shards unpacked, end to end."""
    if not (path := WORK / f"text-{count}.txt").exists():
        path.with_suffix(".part").write_bytes(
            b"".join(lzma.decompress(s.read_bytes()) for s in shards(count))
        )
        path.with_suffix(".part").rename(path)
    return path


def small_files(count):
    """A folder with a file for each article."""
    if not (folder := WORK / f"articles-{count}").exists():
        (draft := folder.with_suffix(".part")).mkdir(exist_ok=True)
        with one_file(count).open("rb") as lines:
            for number, line in enumerate(lines):
                (draft / f"{number:05}.txt").write_bytes(line)
        draft.rename(folder)
    return folder
