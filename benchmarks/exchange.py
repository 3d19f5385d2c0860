"""Importing text vectors against gensim's loader, and opening models by size. Usage: exchange.py [SHARDS]

The vectors are random: 10,000 words of 300 dimensions for each shard.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import dsmcore
from common import WORK, few, report, seconds


def random_model(words, dimensions, store):
    vectors = np.random.default_rng(0).standard_normal((words, dimensions), np.float32)
    terms = [f"word{number}" for number in range(words)]
    return dsmcore.from_matrix(vectors, terms, name=f"{words}x{dimensions}", store=store)


def importing(model, folder):
    path, loaded = folder / "vectors.txt", []
    model.export(path)
    dsmcore.import_vectors(path, store=folder / "warm", limit=10)  # Loads the compiled loop.
    stores = (folder / str(number) for number in range(2))
    ours = seconds(lambda: loaded.append(dsmcore.import_vectors(path, store=next(stores))), repeats=2)
    theirs = seconds(lambda: loaded.append(KeyedVectors.load_word2vec_format(str(path))))
    assert all(np.array_equal(found.vectors, model.vectors) for found in loaded)
    detail = f"{ours:.2f} s, hashed and stored, against {theirs:.2f} s for {len(model):,} by 300"
    report("import, times faster than gensim", theirs / ours, at_least=3, detail=detail)


def opening(large, store):
    def first_vector(name):
        return dsmcore.load(name, store)["word0"]

    def timed(work, small):
        less, more = (seconds(partial(work, model.name), repeats=20) for model in (small, large))
        return more / less, f"{more * 1e3:.2f} ms against {less * 1e3:.2f} ms"

    short, narrow = random_model(len(large) // 100, 300, store), random_model(len(large), 3, store)
    ratio, detail = timed(partial(dsmcore.load, store=store), short)
    report("load, 100 times the words", ratio, at_most=2, detail=detail)
    ratio, detail = timed(first_vector, narrow)
    report("load and one vector, 100 times the dimensions", ratio, at_most=2, detail=detail)
    # The first look-up reads the list of words whole, so it does grow with their number.
    print("load and one vector, 100 times the words:", timed(first_vector, short)[1])


def main(shards=10):
    with tempfile.TemporaryDirectory(dir=WORK, ignore_cleanup_errors=True) as name:
        folder = Path(name)
        model = random_model(few(10_000, 100) * shards, 300, folder / "store")
        importing(model, folder)
        opening(model, folder / "store")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
