"""What a sweep of 81 settings costs, in single builds. Each run starts from an empty store."""

import sys
import tempfile

from common import SIMILARITY_SETS, WORK, data, few, report, seconds, wiki_spec
from dsmcore import build
from dsmcore.evaluation.sweeps.sweep import sweep

GRID = {
    "context.window": [2, 5, 10],
    "scalers": [
        [{"type": "ppmi", "alpha": 0.75}],
        [{"type": "simple-ll", "positive": True}, "log"],
        [{"type": "t-score", "positive": True}],
    ],
    "reducer.dimensions": [100, 200, 300],
    "reducer.power": [0, 0.5, 1],
}


def afresh(work, spec, **options):
    """The seconds that `work` takes in a new store, and its result."""
    results = []
    with tempfile.TemporaryDirectory(dir=WORK) as store:
        return seconds(lambda: results.append(work(spec, store=store, **options))), results[0]


def main(count=1):
    spec = wiki_spec(few(count, 5))
    evaluate = {"similarity": [data(SIMILARITY_SETS[name]) for name in few(SIMILARITY_SETS, ["MEN"])]}
    afresh(build, spec)  # Loads the libraries and compiled loops, which neither side should pay for.
    single, _ = afresh(build, spec)
    swept, result = afresh(sweep, {**spec, "sweep": GRID}, evaluate=evaluate, sample=few(None, 2))
    if result.failed:
        sys.exit(str(result.failures))
    print(result.top(5))
    detail = f"{result.settings} settings in {swept:.1f} s, one build in {single:.1f} s"
    report("sweep, in single builds", swept / single, at_most=12, detail=detail)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
