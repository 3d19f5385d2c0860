"""Small inputs with the awkward cases in them. Each call makes new ones, equal to the last."""

import random

import numpy as np
from attrs import evolve
from scipy.sparse import csr_array

from dsmcore._base.arrays import Array, dense, offsets_of, sparse
from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.data.labels import Labels
from dsmcore.data.layer import Layer
from dsmcore.data.space import Counts, Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.spec.stages import make_stage

_NOUNS = ["dogs", "cats", "animals", "birds", "cafés", "towns", "ships", "boats", "猫", "people"]
_VERBS = ["chased", "watched", "followed", "liked"]
# Each token is its form, part of speech, fine tag, relation and the distance to its head.
_SENTENCES = [
    "The/DET/DT/det/1 {}/NOUN/NNS/nsubj/1 {verb}/VERB/VBD/root/0 the/DET/DT/det/1 {}/NOUN/NNS/obj/-2"
    " ./PUNCT/./punct/-3",
    "{}/NOUN/NNS/nsubj/4 such/ADJ/JJ/case/2 as/ADP/IN/fixed/-1 {}/NOUN/NNS/nmod/-3 {verb}/VERB/VBD/root/0"
    " !/PUNCT/./punct/-1",
    "Old/ADJ/JJ/amod/1 {}/NOUN/NNS/nsubj/1 {verb}/VERB/VBD/root/0 in/ADP/IN/case/1 {}/NOUN/NNS/obl/-2",
]


def corpus() -> Corpus:
    """Parsed text with every layer and unit. One document is empty, and one has a single, rare word."""
    chance = random.Random(0)
    lines = [
        _SENTENCES[n % 3].format(*chance.sample(_NOUNS, 2), verb=chance.choice(_VERBS)) for n in range(48)
    ]
    sentences = [[token.split("/") for token in line.split()] for line in [*lines, "Hush/INTJ/UH/root/0"]]
    form, pos, tag, relation, heads = zip(*(token for tokens in sentences for token in tokens), strict=True)
    lemma = [word.lower().removesuffix("s") for word in form]
    layers = {"form": form, "lemma": lemma, "pos": pos, "tag": tag, "relation": relation}
    starts = offsets_of([len(tokens) for tokens in sentences])
    units = {
        "sentence": starts,
        "paragraph": np.union1d(starts[::2], starts[-1:]),
        "turn": np.union1d(starts[::4], starts[-1:]),
        "document": starts[[0, 8, 8, 20, 24, 36, 48, 49]],
    }
    return Corpus(
        {name: Layer.of(labels) for name, labels in layers.items()},
        units,
        np.ones(len(form), np.uint8),
        Labels(f"text{n}" for n in range(7)),
        heads=np.array(heads).astype(np.int32),
    )


def documents() -> list[Document]:
    texts = "The dogs barked, and ran.\n\nIt's a well-known café!", "", "猫 किताब\n3.5 dogs", " \n", "Hush"
    return [Document(f"text{n}", text) for n, text in enumerate(texts)]


def vocabulary(of: Corpus) -> Vocabulary:
    """A vocabulary that drops the rare word, and has fewer features than targets."""
    chosen: Vocabulary = make_stage("vocabulary", {"min_count": 2, "features": {"max_size": 16}}).select(of)
    return chosen


def table() -> Array:
    """Counts with three clear dimensions, empty cells, and a last row and column of zeros."""
    chance = np.random.default_rng(0)
    cells = np.ceil(chance.exponential(size=(40, 3)) ** 2 @ chance.integers(0, 6, (3, 12)) ** 2)
    return np.pad(cells * (chance.random(cells.shape) < 0.8), (0, 1))


def odd_tables() -> list[Array]:
    """Tables in which b, c or d of a contingency table is zero, or in which nothing varies."""
    return [np.array([[3.0]]), np.array([[1.0, 0, 2]]), np.eye(3), np.ones((4, 3)), np.zeros((3, 3))]


def counts(cells: Array) -> Counts:
    labels = [f"{noun}{verb}" for verb in ["", *_VERBS] for noun in _NOUNS]
    made = Counts.of(csr_array(cells), Labels(labels[: len(cells)]), Labels(labels[: cells.shape[1]]))
    rows, columns = (evolve(axis, frequencies=axis.totals) for axis in (made.rows, made.columns))
    return evolve(made, rows=rows, columns=columns)


def signed(space: Space) -> Space:
    """The same sparse space, with every third number negative."""
    cells = sparse(space.matrix).copy()
    cells.data[::3] *= -1
    return space.with_matrix(cells)


def made_dense(space: Space) -> Space:
    return evolve(space, cells=dense(space.cells))
