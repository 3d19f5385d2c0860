"""The speed of queries: in batches, under other metrics, and from a cold start. Usage: metrics.py [SHARDS]"""

import subprocess
import sys
from functools import partial

import numpy as np

import dsmcore
from common import STORE, few, report, seconds, wiki_spec
from dsmcore.model import stored_model


def batch(model):
    words = [model.terms[row] for row in np.linspace(0, len(model) // 2, few(1000, 20), dtype=int)]
    peer = model.to_gensim()
    found, listed = model.batch_neighbours(words), []
    peer.fill_norms()
    ours = seconds(partial(model.batch_neighbours, words), repeats=3)
    theirs = seconds(lambda: listed.extend(map(peer.most_similar, words)))
    detail = f"{ours:.2f} s against {theirs:.2f} s"
    report("1,000 words' neighbours, times faster than gensim", theirs / ours, at_least=5, detail=detail)
    same = np.mean(np.array(found.column("neighbour")) == [term for ten in listed for term, _ in ten])
    report("share of those neighbours that equal gensim's", same, at_least=0.999)


def sparse_metrics(model):
    words = [model.terms[row] for row in np.geomspace(10, len(model) // 2, 8, dtype=int)]

    def timed(metric):
        model.neighbours(words[0], metric=metric)
        return seconds(lambda: [model.neighbours(word, metric=metric) for word in words]) / len(words)

    cosine = timed("cosine")
    for metric in ("manhattan", "lin"):
        took = timed(metric)
        detail = f"{took * 1000:.0f} ms against {cosine * 1000:.0f} ms"
        report(f"{metric} over cosine, unreduced", took / cosine, at_most=3, detail=detail)


def start_up(model):
    def run(*arguments):
        command = [sys.executable, *arguments]
        return seconds(partial(subprocess.run, command, check=True, capture_output=True))

    query = "-m", "dsmcore", "neighbours", model.name, "navy", "--store", stored_model(model).store.root
    ours, floor = np.min(
        [(run(*query), run("-c", "import numpy, rich.table")) for _ in range(few(8, 1))], axis=0
    )
    detail = f"{ours * 1000:.0f} ms against {floor * 1000:.0f} ms"
    report("dsm neighbours over importing numpy and rich", ours / floor, at_most=2, detail=detail)


def main(shards=10):
    dense = dsmcore.build(wiki_spec(shards), name=f"wiki{shards}", store=STORE)
    start_up(dense)
    batch(dense)
    sparse_metrics(dsmcore.build(wiki_spec(shards, reducer=[]), name=f"sparse{shards}", store=STORE))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
