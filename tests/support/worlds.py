"""Random annotated corpora, held both as plain lists for the loops and as arrays for the contexts."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pytest
from hypothesis import strategies as st

from dsmcore.data.corpus import Corpus
from dsmcore.data.counting.tally import tally
from dsmcore.data.labels import Labels
from dsmcore.data.layer import Layer
from dsmcore.data.pairs import Shard
from dsmcore.data.space import Axis
from dsmcore.data.spelling import Spelling
from dsmcore.data.vocabulary import OTHER, Vocabulary

WORDS = ["a", "bb", "ccc", "of", "e"]
RELATIONS = ["nsubj", "nsubj:pass", "obj", "obl", "case"]
VIEWS = [{}, {"structured": True}, {"targets": "pairs"}]
UNITS = ["sentence", "paragraph", "turn", "document"]


@dataclass
class Token:
    at: int
    form: str
    pos: str
    spaces: int
    units: dict
    head: int | None = None
    relation: str = "root"

    @property
    def word(self):
        return self.form.lower()


@dataclass
class World:
    tokens: list
    documents: int
    removed: set
    not_targets: set
    not_features: set

    def placed(self, token):
        return token.word.isalnum() and token.word not in self.removed

    def target(self, token):
        return OTHER if token.word in self.not_targets else token.word

    def feature(self, token):
        return OTHER if token.word in self.not_features else token.word

    def cell(self, context, own, link, other):
        if context.targets == "pairs":
            return f"{self.target(own)} {self.target(other)}", link
        return self.target(own), self.feature(other) + f"-{link}" * context.structured

    def units(self, unit, *, placed=True):
        kept = [token for token in self.tokens if not placed or self.placed(token)]
        return [list(group) for _, group in groupby(kept, lambda token: token.units[unit])]

    def corpus(self):
        tokens = self.tokens
        layers = {n: Layer.of([getattr(t, n) for t in tokens]) for n in ("form", "pos", "relation")}
        layers["lemma"] = Layer.of([t.word[0] for t in tokens])
        offsets = {u: np.cumsum([0, *map(len, self.units(u, placed=False))]) for u in UNITS}
        offsets["document"] = np.searchsorted(
            [t.units["document"] for t in tokens], range(self.documents + 1)
        )
        return Corpus(
            layers,
            offsets,
            np.array([t.spaces for t in tokens], np.uint8),
            Labels(f"d{n}" for n in range(self.documents)),
            heads=np.array([0 if t.head is None else t.head - t.at for t in tokens], np.int32),
            spelling=Spelling(lowercase=True, punctuation=False),
        )

    def shards(self, size):
        corpus = self.corpus()
        seen = Counter(token.word for token in self.tokens if token.word.isalnum())
        words = Labels(seen)

        def without(left_out):
            return np.array([word not in self.removed | left_out for word in words], bool)

        vocabulary = Vocabulary(
            Axis(words, None, np.array(list(seen.values()), np.int64)),
            words.positions(corpus.terms.labels),
            *map(without, (set(), self.not_targets, self.not_features)),
            self.documents,
        )
        return [Shard(part, vocabulary) for part in corpus.shards(size)]


@st.composite
def worlds(draw):
    """Seeded, since corpora that Hypothesis draws token by token have little to count."""
    random, documents = draw(st.randoms(use_true_random=True)), draw(st.integers(1, 4))
    tokens, numbers = [], Counter()
    for document in range(documents):
        for sentence in range(random.randint(0 if document else 1, 5)):
            numbers.update(u for u in UNITS[:3] if u == "sentence" or not sentence or random.random() < 0.5)
            tokens += _sentence(random, len(tokens), {**numbers, "document": document})
    return World(tokens, documents, *(draw(st.sets(st.sampled_from(WORDS), max_size=2)) for _ in range(3)))


def _sentence(random, start, units):
    tokens = [
        Token(at, random.choice([*WORDS, "A", ","]), random.choice("NNV"), random.randint(0, 2), units)
        for at in range(start, start + random.randint(1, 9))
    ]
    order = random.sample(tokens, len(tokens))
    for attached, token in enumerate(order[1:], 1):
        token.head, token.relation = random.choice(order[:attached]).at, random.choice(RELATIONS)
    return tokens


def cells(counts):
    found = counts.matrix.tocoo()
    listed = zip(found.row, found.col, found.data, strict=True)
    return {(counts.terms[row], counts.features[column]): value for row, column, value in listed}


def occurrences(context, shards):
    """What `pairs` yields, as a loop would list it: target, feature, both positions, weight."""
    for shard in shards:
        start = shard.corpus.origin["token"]
        for pairs in context.pairs(shard):
            weights = np.ones(len(pairs.targets)) if pairs.weights is None else pairs.weights
            yield from zip(
                (pairs.target_labels or shard.vocabulary.targets).take(pairs.targets),
                (pairs.feature_labels or shard.vocabulary.features).take(pairs.features),
                (start + pairs.target_positions).tolist(),
                (start + pairs.feature_positions).tolist(),
                weights / pairs.denominator,
                strict=True,
            )


def summed(listed, key_length):
    sums = Counter()
    for *key, weight in listed:
        sums[tuple(key[:key_length])] += weight
    return {key: weight for key, weight in sums.items() if weight}


def assert_counts_as_listed(context, world, listed, tolerance=1e-9):
    """Counts, pairs and their positions all equal the loop's, whole, a document at a time, and in focus."""
    listed = list(listed)
    for size in 1, 10**6:
        shards = world.shards(size)
        for counts in context.count(shards), tally(context.pairs, shards):
            assert cells(counts) == pytest.approx(summed(listed, 2), abs=tolerance)
            assert len(set(counts.terms)) == len(counts.terms)
            assert len(set(counts.features)) == len(counts.features)
        assert summed(occurrences(context, shards), 4) == pytest.approx(summed(listed, 4), abs=tolerance)
    focused = Shard(shards[0].corpus, shards[0].vocabulary, np.arange(0, len(world.tokens), 3))
    found, wanted = ([o for o in all_ if o[2] % 3 == 0] for all_ in (occurrences(context, [focused]), listed))
    assert summed(found, 4) == pytest.approx(summed(wanted, 4), abs=tolerance)
