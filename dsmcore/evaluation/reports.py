"""What `evaluate` returns."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import isnan
from typing import Any, NamedTuple

from dsmcore._base.arrays import Array
from dsmcore.evaluation.item_set import ItemSet, Scored
from dsmcore.results import Report, Result, Table, jsonable
from dsmcore.stages.lexicon import missing_note
from dsmcore.stages.uncertainty import Estimate, Test

_LEADS = "The model's lead over each baseline"


class _Measured(NamedTuple):
    score: float
    estimate: Estimate | None

    def lead(self, other: "_Measured") -> tuple[float, float | None, float | None, float | None]:
        """The difference from a score on the same items, the ends of its interval, and p."""
        test = self.estimate.less(other.estimate).test() if self.estimate and other.estimate else Test()
        return self.score - other.score, test.low, test.high, test.p


class Evaluation(Report):
    """One model's result on one test set.

    The fields from `spearman` on exist only for the tasks named. A plugin's own figures are read as items.
    """

    model: str
    """The model's name."""
    task: str
    """The task's name."""
    data: str
    """The test set's name."""
    metric: str
    """The metric's name."""
    measure: str
    """The name of the task's main measure, such as "spearman"."""
    score: float
    """The value of that measure, which also goes by its own name."""
    interval: tuple[float, float] | None
    """The score's 95% interval, if it has one."""
    low: float | None
    """The interval's lower end."""
    high: float | None
    """The interval's upper end."""
    used: int
    """How many items were scored."""
    total: int
    """How many items the set has."""
    coverage: float
    """The share of the items whose words the model knows."""
    missing: str
    """The rule for items with unknown words."""
    missing_words: int
    """How many different words the model lacks."""
    unknown_words: Sequence[str]
    """Those words."""
    credit: str | None
    """Whom to cite for a named set."""
    baselines: Table | None
    """A paired test of the lead over each baseline, whose own score is a field under its name."""
    item_scores: Table | None
    """Each item's result, worst first, if `items` was true."""
    spearman: float
    """similarity, change, entailment, compounds, fit: the rank correlation with the ratings."""
    pearson: float
    """similarity: the linear correlation with the ratings."""
    accuracy: float
    """analogy, attachment, choice, classify, relations: the share of right answers."""
    add: float
    """analogy: the accuracy of adding and subtracting vectors."""
    multiply: float
    """analogy: the accuracy of multiplying similarities."""
    sections: Table
    """analogy: the accuracy in each section."""
    chance: float
    """choice, entailment by labels: the score of guessing."""
    ties: int
    """choice: how many questions had a tie for the best answer."""
    questions: str
    """choice: how the questions were made, if the file says that they were generated."""
    bag_of_words: float
    """change, classify: the score of plain word counts."""
    commonest_label: float
    """classify: the accuracy of always giving the commonest label."""
    folds: int
    """classify: the folds of the cross-validation."""
    purity: float
    """categories: the share of words in their cluster's commonest class."""
    entropy: float
    """categories: how mixed the clusters' classes are."""
    classes: int
    """categories, tags: how many classes there are."""
    global_score: float
    """categories with several levels: 100 times purity less entropy, summed over them."""
    levels: Table
    """categories with several levels: the result at each."""
    nearest: str
    """relations: the relation whose words are closest."""
    concepts: int
    """relations: how many concepts were tested."""
    relations: Table
    """priming, relations: the results for each relation."""
    effect_size: float
    """priming: the standardised advantage of related primes over controls."""
    pairs: int
    """priming: how many pairs were tested."""
    related: float
    """priming: the mean similarity of related pairs."""
    control: float
    """priming: the mean similarity of control pairs."""
    reaction_times: Table | None
    """priming: correlations with the file's reaction times."""
    t: float | None
    """priming: the test statistic."""
    p: float | None
    """classify, priming: the p-value against the bag of words, or the controls."""
    average_precision: float
    """entailment by labels: how well the true pairs come first."""
    cosine: float
    """entailment: the score of the same vectors' cosine."""
    frequency_ratio: float
    """entailment: the score of how many times more frequent the second word is."""
    frequency: float
    """compounds, fit: the score of the compound's or the filler's frequency."""
    pmi: float
    """compounds: the score of the parts' pointwise mutual information."""
    co_occurrence: float
    """fit: the score of what the model counted for the filler in the slot."""
    preposition_alone: float
    """attachment: the accuracy of the preposition's usual side."""
    unsmoothed: float
    """attachment: the accuracy without similar words."""
    training_examples: int
    """attachment: how many examples were counted."""
    seen_in_training: float
    """attachment: the share of the items whose four words are those of a training example."""
    many_to_one: float
    """tags: the share of tokens whose class has their tag."""
    v_measure: float
    """tags: how well classes and tags predict each other."""
    commonest_tag: float
    """tags: the accuracy of always giving the commonest tag."""
    commonest_words: float
    """tags: the accuracy of giving each of the commonest words its own class."""
    word_classes: Table
    """tags: each class's tag and commonest words."""

    def __init__(self, item_set: ItemSet, scored: Scored, resamples: int, seed: int, items: bool) -> None:
        lexicon, outcome = scored.lexicon, scored.outcome
        task = item_set.task

        def measured(observations: Array) -> _Measured:
            return _Measured(
                task.score(observations), task.estimate(observations, scored.sources, resamples, seed)
            )

        self._measured = own = measured(outcome.observations)
        self.measure, self.score = task.measure, own.score
        # A baseline that gives all items the same value has no correlation.
        rivals = {name: measured(b) for name, b in outcome.baselines.items() if not isnan(task.score(b))}
        leads = [(name.replace("_", " "), *own.lead(rival)) for name, rival in rivals.items()]
        span = own.estimate.interval() if own.estimate else None
        self._caveats = [*outcome.notes, *([_why_no_interval(item_set)] if resamples and not span else [])]
        self.low, self.high = span or (None, None)
        self.unknown_words = lexicon.unknown_words
        parts = {
            "model": lexicon.model.name,
            "task": task.name,
            "data": item_set.name,
            "metric": lexicon.metric.name,
            self.measure: self.score,
            "interval": span,
            **{name: rival.score for name, rival in rivals.items()},
            "baselines": Table(("baseline", "lead", "low", "high", "p"), leads, _LEADS) if leads else None,
            **outcome.figures,
            "used": scored.used,
            "total": len(item_set.items),
            "coverage": scored.known / len(item_set.items),
            "missing": lexicon.rule,
            "missing_words": len(self.unknown_words),
            "credit": item_set.credit,
            "item_scores": outcome.item_scores() if items else None,
        }
        title = f"{lexicon.model.name} on {item_set.name}"
        super().__init__(title, parts, list(filter(None, [missing_note(self.unknown_words), *self._caveats])))

    def to_json(self) -> Any:
        """Return the fields as a dictionary of plain data."""
        return jsonable({**self.parts, "measure": self.measure, "unknown_words": self.unknown_words})

    def _row(self) -> dict[str, Any]:
        """The parts that fit in one row of a table."""
        row: dict[str, Any] = {}
        for name, part in self.parts.items():
            if name == "interval":
                row["low"], row["high"] = self.low, self.high
            elif not isinstance(part, Result) and name not in ("baselines", "item_scores"):
                row[name] = part
        return row

    def to_csv(self) -> str:
        """Return CSV text: the items if they were asked for, or else one row of figures."""
        return _csv([self])


class Evaluations(Report):
    """The results of several models, or on several test sets."""

    task: str
    """The task's name."""
    missing: str
    """The rule for items with unknown words."""
    scores: Table
    """A row for each model on each set."""
    comparisons: Table | None
    """A paired test for each two models on each set, if there are several models."""
    baselines: Table | None
    """A paired test of each result against each baseline, if the task has any."""
    item_scores: Table | None
    """Each item's result, if `items` was true."""
    results: list[Evaluation]
    """Each model's result on each set."""

    def __init__(self, by_item_set: Sequence[Sequence[Evaluation]]) -> None:
        self.results = [result for results in by_item_set for result in results]
        first = self.results[0]
        measures = dict.fromkeys(result.measure for result in self.results)
        columns = "data", "model", *measures, "low", "high", "used", "total", "coverage"
        scores = Table(columns, (map(result._row().get, columns) for result in self.results), "Scores")
        pairs = [_compared(a, b) for results in by_item_set for a, b in combinations(results, 2)]
        compared = "data", "model", "other", "difference", "low", "high", "p"
        parts: dict[str, Any] = {"task": first.task, "missing": first.missing, "scores": scores}
        parts["comparisons"] = Table(compared, pairs, "Paired test: model less other") if pairs else None
        parts["baselines"] = _stacked(self.results, "baselines", _LEADS)
        parts["item_scores"] = _stacked(self.results, "item_scores", "Items, worst first")
        credits = dict.fromkeys(f"{r.data}: {r.credit}" for r in self.results if r.credit)
        super().__init__("", parts, [*credits, *dict.fromkeys(c for r in self.results for c in r._caveats)])

    def to_json(self) -> Any:
        """Return the scores, the comparisons and each result as plain data."""
        comparisons: Sequence[Any] = self.comparisons or []
        return jsonable({"scores": self.scores, "comparisons": comparisons, "results": self.results})

    def to_csv(self) -> str:
        """Return CSV text: the items if they were asked for, or else a row for each result."""
        return _csv(self.results)


def _why_no_interval(item_set: ItemSet) -> str:
    if not (task := item_set.task).has_interval:
        return f"The {task.measure} has no interval or test: each item's result depends on the others."
    return f"{item_set.name} has too few independent items, or too little variation, for an interval."


def _compared(a: Evaluation, b: Evaluation) -> tuple[Any, ...]:
    return a.data, a.model, b.model, *a._measured.lead(b._measured)


def _stacked(results: Sequence[Evaluation], part: str, title: str = "") -> Table | None:
    """The rows that the results have in one of their tables, or None if none has that table."""
    having = [result for result in results if result[part] is not None]
    rows = [{"data": r.data, "model": r.model, **row} for r in having for row in r[part].to_json()]
    return _table(rows, title) if having else None


def _csv(results: Sequence[Evaluation]) -> str:
    """CSV of the items, if they were asked for, or of each result and its test against the first model."""
    items = _stacked(results, "item_scores")
    return (_table(list(_tested(results))) if items is None else items).to_csv()


def _tested(results: Sequence[Evaluation]) -> Iterator[dict[str, Any]]:
    firsts: dict[str, Evaluation] = {}
    for result in results:
        first = firsts.setdefault(result.data, result)
        names = "other", "difference", "difference_low", "difference_high", "difference_p"
        test = {} if first is result else dict(zip(names, _compared(result, first)[2:], strict=True))
        yield result._row() | test


def _table(rows: Sequence[dict[str, Any]], title: str = "") -> Table:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return Table(columns, (map(row.get, columns) for row in rows), title)
