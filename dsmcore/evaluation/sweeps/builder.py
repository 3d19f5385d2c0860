"""Making many models without keeping them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

from dsmcore.errors import StoreError
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.plan import Plan
from dsmcore.pipeline.record import RecordModel
from dsmcore.pipeline.runner import Runner
from dsmcore.pipeline.steps import Step, T
from dsmcore.store.store import Store


class Builder(Runner):
    """Runs the steps of a sweep. It reuses what the user's store has, and adds nothing to it.

    A result that several steps need goes to the scratch store, until the last plan that needs it is done.
    Any other stays in memory for as long as its one user does.
    `given` holds results that are at hand, by key.
    """

    def __init__(
        self, main: Store, scratch: Store, plans: Sequence[Plan], given: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(scratch)
        self.main = Runner(main)
        self._needed = Counter(step.key for plan in plans for step in plan.space.lineage())
        steps = {step.key: step for plan in plans for step in RecordModel(plan, scratch).lineage()}
        users = Counter(key for step in steps.values() for key in {earlier.key for earlier in step.inputs})
        self._shared = {key for key, count in users.items() if count > 1}
        self._open = dict(given or {})
        self._failed: dict[str, Exception] = {}

    def value(self, step: Step[T]) -> T:
        if step.key in self._failed:
            raise self._failed[step.key]
        if step.key in self._open:
            return cast(T, self._open[step.key])
        try:
            if step.key in self.main.store.objects:
                self._open[step.key] = self.main.value(step)
            elif step.key in self._shared or step.key in self.store.objects:
                self._open[step.key] = super().value(step)
            else:
                return step.run(self.value)
        except Exception as error:
            self._failed[step.key] = error
            raise
        return cast(T, self._open[step.key])

    def kept(self, step: Step[T]) -> T:
        """Return a step's result, and keep it in a store, where a worker finds it."""
        self._shared.add(step.key)
        return self.value(step)

    def release(self, plan: Plan) -> None:
        """Drop what only this plan still needed."""
        for error in self._failed.values():
            error.__traceback__ = None  # Its frames hold the matrices.
        for step in plan.space.lineage():
            self._needed[step.key] -= 1
            if not self._needed[step.key]:
                self._open.pop(step.key, None)
                if step.key in self.store.objects:
                    with suppress(StoreError):  # Windows keeps what is still mapped, until the sweep ends.
                        self.store.objects.remove(step.key)


class Trial(StoredModel):
    """A model with no name in any store, whose parts are made when they are asked for."""

    def __init__(self, plan: Plan, builder: Builder, name: str) -> None:
        self.plan, self._builder, self._step = plan, builder, RecordModel(plan, builder.store)
        version = {"id": self._step.key, "version": 0, "created": "", "spec": plan.spec.data()}
        super().__init__(builder.main.store, name, version)

    @cached_property
    def record(self) -> Mapping[str, Any]:
        return self._step.record(self.space)

    def has(self, role: str) -> bool:
        return role in self.plan.roles

    def _stored(self, role: str) -> list[Any]:
        steps = self.plan.roles.get(role)
        return super()._stored(role) if steps is None else list(map(self._builder.value, steps))
