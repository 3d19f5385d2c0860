"""Scoring the Wikipedia counts: each named measure against `ppmi`. Usage: scalers.py [SHARDS]"""

import sys
from functools import partial

from common import STORE, report, seconds, wiki_spec

import dsmcore
from dsmcore.spec.stages import make_stage

NAMED = "pmi local-mi t-score z-score simple-ll log-likelihood chi-squared dice log-dice"


def main(shards=10):
    spec = wiki_spec(shards, scalers=[], reducer=[])
    counts = dsmcore.build(spec, name=f"counts{shards}", store=STORE).counts
    print(counts)

    def timed(name):
        measure = make_stage("scaler", name)
        measure.apply(counts.block(0, 1))  # Loads any compiled loop.
        return seconds(partial(measure.apply, counts), repeats=3)

    ppmi = timed("ppmi")
    for name in NAMED.split():
        took = timed(name)
        report(f"{name} over ppmi", took / ppmi, at_most=2, detail=f"{took:.2f} s against {ppmi:.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
