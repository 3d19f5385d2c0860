"""What holds three classic presets back: each with a few settings changed. Usage: classics.py [SHARDS]

The changes were chosen on the tuning halves, and these are the held-out ones.
"""

import sys

import dsmcore
from common import SIMILARITY_SETS, STORE, data, demo, few, table_row, wiki_spec

SETS = few(("MEN", "WS-353", "SimLex"), ["MEN"])
FIRST_DIMENSION = [["reducer.power=1"], ["reducer.power=1", "reducer.skip=1"]]
CHANGES = {
    "random-indexing": [],
    "rapp": [*FIRST_DIMENSION, ["scalers=[ppmi]"]],
    "word-space": FIRST_DIMENSION,
    "hal": [
        ["metric.p=2"],
        ["reducer=[]"],
        ["scalers=[ppmi]", "metric=cosine"],
        ["scalers=[ppmi]", "metric=cosine", "reducer=[]"],
        ["reducer=[{type: svd, power: 0}, normalize]"],
    ],
}


def main(shards=1):
    table_row(["preset", "`--set`", *SETS])
    table_row(["---", "---", *["---:"] * len(SETS)])
    for preset, changes in few(CHANGES, {"hal": CHANGES["hal"][:1]}).items():
        spec = wiki_spec(shards, preset) | few({}, {"corpus": demo()["corpus"]})
        for overrides in [[], *changes]:
            model = dsmcore.build(spec, name=preset, store=STORE, overrides=overrides)
            paths = (data(SIMILARITY_SETS[name]) for name in SETS)
            results = (dsmcore.evaluate(model, "similarity", path, half="held-out") for path in paths)
            written = ", ".join(f"`{override}`" for override in overrides)
            table_row([f"`{preset}`", written, *(f"{result.score:.2f}" for result in results)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
