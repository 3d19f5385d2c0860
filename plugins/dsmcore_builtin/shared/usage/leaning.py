"""What a group's use of a word is like, in words and in typical uses."""

import numpy as np

from dsmcore.toolkit import Array, csr
from dsmcore_builtin.shared.sums import largest
from dsmcore_builtin.shared.usage.fit import Fit
from dsmcore_builtin.shared.usage.study import Study, Usage
from dsmcore_builtin.shared.usage.vectors import unit


def leaning_words(study: Study, usage: Usage, n: int, *, apart: bool = True) -> list[list[str]]:
    """For each fitted group, the words around the target that most set its use apart from the others'.

    With `apart=False`, they are the words that most make up its use. Each stands beside the target in at
    least two clusters of the group.
    """
    fit, design, uses = usage.fit, study.design, study.uses
    if fit is None:
        return []
    around = uses.around(usage.positions)
    owners = np.repeat(np.arange(len(usage.positions)), np.diff(around.indptr))
    present, columns = _renumbered(around.indices, len(uses.words))
    shares = around.data / np.bincount(owners, around.data)[owners]
    _, own, counts = np.unique(usage.documents, return_inverse=True, return_counts=True)
    sides = _sides(fit) if apart else np.eye(len(fit.groups))
    surpluses = (sides @ (fit.loadings / counts)[:, own]) @ csr(shares, columns, around.indptr, len(present))
    cells = (fit.groups.searchsorted(design.groups[usage.documents]) * len(present))[owners] + columns
    attested = _in_two(cells, design.clusters[usage.documents][owners], surpluses.shape)
    chosen = np.flatnonzero(attested.any(axis=0))
    cosines = unit(sides @ fit.means).astype(np.float32) @ uses.words[present[chosen]].T
    merits = np.sqrt((surpluses * attested)[:, chosen].clip(0)) * cosines
    types = uses.type_of_row[present[chosen]]
    return [[uses.types[each] for each in types[largest(row, n)].tolist()] for row in merits]


def _renumbered(numbers: Array, count: int) -> tuple[Array, Array]:
    """Those of the numbers below `count` that occur, and each one's place among them, with no sorting."""
    seen, places = np.zeros(count, bool), np.empty(count, np.int32)
    seen[numbers] = True
    present = np.flatnonzero(seen)
    places[present] = np.arange(len(present))
    return present, places.take(numbers)


def _in_two(cells: Array, clusters: Array, shape: tuple[int, ...]) -> Array:
    """For each cell of a table, whether it comes with different clusters."""
    some, found = np.empty(shape, clusters.dtype).ravel(), np.zeros(shape, bool)
    some[cells] = clusters
    found.ravel()[cells[some[cells] != clusters]] = True
    return found


def typical_uses(study: Study, usage: Usage, n: int) -> list[Array]:
    """For each fitted group, the tokens whose use is like the group's and unlike the others'.

    A cluster gives a second only once each has given one.
    """
    if (fit := usage.fit) is None:
        return []
    found = []
    for group, aim in zip(fit.groups, unit(_sides(fit) @ fit.means) + unit(fit.means), strict=True):
        own = np.flatnonzero(study.design.groups[usage.documents] == group)
        own = own[np.argsort(-(usage.vectors[own] @ aim), kind="stable")]
        repeated = np.ones(len(own), bool)
        repeated[np.unique(study.design.clusters[usage.documents[own]], return_index=True)[1]] = False
        found.append(usage.positions[own[np.argsort(repeated, kind="stable")[:n]]])
    return found


def _sides(fit: Fit) -> Array:
    """A row for each group, which takes the weighted mean of the other groups from it."""
    others = (1 - np.eye(len(fit.groups))) * fit.shares
    return np.asarray(np.eye(len(fit.groups)) - others / others.sum(axis=1, keepdims=True))
