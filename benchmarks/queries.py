"""Queries in a warm process, against gensim's `most_similar` on the same vectors."""

import sys
from statistics import median

import numpy as np

import dsmcore
from common import STORE, data, few, report, seconds, wiki_spec

PAIRS = few(40, 2)


def word_pairs(model):
    """Words from the 100th commonest to the rarest, each with its nearest neighbour."""
    rows = np.geomspace(100, len(model) - 1, PAIRS).astype(int)
    return [(word, model.neighbours(word, 1)[0][0]) for word in model.terms.take(rows)]


def main(shards=10):
    model = dsmcore.build(wiki_spec(shards), name=f"wiki{shards}", store=STORE)
    peer = model.to_gensim()
    peer.most_similar("city"), repr(model.explain("city", "town"))

    theirs, ours, explained = [], [], []
    for a, b in word_pairs(model):
        theirs.append(seconds(lambda a=a: peer.most_similar(a), 3))
        ours.append(seconds(lambda a=a: model.neighbours(a), 3))
        # Once only, and drawn too: a second call would find the words' positions remembered.
        explained.append(seconds(lambda a=a, b=b: repr(model.explain(a, b))))
    unit = median(theirs)
    detail = f"{median(ours) * 1e3:.1f} ms against {unit * 1e3:.1f} ms"
    report("neighbours / most_similar", median(ours) / unit, at_most=1, detail=detail)
    detail = f"median {median(explained) * 1e3:.0f} ms, slowest of {PAIRS} {max(explained) * 1e3:.0f} ms"
    report("explain with its lines / most_similar", median(explained) / unit, at_most=30, detail=detail)

    purity = model.sense_purity(data("wordspace/SemCorWSD.tsv"))
    print(purity)
    *_, found, baseline, chance = purity[-1]
    # No clustering falls below the most frequent sense, so the bar is that of random clusters.
    detail = f"most frequent sense: {baseline:.4f}"
    report("purity of senses on SemCor", found, at_least=round(chance, 4), detail=detail)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
