"""Evaluating stored models."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, get_args, overload

from attrs import evolve

from dsmcore.errors import DsmError
from dsmcore.evaluation.item_set import Half, ItemSet
from dsmcore.evaluation.reports import Evaluation, Evaluations
from dsmcore.model import Model, ModelLike, lexicon_of, load, stored_model
from dsmcore.spec.stages import make_stage
from dsmcore.spec.writing import stage_data
from dsmcore.stages.lexicon import MissingRule
from dsmcore.stages.metric import MetricLike
from dsmcore.stages.task import Task
from dsmcore.stages.uncertainty import RESAMPLES
from dsmcore.store.store import StoreLike

MOST_RESAMPLES = 100_000


@overload
def evaluate(
    model: ModelLike,
    task: Task[Any] | str | Mapping[str, Any],
    *data: *tuple[str | os.PathLike[str]],
    missing: MissingRule = ...,
    metric: MetricLike = ...,
    half: Half | None = ...,
    items: bool = ...,
    resamples: int = ...,
    seed: int = ...,
    store: StoreLike = ...,
    **parameters: Any,
) -> Evaluation: ...
@overload
def evaluate(
    model: ModelLike | Sequence[ModelLike],
    task: Task[Any] | str | Mapping[str, Any],
    *data: str | os.PathLike[str],
    missing: MissingRule = ...,
    metric: MetricLike = ...,
    half: Half | None = ...,
    items: bool = ...,
    resamples: int = ...,
    seed: int = ...,
    store: StoreLike = ...,
    **parameters: Any,
) -> Evaluations: ...
def evaluate(
    model: ModelLike | Sequence[ModelLike],
    task: Task[Any] | str | Mapping[str, Any],
    *data: str | os.PathLike[str],
    missing: MissingRule = "skip",
    metric: MetricLike = None,
    half: Half | None = None,
    items: bool = False,
    resamples: int = RESAMPLES,
    seed: int = 0,
    store: StoreLike = None,
    **parameters: Any,
) -> Evaluation | Evaluations:
    """Score one model, or compare several, on files or named sets. Other keywords are the task's parameters.

    A list of models, of whatever length, or several files give `Evaluations`.
    `half` keeps one side of a seeded split of the items. `items` adds `item_scores`, worst first.
    `resamples=0` leaves out the intervals.
    """
    _check_options(data, missing, half, resamples, seed)
    chosen = seeded_task(task, seed, parameters)
    models = told_apart(model, store)
    item_sets = [ItemSet.of(chosen, source) for source in data]
    names = Counter(item_set.name for item_set in item_sets)
    results = []
    for item_set in item_sets:
        item_set = evolve(item_set, name=str(item_set.path)) if names[item_set.name] > 1 else item_set
        item_set = item_set.half(half, seed) if half else item_set
        scored = item_set.score([lexicon_of(each, metric, missing) for each in models])
        results.append([Evaluation(item_set, each, resamples, seed, items) for each in scored])
    return results[0][0] if len(item_sets) == 1 and isinstance(model, Model | str) else Evaluations(results)


def seeded_task(task: Any, seed: int, parameters: Mapping[str, Any]) -> Task[Any]:
    """The task with `parameters`. One that is given by name takes the evaluation's seed."""
    stage: Task[Any] = make_stage("task", task)
    if isinstance(task, str) and getattr(stage, "seed", None) == 0:
        parameters = {"seed": seed, **parameters}
    return make_stage("task", {**stage_data(stage), **parameters}) if parameters else stage


def told_apart(models: ModelLike | Sequence[ModelLike], store: StoreLike) -> list[Model]:
    """Open some models from `store`. Those that share a name get their version added to it."""
    given = [models] if isinstance(models, Model | str) else list(models)
    if not given:
        raise DsmError("Name at least one model to evaluate.")
    loaded = [load(model, store) for model in given]
    names = Counter(model.name for model in loaded)
    for index, model in enumerate(loaded):
        if names[model.name] > 1:
            renamed = copy(stored_model(model))
            renamed.name, renamed.metric = model.reference, model.metric
            loaded[index] = Model(renamed)
    return loaded


def _check_options(data: Sequence[Any], missing: str, half: str | None, resamples: int, seed: int) -> None:
    if not data or not all(isinstance(source, str | os.PathLike) for source in data):
        raise DsmError("After the task, give each file or named set as an argument of its own.")
    if missing not in get_args(MissingRule):
        raise DsmError(f"`missing` is skip, worst or zero, not {missing!r}.")
    if half not in (None, *get_args(Half)):
        raise DsmError(f"`half` is tuning or held-out, not {half!r}.")
    if not 0 <= resamples <= MOST_RESAMPLES:
        raise DsmError(f"`resamples` must be from 0 to {MOST_RESAMPLES:,}, not {resamples}.")
    if not 0 <= seed < 2**32:
        raise DsmError(f"`seed` must be at least 0 and below 2³², not {seed}.")
