"""Whether `stability` foretells what fresh corpora give.

Each setting has several corpora that share no document. Each corpus in turn makes the forecast, and the
models of the others are the truth.
"""

import csv
import lzma
import re
import tempfile
from collections import defaultdict
from itertools import islice

import numpy as np

import dsmcore
from dsmcore.model import lookup
from dsmcore_builtin.queries.comparison.forecast import forecast
from dsmcore_builtin.queries.comparison.stability import splits

CORPORA, WORDS, NEIGHBOURS, PAIRS, LEVEL, SEED = 8, 20, 10, 10, 0.9, 2026
SPARSE = {"vocabulary": {"min_count": 10}, "context": {"type": "surface", "window": 4}, "scalers": ["ppmi"]}


def reduced(dimensions):
    vocabulary = {"min_count": 10, "max_size": 500}
    return {**SPARSE, "vocabulary": vocabulary, "reducer": {"type": "svd", "dimensions": dimensions}}


def topical(random, documents, length=150, words=400, topics=12):
    """Documents that each mix a few topics. A topic is Zipf's law, tilted towards some of the words."""
    tilts = random.normal(size=(topics, 8)) @ random.normal(size=(8, words)) / np.sqrt(2)
    chances = np.exp(tilts) / np.arange(5, words + 5)
    chances /= chances.sum(axis=1, keepdims=True)
    names = np.array([f"w{number}" for number in range(words)])
    return [
        random.choice(names, length, p=mix @ chances).tolist()
        for mix in random.dirichlet([0.05] * topics, documents)
    ]


def openings(random, texts, documents, length):
    """The first words of some of the texts, in a random order."""
    starts = [text[: 10 * length].lower() for text in texts]
    return [re.findall("[a-z]+", starts[i])[:length] for i in random.permutation(len(starts))[:documents]]


def measure(spec, documents, corpora, words, random, store, level=LEVEL):
    """For each corpus, the mean of each figure over some words drawn from its model."""
    models = [dsmcore.build(spec, documents[i::corpora], name=f"m{i}", store=store) for i in range(corpora)]
    figures = defaultdict(list)
    for model in models:
        rebuilt = [
            (size, list(parts)) for size, parts in splits(model, model.metric, 20, random.integers(1 << 30))
        ]
        seen, terms = defaultdict(list), model.terms.take(np.flatnonzero(lookup(model).scorer().comparable))
        for word in random.choice(list(terms), words, replace=False).tolist():
            near = model.neighbours(word, NEIGHBOURS).column("term")
            others = random.choice([term for term in terms if term != word], PAIRS).tolist()
            found = forecast(
                lookup(model).scorer(), rebuilt, word, near, others, level, len(model.corpus.documents)
            )
            truths = [truth(fresh, word, near + others) for fresh in models if fresh is not model]
            scores, stayed = map(np.array, zip(*truths, strict=True))
            covered, known = (found.low <= scores) & (scores <= found.high), np.isfinite(scores + found.low)
            seen["neighbours covered"] += list(covered[:, :NEIGHBOURS][known[:, :NEIGHBOURS]])
            seen["pairs covered"] += list(covered[:, NEIGHBOURS:][known[:, NEIGHBOURS:]])
            seen["kept, estimated"].append(found.kept)
            seen["kept, true"].append(stayed[:, :NEIGHBOURS].mean())
            seen["error of one word"].append(abs(found.kept - stayed[:, :NEIGHBOURS].mean()))
            firm = np.flatnonzero(found.stays[:NEIGHBOURS] > 0.5)
            seen["stays over 0.5, estimated"] += list(found.stays[firm])
            seen["stays over 0.5, true"] += list(stayed[:, firm].mean(axis=0))
        for name, values in seen.items():
            figures[name] += values
    return {name: np.mean(values) if values else np.nan for name, values in figures.items()}


def truth(model, word, terms):
    """Each term's similarity with the word in a model, or NaN, and whether it is a neighbour there."""
    scorer, scores = lookup(model).scorer(), np.full(len(terms), np.nan)
    rows = model.terms.positions([word, *terms])
    placed = (rows >= 0) & scorer.comparable[rows]
    if not placed[0]:
        return scores, np.zeros(len(terms), bool)
    scores[placed[1:]] = scorer.between(lookup(model).placed([word]), model.space.matrix[rows[placed]])[0, 1:]
    return scores, np.isin(terms, model.neighbours(word, NEIGHBOURS).column("term"))


def settings(random):
    from common import data, shards

    yield "topics, 300 × 150, SVD 10", reduced(10), topical(random, CORPORA * 300)
    yield "topics, 20 × 2,000, SVD 10", reduced(10), topical(random, CORPORA * 20, 2000)
    with lzma.open(shards(1)[0], "rt", encoding="utf-8") as lines:
        articles = openings(random, islice(lines, CORPORA * 300), CORPORA * 300, 400)
    yield "Wikipedia, 300 × 400, SVD 30", reduced(30), articles
    yield "Wikipedia, 300 × 400, sparse", SPARSE, articles
    csv.field_size_limit(1 << 30)
    with lzma.open(data("debates/speeches-1990-2005.csv.xz"), "rt", encoding="utf-8", newline="") as lines:
        speeches = openings(random, (row["text"] for row in csv.DictReader(lines)), CORPORA * 100, 1000)
    yield "UN debates, 100 × 1,000, SVD 30", reduced(30), speeches
    yield "UN debates, 100 × 1,000, sparse", SPARSE, speeches


def main():
    from common import few, table_row

    for number, (name, spec, documents) in enumerate(settings(np.random.default_rng(SEED))):
        random = np.random.default_rng([SEED, number])
        with tempfile.TemporaryDirectory() as store:
            figures = measure(spec, documents[: few(None, 24)], few(CORPORA, 2), few(WORDS, 1), random, store)
        if not number:
            table_row(["documents × tokens", *figures])
        table_row([name, *(f"{figure:.3f}" for figure in figures.values())])


if __name__ == "__main__":
    main()
