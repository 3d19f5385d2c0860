"""Counts against a plain loop, and the SVD against ARPACK. Usage: accuracy.py [SHARDS]"""

import sys
import tempfile
import time
from collections import Counter

import numpy as np
from scipy.sparse.linalg import svds

import dsmcore
from common import STORE, WORK, report, wiki_spec
from peers import tokenised

ARTICLES, QUERIES = 300, 2000


def counts():
    """A plain loop cannot hold all the shards' cells, so it gets the first articles."""
    with tokenised(1).open(encoding="utf-8") as lines:
        text = [next(lines) for _ in range(ARTICLES)]
    (WORK / "articles.txt").write_text("".join(text), encoding="utf-8")
    spec = {
        "corpus": {"paths": [WORK / "articles.txt"], "document": "line"},
        "tokenizer": "whitespace",
        "context": {"type": "surface", "window": 5, "weighting": "triangular"},
    }
    fifths = Counter()
    for words in map(str.split, text):
        for distance in range(1, 6):
            for a, b in zip(words, words[distance:], strict=False):
                fifths[a, b] += 6 - distance
                fifths[b, a] += 6 - distance
    with tempfile.TemporaryDirectory() as store:
        counted = dsmcore.build(spec, store=store).counts
        cells = counted.matrix.tocoo()
        pairs = zip(counted.terms.take(cells.row), counted.features.take(cells.col), strict=True)
        ours = dict(zip(pairs, (cells.data * 5).round(6).tolist(), strict=True))
    wrong = sum(ours.get(pair) != fifths.get(pair) for pair in ours.keys() | fifths.keys())
    report("cells that differ from a plain loop's", wrong, at_most=0, detail=f"of {len(fifths):,}")


def threads():
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        one = dsmcore.build(wiki_spec(1), store=first, threads=1)
        two = dsmcore.build(wiki_spec(1), store=second, threads=2)
        differences = (one.id != two.id) + (one.counts.cells != two.counts.cells).nnz
    report("differences of id or counts between one thread and two", differences, at_most=0)


def top_ten(vectors, rows):
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    scores = unit[rows] @ unit.T
    scores[np.arange(len(rows)), rows] = -np.inf
    return np.argpartition(scores, -10, axis=1)[:, -10:]


def svd(count):
    default = dsmcore.build(wiki_spec(count), name=f"wiki{count}", store=STORE)
    stage = default.spec["reducer"][0]
    model = dsmcore.build(wiki_spec(count, reducer=[stage]), name=f"svd{count}", store=STORE)
    start = time.perf_counter()
    u, s, _ = svds(model.scaled.matrix, stage["dimensions"], return_singular_vectors="u", rng=0)
    detail = f"ARPACK took {time.perf_counter() - start:.0f} s"
    error = np.abs(model.singular_values / np.sort(s)[::-1] - 1).max()
    report("largest relative error of a singular value", error, at_most=0.001, detail=detail)
    rows = np.random.default_rng(0).choice(len(model), QUERIES, replace=False)
    pairs = zip(top_ten(model.vectors, rows), top_ten(u * s ** stage["power"], rows), strict=True)
    agreed = np.mean([len(np.intersect1d(ours, exact)) / 10 for ours, exact in pairs])
    report("share of top-ten neighbours that agree with ARPACK's", agreed, at_least=0.99)


def main(count=10):
    counts()
    threads()
    svd(count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
