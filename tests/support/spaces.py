"""Small spaces, the metrics' plain formulas, and strategies for Hypothesis."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array, issparse
from scipy.spatial import distance
from scipy.stats import entropy

import dsmcore
from dsmcore.data.labels import Labels
from dsmcore.data.space import Axis, Counts, Space
from dsmcore.registry.plugins import registry
from dsmcore.spec.stages import make_stage
from dsmcore.stages.reader import CountsReader, VectorReader


def space_of(rows, sparse=False, dtype=np.float32):
    matrix = np.asarray(rows, dtype)
    height, width = matrix.shape
    terms, features = Axis(f"t{i}" for i in range(height)), Axis(f"f{i}" for i in range(width))
    return Space(csr_array(matrix) if sparse else matrix, terms, features)


def scorer_of(metric, rows, sparse=False):
    return make_stage("metric", metric).scorer(space_of(rows, sparse))


def scores(metric, rows, sparse=False):
    """The score of every row with every row."""
    scorer = scorer_of(metric, rows, sparse)
    return scorer.between(scorer.space.matrix, scorer.space.matrix)


def reduced(reducer, rows, sparse=False):
    return make_stage("reducer", reducer).apply(space_of(rows, sparse))


def counts(height, width, seed=0, filled=0.5):
    """Skewed, sparse and without an empty row or column."""
    rng = np.random.default_rng(seed)
    cells = rng.geometric(0.3, (height, width)) * (rng.random((height, width)) < filled)
    cells[np.arange(height), rng.integers(width, size=height)] += 1
    cells[rng.integers(height, size=width), np.arange(width)] += 1
    return cells.astype(np.float64)


def matrices(signed=True, rows=(3, 6), columns=(1, 6)):
    """Eighths are exact in float32, so sums of them are too. Zeros and equal rows come up often."""
    cells = st.just(0.0) | st.integers(-80 if signed else 0, 80).map(lambda n: n / 8)
    shapes = st.tuples(st.integers(*rows), st.integers(*columns))
    return arrays(np.float64, shapes, elements=cells, fill=st.nothing())


def _shares(x):
    return x / x.sum()


def _kl(x, y, rows, smoothing=1e-6):
    return entropy(x, (1 - smoothing) * _shares(y) + smoothing * _shares(rows.sum(axis=0)))


FORMULAS = {
    "cosine": lambda x, y, _: 1 - distance.cosine(x, y),
    "angle": lambda x, y, _: np.degrees(np.arccos(np.clip(1 - distance.cosine(x, y), -1, 1))),
    "dot": lambda x, y, _: sum(x * y),
    "euclidean": lambda x, y, _: distance.euclidean(x, y),
    "manhattan": lambda x, y, _: distance.cityblock(x, y),
    "maximum": lambda x, y, _: distance.chebyshev(x, y),
    "minkowski": lambda x, y, _: distance.euclidean(x, y),
    "{type: minkowski, p: 0.5}": lambda x, y, _: distance.minkowski(x, y, 0.5),
    "{type: minkowski, p: 1.5}": lambda x, y, _: distance.minkowski(x, y, 1.5),
    "{type: minkowski, p: 12}": lambda x, y, _: distance.minkowski(x, y, 12),
    "canberra": lambda x, y, _: distance.canberra(x, y),
    "kl": _kl,
    "{type: kl, smoothing: 0.1}": lambda x, y, rows: _kl(x, y, rows, 0.1),
    "skew": lambda x, y, _: entropy(x, 0.99 * _shares(y) + 0.01 * _shares(x)),
    "jensen-shannon": lambda x, y, _: distance.jensenshannon(x, y, base=2),
    "hellinger": lambda x, y, _: distance.euclidean(_shares(x) ** 0.5, _shares(y) ** 0.5) / 2**0.5,
    "lin": lambda x, y, _: sum((x + y)[(x > 0) & (y > 0)]) / sum(x + y),
    "dice": lambda x, y, _: 1 - distance.dice(x != 0, y != 0),
    "{type: dice, weighted: true}": lambda x, y, _: 1 - distance.braycurtis(x, y),
    "jaccard": lambda x, y, _: sum(map(min, x, y)) / sum(map(max, x, y)),
    "overlap": lambda x, y, _: sum(map(min, x, y)) / sum(x),
    "weeds": lambda x, y, _: sum(x[y > 0]) / sum(x),
    "invcl": lambda x, y, _: (sum(map(min, x, y)) / sum(x) * sum((y - x).clip(0)) / sum(y)) ** 0.5,
}
RANKS = [f"{{type: neighbour-rank, direction: {way}}}" for way in ("forward", "backward", "mean")]
METRICS = [*FORMULAS, *RANKS]


def model_of(rows, sparse=False, name="model", **spec):
    """A stored model of the terms t0, t1, ... With a spec, the rows are its counts."""
    cells = csr_array(rows, dtype=np.float32) if sparse or issparse(rows) else np.asarray(rows, np.float32)
    terms, features = (Labels(f"{x}{i}" for i in range(n)) for x, n in zip("tf", cells.shape, strict=True))

    class Given(CountsReader if spec else VectorReader):
        name = "given"

        def counts(self, _):
            return Counts.of(cells, terms, features)

        def space(self, _):
            return Space(cells, Axis(terms), Axis(features))

    with TemporaryDirectory() as folder, patch.dict(registry().stages("reader"), given=Given):
        (path := Path(folder, "matrix")).write_text(folder)  # Each call gets an id of its own.
        return dsmcore.build({"corpus": {"paths": [path], "format": "given"}, **spec}, name=name)
