"""Every built-in passes the kit, and each of its checks fails a stage with that fault."""

import numpy as np
import pytest
from attrs import evolve, field, frozen
from scipy.spatial.distance import cdist

import dsmcore
from dsmcore._base.arrays import dense, values, with_values
from dsmcore.conformance import ConformanceError, check
from dsmcore.conformance.checks import UncheckedError
from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.data.space import Counts
from dsmcore.registry.plugins import KINDS, registry
from dsmcore.stages import Context, Measure, Metric, Pairs, Reducer, RowScaler, Traits, param
from dsmcore.stages.reader import TextReader
from dsmcore.stages.term import Term

BUILT_IN = [stage for kind in KINDS for stage in registry().stages(kind).values()]


@pytest.mark.parametrize("stage", BUILT_IN, ids=lambda stage: f"{stage.kind}-{stage.name}")
def test_every_built_in_passes(stage):
    try:
        check(stage)
    except UncheckedError as error:
        if stage.name not in ("spacy", "contextual", "wordnet", "word2vec", "fasttext"):  # These need extras.
            raise
        pytest.skip(str(error))


class Blocks(Metric):
    """Σ |x − y|."""

    name = "blocks"
    is_distance = triangle_inequality = True

    def between(self, x, y):
        return cdist(dense(x), dense(y), "cityblock")


class Next(Context):
    """The next word in the sentence."""

    name = "next"

    def pairs(self, shard):
        first = self.firsts(shard)
        first = first[(shard.targets[first] >= 0) & (shard.targets[first + 1] >= 0)]
        yield Pairs(shard.targets[first], shard.features[first + 1], target_positions=first)

    def firsts(self, shard):
        return np.flatnonzero(np.diff(shard.corpus.unit_ids("sentence")) == 0)


class Half(RowScaler):
    """x / 2."""

    name = "half"

    def scale(self, block):
        return with_values(block.matrix, self.change(values(block.matrix)))

    def change(self, x):
        return x / 2


class FirstTwo(Reducer):
    """The first two columns."""

    name = "first-two"

    def apply(self, space):
        return space.with_dimensions(dense(space.matrix)[:, :2])


class Unchanged(Term):
    """The terms as they are."""

    name = "unchanged"

    def apply(self, corpus):
        return corpus


@pytest.mark.parametrize("stage", [Blocks, Next, Half, FirstTwo, Unchanged])
def test_the_sound_versions_pass(stage):
    check(stage)


def but(base, **members):
    return type(base.__name__, (base,), {"__doc__": base.__doc__, **members})


def lopsided(self, x, y):
    return Blocks().between(x, y) + np.maximum(dense(x)[:, :1] - dense(y)[:, 0], 0)


def sampled(self, shard):
    return np.random.default_rng().choice(Next().firsts(shard), len(shard.corpus) // 2)


def seeding(self, x):
    np.random.random()  # noqa: NPY002
    return x


def overwriting(self, space):
    values(space.cells)[0] += 1
    return FirstTwo().apply(space)


def recounting(self, counts):
    kept = counts.take(columns=np.arange(3))
    return Counts.of(kept.cells, kept.terms, kept.features)


def numbering(self, documents):
    return Corpus.of_tokens([[str(place)] for place in range(len(documents))])


def built_in(kind, name):
    return registry().stage(kind, name)


FAULTS = [
    ("symmetry: it declares `symmetric`", but(Blocks, between=lopsided)),
    ("triangle inequality", but(Blocks, between=lambda s, x, y: Blocks().between(x, y) ** 2)),
    ("direction: .* Declare `is_distance`", but(Blocks, is_distance=False, triangle_inequality=False)),
    ("direction: a distance is 0", but(Blocks, between=lambda s, x, y: Blocks().between(x, y) + 9)),
    ("conversions", but(Blocks, similarity=lambda s, scores: scores)),
    ("finite", but(Blocks, between=lambda s, x, y: cdist(dense(x), dense(y), "cosine"))),
    ("every route", but(Blocks, between=lambda s, x, y: Blocks().between(x, y) / y.shape[0])),
    ("sparse equals dense", but(Blocks, between=lambda s, x, y: Blocks().between(x, y) / y.size)),
    ("repeatable: two runs on one input differ", but(Next, firsts=sampled)),
    ("how the corpus is cut", but(Next, firsts=lambda s, shard: Next().firsts(shard)[1:])),
    ("merges its parts", but(Next, merge=lambda s, parts, vocabulary: next(parts))),
    ("counts its pairs", but(Next, count=lambda s, shards: Next().count([*shards, *shards]))),
    (
        "positions",
        but(Next, pairs=lambda s, z: [evolve(p, feature_positions=-p.targets) for p in Next().pairs(z)]),
    ),
    ("runs: DsmError: .* not positions", but(Next, pairs=lambda s, z: [Pairs(z.targets, z.features)])),
    ("side effects: .* global random state", but(Half, change=seeding)),
    ("leaves its block alone", but(Half, change=lambda s, x: np.divide(x, 2, out=x))),
    ("how rows are cut", but(Half, change=lambda s, x: x / max(1, x.sum()))),
    ("sparse equals dense", but(Half, change=lambda s, x: x + 50)),
    ("finite", but(Half, change=lambda s, x: np.where(x < 0, np.nan, x))),
    ("declared traits", but(Half, after=lambda s, before: Traits(non_negative=True))),
    ("declared traits", but(Measure, name="excess", negative="never", score=lambda s, t: t.excess)),
    ("described", but(Half, __doc__=None)),
    ("described: k has no help", frozen(but(Half, __annotations__={"k": int}, k=field(default=1)))),
    ("fits a spec", frozen(but(Half, __annotations__={"k": int}, k=param("one", "K.")))),
    ("side effects: it changes its input", but(FirstTwo, apply=overwriting)),
    ("keeps the terms", but(FirstTwo, apply=lambda s, space: FirstTwo().apply(space).take(np.arange(1)))),
    ("projection", but(FirstTwo, project=lambda s, rows, before, after: dense(rows)[:, 1:3])),
    ("steps", but(FirstTwo, steps=lambda s: [FirstTwo(), Half()])),
    ("well formed", but(Unchanged, apply=lambda s, c: c.with_terms(c.terms.take(slice(1, None))))),
    ("keeps the marginals", but(built_in("vocabulary", "frequency"), prune=recounting)),
    ("how documents are batched", but(built_in("tokenizer", "words"), tokenize=numbering)),
]


@pytest.mark.parametrize(("fault", "stage"), FAULTS, ids=[fault for fault, _ in FAULTS])
def test_a_fault_is_found(fault, stage):
    with pytest.raises(ConformanceError, match=fault):
        check(stage)


def test_a_reader_that_keeps_the_byte_order_mark(text):
    class Naive(TextReader):
        """The file's text."""

        name = "naive"

        def documents(self, source):
            yield Document(source.name, source.path.read_text("utf-8"))

    with pytest.raises(ConformanceError, match="needs a file"):
        check(Naive)
    with pytest.raises(ConformanceError, match="byte-order mark"):
        check(Naive, text)


def test_the_command_names_each_fault_and_fails(dsm):
    dsmcore.register(but(Blocks, between=lopsided))
    dsmcore.register(but(Next, firsts=sampled))
    dsmcore.register(Half)
    result = dsm("plugins", "--check", "--origin", "unpackaged")
    assert result.exit_code == 1
    assert all(part in result.stdout for part in ("symmetry:", "repeatable:", "1 of 3 passed"))
    assert dsm("plugins", "half", "--check").exit_code == 0
