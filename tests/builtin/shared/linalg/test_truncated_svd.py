"""Both solvers against numpy's dense SVD."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from dsmcore._base.runtime import Observer, running
from dsmcore_builtin.shared.linalg import lanczos, svd
from dsmcore_builtin.shared.linalg.svd import truncated_svd


@pytest.fixture(params=["direct", "lanczos"])
def solver(request, monkeypatch):
    """Sends matrices with a shorter side of 700 or so to one solver or the other."""
    monkeypatch.setattr(svd, "_is_small", lambda *_: request.param == "direct")


def random_matrix(rows, columns, density=0.03):
    return sparse.random_array((rows, columns), density=density, format="csr", dtype=np.float32, rng=1)


def assert_decomposes(dense, triplets, rank):
    u, s, v = triplets
    assert (u.dtype, s.dtype, v.dtype) == (np.float32, np.float64, np.float32)
    assert (u.shape, v.shape) == ((dense.shape[0], rank), (dense.shape[1], rank))
    np.testing.assert_allclose(s, np.linalg.svd(dense.astype(float), compute_uv=False)[:rank], rtol=1e-5)
    assert (np.diff(s) <= 0).all()
    for vectors in (u, v):
        np.testing.assert_allclose(vectors.T @ vectors, np.eye(rank), atol=1e-4)
    np.testing.assert_allclose(dense @ v, u * s, atol=1e-5 * s[0])
    np.testing.assert_allclose(dense.T @ u, v * s, atol=1e-5 * s[0])
    assert (u[np.abs(u).argmax(axis=0), range(rank)] > 0).all()


@pytest.mark.parametrize("shape", [(900, 700), (700, 900)])
@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("centred", [False, True])
def test_matches_numpy(solver, shape, dense, centred):
    matrix = random_matrix(*shape)
    cells = matrix.toarray()
    offset = (np.ones(shape[0]), cells.mean(axis=0)) if centred else None
    triplets = truncated_svd(cells if dense else matrix, 12, offset=offset)
    assert_decomposes(cells - np.outer(*offset) if centred else cells, triplets, 12)


@pytest.mark.parametrize("shape", [(10, 8), (8, 10), (1, 5), (5, 1)])
def test_tiny_matrices_stop_at_their_shorter_side(shape):
    cells = np.random.default_rng(0).integers(1, 9, shape)
    assert_decomposes(cells, truncated_svd(sparse.csr_array(cells), 300), min(shape))


def test_largest_values_come_first():
    u, s, v = truncated_svd(sparse.csr_array(np.diag([2.0, -5, 1, 3])), 2)
    np.testing.assert_allclose(s, [5, 3])
    np.testing.assert_allclose(u.T, [[0, 1, 0, 0], [0, 0, 0, 1]], atol=1e-7)
    np.testing.assert_allclose(v.T, [[0, -1, 0, 0], [0, 0, 0, 1]], atol=1e-7)


@pytest.mark.parametrize("sign", [1, -1])
def test_first_entry_wins_a_tie_of_signs(sign):
    u, _, _ = truncated_svd(sign * np.array([[0.5], [-1], [1]]), 1)
    assert np.sign(u[:, 0]).tolist() == [-1, 1, -1]


def test_angles_between_rows_match_numpy(solver):
    matrix = random_matrix(900, 700)
    u, s, _ = truncated_svd(matrix, 50)
    exact_u, exact_s, _ = np.linalg.svd(matrix.toarray().astype(float), full_matrices=False)

    def angles(vectors):
        units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.degrees(np.arccos(units[:450] @ units[450:].T))

    np.testing.assert_allclose(angles(u * s), angles((exact_u * exact_s)[:, :50]), atol=0.01)


def test_small_values_survive_beside_large_ones(solver):
    weights = sparse.diags_array(np.arange(1, 701, dtype=np.float32) ** -2)
    matrix = (random_matrix(900, 700) @ weights).tocsr()
    assert_decomposes(matrix.toarray(), truncated_svd(matrix, 100), 100)


@pytest.mark.parametrize("true_rank", [1, 5, 70])
def test_stops_at_the_numerical_rank(solver, true_rank):
    matrix = random_matrix(900, true_rank, 0.2) @ random_matrix(true_rank, 700, 0.2)
    assert_decomposes(matrix.toarray(), truncated_svd(matrix, 80), true_rank)


def test_nothing_is_left_when_the_offset_cancels_all(solver):
    a, b = np.random.default_rng(0).random((2, 700), np.float32)
    assert len(truncated_svd(np.outer(a, b), 5, offset=(a, b))[1]) == 0


def test_zero_matrix_has_no_triplets(solver):
    u, s, v = truncated_svd(sparse.csr_array((800, 700), dtype=np.float32), 5)
    assert (u.shape, s.shape, v.shape) == ((800, 0), (0,), (700, 0))


def test_matrix_without_rows_has_no_triplets():
    assert [part.shape for part in truncated_svd(np.zeros((0, 3)), 2)] == [(0, 0), (0,), (3, 0)]


@pytest.mark.parametrize(
    "diagonal",
    [np.ones(900), np.repeat([3, 2, 1], [170, 300, 430]), np.r_[np.full(170, 1.1), np.linspace(0, 1, 730)]],
    ids=["identity", "three values", "one value above a spread"],
)
def test_finds_every_copy_of_a_repeated_value(solver, diagonal):
    matrix = sparse.diags_array(diagonal.astype(np.float32)).tocsr()
    assert_decomposes(matrix.toarray(), truncated_svd(matrix, 180), 180)


@pytest.mark.parametrize("shape", [(900, 700), (700, 900)])
def test_zero_rows_stay_exactly_zero(solver, shape):
    matrix = sparse.vstack([random_matrix(*shape), sparse.csr_array((1, shape[1]))], format="csr")
    matrix.data[matrix.indptr[3] : matrix.indptr[4]] = 0
    u, _, _ = truncated_svd(matrix, 5)
    assert np.flatnonzero(~u.any(axis=1)).tolist() == [3, shape[0]]


def test_bytes_depend_on_neither_threads_nor_global_random_state(solver):
    matrix = random_matrix(5000, 700, 0.01)
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    results = set()
    for threads in (1, 2, 3):
        with running(threads=threads):
            results.add(b"".join(part.tobytes() for part in truncated_svd(matrix, 5)))
    assert len(results) == 1
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


@pytest.fixture
def half_precision(monkeypatch):
    """Treats every sparse matrix as a large one."""
    monkeypatch.setattr(svd, "DIRECT_WORK", 0)
    monkeypatch.setattr(lanczos, "ROUGH_CELLS", 0)


@pytest.mark.parametrize("shape", [(1500, 1100), (1100, 1500)])
def test_half_precision_finds_the_same_space_whatever_the_threads(half_precision, shape):
    matrix = random_matrix(*shape)
    exact_u, exact_s, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    results = set()
    for threads in (1, 3):
        with running(threads=threads):
            u, s, v = truncated_svd(matrix, 100)
        results.add(u.tobytes() + s.tobytes() + v.tobytes())
    assert len(results) == 1
    assert 1e-6 < np.abs(s / exact_s[:100] - 1).max() < 1e-3  # Single precision would do better.
    assert np.linalg.norm(exact_u[:, :100].T @ u) ** 2 > 99.5
    for vectors in (u, v):
        np.testing.assert_allclose(vectors.T @ vectors, np.eye(100), atol=2e-3)
    image, scaled = (matrix @ v, u * s) if shape[0] > shape[1] else (matrix.T @ u, v * s)
    np.testing.assert_allclose(image, scaled, atol=1e-5 * s[0])


def test_half_precision_gives_way_where_the_values_fall_steeply(half_precision):
    matrix = (
        random_matrix(1100, 900) @ sparse.diags_array(np.arange(1, 901, dtype=np.float32) ** -2)
    ).tocsr()
    assert_decomposes(matrix.toarray(), truncated_svd(matrix, 100), 100)


def test_half_precision_adds_nothing_to_the_rank(half_precision):
    matrix = random_matrix(1100, 70, 0.2) @ random_matrix(70, 900, 0.2)
    assert_decomposes(matrix.toarray(), truncated_svd(matrix, 80), 70)


def test_the_seed_hardly_moves_a_words_neighbours(demo):
    def neighbours(seed):
        u, s, _ = truncated_svd(demo.scaled.matrix, 50, seed=seed)
        units = normalize(u * s**0.4)
        return np.argpartition(units[::40] @ units.T, -11)[:, -11:]

    shared = [len(np.intersect1d(*pair)) - 1 for pair in zip(neighbours(0), neighbours(1), strict=True)]
    assert np.mean(shared) >= 9.9


def test_reads_memory_maps_with_long_indices(solver, tmp_path):
    matrix = random_matrix(900, 700)
    cells = matrix.toarray()
    for name, kind in [("data", np.float32), ("indices", np.int64), ("indptr", np.int64)]:
        np.save(tmp_path / name, getattr(matrix, name).astype(kind))
        setattr(matrix, name, np.load(tmp_path / f"{name}.npy", mmap_mode="r"))
    assert_decomposes(cells, truncated_svd(matrix, 5), 5)


def test_large_matrix_is_never_dense():
    weights = sparse.diags_array(1 / np.arange(1, 30_001, dtype=np.float32))
    matrix = (random_matrix(30_000, 30_000, 1e-4) @ weights).tocsr()
    tracemalloc.start()
    try:
        _, s, _ = truncated_svd(matrix, 5, offset=(np.ones(30_000), matrix.mean(axis=0)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(s) == 5
    assert peak < 200e6  # Dense, it would take 3,600 MB.


def test_progress_only_rises(monkeypatch):
    shares = []

    class Listener(Observer):
        def advanced(self, done, total):
            shares.append(done / total)

    monkeypatch.setattr(svd, "DIRECT_WORK", 0)
    with running(observer=Listener()):
        truncated_svd(random_matrix(900, 700), 5)
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] <= 1


def test_failure_to_converge_is_an_error(monkeypatch):
    monkeypatch.setattr(svd, "DIRECT_WORK", 0)
    monkeypatch.setattr(lanczos, "MAX_STEPS", 3)
    with pytest.raises(np.linalg.LinAlgError, match="did not converge"):
        truncated_svd(random_matrix(900, 700), 5)


def test_refuses_cells_that_are_not_numbers(solver):
    matrix = random_matrix(900, 700)
    matrix.data[0] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        truncated_svd(matrix, 5)


def test_refuses_a_rank_below_one():
    with pytest.raises(ValueError, match="at least 1"):
        truncated_svd(np.eye(3), 0)
