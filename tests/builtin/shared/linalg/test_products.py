"""Each kernel and each product against its plain formula."""

from itertools import chain

import numpy as np
import pytest
from scipy import sparse

from dsmcore._base.memory.budget import Budget, within
from dsmcore._base.runtime import running
from dsmcore_builtin.shared.linalg import layout, panels, products, tall
from dsmcore_builtin.shared.linalg.tiles import Tiles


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


def in_half_precision(numbers):
    """Rounded to eight binary digits."""
    fraction, exponent = np.frexp(numbers)
    return np.ldexp(np.sign(fraction) * np.floor(np.abs(fraction) * 256 + 0.5) / 256, exponent)


def assembled(tiles, shape):
    whole = np.zeros(shape, np.float32)
    for tile in chain(*tiles.strips):
        offsets, columns, bits = tile.cells
        values = (bits.astype(np.uint32) << (32 - 8 * bits.itemsize)).view(np.float32)
        place = whole[tile.rows, tile.columns]
        place += sparse.csr_array((values, columns, offsets), place.shape).toarray()
    return whole


@pytest.mark.parametrize("half", [False, True])
def test_tiles_and_their_transpose_hold_every_cell(matrix, half, monkeypatch):
    monkeypatch.setattr(layout, "LEAST_RUN", 2)
    matrix.data[::2] *= -1
    with running(threads=2):
        tiles = Tiles.of(matrix, slice(1000, 1900), half=half)
    assert len(tiles.strips) > 1 and len(tiles.strips[0]) > 1
    cells = matrix[1000:1900].toarray()
    expected = in_half_precision(cells) if half else cells
    np.testing.assert_array_equal(assembled(tiles, cells.shape), expected)
    np.testing.assert_array_equal(assembled(tiles.transposed(), cells.T.shape), expected.T)


def test_rows_and_columns_beyond_16_bits():
    matrix = sparse.random_array((70_000, 140_000), density=1e-6, format="csr", dtype=np.float32, rng=0)
    tiles, x, y = Tiles.of(matrix, slice(0, 70_000)), random_panel(140_000), panels.new_panel(70_000)
    tiles.multiply(x, y)
    assert_close(y, matrix @ x)
    tiles.transposed().multiply(y, x)
    assert_close(x, matrix.T @ y)


def test_copying_leaves_the_changes_in_a_private_map(matrix, tmp_path):
    np.save(tmp_path / "data", matrix.data)
    expected, matrix.data = 2 * matrix.data, np.load(tmp_path / "data.npy", mmap_mode="c")
    matrix.data *= 2
    Tiles.of(matrix, slice(0, 4500))
    np.testing.assert_array_equal(matrix.data, expected)


def test_rough_products_err_little_and_without_bias_whatever_the_threads(matrix):
    x, y = random_panel(3500), random_panel(4500)
    results = set()
    for threads in (1, 3):
        with running(threads=threads):
            operator = products.rough_operator(shuffled(matrix))
            ahead, back = random_panel(4500, 1), random_panel(3500, 1)
            operator.forward(x, ahead)
            operator.backward(y, back)
        results.add(ahead.tobytes() + back.tobytes())
    assert len(results) == 1
    for found, exact in [(ahead, matrix @ x), (back, matrix.T @ y)]:
        assert (np.linalg.norm(found - exact, axis=0) < 4e-3 * np.linalg.norm(exact, axis=0)).all()
        np.testing.assert_allclose((found * exact).sum(axis=0), (exact**2).sum(axis=0), rtol=5e-4)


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
