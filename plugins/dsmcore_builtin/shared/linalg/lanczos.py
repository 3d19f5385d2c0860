"""The SVD of a large matrix, from the eigenvectors of its shorter side's Gram matrix, which is never formed.

The method is block Lanczos with thick restarts (Wu and Simon, 2000).
"""

import math

import numpy as np

from dsmcore.toolkit import progress, zeros
from dsmcore_builtin.shared.linalg import tall
from dsmcore_builtin.shared.linalg.krylov import NOISE, Krylov
from dsmcore_builtin.shared.linalg.panels import WIDTH, new_panel
from dsmcore_builtin.shared.linalg.products import Operator, as_operator
from dsmcore_builtin.shared.linalg.types import Doubles, Matrix, Offset, Singles, Triplets

SPARE = 128  # Vectors kept at a restart beyond those wanted. They hold the unwanted neighbours at bay.
GROWTH = 384  # Vectors added between restarts.
MAX_STEPS = 2000

# Bounds on a residual, relative to its eigenvalue. Singular values err by about the square of this.
FINE = 1e-6  # All that float32 can give.
# A looser tolerance gains no speed, and nor do blocks that fit the first-level cache.
COARSE = 5e-3  # Enough to settle more than 99.5% of a word space's top-ten neighbours.
FINE_SIZE = 4_000_000  # Up to so many cells in the matrix and its vectors, the last digits are cheap.


def iterative_svd(matrix: Matrix, rank: int, offset: Offset | None, seed: int) -> Triplets:
    """The `rank` largest triplets. The shorter side must have room for the Lanczos basis and a panel."""
    operator = as_operator(matrix, offset)
    tolerance = FINE if matrix.size + min(matrix.shape) * rank <= FINE_SIZE else COARSE
    if matrix.shape[0] < matrix.shape[1]:
        v, s, u = _tall_svd(operator.transposed(), rank, tolerance, seed)
        return u, s, v
    return _tall_svd(operator, rank, tolerance, seed)


def _tall_svd(operator: Operator, rank: int, tolerance: float, seed: int) -> Triplets:
    rows, columns = operator.shape
    v = _right_vectors(operator, rank, tolerance, seed)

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
    krylov = Krylov(operator, kept + GROWTH, np.random.default_rng(seed))
    error, settled, done = math.inf, np.zeros(count), 0.0
    for step in range(1, MAX_STEPS):
        krylov.grow()
        done = max(done, _share_done(step * WIDTH / (kept + GROWTH), error, tolerance))
        progress(done, 1)
        full = krylov.size + WIDTH > kept + GROWTH
        if not full and error > 5 * tolerance:  # Looking costs a dense eigenproblem.
            continue

        values, mixes, residuals = krylov.ritz()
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
        elif full:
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
