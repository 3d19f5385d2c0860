"""Semantic priming: is a target closer to its own prime than to the others?"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.evaluation.lexicon import Lexicon
from dsmcore.evaluation.statistics import pearson, spearman
from dsmcore.results import Table
from dsmcore.stages.base import param
from dsmcore.stages.task import Outcome, Task
from dsmcore.tables.columns import Columns
from dsmcore.tables.numbers import MISSING
from dsmcore.values.arrays import Array
from dsmcore.values.labels import Labels
from dsmcore_builtin.tasks import _datasets

_TIME = re.compile(r"(?<![a-z])(rts?|reaction|latency|response.?time)", re.IGNORECASE)
_TARGETS_AT_ONCE = 512


class PrimedPair(NamedTuple):
    prime: str
    target: str
    relation: str
    times: Mapping[str, float]


@frozen
class Priming(Task[PrimedPair]):
    """Each pair's closeness against its control: the target's mean closeness to the relation's other primes.

    The effect size is Cohen's d for paired samples, mean(difference) / sd(difference), and the test is a
    two-sided paired t-test. Closeness is also correlated with each column of reaction times.
    """

    name = "priming"
    measure = "effect_size"
    fewest = 3
    datasets = _datasets.PRIMING

    times: tuple[str, ...] = param(
        (), "The columns of reaction times. By default, those with RT in the name."
    )

    def read(self, path: Path) -> Sequence[PrimedPair]:
        table = Columns(path, self.encoding, 2, ("prime", "target", "targetword", "relation"))
        named = table.named("prime", "primeword", "cue", "unrelated"), table.named("target", "targetword")
        relation = table.named("relation", "relation1", "type", "condition")
        primes, targets = (_uncapitalised(table.words(table.claim(c, "the prime or target"))) for c in named)
        if relation is None and not table.sheet.header:
            relation = next(iter(table.free(numeric=False)), None)
        relations = [""] * len(primes) if relation is None else table.cells(relation)
        relations = [name.lower() or ("all" if relation is None else "(none)") for name in relations]
        timed = [c for c in table.free(numeric=True) if not table.sheet.header or _TIME.search(table.name(c))]
        timed = list(map(table.sheet.column, self.times)) or timed
        times = (
            {table.name(c): table.sheet.number(row, c) for c in timed if row.cells[c].lower() not in MISSING}
            for row in table.rows
        )
        return list(map(PrimedPair, primes, targets, relations, times))

    def words(self, item: PrimedPair) -> Sequence[str]:
        return item.prime, item.target

    def run(self, items: Sequence[PrimedPair], lexicon: Lexicon) -> Outcome:
        places = defaultdict(list)
        for place, item in enumerate(items):
            places[item.relation].append(place)
        scores, controlled = np.empty((len(items), 2)), np.empty(len(items), bool)
        for own in places.values():
            scores[own], controlled[own] = _against_controls([items[place] for place in own], lexicon)
        if controlled.sum() < 2:
            raise DsmError(
                "Too few usable pairs have a control: a relation needs several primes and targets."
            )
        related, control = lexicon.by_rule(scores).T
        tested = np.flatnonzero(controlled)

        def item_scores() -> Table:
            order = tested[np.argsort((related - control)[tested], kind="stable")]
            rows = ((*items[i][:3], related[i], control[i], related[i] - control[i]) for i in order)
            return Table(
                ("prime", "target", "relation", "related", "control", "difference"),
                rows,
                "Pairs, worst first",
            )

        groups = {name: [place for place in own if controlled[place]] for name, own in places.items()}
        rows = (
            {"relation": name, **_test(related[own], control[own])} for name, own in groups.items() if own
        )
        figures = _test(related[tested], control[tested])
        by_relation = Table(
            ("relation", *figures), _largest_first(row.values() for row in rows), "By relation"
        )
        figures |= {"relations": by_relation, "reaction_times": _correlations(items, related)}
        return Outcome((related - control)[tested], item_scores, figures)

    def score(self, observations: Array) -> float:
        return _effect_size(observations)


def _uncapitalised(words: list[str]) -> list[str]:
    """Experiments show one of the two words in capitals, which says nothing about its spelling."""
    return list(map(str.lower, words)) if "".join(words).isupper() else words


def _against_controls(pairs: Sequence[PrimedPair], lexicon: Lexicon) -> tuple[Array, Array]:
    """Each pair's score and its control's, and whether the relation has a prime that is not its target's."""
    primes, targets = (Labels(dict.fromkeys(side)) for side in zip(*(p[:2] for p in pairs), strict=True))
    columns, rows = primes.positions(p.prime for p in pairs), targets.positions(p.target for p in pairs)
    found, controlled = np.empty((len(pairs), 2)), np.empty(len(pairs), bool)
    for start in range(0, len(targets), _TARGETS_AT_ONCE):
        scores = lexicon.scores_between(targets[start : start + _TARGETS_AT_ONCE], primes)
        inside = (rows >= start) & (rows < start + len(scores))
        cells, others = (rows[inside] - start, columns[inside]), np.ones(scores.shape, bool)
        others[cells] = False
        controls = np.ma.masked_array(scores, ~others | np.isnan(scores)).mean(axis=1).filled(np.nan)
        found[inside] = np.column_stack([scores[cells], controls[cells[0]]])
        controlled[inside] = others.sum(axis=1)[cells[0]] > 0
    return found, controlled


def _effect_size(differences: Array) -> float:
    spread = differences.std(ddof=1) if len(differences) > 1 else 0
    return float(differences.mean() / spread) if spread > 1e-12 else np.nan


def _test(related: Array, control: Array) -> dict[str, Any]:
    from scipy.special import stdtr

    size = _effect_size(related - control)
    t = size * np.sqrt(len(related))
    means = {"pairs": len(related), "related": related.mean(), "control": control.mean()}
    return {**means, "effect_size": size, "t": t, "p": 2 * stdtr(len(related) - 1, -abs(t))}


def _largest_first(rows: Iterable[Iterable[Any]]) -> list[tuple[Any, ...]]:
    return sorted(map(tuple, rows), key=lambda row: -row[1])


def _correlations(items: Sequence[PrimedPair], closeness: Array) -> Table | None:
    def row(name: str) -> tuple[Any, ...]:
        timed = [place for place, item in enumerate(items) if name in item.times]
        both = closeness[timed], np.array([items[place].times[name] for place in timed])
        return name, len(timed), spearman(*both), pearson(*both)

    names = dict.fromkeys(name for item in items for name in item.times)
    title = "Closeness against reaction times"
    return Table(("times", "pairs", "spearman", "pearson"), map(row, names), title) if names else None
