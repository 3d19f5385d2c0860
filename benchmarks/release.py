"""Reading and start-up, against the last release in the same run. Usage: release.py [SHARDS]"""

import io
import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import time
from pathlib import Path

from common import WORK, demo, few, shards, table_row

RELEASE = "9311a128ddb299bc59648758d56926eb96d03700"
ROOT, FOLDER = Path(__file__).parents[1], WORK / "release"
# In a trial run today's code stands for both, since the release's loops would first have to be compiled.
SOURCES = few({"release": FOLDER / "source", "now": ROOT}, {"release": ROOT})


def unpack_release():
    if not SOURCES["release"].exists():
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(SOURCES["release"], filter="data")


def python(side, *arguments):
    """What Python prints, with the source and the store of one side."""
    FOLDER.mkdir(exist_ok=True)
    unpack_release()
    places = os.pathsep.join(map(str, [SOURCES[side], SOURCES[side] / "plugins"]))
    settings = {**os.environ, "PYTHONPATH": places, "DSM_STORE": str(FOLDER / side)}
    settings.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=settings, cwd=FOLDER, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return done.stdout


def dsm(side, *arguments):
    return python(side, "-m", "dsmcore", *arguments)


def starting(side, *arguments):
    start = time.perf_counter()
    dsm(side, *arguments)
    return time.perf_counter() - start


def reading(side, files):
    """The time of the first step of a build. The later steps are made as small as they can be."""
    shutil.rmtree(FOLDER / side, ignore_errors=True)
    spec = {"corpus": {"document": "line"}, "vocabulary": {"max_size": 10}, "context": {"window": 1}}
    (FOLDER / "read.yaml").write_text(json.dumps(spec), encoding="utf-8")
    return json.loads(dsm(side, "build", "read.yaml", *files, "--json"))["steps"][0]["time"]


def compare(what, runs, measure, *arguments):
    times = [[measure(side, *arguments) for side in SOURCES] for _ in range(few(runs, 1))]
    old, new = (statistics.median(run[side] for run in times) for side in (0, -1))
    table_row([what, str(runs), f"{old:.2f} s", f"{new:.2f} s", f"{new / old:.2f}"])


def main(count="10"):
    for side in SOURCES:  # This also compiles the loops, and writes Python's byte code.
        dsm(side, "build", "ppmi-svd", *demo()["corpus"]["paths"], "--name", "demo")
        dsm(side, "explain", "demo", "gold", "silver")
    table_row(["what", "runs", "the release", "now", "ratio"])
    table_row(["---", *["---:"] * 4])
    compare("`dsm neighbours`", 25, starting, "neighbours", "demo", "gold")
    compare("`dsm explain`", 7, starting, "explain", "demo", "gold", "silver")
    compare(f"reading {count} shards", 3, reading, shards(int(count)))


if __name__ == "__main__":
    main(*sys.argv[1:])
