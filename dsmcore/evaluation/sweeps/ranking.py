"""What a sweep found: the ranking, each parameter's effect, and the winner."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from dsmcore.evaluation.sweeps.scores import Scorebook, Scores
from dsmcore.evaluation.sweeps.settings import Setting
from dsmcore.io.inputs import gathering, inputs
from dsmcore.io.outputs import drafted
from dsmcore.results import Report, Table
from dsmcore.spec.writing import SpecData
from dsmcore.stages.lexicon import MissingRule


class Entry(NamedTuple):
    values: Mapping[str, Any]
    id: str
    spec: SpecData
    scores: Scores


class Sweep(Report):
    """What a sweep found. One half of the test items picks the winner, and the other half measures it."""

    settings: int
    """How many settings there were."""
    resumed: int
    """How many of them an earlier run had scored."""
    failed: int
    """How many gave no score."""
    missing: MissingRule
    """How items with an unknown word were scored."""
    tuning: float
    """The winner's mean score on the half that picked it."""
    held_out: float
    """Its mean score on the other half, which is the figure to report."""
    id: str
    """The id of the winning model."""
    spec: SpecData
    """The spec that builds it."""
    winner: Table
    """Its value of each parameter."""
    scores: Table
    """Its held-out score on each test set, with an interval."""
    ranking: Table
    """All the settings, best first."""
    effects: Table
    """The mean scores with each value of each parameter."""
    failures: Table | None
    """Each setting that failed, and why."""

    def __init__(
        self, entries: Sequence[Entry], failed: Sequence[Setting], book: Scorebook, resumed: int
    ) -> None:
        ranked = sorted(entries, key=lambda entry: -entry.scores.means[0])
        best = ranked[0]
        self.spec, self._inputs = best.spec, inputs()
        reasons = ((*setting.values.values(), setting.failure) for setting in failed)
        parts = {
            "settings": len(entries) + len(failed),
            "resumed": resumed,
            "failed": len(failed),
            "missing": book.missing,
            "tuning": best.scores.means[0],
            "held_out": best.scores.means[1],
            "id": best.id,
            "winner": Table(("parameter", "value"), best.values.items(), "The winner"),
            "scores": _held_out(best.scores, book),
            "ranking": _ranking(ranked, sum(len(half.items) for own in book.halves for half in own)),
            "effects": _effects(entries),
            "failures": Table((*best.values, "failure"), reasons, "Failed") if failed else None,
        }
        notes = [f"{item_set.name}: {item_set.credit}" for item_set in book.item_sets if item_set.credit]
        if book.missing == "skip" and len({entry.scores.known.tobytes() for entry in entries}) > 1:
            notes.append("The settings know different items. `missing: worst` scores them all on the same.")
        super().__init__(f"Sweep of {self.spec['name']}", parts, notes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the winner as a spec, which builds the very model that was scored."""
        with gathering(self._inputs), drafted(path) as draft:
            draft.write_text(self.spec.to_yaml(), encoding="utf-8")

    def top(self, count: int) -> Report:
        """Return the same report with only the first `count` settings in its ranking."""
        notes = [f"And {len(self.ranking) - count:,} more."] * (len(self.ranking) > count)
        ranking = Table(self.ranking.columns, self.ranking[:count], self.ranking.title, notes)
        return Report(self.title, {**self.parts, "ranking": ranking}, self.notes)

    def to_json(self) -> Any:
        """Return the fields as a dictionary of plain data, with the winner's spec."""
        return {**super().to_json(), "spec": self.spec}

    def to_csv(self) -> str:
        """Return the ranking as CSV text."""
        return self.ranking.to_csv()


def _ranking(ranked: Sequence[Entry], items: int) -> Table:
    rows = (
        (rank, *entry.values.values(), *entry.scores.means, entry.scores.known.sum() / items)
        for rank, entry in enumerate(ranked, 1)
    )
    columns = "rank", *ranked[0].values, "tuning", "held_out", "coverage"
    return Table(columns, rows, "Ranking by the tuning half")


def _held_out(best: Scores, book: Scorebook) -> Table:
    def row(place: int) -> tuple[Any, ...]:
        item_set, total = book.item_sets[place], len(book.halves[place][1].items)
        estimate = item_set.task.estimate(best.observations[place], best.sources[place], seed=book.seed)
        limits = (estimate.interval() if estimate else None) or (None, None)
        score, known = best.scores[place, 1], best.known[place, 1]
        return item_set.name, item_set.task.measure, score, *limits, known, total

    columns = "data", "measure", "score", "low", "high", "known", "total"
    return Table(columns, map(row, range(len(book.item_sets))), "The winner on the held-out half")


def _effects(entries: Sequence[Entry]) -> Table:
    """The mean scores of the settings with each value. Its effect is its tuning score less the mean."""
    overall = np.mean([entry.scores.means[0] for entry in entries])

    def rows(path: str) -> list[tuple[Any, ...]]:
        found = defaultdict(list)
        for entry in entries:
            found[entry.values[path]].append(entry.scores.means)
        means = {value: np.mean(own, axis=0) for value, own in found.items()}
        return [(path, value, len(found[value]), *mean, mean[0] - overall) for value, mean in means.items()]

    strongest_first = sorted(map(rows, entries[0].values), key=lambda own: -np.ptp([row[-1] for row in own]))
    columns = "parameter", "value", "settings", "tuning", "held_out", "effect"
    return Table(columns, chain(*strongest_first), "Effects, strongest parameter first")
