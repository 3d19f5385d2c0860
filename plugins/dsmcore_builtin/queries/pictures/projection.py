"""Placing words in a plane."""

from typing import Literal, TypeAlias

import numpy as np

from dsmcore.toolkit import Array
from dsmcore_builtin.queries.pictures.chosen import Chosen

Method: TypeAlias = Literal["mds", "pca", "t-sne"]
NAMES = {"mds": "MDS", "pca": "PCA", "t-sne": "t-SNE"}
FEWEST = {"mds": 2, "pca": 2, "t-sne": 4}


def project(chosen: Chosen, method: Method, seed: int) -> tuple[Array, str]:
    """The points, and a phrase that says how far to trust them."""
    metric = chosen.scorer.metric.name
    if method == "pca":
        from sklearn.metrics.pairwise import linear_kernel
        from sklearn.preprocessing import normalize

        vectors = chosen.vectors.astype(np.float64)
        vectors = normalize(vectors) if metric in ("cosine", "angle") else vectors
        points, kept = _principal(linear_kernel(vectors))
        return points, f"PCA: the plane keeps {kept:.0%} of these words' variance"
    if method == "t-sne":
        return t_sne(chosen.distances, seed), f"t-SNE by {metric}: the gaps between groups mean little"
    points, stress = mds(chosen.distances, seed)
    return points, f"MDS by {metric}: stress {stress:.2f} (0 is a perfect fit)"


def mds(distances: Array, seed: int = 0) -> tuple[Array, float]:
    """Metric scaling from the classical solution, and its error relative to the distances."""
    from scipy.spatial.distance import cdist
    from sklearn.manifold import smacof

    start, _ = _principal(-(distances**2) / 2)
    if not distances.any():
        return start, 0.0
    # Points that start in one place would never part.
    start += np.random.default_rng(seed).normal(0, 1e-6 * distances.max(), start.shape)
    points = smacof(distances, init=start, n_init=1, max_iter=500, eps=1e-7, normalized_stress=False)[0]
    stress = np.linalg.norm(cdist(points, points) - distances) / np.linalg.norm(distances)
    return _level(points), float(stress)


def t_sne(distances: Array, seed: int) -> Array:
    from sklearn.manifold import TSNE

    few = len(distances) <= 300
    embedding = TSNE(
        perplexity=min(20, max(1.5, (len(distances) - 1) / 3)),
        metric="precomputed",
        init="random",
        method="exact" if few else "barnes_hut",
        learning_rate=10 if few else "auto",
        max_iter=1000 if few else 500,
        angle=0.8,
        random_state=seed,
    )
    return _level(embedding.fit_transform(distances).astype(np.float64))


def _principal(products: Array) -> tuple[Array, float]:
    """The first two principal components, from inner products, and their share of the variance."""
    centred = products - products.mean(axis=0) - products.mean(axis=1, keepdims=True) + products.mean()
    variances, directions = np.linalg.eigh(centred)
    variances = variances[::-1].clip(0)
    points = directions[:, ::-1][:, :2] * np.sqrt(variances[:2])
    return _signed(points), float(variances[:2].sum() / variances.sum()) if variances.any() else 1.0


def _level(points: Array) -> Array:
    """Turn the points so that the longer side lies flat, as the page does."""
    centred = points - points.mean(axis=0)
    return _signed(centred @ np.linalg.svd(centred, full_matrices=False)[2].T)


def _signed(points: Array) -> Array:
    return points * np.where(points[0] > 0, -1, 1)
