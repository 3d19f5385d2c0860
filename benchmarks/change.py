"""`contrast`'s method against judged change, and against conText. Usage: change.py [SHARDS] [ENCODER]

It takes half a minute, once the Wikipedia model is built. A Hugging Face encoder adds about five minutes.
"""

import shutil
import sys
import tarfile
from collections import Counter
from itertools import product

import numpy as np

import dsmcore
from common import STORE, TRIAL, WORK, data, few, report, wiki_spec
from dsmcore_builtin.shared.usage.difference import forms
from dsmcore_builtin.shared.usage.fit import Fit

RECIPES = {"window 2": {"context": {"window": 2}}, "default window": {}}
PUBLISHED = {"party": (10.139940, 8.668252), "gender": (6.908761, 5.154713)}
"""conText 3.0.1 on `immigration ~ party + gender`: each coefficient's squared length, and without bias."""


def dwug(language):
    if not (folder := WORK / f"dwug_{language}").exists():
        with tarfile.open(data(f"change/dwug_{language}.tar.xz")) as archive:
            archive.extractall(WORK, filter="data")
        if TRIAL:
            keep_first(10, folder)
    return folder


def keep_first(count, folder):
    table = folder / "stats/opt/stats_groupings.csv"
    lines = table.read_text("utf-8").splitlines(keepends=True)
    table.write_text("".join(lines[: count + 1]), "utf-8")
    for line in lines[count + 1 :]:
        shutil.rmtree(folder / "data" / line.split("\t")[0])


def uses_spec(folder, **changes):
    corpus = {"paths": [str(folder / "data/*/uses.csv")], "text": "context_lemmatized"}
    return {"extends": "ppmi-svd", "corpus": corpus, **changes}


def scored(what, model, folder, at_least):
    found = dsmcore.evaluate(model, "change", folder)
    detail = f"{found.low:.2f} to {found.high:.2f}, {found.used} words, bag of words {found.bag_of_words:.2f}"
    report(what, found.spearman, at_least=at_least, detail=detail)


def context_uses():
    """The uses of `immigration` as conText embeds them, with each one's speaker's party and gender."""
    folder = data("context-regression")  # Its texts have no stop words left.
    lines = [line.split() for line in (folder / "glove.txt").read_text("utf-8").splitlines()]
    speeches = [line.split("\t") for line in (folder / "corpus.tsv").read_text("utf-8").splitlines()[1:]]
    texts = [[word for word in text.split() if len(word) > 2] for *_, text in speeches]
    counts = Counter(word for text in texts for word in text)
    glove = {word: np.array(numbers, float) for word, *numbers in lines if counts[word] >= 5}
    uses, labels = [], []
    for (party, gender, *_), text in zip(speeches, texts, strict=True):
        for place in (place for place, word in enumerate(text) if word == "immigration"):
            around = text[max(place - 6, 0) : place] + text[place + 1 : place + 7]
            if known := [glove[word] for word in around if word in glove]:
                uses.append(np.mean(known, axis=0))
                labels.append((party == "R", gender == "M"))
    return np.array(uses) @ np.loadtxt(folder / "transform.tsv").T, np.array(labels, int)


def context_estimates():
    """For each covariate: the plain estimate, that less HC1's variance, and ours, which leaves uses out."""
    uses, labels = context_uses()
    count, found = len(uses), {}
    for name, (tested, held) in zip(PUBLISHED, (labels.T, labels.T[::-1]), strict=True):
        columns = np.column_stack([np.eye(2)[tested], held])
        fit = Fit.of(np.arange(2), columns, np.ones(count), np.arange(count), uses)
        plain = np.square(fit.means[1] - fit.means[0]).sum()
        noise = np.square(np.diff(fit.readout @ fit.inverse @ fit.residuals, axis=1)).sum()
        found[name] = plain, plain - noise * count / (count - 3), fit.product(forms(fit)[0])
    return found


def main(shards="10", encoder=None):
    for name, (plain, corrected, ours) in context_estimates().items():
        detail = f"{plain:.6f} and {corrected:.6f}; by leaving uses out, {ours:.6f}"
        gap = np.abs(np.subtract((plain, corrected), PUBLISHED[name])).max()
        report(f"conText's {name}, largest error", gap, at_most=1e-5, detail=detail)
    for language, (recipe, changes) in product(few(("en", "de"), ("en",)), RECIPES.items()):
        model = dsmcore.build(uses_spec(dwug(language), **changes), name=f"uses-{language}", store=STORE)
        scored(f"DWUG {language}, from the uses alone, {recipe}", model, dwug(language), 0.4)
    wiki = dsmcore.build(wiki_spec(int(shards)), name=f"wiki{shards}", store=STORE)
    scored("DWUG en, with Wikipedia's vectors", wiki, dwug("en"), 0.5)
    if encoder:
        spec = {
            "extends": "contextual",
            "learner": {"encoder": encoder},
            "vocabulary": {"min_count": 1},
        }
        model = dsmcore.build(spec, [["any", "text", "will", "do"]], name="encoder", store=STORE)
        scored(f"DWUG en, with {encoder}", model, dwug("en"), 0.65)


if __name__ == "__main__":
    main(*sys.argv[1:])
