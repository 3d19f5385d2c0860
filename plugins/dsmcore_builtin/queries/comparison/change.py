"""Telling a change of use from the noise of rare words."""

from collections.abc import Sequence

import numpy as np

from dsmcore.toolkit import Array

_WORDS_PER_COEFFICIENT = 5


def beyond_frequency(change: Array, frequencies: Sequence[Array]) -> Array | None:
    """How many standard deviations each change lies above that of equally frequent words.

    Rare words move more, and more variably, by chance alone (Dubossarsky et al. 2017). So the mean and the
    spread are both fitted, as quadratics in the log frequencies. None if there are too few words for that.
    """
    logs = [np.log1p(each) for each in frequencies]
    products = [x * y for i, x in enumerate(logs) for y in logs[i:]]
    design = np.column_stack([np.ones(len(change)), *logs, *products])
    if not frequencies or len(change) < _WORDS_PER_COEFFICIENT * design.shape[1]:
        return None

    def fitted(values: Array) -> Array:
        return np.asarray(design @ np.linalg.lstsq(design, values)[0])

    residuals = change - fitted(change)
    if np.allclose(residuals, 0, atol=1e-6):
        return np.zeros(len(change))
    sizes = np.abs(residuals)
    scaled: Array = residuals / np.maximum(fitted(sizes), sizes.mean() / 2)
    return np.asarray(scaled / scaled.std())
