"""What a build would do, and why."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.build import CorpusLike, corpus_or_texts, prepare, steps_to_keep
from dsmcore.pipeline.changes import Change, data_changes, in_brief, input_changes, release_changes
from dsmcore.pipeline.plan import Plan
from dsmcore.pipeline.record import RecordModel, inputs_of, step_record, stored_steps
from dsmcore.pipeline.steps import Step
from dsmcore.results import Report, Table
from dsmcore.spec.layering import Overrides, SpecSource
from dsmcore.store.files import DamageError
from dsmcore.store.store import Store, StoreLike


class DryRun(Report):
    """What a build would do."""

    id: str
    """The id that the model would have."""
    compared_with: str | None
    """The stored model that shares the most steps with it."""
    steps: Table
    """Each step, whether it is cached or would run, and why."""


def dry_run(
    spec: SpecSource = "ppmi-svd",
    corpus: CorpusLike = None,
    *,
    texts: Iterable[str | None] | None = None,
    name: str | None = None,
    store: StoreLike = None,
    overrides: Overrides = (),
) -> DryRun:
    """Tell what `build` would do with these arguments: the id, and the steps to run. Nothing is written."""
    opened = Store(store)
    planned = prepare(spec, corpus_or_texts(corpus, texts), opened, name=name, overrides=overrides)
    forecast = _Forecast(planned, opened)
    steps = Table(("step", "status", "why"), map(forecast.row, forecast.last.lineage()))
    facts = {
        "id": forecast.last.key,
        "compared_with": None if forecast.earlier is None else forecast.earlier.reference,
    }
    return DryRun(
        f"A build of {planned.spec.name} would run {len(forecast.running)} of {len(steps)} steps",
        {**facts, "steps": steps},
    )


class _Forecast:
    def __init__(self, planned: Plan, store: Store) -> None:
        self.store, self.last = store, RecordModel(planned, store)
        self.running: set[str] = set()
        self.damage: dict[str, DamageError | None] = {}
        for step in steps_to_keep(planned, store):
            self._need(step, thorough=step.key == planned.space.key)
        self._need(self.last)
        self.earlier, self.earlier_steps = self._closest(planned.spec.name)

    def _need(self, step: Step[object], thorough: bool = True) -> None:
        """Note whether a step would run, by the rules of `Runner.ensure`."""
        if step.key in self.running or step.key in self.damage:
            return
        if step.key in self.store.objects:
            damage = self.store.objects.damage(step.key, thorough=thorough)
            if damage or thorough:
                self.damage[step.key] = damage
            if not damage:
                return
        self.running.add(step.key)
        for earlier in step.inputs:
            self._need(earlier)

    def _closest(self, name: str | None) -> tuple[StoredModel | None, list[dict[str, Any]]]:
        """The stored model that shares the most steps. Among equals, this name's latest version."""
        keys, found = {step.key for step in self.last.lineage()}, []
        for owner, versions in self.store.names.histories().items():
            for model in (StoredModel(self.store, owner, version) for version in versions):
                with suppress(DamageError):
                    steps = stored_steps(model)
                    shared = sum(step["key"] in keys for step in steps)
                    if shared or owner == name:
                        found.append(((shared, owner == name, model.version), model, steps))
        return max(found, key=lambda entry: entry[0])[1:] if found else (None, [])

    def row(self, step: Step[object]) -> tuple[str, str, str]:
        if step.key in self.running:
            return step.label, "will run", self._why(step)
        if step.key in self.store.objects:
            return step.label, "cached", "same settings and inputs"
        return step.label, "not needed", "what follows it is cached"

    def _why(self, step: Step[object]) -> str:
        if damage := self.damage.get(step.key):
            return f"its stored {damage.path.name} is damaged"
        if any(earlier["key"] == step.key for earlier in self.earlier_steps):
            return "its result is no longer in the store"
        if changes := in_brief(self._changes(step)):
            return changes
        new_inputs = [earlier.label for earlier in step.inputs if earlier.key in self.running]
        return f"follows {' and '.join(new_inputs)}" if new_inputs else "not built before"

    def _changes(self, step: Step[object]) -> Iterator[Change]:
        new = step_record(step, self.store)
        old = _counterpart(new, self.earlier_steps)
        if old is None or self.earlier is None:
            return
        if not step.inputs:
            corpora = (
                [f for f in files if f["use"] == "corpus"]
                for files in (self.earlier.record["inputs"], inputs_of(step))
            )
            yield from input_changes(*corpora)
        if _names(old) != _names(new):
            yield Change("spec", "stages", _names(old), _names(new))
            return
        for before, after in zip(old["stages"], new["stages"], strict=True):
            yield from data_changes("spec", before["parameters"], after["parameters"], after["name"])
        yield from data_changes("spec", old["settings"], new["settings"])
        yield from release_changes([old], [new])


def _counterpart(step: Mapping[str, Any], earlier: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    """The earlier step that had the same place: by label and inputs, by label, or by inputs."""

    def likeness(other: Mapping[str, Any]) -> tuple[bool, bool, bool]:
        same_stages = other["stages"] == step["stages"] and other["label"] == step["label"]
        return same_stages, other["label"] == step["label"], other["inputs"] == step["inputs"]

    best = max(earlier, key=likeness, default=None)
    return best if best and any(likeness(best)) else None


def _names(step: Mapping[str, Any]) -> list[str]:
    return [stage["name"] for stage in step["stages"]]
