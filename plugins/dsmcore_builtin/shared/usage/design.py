"""What is compared: each document's group, its cluster, and the columns that are held fixed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus
from dsmcore.toolkit import Array, Days, Groups, quantities
from dsmcore_builtin.shared.arguments import as_list
from dsmcore_builtin.shared.usage.fit import Fit

FEWEST = 4
"""The clusters that a group needs. Three against three can be dealt in too few ways to reach p < 0.05."""
_MOST_SAY = 10
"""However often a cluster uses a word, it counts for at most this many lone uses in its group."""
_BUNDLES = 100
_MOST_PIECES = 12
_MOST_COLUMNS = 400


@frozen(eq=False)
class Control:
    """A column that is held fixed: for each document a number, or the number of a category, or NaN."""

    name: str
    values: Array
    is_number: bool

    @classmethod
    def of(cls, corpus: Corpus, name: str) -> "Control":
        """A column counts as numbers if most of its values are numbers or dates."""
        found = Groups.of(corpus, by=name)
        amounts = quantities(found.labels, name) if found.places is None else found.places.tolist()
        numbers = np.array([*map(_on_line, amounts), np.nan])
        is_number = 2 * np.isfinite(numbers).sum() > len(found)
        values = numbers if is_number else np.append(np.arange(len(found)), np.nan)
        return cls(str(found.column), values[found.of_document], bool(is_number))

    def columns(self, documents: Array, clusters: int) -> Array:
        """Dummies for categories. A number gets a line with bends, and more bends with more clusters."""
        values = self.values[documents]
        knots, pieces = np.unique(values), min(max(round(clusters**0.5) - 2, 1), _MOST_PIECES)
        if not self.is_number:
            return np.asarray(values[:, None] == knots[1:], float)
        if len(knots) > pieces + 1:
            knots = np.unique(np.quantile(values, np.linspace(0, 1, pieces + 1)))
        return np.column_stack([np.interp(values, knots, peak) for peak in np.eye(len(knots))])[:, 1:]


@frozen(eq=False)
class Design:
    """The documents that are compared. Clusters of them are the independent units."""

    labels: tuple[str, ...]
    """The groups' names."""
    groups: Array
    """Each document's place in `labels`, or -1 if it is left out."""
    clusters: Array
    """Each document's cluster, from 0."""
    controls: tuple[Control, ...] = ()
    unit: str = "documents"
    """What the clusters are called, in the plural."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, corpus: Corpus, groups: Groups, control: Sequence[str] | str = (), cluster: str | None = None
    ) -> "Design":
        """Add controls and clusters to groups. A document that lacks a value is left out, with a note."""
        names = dict.fromkeys(as_list(control))
        controls = tuple(Control.of(corpus, name) for name in names)
        lacking = [(c.name, "number" if c.is_number else "value", np.isnan(c.values)) for c in controls]
        clusters, unit = np.arange(len(corpus.documents)), "documents"
        if cluster is not None:
            found = Groups.of(corpus, by=cluster)
            clusters, unit = found.of_document.clip(0), f"values of {found.column!r}"
            lacking.append((str(found.column), "value", found.of_document < 0))
        kept, notes = groups.of_document.copy(), list(groups.notes)
        for name, kind, lacks in lacking:
            if lost := int(np.count_nonzero(lacks & (kept >= 0))):
                subject = "1 document is" if lost == 1 else f"{lost:,} documents are"
                notes.append(f"{subject} left out, with no {kind} in {name!r}.")
            kept[lacks] = -1
        design = cls(groups.labels, kept, clusters, controls, unit, tuple(notes))
        design._check()
        return design

    @cached_property
    def widths(self) -> list[int]:
        """The most columns that the groups, and each control, take in a fit."""
        kept = self.groups >= 0
        own = (_MOST_PIECES if c.is_number else len(np.unique(c.values[kept])) for c in self.controls)
        return [len(self.labels), *own]

    @cached_property
    def is_large(self) -> Array:
        """For each group, whether it has enough clusters to be compared."""
        return self.sizes(np.flatnonzero(self.groups >= 0)) >= FEWEST

    def sizes(self, documents: Array) -> Array:
        """How many clusters of each group these documents belong to."""
        cells = _distinct(self._cells(documents))
        return np.bincount(cells % len(self.labels), minlength=len(self.labels))

    def overlap(self, documents: Array) -> bool:
        """Whether the groups of these documents overlap in each control that is a number."""
        numbers = (control.values[documents] for control in self.controls if control.is_number)
        return not any(_lie_apart(values, self.groups[documents]) for values in numbers)

    def weights(self, documents: Array, counts: Array | None = None) -> Array:
        """The weight of one use in each of these documents, which have `counts` uses, or else one each."""
        cells = _numbered(self._cells(documents))[1]
        return np.asarray(1 / (1 + (np.bincount(cells, counts)[cells] - 1) / _MOST_SAY))

    def fit(self, documents: Array, counts: Array, means: Array) -> Fit:
        """Fit the mean use of some documents, each of which has `counts` uses."""
        groups, own = _numbered(self.groups[documents])
        weights = counts * self.weights(documents, counts)
        turns, clusters = _numbered(self._turns[self.clusters[documents]])
        held = [control.columns(documents, len(turns)) for control in self.controls]
        columns = np.column_stack([np.eye(len(groups))[own], *held])
        return Fit.of(groups, columns, weights, _bundled(clusters, own), means)

    def _cells(self, documents: Array) -> Array:
        return np.asarray(self.clusters[documents] * len(self.labels) + self.groups[documents])

    @cached_property
    def _turns(self) -> Array:
        """An order of the clusters by lot. Bundles dealt in the corpus's order would be too much alike."""
        return np.random.default_rng(0).permutation(int(self.clusters.max()) + 1)

    def rate_units(self) -> tuple[Array, Array]:
        """Each kept document's unit, and each unit's group. A unit is all that a cluster has in a group."""
        width = len(self.labels)
        units, own = np.unique((self.clusters * width + self.groups)[self.groups >= 0], return_inverse=True)
        return own, units % width

    def _check(self) -> None:
        if len(self.labels) > _MOST_COLUMNS:
            problem = f"There are {len(self.labels):,} groups, and at most {_MOST_COLUMNS} are compared."
            raise DsmError(f"{problem} Make periods with `cut` or `every`, or choose some with `where`.")
        if sum(self.widths) > _MOST_COLUMNS:
            widest = self.controls[int(np.argmax(self.widths[1:]))].name
            raise DsmError(f"{widest!r} has too many values to hold fixed. Name it as the `cluster` instead.")


def _distinct(numbers: Array) -> Array:
    """`np.unique`, which is several times slower on the few numbers of one word."""
    ordered = np.sort(numbers)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _numbered(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers, and each one's place among them."""
    return (distinct := _distinct(numbers)), distinct.searchsorted(numbers)


def _lie_apart(values: Array, groups: Array) -> bool:
    """Whether each group has its own stretch of the values. Two may meet at one that few documents have."""
    ends = sorted((own.min(), own.max()) for own in (values[groups == group] for group in np.unique(groups)))
    stops, starts = np.array(ends)[:-1, 1], np.array(ends)[1:, 0]
    return bool((stops <= starts).all() and np.isin(values, stops[stops == starts]).sum() < 2 * FEWEST)


def _on_line(amount: float | Days | None) -> float:
    if isinstance(amount, Days):
        return 1 + (amount.first.toordinal() + amount.last.toordinal()) / 2 / 365.2425
    return np.nan if amount is None else amount


def _bundled(clusters: Array, groups: Array) -> Array:
    """Many clusters, dealt into fewer bundles. These are as independent, and far quicker to pair.

    Those of the smallest group are dealt first, so that each group is spread over the bundles.
    """
    if (count := int(clusters.max()) + 1) <= _BUNDLES:
        return clusters
    ranks = np.argsort(np.argsort(np.bincount(groups), kind="stable"))
    rarest = np.full(count, len(ranks))
    np.minimum.at(rarest, clusters, ranks[groups])
    return np.asarray(np.argsort(np.argsort(rarest, kind="stable"))[clusters] % _BUNDLES)
