"""A word's contexts in groups of words that the model finds alike."""

from typing import NamedTuple, cast

import numpy as np

from dsmcore import Model
from dsmcore.toolkit import Array, Matrix, dense, sparse
from dsmcore_builtin.queries.evidence.explaining.reasons import ATTESTED, Reasons
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.text.occurrences import evenly

_MOST_THEMES, _NAMED = 8, 4
_SAMPLE, _CLOSEST_PAIRS = 200, 0.02
_AT_ONCE = 1 << 12


class Theme(NamedTuple):
    """Some features, as positions in their `Reasons`, and those of them that are named, the best first."""

    kind: str
    """`alike` for a group. The features that are in none are `rare` or `other`."""
    members: Array
    named: Array


def themes_of(reasons: Reasons, n: int) -> list[Theme]:
    """Share out all the features: groups of well-attested ones that are alike, the others, and the rare ones.

    `n` features are named in all. A rare feature that is like a group's words adds to that group's part.
    """
    best, size = reasons.attested(), max(_NAMED, n // _MOST_THEMES)
    groups = _groups(reasons, best)[:_MOST_THEMES]
    groups = groups[: np.searchsorted(np.cumsum([min(len(group), size) for group in groups]), n) + 1]
    first = np.concatenate([best[:0], *(group[:size] for group in groups)])[:n]
    named = reasons.filled_up(np.append(first, best[~np.isin(best, first)]), n)
    theme_of = _joined(reasons, groups)
    is_rare = reasons.counts.min(axis=0) < ATTESTED
    theme_of = np.where(theme_of >= 0, theme_of, len(groups) + is_rare)
    kinds = ["alike"] * len(groups) + ["other", "rare"]
    themes = (
        Theme(kind, np.flatnonzero(theme_of == i), named[theme_of[named] == i])
        for i, kind in enumerate(kinds)
    )
    filled = (theme for theme in themes if len(theme.members))
    return sorted(filled, key=lambda theme: (kinds.index(theme.kind), -reasons.shares[theme.members].sum()))


def _groups(reasons: Reasons, best: Array) -> list[Array]:
    """The features in clusters by average link, the weightiest first. One without a vector stays alone."""
    rows = reasons.model.terms.positions(reasons.words(best))
    labels, placed = -1 - np.arange(len(best)), rows >= 0
    if placed.sum() > 1:
        from scipy.cluster.hierarchy import fcluster, linkage

        distances = 1 - _cosines(reasons.model, rows[placed])[np.triu_indices(placed.sum(), 1)]
        tree = linkage(distances.clip(0), "average")
        labels[placed] = fcluster(tree, 1 - _least_likeness(reasons.model), "distance")
    _, labels = np.unique(labels, return_inverse=True)
    weights = np.bincount(
        labels, reasons.standing(best, reasons.counts[:, best].min(axis=0), len(reasons.nodes))
    )
    return [best[labels == label] for label in np.argsort(-weights, kind="stable")]


def _joined(reasons: Reasons, groups: list[Array]) -> Array:
    """For each feature, its group, or the one whose members it is like on average, or -1."""
    model, theme_of = reasons.model, np.full(len(reasons.columns), -1)
    rows = model.terms.positions(reasons.words(np.arange(len(theme_of))))
    placed = [number for number, group in enumerate(groups) if rows[group[0]] >= 0]
    if placed:
        means = np.array([_unit_rows(model, rows[groups[number]]).mean(axis=0) for number in placed])
        free = np.flatnonzero(
            (rows >= 0) & ~np.isin(rows, model.terms.positions(n.name for n in reasons.nodes))
        )
        for start in range(0, len(free), _AT_ONCE):
            some = free[start : start + _AT_ONCE]
            likeness = _unit_rows(model, rows[some]) @ means.T
            is_alike = likeness.max(axis=1) >= _least_likeness(model)
            theme_of[some[is_alike]] = np.array(placed)[likeness.argmax(axis=1)[is_alike]]
    for number, group in enumerate(groups):
        theme_of[group] = number
    return theme_of


@per_model
def _least_likeness(model: Model) -> float:
    """The cosine that only the closest few pairs of the model's commoner words reach."""
    rows = evenly(np.arange(min(len(model), 25 * _SAMPLE)), _SAMPLE)
    cosines = _cosines(model, rows)[np.triu_indices(len(rows), 1)]
    return float(np.quantile(cosines, 1 - _CLOSEST_PAIRS)) if len(cosines) else 1.0


def _cosines(model: Model, rows: Array) -> Array:
    vectors = _unit_rows(model, rows)
    return np.asarray(dense(cast(Matrix, vectors @ vectors.T)), np.float64)


def _unit_rows(model: Model, rows: Array) -> Matrix:
    vectors = model.vectors[rows]
    lengths = np.sqrt((vectors * vectors).sum(axis=1))[:, None]
    scaled = cast(Matrix, vectors * (1 / np.where(lengths > 0, lengths, 1)))
    return sparse(scaled) if model.space.is_sparse else scaled
