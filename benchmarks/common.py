"""What the benchmarks share: the data, a work folder, timing, and one way to print a target."""

import os
import sys
import time
from pathlib import Path

WORK = Path(os.environ.get("DSM_BENCH_DIR", Path(__file__).parent / ".work"))
WORK.mkdir(parents=True, exist_ok=True)
STORE = WORK / "store"
SIMILARITY_SETS = {
    "RG65": "eval/similarity/EN-RG-65.txt",
    "WS-353": "eval/similarity/EN-WS-353-ALL.txt",
    "MEN": "eval/similarity/EN-MEN-TR-3k.txt",
    "SimLex": "eval/similarity/EN-SIMLEX-999.txt",
    "MTurk": "eval/similarity/EN-MTurk-287.txt",
}


def data(relative):
    """A path in the real data, which `DSM_DATA` names."""
    if "DSM_DATA" not in os.environ:
        sys.exit("Set DSM_DATA to the folder of real data (wiki/, eval/, ...).")
    return Path(os.environ["DSM_DATA"]) / relative


def shards(count):
    return sorted(data("wiki").glob("enwiki-*.txt.xz"))[:count]


def wiki_spec(count, preset="ppmi-svd", **changes):
    """The spec of a model of the first `count` shards, which hold one article a line."""
    corpus = {"paths": [str(path) for path in shards(count)], "document": "line"}
    return {"extends": preset, "corpus": corpus, "vocabulary": {"min_count": 10}, **changes}


def seconds(work, repeats=1):
    """The shortest of `repeats` timings of `work()`."""
    timings = []
    for _ in range(repeats):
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
