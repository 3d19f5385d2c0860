"""Induced word classes against the treebanks' tags, and the interval's coverage. Usage: tags.py [SHARDS]

The settings of the preset, the task and its interval were chosen on en_ewt-ud-dev.
"""

import sys

import numpy as np

import dsmcore
from common import STORE, WORK, data, few, report, table_row, wiki_spec
from dsmcore.spec.stages import make_stage
from dsmcore_builtin.stages.tasks.tags import tags_from_other_units

TREEBANKS = few(["en_ewt-ud-test", "en_pud-ud-test"], ["en_ewt-ud-test"])
CLASSES, SEEDS, RUNS = few((17, 50, 200), [17]), few(5, 1), few(500, 2)
HEADS = (
    "`word-classes`",
    "over five seeds",
    "`ppmi-svd`",
    "`brown`",
    "`brown`, cut from 200",
    "commonest words",
)


def treebank(name):
    """A trial run gets its first sentences."""
    path = data(f"conllu/{name}.conllu")
    if sentences := few(None, 100):
        text = "\n\n".join(path.read_text("utf-8").split("\n\n")[:sentences])
        (path := WORK / path.name).write_text(text, "utf-8")
    return path


def built(shards, preset, classes=None):
    changes = {"learner": {"classes": classes}} if classes else {}
    name = f"{preset}{classes or ''}-wiki{shards}"
    return dsmcore.build(wiki_spec(shards, preset, **changes), name=name, store=STORE)


def compare(shards, name, classes):
    """Print a row of the table. Return the lead over the default recipe, and over the better `brown`."""
    ours, default, path = built(shards, "word-classes"), built(shards, "ppmi-svd"), treebank(name)
    browns = [built(shards, "brown", count) for count in (classes, few(200, 20))]
    results = dsmcore.evaluate([ours, default, *browns], "tags", path, classes=classes)
    first, *rivals = results.results
    reseeded = [dsmcore.evaluate(ours, "tags", path, classes=classes, seed=seed) for seed in range(1, SEEDS)]
    scores = [result.score for result in (first, *reseeded)]
    own, *others = (f"{result.score:.3f}, {result.v_measure:.3f}" for result in results.results)
    spread, known = f"{min(scores):.3f} to {max(scores):.3f}", f"{first.coverage:.0%}"
    table_row([name, str(classes), own, spread, *others, f"{first.commonest_words:.3f}", known])
    better = max((1, 2), key=lambda place: rivals[place].score)
    return {"ppmi-svd": results.comparisons[0], "the better brown": results.comparisons[better]}


def covered(model, classes, documents):
    """How often two intervals cover the accuracy that a sample's tags for the classes have on the treebank.

    One is the task's. The other takes the tags from the scored tokens, and those as independent.
    """
    task, path, random = make_stage("task", "tags"), treebank(TREEBANKS[0]), np.random.default_rng(0)
    listed = dsmcore.evaluate(model, task, path, classes=classes, items=True, resamples=0).item_scores
    class_of = dict(zip(listed.column("word"), listed.column("class"), strict=True))
    tokens = [(class_of[word], tag, unit) for word, tag, unit in task.read(path) if word in class_of]
    found, tags, units = (np.unique(column, return_inverse=True)[1] for column in zip(*tokens, strict=True))
    places, hits = [np.flatnonzero(units == unit) for unit in range(units.max() + 1)], []
    for _ in range(RUNS):
        drawn = [places[unit] for unit in random.integers(len(places), size=documents)]
        sample, unit = np.concatenate(drawn), np.repeat(np.arange(documents), list(map(len, drawn)))
        table = np.zeros((found.max() + 1, tags.max() + 1)) + np.bincount(tags) / len(tags)  # For ties.
        np.add.at(table, (found[sample], tags[sample]), 1)
        right = table.argmax(axis=1)[found] == tags
        crossed = tags_from_other_units(found[sample], tags[sample].tolist(), unit) == tags[sample]
        plain = right[sample], np.arange(len(sample))
        spans = (task.estimate(own, np.c_[at, at]).interval() for own, at in ((crossed, unit), plain))
        hits.append([low <= right.mean() <= high for low, high in spans])
    return np.mean(hits, axis=0)


def main(shards=1):
    table_row(["treebank", "classes", *HEADS, "known"])
    table_row(["---", *["---:"] * (len(HEADS) + 2)])
    leads = {(name, classes): compare(shards, name, classes) for name in TREEBANKS for classes in CLASSES}
    print("\nEach pair is the many-to-one accuracy and the V-measure.\n")
    for (name, classes), rivals in leads.items():
        for rival, (*_, lead, low, high, _) in rivals.items():
            what = f"{name}, {classes} classes, lead over {rival}"
            report(what, lead, at_least=0, detail=f"from {low:.3f} to {high:.3f}")
    for classes, documents in few([(17, 100), (50, 30), (50, 300), (200, 30), (200, 300)], [(17, 30)]):
        ours, plain = covered(built(shards, "word-classes"), classes, documents)
        what = f"coverage, {classes} classes and {documents} documents"
        report(what, ours, at_least=0.93, detail=f"{plain:.3f} for the plain interval")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
