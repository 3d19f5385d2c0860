"""Scoring the Wikipedia counts: each named measure against `ppmi`. Usage: scalers.py [SHARDS]"""

import sys
from functools import partial

import dsmcore
from common import STORE, report, seconds, wiki_spec
from dsmcore.spec.stages import make_stage

NAMED = "pmi local-mi t-score z-score simple-ll log-likelihood chi-squared dice log-dice"


def main(shards=10):
    spec = wiki_spec(shards, scalers=[], reducer=[])
    counts = dsmcore.build(spec, name=f"counts{shards}", store=STORE).counts
    print(counts)

    measures = {name: make_stage("scaler", name) for name in ["ppmi", *NAMED.split()]}
    # In rounds, so that neither loading nor a slow spell of the machine falls on one measure alone.
    rounds = [[seconds(partial(measure.apply, counts)) for measure in measures.values()] for _ in range(3)]
    best = dict(zip(measures, map(min, *rounds), strict=True))
    ppmi = best.pop("ppmi")
    for name, took in best.items():
        report(f"{name} over ppmi", took / ppmi, at_most=2, detail=f"{took:.2f} s against {ppmi:.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
