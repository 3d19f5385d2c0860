"""The default recipe against skip-gram on the same text. Usage: quality.py [MOST SHARDS]

The recipe was chosen on the first, third, fifth ... item of each set. This reports on the others.
"""

import sys

import numpy as np

import dsmcore
from common import SIMILARITY_SETS, STORE, WORK, data, few, report, table_row, wiki_spec
from dsmcore.interop.vector_files import import_vectors
from peers import skip_gram_vectors

LEADS = few({1: 0.04, 3: 0.03, 10: 0.01}, {10: 0.01})


def held_out(relative, header=0):
    lines = data(relative).read_text(encoding="utf-8").splitlines()
    path = WORK / f"held-out-{data(relative).name}"
    path.write_text("\n".join(lines[:header] + lines[header + 1 :: 2]), encoding="utf-8")
    return path


def rivals(count):
    """The default comes first, and the peer of the target second."""

    def peer(epochs):
        path = skip_gram_vectors(count, epochs)
        return import_vectors(path, name=f"skip-gram-{count}-{epochs}", store=STORE)

    models = {
        "`ppmi-svd`": dsmcore.build(wiki_spec(count), name=f"wiki{count}", store=STORE),
        "skip-gram": peer(5),
    }
    if count == 1:
        models["skip-gram, 20 epochs"] = peer(20)
    subword = dsmcore.build(wiki_spec(count, "ppmi-svd-subword"), name=f"subword{count}", store=STORE)
    return models | {"`ppmi-svd-subword`": subword}


def scores(models, task, files):
    """A row for each model, on the items that all of them know."""
    results = dsmcore.evaluate(list(models.values()), task, *files, resamples=0).results
    return np.reshape([result.score for result in results], (len(files), len(models))).T


def main(most=10):
    paths = few(SIMILARITY_SETS.values(), [SIMILARITY_SETS["MEN"]])
    questions, leads = held_out("eval/analogy/google-analogies.csv", header=1), {}
    table_row(["shards", "model", *SIMILARITY_SETS, "mean", "mean, all items", "analogies"])
    table_row(["---"] * (len(SIMILARITY_SETS) + 5))
    for count in (count for count in LEADS if count <= most):
        models = rivals(count)
        halves = scores(models, "similarity", list(map(held_out, paths)))
        means, wholes = halves.mean(axis=1), scores(models, "similarity", list(map(data, paths))).mean(axis=1)
        table = np.column_stack([halves, means, wholes, scores(models, "analogy", [questions])])
        for name, row in zip(models, table, strict=True):
            table_row([str(count), name, *(f"{figure:.3f}" for figure in row)])
        leads[count] = means[0] - means[1]
    for count, lead in leads.items():
        report(f"lead in mean Spearman at {count} shards", lead, at_least=LEADS[count])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
