"""The default build, from raw text to stored model, against gensim's skip-gram. Usage: speed.py [SHARDS]"""

import json
import os
import shutil
import subprocess
import sys
import time

from common import STORE, WORK, report, wiki_spec
from peers import train_skip_gram


def timed_build(count, store):
    """The seconds and peak gigabytes of `dsm build` in a new process, on an empty store."""
    shutil.rmtree(store, ignore_errors=True)
    spec = WORK / "spec.yaml"
    spec.write_text(json.dumps(wiki_spec(count)), encoding="utf-8")
    command = [sys.executable, "-m", "dsmcore", "build", spec, "--name", f"wiki{count}", "--store", store]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit("The build failed.")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def main(count=10):
    timed_build(1, STORE)  # Compiles the kernels, which happens once on a machine.
    ours, peak = timed_build(count, STORE)
    report("peak memory, GB", peak, at_most=6)
    theirs = train_skip_gram(count)
    report("times faster than skip-gram", theirs / ours, at_least=12, detail=f"{ours:.1f} s, {theirs:.0f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
