"""What a group's use of a word is like, in words and in typical uses."""

import numpy as np

from dsmcore.toolkit import Array, csr, with_values
from dsmcore_builtin.shared.sums import largest
from dsmcore_builtin.shared.usage.fit import Fit
from dsmcore_builtin.shared.usage.study import Study, Usage
from dsmcore_builtin.shared.usage.vectors import unit

_WITNESSES = 2
"""A word must stand beside the target in so many clusters of a group to be named for it."""


def leaning_words(study: Study, usage: Usage, n: int, *, apart: bool = True) -> list[list[str]]:
    """For each fitted group, the words around the target that most set its use apart from the others'.

    With `apart=False`, they are the words that most make up its use. Each occurs there in the text.
    """
    fit, design, uses = usage.fit, study.design, study.uses
    if fit is None:
        return []
    around = uses.around(usage.positions)
    present = np.unique(around.indices)
    around = csr(around.data, np.searchsorted(present, around.indices), around.indptr, len(present))
    sizes = np.diff(around.indptr)
    around = with_values(around, around.data / np.repeat(around.sum(axis=1), sizes))
    _, own, counts = np.unique(usage.documents, return_inverse=True, return_counts=True)
    sides = _sides(fit) if apart else np.eye(len(fit.groups))
    surpluses = (sides @ (fit.loadings / counts)[:, own]) @ around
    cosines = unit(sides @ fit.means) @ uses.words[present].T
    documents, types = np.repeat(usage.documents, sizes), np.flatnonzero(uses.rows >= 0)[present]
    found = []
    for group, surplus, cosine in zip(fit.groups, surpluses, cosines, strict=True):
        inside = design.groups[documents] == group
        seen = np.unique(design.clusters[documents[inside]] * len(present) + around.indices[inside])
        attested = np.bincount(seen % len(present), minlength=len(present)) >= _WITNESSES
        found.append(list(uses.types.take(types[largest(np.sqrt(surplus.clip(0)) * cosine * attested, n)])))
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
