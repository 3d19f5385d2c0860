"""Each kernel and each product against its plain formula."""

import numpy as np
import pytest
from scipy import sparse

from dsmcore._base.memory.budget import Budget, within
from dsmcore._base.runtime import running
from dsmcore_builtin.shared.linalg import panels, products, tall


@pytest.fixture
def matrix():
    """Spans several strips and bands, with some rows empty."""
    cells = sparse.random_array((4500, 3500), density=0.02, format="csr", dtype=np.float32, rng=0)
    return (sparse.diags_array(np.arange(4500, dtype=np.float32) % 3) @ cells).tocsr().sorted_indices()


def random_panel(rows, seed=0):
    panel = panels.new_panel(rows)
    panel[:] = np.random.default_rng(seed).standard_normal(panel.shape)
    return panel


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-5 * np.abs(expected).max())


def test_gather_and_scatter_add_products(matrix):
    cells = matrix.indptr[:-1], matrix.indptr[1:], matrix.indices, matrix.data
    x, y = random_panel(3500), random_panel(4500)
    expected = y + matrix @ x
    panels.gather(*cells, x, y)
    assert_close(y, expected)
    expected = x + matrix.T @ y
    panels.scatter(*cells, y, x)
    assert_close(x, expected)


def test_cut_finds_where_bands_begin(matrix):
    edges = np.array([0, 7, 2000, 4000])
    cuts = np.empty((4, 4500), np.int32)
    panels.cut(matrix.indptr, matrix.indices, edges, 0, 4500, cuts)
    for edge, starts in zip(edges, cuts, strict=True):
        np.testing.assert_array_equal(starts - matrix.indptr[:-1], np.diff(matrix[:, :edge].indptr))


def test_tally_counts_columns(matrix):
    counts = panels.tally(matrix.indices, 3500)
    np.testing.assert_array_equal(counts, np.bincount(matrix.indices, minlength=3500))


def shuffled(matrix):
    """The same matrix with each row's cells out of order."""
    backwards = matrix[:, ::-1].sorted_indices()
    return sparse.csr_array((backwards.data, 3499 - backwards.indices, backwards.indptr), matrix.shape)


@pytest.mark.parametrize("form", [sparse.csr_matrix, shuffled, sparse.csr_array.toarray])
def test_operator_subtracts_its_offset_whatever_the_threads(matrix, form):
    a, b = np.linspace(0, 1, 4500), np.linspace(-1, 2, 3500)
    operator = products.as_operator(form(matrix), (a, b))
    x, y = random_panel(3500), random_panel(4500)
    for product, given, expected in [
        (operator.forward, x, matrix @ x - np.outer(a, b @ x)),
        (operator.backward, y, matrix.T @ y - np.outer(b, a @ y)),
    ]:
        outs = [random_panel(len(expected), seed) for seed in (1, 2)]
        for threads, out in enumerate(outs, 1):
            with running(threads=threads):
                product(given, out)
        assert_close(outs[0], expected)
        np.testing.assert_array_equal(*outs)


def test_slabs_change_no_bit_of_a_round_trip(matrix, monkeypatch):
    whole, sliced = random_panel(3500), random_panel(3500)
    expected = matrix.T @ (matrix @ whole)
    products.as_operator(matrix, None).round_trip(whole, random_panel(4500))
    monkeypatch.setattr(products, "LEAST_SLAB", 30_000)
    with within(Budget.of("1M")):
        (operator := products.as_operator(matrix, None)).round_trip(sliced, random_panel(4500))
    assert operator.one_pass
    assert_close(whole, expected)
    np.testing.assert_array_equal(whole, sliced)


def test_tall_products():
    x, y, small = random_panel(5000), random_panel(5000, 1), random_panel(panels.WIDTH, 2)
    assert_close(tall.inner(x, y), x.T @ y)
    assert_close(tall.gram(x), x.T @ x)
    expected = y - x @ small
    tall.subtract(x, small, y)
    assert_close(y, expected)
    expected = x @ small
    tall.multiply(x, small, x)
    assert_close(x, expected)
