"""The recipes against skip-gram and fastText on the same text. Usage: quality.py [MOST [FEWEST SHARDS]]

The recipes were chosen on the first, third, fifth ... item of each set. This reports on the others.
"""

import sys

import numpy as np

import dsmcore
from common import REFINED, SIMILARITY_SETS, STORE, WORK, data, few, report, table_row, wiki_spec
from dsmcore.interop.vector_files import import_vectors
from peers import fasttext_vectors, skip_gram_vectors

SETS = few(SIMILARITY_SETS, {name: SIMILARITY_SETS[name] for name in ("MEN", "SimLex")})
ANALOGIES = {"Google": "eval/analogy/google-analogies.csv", "MSR": "eval/analogy/msr.csv"}
COLUMNS = [*SETS, "mean", "mean, all items", *ANALOGIES]
OURS, SPELLED = "`ppmi-svd-refined`", "`ppmi-svd-refined` with `subword`"
# By the number of shards: which model must lead which, in what, and by how much.
LEADS = {
    1: [(OURS, "skip-gram, 20 epochs", {"mean": 0, "Google": 0, "MSR": 0})],
    3: [
        (OURS, "skip-gram, 20 epochs", {"mean": 0, "Google": 0, "MSR": 0}),
        (SPELLED, "fastText", {"mean": 0}),
    ],
    10: [(OURS, "skip-gram", {"mean": 0.02, "SimLex": -0.01, "Google": 0, "MSR": 0})],
}


def held_out(relative, header=0):
    lines = data(relative).read_text(encoding="utf-8").splitlines()
    path = WORK / f"held-out-{data(relative).name}"
    path.write_text("\n".join(lines[:header] + lines[header + 1 :: 2]), encoding="utf-8")
    return path


def rivals(count):
    def peer(path):
        return import_vectors(path, name=path.stem, store=STORE)

    refined = dsmcore.build(wiki_spec(count, "ppmi-svd-refined"), name=f"refined{count}", store=REFINED)
    models = {
        "`ppmi-svd`": dsmcore.build(wiki_spec(count), name=f"wiki{count}", store=REFINED),
        OURS: refined,
    }
    if count == 10:
        return models | {"skip-gram": peer(skip_gram_vectors(count))}
    models["skip-gram, 20 epochs"] = peer(skip_gram_vectors(count, few(20, 1)))
    if count == 3:
        spelled = wiki_spec(count, reducer=[*refined.spec["reducer"], "subword"])
        models[SPELLED] = dsmcore.build(spelled, name="spelled", store=REFINED)
        subword = wiki_spec(count, "ppmi-svd-subword")
        models["`ppmi-svd-subword`"] = dsmcore.build(subword, name="subword", store=REFINED)
        models["fastText"] = peer(fasttext_vectors(count))
    return models


def scores(models, task, files):
    """A row for each model, on the items that all of them know."""
    results = dsmcore.evaluate(list(models.values()), task, *files, resamples=0).results
    return np.reshape([result.score for result in results], (len(files), len(models))).T


def figures(models):
    """Each model's figure in each of the columns."""
    halves = scores(models, "similarity", list(map(held_out, SETS.values())))
    wholes = scores(models, "similarity", list(map(data, SETS.values())))
    analogies = scores(models, "analogy", [held_out(path, header=1) for path in ANALOGIES.values()])
    table = np.column_stack([halves, halves.mean(axis=1), wholes.mean(axis=1), analogies])
    return {name: dict(zip(COLUMNS, row, strict=True)) for name, row in zip(models, table, strict=True)}


def main(most=10, fewest=1):
    table_row(["shards", "model", *COLUMNS])
    table_row(["---"] * (len(COLUMNS) + 2))
    found = {count: figures(rivals(count)) for count in few(LEADS, [3]) if fewest <= count <= most}
    for count, by_model in found.items():
        for name, row in by_model.items():
            table_row([str(count), name, *(f"{figure:.3f}" for figure in row.values())])
    for count, by_model in found.items():
        for ours, theirs, leads in LEADS[count]:
            for column, least in leads.items():
                lead = by_model[ours][column] - by_model[theirs][column]
                report(f"{count} shards, lead of {ours} over {theirs} in {column}", lead, at_least=least)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
