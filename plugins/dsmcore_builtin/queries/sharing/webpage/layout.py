"""Where each word stands on the map."""

from typing import Any

import numpy as np

from dsmcore.toolkit import Array, lookup, one_blas_thread
from dsmcore_builtin.queries.pictures.chosen import Chosen
from dsmcore_builtin.queries.pictures.projection import FEWEST, mds, t_sne
from dsmcore_builtin.queries.sharing.webpage.packing import Rounded
from dsmcore_builtin.queries.sharing.webpage.words import Words
from dsmcore_builtin.shared.clustering import cluster
from dsmcore_builtin.shared.text.occurrences import evenly

_LANDMARKS, _CHOSEN_AMONG = 1200, 6000
_ANCHORS, _REACH, _SCATTER = 5, 0.04, 0.004
_REGIONS, _WORDS_AT_ONCE = 24, 2048


def layout(words: Words) -> dict[str, Any]:
    """Points between 0 and 1, each with a region. t-SNE is slow, so it places only some landmarks."""
    import sklearn  # noqa: F401  A limit holds only for the libraries that are loaded.
    from threadpoolctl import threadpool_limits

    # The steps are so small that more threads mostly wait, which on a busy machine takes five times as long.
    with one_blas_thread(), threadpool_limits(1, "openmp"):
        return _layout(words)


def _layout(words: Words) -> dict[str, Any]:
    scorer, landmarks = (
        lookup(words.model).scorer(),
        evenly(np.arange(len(words))[:_CHOSEN_AMONG], _LANDMARKS),
    )
    chosen = Chosen(scorer, words.rows[landmarks], ())
    fixed = _spread(
        t_sne(chosen.distances, 0) if len(landmarks) >= FEWEST["t-sne"] else mds(chosen.distances)[0]
    )
    regions = cluster(chosen.vectors, min(_REGIONS, 1 + len(landmarks) // 25), "k-means")
    points = fixed
    if len(landmarks) < len(words):
        blocks = np.array_split(words.rows, 1 + len(words) // _WORDS_AT_ONCE)
        anchors = np.vstack([_closest(chosen, rows) for rows in blocks])
        points, regions = _beside(fixed[anchors]), regions[anchors[:, 0]]
        points[landmarks] = fixed
    return {"points": Rounded(points, 4), "regions": regions}


def _spread(points: Array) -> Array:
    spans = np.ptp(points, axis=0)
    return np.asarray(
        0.5 + (points - points.min(axis=0) - spans / 2) / np.maximum(spans, 1e-3 * spans.max() or 1)
    )


def _closest(landmarks: Chosen, rows: Array) -> Array:
    """For each row of the model, its closest landmarks in order."""
    scorer = landmarks.scorer
    distances = scorer.metric.distance(scorer.between(scorer.space.matrix[rows], landmarks.vectors))
    some = np.argpartition(distances, _ANCHORS, axis=1)[:, :_ANCHORS]
    return np.take_along_axis(some, np.take_along_axis(distances, some, 1).argsort(axis=1), 1)


def _beside(anchors: Array) -> Array:
    """A point among each word's anchors. Those far from the first have no say, or it would land in a gap."""
    gaps = np.square(anchors - anchors[:, :1]).sum(axis=2)
    weights = np.exp(-gaps / _REACH**2) / np.arange(1, _ANCHORS + 1)
    points = (anchors * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
    return np.asarray(points + np.random.default_rng(0).normal(0, _SCATTER, points.shape))
