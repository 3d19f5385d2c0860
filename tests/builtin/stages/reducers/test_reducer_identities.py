"""The identities of the SVD, PCA and random indexing, and what holds of every reducer."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from dsmcore._base.arrays import dense
from dsmcore.errors import DsmError
from dsmcore.registry.plugins import registry
from dsmcore.spec.stages import make_stage
from support.spaces import counts, matrices, reduced, scores, space_of

pytestmark = pytest.mark.filterwarnings("ignore::dsmcore.errors.DsmWarning")
REDUCERS = "select svd pca ica nmf random-indexing kernel-pca isomap correspondence-analysis".split()  # noqa: SIM905
varied = matrices(rows=(3, 8)).filter(lambda rows: rows.std(axis=0).any())


def close(expected):
    return pytest.approx(expected, rel=1e-4, abs=1e-3)


def test_every_reducer_is_registered():
    assert set(REDUCERS) <= set(registry().stages("reducer"))


@given(varied, st.booleans())
def test_svd_factors(rows, sparse):
    space = reduced({"type": "svd", "power": 0}, rows, sparse)
    u, s, v = space.matrix, space.parts["singular_values"], space.parts["loadings"]
    assert u.T @ u == close(np.eye(len(s)))
    assert v.T @ v == close(np.eye(len(s)))
    assert (np.diff(s) <= 0).all()
    assert u * s @ v.T == close(rows)
    assert v * s**2 @ v.T == close(rows.T @ rows)
    assert rows @ v == close(u * s)
    assert space.parts["variance_explained"].sum() == pytest.approx(1)


@given(varied, st.integers(1, 5), st.integers(0, 1000))
def test_no_projection_loses_less_than_the_svd(rows, rank, seed):
    space = reduced({"type": "svd", "dimensions": rank}, rows)
    lost = ((rows - space.matrix @ space.parts["loadings"].T) ** 2).sum()
    assert lost == close((np.linalg.svd(rows, compute_uv=False)[rank:] ** 2).sum())
    other = np.linalg.qr(np.random.default_rng(seed).standard_normal((rows.shape[1], rank)))[0]
    assert ((rows - rows @ other @ other.T) ** 2).sum() >= lost - 1e-3


@given(varied)
def test_a_full_svd_keeps_distances_and_angles(rows):
    vectors = reduced("svd", rows).matrix
    for metric in ("euclidean", "angle"):
        assert scores(metric, vectors) == close(scores(metric, rows))


@given(varied, st.integers(1, 5))
def test_variance_is_half_the_mean_squared_distance_and_splits_under_projection(rows, rank):
    total = rows.var(axis=0).sum()
    assert (scores("euclidean", rows) ** 2).mean() / 2 == pytest.approx(total)
    space = reduced({"type": "pca", "dimensions": rank}, rows)
    kept = space.matrix.var(axis=0).sum()
    lost = (rows - space.matrix @ space.parts["loadings"].T).var(axis=0).sum()
    assert kept + lost == close(total)
    assert space.parts["variance_explained"].sum() == close(kept / total)


@given(varied, st.booleans())
def test_pca_is_the_svd_of_the_centred_matrix(rows, sparse):
    space, centred = reduced("pca", rows, sparse), reduced("svd", rows - rows.mean(axis=0))
    assert space.matrix @ space.matrix.T == close(centred.matrix @ centred.matrix.T)
    variances = space.parts["singular_values"] ** 2 / (len(rows) - 1)
    eigenvalues = np.linalg.eigvalsh(np.atleast_2d(np.cov(rows.T)))[::-1]
    assert variances == close(eigenvalues[: len(variances)])
    assert np.atleast_2d(np.cov(space.matrix.T)) == close(np.diag(variances))


@given(matrices(), st.integers(-5, 5), st.integers(0, 1000))
def test_random_indexing_is_linear(rows, factor, seed):
    rows[2] = rows[0] + factor * rows[1]
    vectors = reduced({"type": "random-indexing", "dimensions": 20, "seed": seed}, rows).matrix
    assert vectors[2] == close(vectors[0] + factor * vectors[1])


@given(st.integers(0, 1000))
def test_random_indexing_keeps_within_the_johnson_lindenstrauss_bound(seed):
    rows, dimensions, error = counts(30, 600, seed, filled=0.1), 400, 0.25
    vectors = reduced({"type": "random-indexing", "dimensions": dimensions, "seed": seed}, rows, True).matrix
    stretch = pdist(vectors, "sqeuclidean") / pdist(rows, "sqeuclidean")
    assert np.mean(abs(stretch - 1) > error) <= 2 * np.exp(-dimensions * (error**2 - error**3) / 4)


@pytest.mark.parametrize("name", REDUCERS)
@given(rows=matrices(signed=False), sparse=st.booleans())
def test_finite_with_zero_rows(name, rows, sparse):
    rows[0] = 0
    try:
        space = reduced({"type": name, "dimensions": 3}, rows, sparse)
    except DsmError:
        assume(np.linalg.matrix_rank(rows) > 1)  # Less may leave nothing to find.
        raise
    numbers = [dense(space.matrix), *(p for p in space.parts.values() if isinstance(p, np.ndarray))]
    assert all(np.isfinite(array).all() for array in numbers)


@pytest.mark.parametrize("name", REDUCERS)
def test_sparse_equals_dense_and_the_global_random_state_is_left_alone(name):
    rows = (
        np.random.default_rng(0).exponential(size=(60, 3)) ** 2 @ counts(3, 12) * (counts(60, 12, 1, 0.9) > 0)
    )
    state = np.random.get_state()[1:3]  # noqa: NPY002
    stage = {"type": name, "dimensions": 3}
    first, again, sparse = (dense(reduced(stage, rows, sparse).matrix) for sparse in (False, False, True))
    assert first.tobytes() == again.tobytes()
    assert sparse == close(first)
    np.testing.assert_equal(np.random.get_state()[1:3], state)  # noqa: NPY002


@pytest.mark.parametrize("name", [name for name in REDUCERS if name not in ("kernel-pca", "isomap")])
@pytest.mark.parametrize("sparse", [False, True])
def test_a_row_of_the_matrix_is_projected_to_its_own_vector(name, sparse):
    more = {"svd": {"skip": 1, "power": 0.5}, "pca": {"power": 0}, "correspondence-analysis": {"power": 0.5}}
    stage = make_stage("reducer", {"type": name, "dimensions": 3, **more.get(name, {})})
    before = space_of(counts(30, 10), sparse)
    after = stage.apply(before)
    placed = dense(stage.project(before.matrix[4:9], before, after))
    assert placed == pytest.approx(dense(after.matrix[4:9]), abs=0.02 if name == "nmf" else 1e-4)
