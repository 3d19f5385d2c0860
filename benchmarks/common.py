"""What the benchmarks share: the data, a work folder, timing, and one way to print a target.

With `DSM_BENCH_TRIAL=1`, a script makes a trial run: on tiny corpora, with few repeats, and in a work folder
of its own. Its figures then mean nothing. The tests run every script in that way.
"""

import os
import sys
import time
from pathlib import Path

import samples

TRIAL = bool(os.environ.get("DSM_BENCH_TRIAL"))
WORK = Path(os.environ.get("DSM_BENCH_DIR", Path(__file__).parent / ".work"), "trial" if TRIAL else "")
WORK.mkdir(parents=True, exist_ok=True)
STORE, REFINED = WORK / "store", WORK / "refined"
SIMILARITY_SETS = {
    "RG65": "eval/similarity/EN-RG-65.txt",
    "WS-353": "eval/similarity/EN-WS-353-ALL.txt",
    "MEN": "eval/similarity/EN-MEN-TR-3k.txt",
    "SimLex": "eval/similarity/EN-SIMLEX-999.txt",
    "MTurk": "eval/similarity/EN-MTurk-287.txt",
}


def few(usual, in_a_trial):
    """A size, a number of repeats or a list of cases, and what a trial run takes in its place."""
    return in_a_trial if TRIAL else usual


def data(relative):
    """A path in the real data, which `DSM_DATA` names. A trial run gets a sample of the large corpora."""
    if "DSM_DATA" not in os.environ:
        sys.exit("Set DSM_DATA to the folder of real data (wiki/, eval/, ...).")
    whole, top = Path(os.environ["DSM_DATA"]), Path(relative).parts[0]
    if TRIAL and top in samples.CORPORA:
        return samples.sampled(whole / top, WORK / "data").parent / relative
    return whole / relative


def demo():
    """The spec of the demo model. A trial run gets one speech in eight."""
    from dsmcore.io.demo import demo_folder, demo_spec

    spec = demo_spec()
    if TRIAL:
        spec["corpus"]["paths"] = list(map(str, sorted((demo_folder() / "speeches").iterdir())[::8]))
    return spec


def shards(count):
    return sorted(data("wiki").glob("enwiki-*.txt.xz"))[:count]


def wiki_spec(count, preset="ppmi-svd", **changes):
    """The spec of a model of the first `count` shards, which hold one article a line."""
    corpus = {"paths": [str(path) for path in shards(count)], "document": "line"}
    return {"extends": preset, "corpus": corpus, "vocabulary": {"min_count": 10}, **changes}


def debates_spec():
    return {"extends": "ppmi-svd", "corpus": {"paths": [str(data("debates") / "speeches-*.csv.xz")]}}


def seconds(work, repeats=1):
    """The shortest of `repeats` timings of `work()`."""
    timings = []
    for _ in range(few(repeats, 1)):
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)


def table_row(cells):
    """Print one row of a Markdown table."""
    print(f"| {' | '.join(cells)} |", flush=True)


def report(what, value, *, at_least=None, at_most=None, detail=""):
    """Print one measured figure beside its target."""
    print(f"{what}: {value:.4g} ({verdict(value, at_least, at_most)}) {detail}".rstrip(), flush=True)


def verdict(value, at_least=None, at_most=None):
    met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
    target = f"at least {at_least:g}" if at_most is None else f"at most {at_most:g}"
    return f"{target}: {'met' if met else 'MISSED'}"
