"""Repeated neighbour queries go through a rounded copy of the vectors, and must answer the same."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from dsmcore.interop.matrices import from_matrix
from dsmcore.model import lookup


@pytest.mark.parametrize("metric", ["cosine", "angle"])
@pytest.mark.parametrize("n", [5, 1000])
def test_the_sketch_loses_no_neighbour(monkeypatch, metric, n):
    monkeypatch.setattr("dsmcore_builtin.stages.metrics.cosine._FEWEST_CELLS_TO_SKETCH", 0)
    random = np.random.default_rng(0)
    vectors = random.normal(size=(400, 37)).astype(np.float32)
    vectors[:100] = vectors[0] + 0.02 * vectors[100:200]  # Closer together than rounding can tell.
    vectors[200:250, 3] *= 100
    vectors *= 10 ** random.uniform(-6, 6, (400, 1))
    vectors[-1] = 0
    model = from_matrix(vectors, map(str, range(400)))
    distances = cdist(vectors[:-1], vectors[:-1], "cosine")
    for row in [*range(398, 0, -9), 0]:
        expected = [str(other) for other in np.argsort(distances[row]) if other != row][:n]
        assert model.neighbours(str(row), n, metric=metric).column("term") == expected
    assert "_sketch" in vars(lookup(model).scorer(metric))
