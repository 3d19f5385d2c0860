"""Block Lanczos with thick restarts (Wu and Simon, 2000): when to look, to restart and to stop."""

import math

import numpy as np

from dsmcore.toolkit import progress
from dsmcore_builtin.shared.linalg.krylov import NOISE, Krylov
from dsmcore_builtin.shared.linalg.panels import WIDTH
from dsmcore_builtin.shared.linalg.products import Operator
from dsmcore_builtin.shared.linalg.types import Doubles, Singles

SPARE = 128  # Vectors kept at a restart beyond those wanted. They hold the unwanted neighbours at bay.
GROWTH = 384  # Vectors added between restarts.
MAX_STEPS = 2000


def right_vectors(operator: Operator, count: int, tolerance: float, seed: int) -> Singles:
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
    """A guess: filling the basis twice is typical, and the error's logarithm tells the rest."""
    digits = math.log(min(max(error, tolerance), 1)) / math.log(tolerance)
    return 0.95 * max(fills / (fills + 1), digits)
