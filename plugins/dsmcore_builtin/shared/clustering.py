"""Putting vectors into clusters, and comparing clusters with known classes."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.stages import Metric
from dsmcore.toolkit import Array, Matrix, make_stage, one_blas_thread
from dsmcore_builtin.shared.wording import counted

Method: TypeAlias = Literal["bisection", "k-means", "hierarchical"]
MOST_PAIRWISE = 15_000
_TRIALS = 10


def cluster(
    vectors: Matrix, count: int, method: Method = "bisection", *, metric: Metric | None = None, seed: int = 0
) -> Array:
    """The cluster of each row, numbered from 0 in the order of their first rows.

    `metric` is the cosine by default. K-means knows no metric, and works on unit vectors.
    """
    size = vectors.shape[0]
    if not 1 <= count <= size:
        raise DsmError(f"Cannot make {count:,} clusters of {counted(size, 'item')}.")
    if count in (1, size):
        return np.arange(size) % count
    if method == "k-means":
        labels = k_means(vectors, count, seed)(vectors)
    elif method == "hierarchical":
        from scipy.cluster.hierarchy import cut_tree

        labels = cut_tree(linkage(vectors, metric), [count]).ravel()
    else:
        metric = metric or make_stage("metric", "cosine")
        labels = _repeated_bisection(metric.similarity(_pairwise(vectors, metric)), count, seed)
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[places]


def k_means(
    vectors: Matrix, count: int, seed: int, weights: Array | None = None
) -> Callable[[Matrix], Array]:
    """Cluster unit vectors. Return a function that gives any rows the cluster of the nearest centre."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    fewer_is_fine = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)  # Equal rows.
    # Its many small products are ten times slower on threads that wait for each other on a busy machine.
    with fewer_is_fine, one_blas_thread(), threadpool_limits(1, "openmp"):
        fitted = KMeans(count, n_init=_TRIALS, random_state=seed).fit(normalize(vectors), None, weights)
    return lambda rows: np.asarray(fitted.predict(normalize(rows)))


def branches(paths: Sequence[str], count: int) -> Array:
    """Cut a binary tree into `count` branches, and give each leaf's. A leaf is its path from the root.

    The branch with the most leaves is split first. A tree with too few leaves has a branch for each.
    """
    leaves = Counter(path[:end] for path in paths for end in range(len(path)))
    split = {fork for fork, _ in leaves.most_common(count - 1)}
    tops = [next(path[:end] for end in range(len(path) + 1) if path[:end] not in split) for path in paths]
    return np.unique(tops, return_inverse=True)[1]


def linkage(vectors: Matrix, metric: Metric | None = None) -> Array:
    """The tree of average-link clustering, in scipy's form."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    metric = metric or make_stage("metric", "cosine")
    distances = squareform(metric.distance(_pairwise(vectors, metric)), checks=False)
    farthest = 2 * distances[np.isfinite(distances)].max(initial=1)
    return np.asarray(hierarchy.linkage((distances - distances.min(initial=0)).clip(0, farthest), "average"))


def contingency(clusters: Sequence[Any] | Array, classes: Sequence[Any] | Array) -> Array:
    """How many items of each class (columns) each cluster (rows) has, both in sorted order."""
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (clusters, classes))
    table = np.zeros((rows.max() + 1, columns.max() + 1), np.int64)
    np.add.at(table, (rows, columns), 1)
    return table


def purity(clusters: Sequence[Any] | Array, classes: Sequence[Any] | Array) -> float:
    """The share of items that belong to their cluster's commonest class."""
    return float(contingency(clusters, classes).max(axis=1).sum() / len(clusters))


def entropy(clusters: Sequence[Any] | Array, classes: Sequence[Any] | Array) -> float:
    """The entropy of the classes within a cluster, averaged over items, as a share of log(classes)."""
    table = contingency(clusters, classes)
    surprise = np.log(table.sum(axis=1, keepdims=True) / table.clip(1))
    return float((table * surprise).sum() / len(clusters) / np.log(max(2, table.shape[1])))


def _pairwise(vectors: Matrix, metric: Metric) -> Array:
    if (size := vectors.shape[0]) > MOST_PAIRWISE:
        raise DsmError(f"This method clusters up to {MOST_PAIRWISE:,} items, not {size:,}. Use k-means.")
    scores = metric.between(vectors, vectors)
    return scores if metric.symmetric else (scores + scores.T) / 2


def _repeated_bisection(similarities: Array, count: int, seed: int) -> Array:
    """Split clusters in two, each time where it most raises I2, the sum of √(a cluster's similarities)."""
    random, labels = np.random.default_rng(seed), np.zeros(len(similarities), np.int64)
    splits: dict[int, tuple[float, Array]] = {}
    for new in range(1, count):
        for label in sorted(set(range(new)) - set(splits)):
            splits[label] = _bisect(similarities, np.flatnonzero(labels == label), random)
        labels[splits.pop(max(splits, key=lambda label: splits[label][0]))[1]] = new
    return labels


def _bisect(similarities: Array, members: Array, random: np.random.Generator) -> tuple[float, Array]:
    """The gain of the best split that several trials find, and the members of one side."""
    from dsmcore_builtin.shared.clustering_kernels import refine

    if len(members) < 2:
        return -np.inf, members
    among = similarities[np.ix_(members, members)].astype(np.float64, copy=False)

    def trial() -> tuple[float, Array]:
        seeds = random.choice(len(members), 2, replace=False)
        sides = among[seeds].argmax(axis=0)
        sides[seeds] = 0, 1
        return refine(among, sides, random.permutation(len(members))), sides

    criterion, sides = max((trial() for _ in range(_TRIALS)), key=lambda found: found[0])
    return criterion - np.sqrt(max(among.sum(), 0)), members[sides == 1]
