"""Semantic priming: is a target closer to its own prime than to the others?"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen

from dsmcore import Table
from dsmcore.errors import DsmError
from dsmcore.stages import Estimate, Fit, Labels, Lexicon, Outcome, Shape, Task, param
from dsmcore.toolkit import MISSING, Array, ItemColumns, bare, numbered, spelled_alike
from dsmcore_builtin.shared.correlation import pearson, spearman
from dsmcore_builtin.shared.sums import ratio
from dsmcore_builtin.stages.tasks import datasets as _datasets

_TIME = re.compile(r"(?<![a-z])(rts?|reaction|latency|response.?time)", re.IGNORECASE)
_TARGETS_AT_ONCE = 512
_HIGHEST_RATING = 100  # Milliseconds go beyond it.


class PrimedPair(NamedTuple):
    prime: str
    target: str
    relation: str
    times: Mapping[str, float]


@frozen
class Priming(Task[PrimedPair]):
    """Each pair's closeness against its control: the target's mean closeness to the relation's other primes.

    The effect size is Cohen's d for paired samples, mean(difference) / sd(difference), and the test is a
    two-sided paired t-test that allows for repeated words, and for each prime being the others' control.
    Closeness is also correlated with each column of reaction times.
    """

    name = "priming"
    measure = "effect_size"
    version = 2
    heading = "prime, target"
    fewest = 3
    datasets = _datasets.PRIMING

    times: tuple[str, ...] = param(
        (), "The columns of reaction times. By default, those with RT in the name."
    )

    def read(self, path: Path) -> Sequence[PrimedPair]:
        table = ItemColumns(path, self.encoding, 2, ("prime", "target", "targetword", "relation"))
        named = table.named("prime", "primeword", "cue", "unrelated"), table.named("target", "targetword")
        relation = table.named("relation", "relation1", "type", "condition")
        primes, targets = (_uncapitalised(table.words(table.claim(c, "the prime or target"))) for c in named)
        if relation is None and named == (None, None):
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

    def sources(self, item: PrimedPair) -> tuple[str, str]:
        return bare(item.prime), bare(item.target)

    @classmethod
    def fit(cls, shape: Shape) -> Fit:
        if len(shape.words) < 2:
            return Fit.NONE
        if shape.names("prime(word)?|cue|unrelated", "target(word)?"):
            return Fit.NAMED
        timed = any(map(_TIME.search, shape.header)) or all(
            max(column, default=0) > _HIGHEST_RATING for column in shape.numbers
        )
        paired = len(shape.varied) == 2 and shape.words[0].repeats < 3 and not shape.has_texts
        return Fit.LIKELY if paired and timed and (shape.numbers or not shape.is_short) else Fit.POSSIBLE

    def chooses_columns(self) -> bool:
        return bool(self.times)

    def run(self, items: Sequence[PrimedPair], lexicon: Lexicon) -> Outcome:
        places = defaultdict(list)
        for place, item in enumerate(items):
            places[item.relation].append(place)
        scores, controlled = np.empty((len(items), 2)), np.empty(len(items), bool)
        lent = np.zeros(len(items))
        for own in places.values():
            scores[own], lent[own], controlled[own] = _against_controls([items[i] for i in own], lexicon)
        if controlled.sum() < 2:
            raise DsmError(
                "Too few usable pairs have a control: a relation needs several primes and targets."
            )
        related, control = lexicon.by_rule(scores).T
        tested = np.flatnonzero(controlled)
        observations = np.column_stack([related - control, lent])

        def test(own: Array) -> dict[str, Any]:
            sources = numbered([self.sources(items[place]) for place in own])
            found = Estimate.of_mean(observations[own, 0] - lent[own], sources).test()
            means = {"pairs": len(own), "related": related[own].mean(), "control": control[own].mean()}
            return {**means, "effect_size": self.score(observations[own]), "t": found.t, "p": found.p}

        def item_scores() -> Table:
            order = tested[np.argsort((related - control)[tested], kind="stable")]
            rows = ((*items[i][:3], related[i], control[i], related[i] - control[i]) for i in order)
            columns = "prime", "target", "relation", "related", "control", "difference"
            return Table(columns, rows, "Pairs, worst first")

        groups = {name: [place for place in own if controlled[place]] for name, own in places.items()}
        largest_first = sorted(groups.items(), key=lambda group: -len(group[1]))
        rows = [(name, *test(np.array(own)).values()) for name, own in largest_first if own]
        figures = test(tested)
        by_relation = Table(("relation", *figures), rows, "By relation")
        figures |= {"relations": by_relation, "reaction_times": _correlations(items, related)}
        return Outcome(observations[tested], item_scores, figures, [items[i] for i in tested.tolist()])

    def score(self, observations: Array) -> float:
        """Cohen's d. What the primes lend sums to zero, and counts only when an interval omits a pair."""
        differences, lent = observations.T
        spread = differences.std(ddof=1) if len(differences) > 1 else 0
        return float((differences - lent).mean() / spread) if spread > 1e-12 else np.nan


def _uncapitalised(words: list[str]) -> list[str]:
    """The words in lower case if all are in capitals, as experiments show one word of each pair."""
    return list(map(str.lower, words)) if "".join(words).isupper() else words


def _against_controls(pairs: Sequence[PrimedPair], lexicon: Lexicon) -> tuple[Array, Array, Array]:
    """Each pair's score and its control's, what its prime lends to controls, and whether it has a control."""
    spelled = spelled_alike(pair.prime for pair in pairs), spelled_alike(pair.target for pair in pairs)
    primes, targets = (Labels(dict.fromkeys(side)) for side in spelled)
    columns, rows = primes.positions(spelled[0]), targets.positions(spelled[1])
    found, controlled = np.empty((len(pairs), 2)), np.empty(len(pairs), bool)
    sums, counts = np.zeros((2, len(primes)))
    for start in range(0, len(targets), _TARGETS_AT_ONCE):
        scores = lexicon.scores_between(targets[start : start + _TARGETS_AT_ONCE], primes)
        inside = (rows >= start) & (rows < start + len(scores))
        cells, others = (rows[inside] - start, columns[inside]), np.ones(scores.shape, bool)
        others[cells] = False
        controls = np.ma.masked_array(scores, ~others | np.isnan(scores))
        found[inside] = np.column_stack([scores[cells], controls.mean(axis=1).filled(np.nan)[cells[0]]])
        controlled[inside] = others.sum(axis=1)[cells[0]] > 0
        sums += controls.sum(axis=0).filled(0)
        counts += controls.count(axis=0)
    usual = np.where(counts > 0, ratio(sums, counts), np.nan)
    return found, _lent(usual, columns, controlled, lexicon), controlled


def _lent(usual: Array, columns: Array, controlled: Array, lexicon: Lexicon) -> Array:
    """How much each pair's prime raises the controls, given each prime's usual score with other targets.

    A prime that is close to everything raises its own pair and the controls alike, so it adds no error.
    """
    lends, lent = np.isfinite(usual)[columns] & controlled, np.zeros(len(columns))
    if lends.any():
        own = columns[lends]
        closeness, weights = lexicon.by_rule(usual[own]), 1 / np.bincount(own)[own]
        lent[lends] = (closeness - np.average(closeness, weights=weights)) * weights / weights.mean()
    return lent


def _correlations(items: Sequence[PrimedPair], closeness: Array) -> Table | None:
    def row(name: str) -> tuple[Any, ...]:
        timed = [place for place, item in enumerate(items) if name in item.times]
        both = closeness[timed], np.array([items[place].times[name] for place in timed])
        return name, len(timed), spearman(*both), pearson(*both)

    names = dict.fromkeys(name for item in items for name in item.times)
    title = "Closeness against reaction times"
    return Table(("times", "pairs", "spearman", "pearson"), map(row, names), title) if names else None
