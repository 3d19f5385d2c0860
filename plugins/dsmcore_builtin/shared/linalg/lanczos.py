"""The SVD of a large matrix, from the eigenvectors of its shorter side's Gram matrix, which is never formed.

The method is block Lanczos with thick restarts (Wu and Simon, 2000). Where it can, it looks for the right
vectors in half precision. The left vectors and the singular values always come from the exact matrix.
"""

import math
from contextlib import suppress

import numpy as np

from dsmcore.toolkit import is_sparse, progress, zeros
from dsmcore_builtin.shared.linalg import tall
from dsmcore_builtin.shared.linalg.krylov import NOISE, Krylov
from dsmcore_builtin.shared.linalg.panels import WIDTH, new_panel
from dsmcore_builtin.shared.linalg.products import Operator, as_operator, rough_operator
from dsmcore_builtin.shared.linalg.types import Doubles, Matrix, Offset, Singles, Triplets

SPARE = 96  # Vectors kept at a restart beyond those wanted. They hold the unwanted neighbours at bay.
GROWTH = 576  # Vectors added between restarts.
MAX_STEPS = 2000
FASTEST_GAIN = 2  # A step seldom divides the error by more.

# Bounds on a residual, relative to its eigenvalue. Singular values err by about the square of this.
FINE = 1e-6  # All that float32 can give.
COARSE = 5e-3  # Enough to settle more than 99.5% of a word space's top-ten neighbours.
FINE_SIZE = 4_000_000  # Up to so many cells in the matrix and its vectors, the last digits are cheap.

# Half precision pays for its two more kernels from so many cells on. Its errors are small beside the largest
# eigenvalue, so it serves only where that is at most STEEP times the last one wanted.
ROUGH_CELLS = 1 << 24
STEEP = 1200


class _TooSteepError(Exception):
    """The rounding errors of half precision would drown the smallest values."""


def iterative_svd(matrix: Matrix, rank: int, offset: Offset | None, seed: int) -> Triplets:
    """The `rank` largest triplets. The shorter side must have room for the Lanczos basis and a panel."""
    tolerance = FINE if matrix.size + min(matrix.shape) * rank <= FINE_SIZE else COARSE
    wide = matrix.shape[0] < matrix.shape[1]

    def upright(operator: Operator) -> Operator:
        return operator.transposed() if wide else operator

    v, exact = None, upright(as_operator(matrix, offset))
    if is_sparse(matrix) and offset is None and matrix.nnz >= ROUGH_CELLS:
        with suppress(_TooSteepError):
            v = _right_vectors(upright(rough_operator(matrix)), rank, COARSE, seed)
    if v is None:
        v = _right_vectors(exact, rank, tolerance, seed)
    u, s, v = _triplets(exact, v)
    return (v, s, u) if wide else (u, s, v)


def _triplets(operator: Operator, v: Singles) -> Triplets:
    """The left vectors and the singular values that go with the right vectors `v`."""
    (rows, columns), rank = operator.shape, v.shape[1]
    # Lengths of A v give small singular values more exactly than roots of eigenvalues do.
    u, s = zeros((rows, rank), np.float32), np.empty(rank)
    panel, image = new_panel(columns), new_panel(rows)
    for start in range(0, rank, WIDTH):
        width = min(WIDTH, rank - start)
        part = slice(start, start + width)
        panel[:, :width] = v[:, part]
        operator.forward(panel, image)
        s[part] = np.sqrt(tall.gram(image).diagonal()[:width])
        np.divide(image[:, :width], np.where(s[part] > 0, s[part], 1).astype(np.float32), out=u[:, part])

    order = np.argsort(-s, kind="stable")  # Rounding can swap near ties.
    if not np.array_equal(order, np.arange(rank)):
        for vectors in u, v:
            for strip in tall.strips(len(vectors)):
                vectors[strip] = vectors[strip, order]
    return u, s[order], v


def _right_vectors(operator: Operator, count: int, tolerance: float, seed: int) -> Singles:
    """The first `count` right singular vectors of A, as eigenvectors of `A.T @ A`.

    Each has a residual within `tolerance` of its own eigenvalue, however small that is beside the first.
    """
    kept = count + SPARE
    capacity = min(kept + GROWTH, operator.shape[1] - WIDTH)
    krylov = Krylov(operator, capacity, np.random.default_rng(seed))
    error, settled, done = math.inf, np.zeros(count), 0.0
    next_look = 2 if operator.rough else MAX_STEPS  # Find out soon if half precision will not do.
    for step in range(1, MAX_STEPS):
        krylov.grow()
        done = max(done, _share_done(step * WIDTH / capacity, error, tolerance))
        progress(done, 1)
        full = krylov.size + WIDTH > capacity
        if not full and step != next_look:  # Looking costs a dense eigenproblem.
            continue

        values, mixes, residuals = krylov.ritz()
        last = count if len(values) > kept else len(values) // 4  # Early on, only the first are sound.
        if operator.rough and values[0] > STEEP * values[last]:
            raise _TooSteepError
        if len(values) <= count:
            continue
        floor = max(NOISE * values[0], np.finfo(float).tiny)
        scales, real = values.clip(floor), values + residuals > floor  # Rounding errors never converge.
        # One more than wanted must converge, or a fresh start would pass on the strength of the old pairs.
        error = (residuals / scales)[: count + 1].max(initial=0, where=real[: count + 1])
        if error <= tolerance:
            found = scales[:count]
            if not _may_hide_copies(found, tolerance) or np.allclose(found, settled, tolerance, 0):
                return krylov.mix(mixes[:, :count])
            error, settled = math.inf, found
            krylov.shrink(values[:count], mixes[:, :count])
            krylov.start_afresh()
            continue
        next_look = step + math.ceil(math.log(error / tolerance, FASTEST_GAIN))
        if full:
            krylov.shrink(values[:kept], mixes[:, :kept])
    raise np.linalg.LinAlgError(f"the SVD did not converge in {MAX_STEPS} steps")


def _may_hide_copies(values: Doubles, tolerance: float) -> bool:
    """Whether a value that outranks the last one fills a panel: one start finds no more copies than that."""
    first, last = values[: 1 - WIDTH], values[WIDTH - 1 :]
    return bool(np.any((last >= first * (1 - tolerance)) & (first > values[-1] * (1 + tolerance))))


def _share_done(fills: float, error: float, tolerance: float) -> float:
    """Guess the share of the work that is done, from how often the basis was filled and from the error."""
    digits = math.log(min(max(error, tolerance), 1)) / math.log(tolerance)
    return 0.95 * max(fills / (fills + 1), digits)
