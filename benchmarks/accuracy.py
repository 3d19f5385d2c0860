"""Counts against a plain loop, and two threads against one."""

import tempfile
from collections import Counter

import dsmcore
from common import WORK, few, report, wiki_spec
from peers import tokenised

ARTICLES = few(300, 20)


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


if __name__ == "__main__":
    counts()
    threads()
