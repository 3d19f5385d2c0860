"""Scoring the settings of a sweep, here or on the workers of a cluster."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, repeat
from pathlib import Path
from typing import Any

from attrs import evolve

from dsmcore._base.memory.scratch import new_path
from dsmcore._base.runtime import OnceEach, cluster, observer, running, spread, warn
from dsmcore.errors import ClusterError, DsmError, SpecError
from dsmcore.evaluation.item_set import ItemSet
from dsmcore.evaluation.sweeps.builder import Builder, Trial
from dsmcore.evaluation.sweeps.scores import Scorebook
from dsmcore.evaluation.sweeps.settings import Setting
from dsmcore.model import Model
from dsmcore.pipeline.plan import Plan, plan
from dsmcore.pipeline.reading import GivenCorpus, GivenSpace
from dsmcore.spec.parser import load_spec
from dsmcore.stages.lexicon import MissingRule
from dsmcore.store.store import Store

_SAME_EVERYWHERE = "Give every worker the same plugins and files."


def try_all(plans: Mapping[Setting, Plan], builder: Builder, book: Scorebook) -> None:
    """Score every setting. Those that share steps run in a row, so few results are held at a time."""
    outer, inner = observer(), OnceEach(observer())
    order = sorted(plans, key=lambda setting: [step.key for step in plans[setting].space.lineage()])
    trials = (Trial(plans[setting], builder, str(setting)) for setting in order)
    failures = _on_cluster(trials, builder, book) if cluster() else map(_failure, trials, repeat(book))
    for number, setting in enumerate(order, 1):
        outer.started(task := f"{number} of {len(order)}: {setting}")
        with running(observer=inner):
            setting.failure = next(failures)
        if setting.failure:
            warn(f"{setting} failed: {setting.failure}")
        builder.release(plans[setting])
        outer.finished(task)


def _failure(trial: Trial, book: Scorebook) -> str | None:
    """Score a setting, or say why it failed. A plugin's fault or a lack of memory ends only this one."""
    try:
        if not book.get(trial.id):
            book.score(Model(trial))
    except Exception as error:
        return _described(error)
    return None


def _described(error: Exception) -> str:
    return str(error) if isinstance(error, DsmError) else f"{type(error).__name__}: {error}"


def _on_cluster(trials: Iterable[Trial], builder: Builder, book: Scorebook) -> Iterator[str | None]:
    """Yield each trial's failure or None. All workers count, then each takes settings that scale alike."""

    def tasks() -> Iterator[dict[str, Any]]:
        for _, alike in groupby(trials, lambda trial: trial.plan.scaled.key):
            group = list(alike)
            read, roles = group[0].plan.read, group[0].plan.roles
            settings = [[trial.id, trial.name, trial.spec] for trial in group]
            task = {"read": [read.kind, read.recipe, read.key], "settings": settings}
            shared = [step for role in ("corpus", "vocabulary", "counts") for step in roles.get(role, ())]
            try:
                yield task | {"values": {step.key: builder.kept(step) for step in shared or [read]}}
            except ClusterError:
                raise
            except Exception as error:
                yield task | {"failure": _described(error)}

    item_sets = [[item_set.task, item_set.name, str(item_set.path.absolute())] for item_set in book.item_sets]
    work = partial(try_settings, str(book.folder), item_sets, book.missing, book.seed)
    for failures in spread(work, tasks()):
        yield from failures


def try_settings(
    scores: str, item_sets: Sequence[Any], missing: MissingRule, seed: int, task: Mapping[str, Any]
) -> list[str | None]:
    """A worker's share of a sweep. It writes the scores into the folder `scores`."""
    if "failure" in task:
        return [task["failure"]] * len(task["settings"])
    tests = [evolve(ItemSet.of(own, path), name=name) for own, name, path in item_sets]
    book, store = Scorebook(Path(scores).parent, tests, missing, seed), Store(new_path())
    kind, recipe, key = task["read"]
    # What was read is sent only if no later result stands in for it.
    read = (GivenCorpus if kind == GivenCorpus.kind else GivenSpace)(recipe, task["values"].get(key))
    plans = [_plan_of(spec, read) for _, _, spec in task["settings"]]
    builder = Builder(store, store, plans, task["values"])
    failures = []
    for own, (model_id, name, _) in zip(plans, task["settings"], strict=True):
        if (trial := Trial(own, builder, name)).id != model_id or book.folder != Path(scores):
            raise DsmError(f"It has another version of a stage or a file. {_SAME_EVERYWHERE}")
        failures.append(_failure(trial, book))
        builder.release(own)
    return failures


def _plan_of(data: Mapping[str, Any], read: GivenCorpus | GivenSpace) -> Plan:
    try:
        spec = load_spec(data)
    except SpecError as error:
        raise DsmError(f"It lacks a stage or a file of the spec. {_SAME_EVERYWHERE} ({error})") from error
    return plan(spec if "tokenizer" in data else evolve(spec, tokenizer=None), read)
