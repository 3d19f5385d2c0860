"""Runs the steps whose results the store lacks."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from dsmcore._base.arrays import is_sparse
from dsmcore._base.memory.scratch import working
from dsmcore._base.runtime import Observer, Relay, observer, running, warn
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.io.sources import check_unchanged
from dsmcore.pipeline.memory_needs import check_step
from dsmcore.pipeline.steps import Step, T
from dsmcore.registry.plugins import registry
from dsmcore.store.store import Store


class Runner:
    """Gives the results of steps from a store, running those that it lacks.

    `ran` holds the seconds of each step that really ran, by key.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.ran: dict[str, float] = {}
        self._sound: set[str] = set()
        self._claimed: set[str] = set()

    @contextmanager
    def claiming(self, step: Step[object]) -> Iterator[None]:
        """Keep `gc` from everything that leads to a step."""
        if step.key in self._claimed:
            yield
            return
        self.store.create()
        before, keys = self._claimed, {earlier.key for earlier in step.lineage()}
        with self.store.drafts.claim(keys):
            self._claimed = before | keys
            try:
                yield
            finally:
                self._claimed = before

    def value(self, step: Step[T]) -> T:
        """A step's result, always read from the store, so a cached build cannot differ from a new one."""
        with self.claiming(step):
            self.ensure(step)
            return cast(T, self.store.objects.get(step.key, step.kind))

    def ensure(self, step: Step[object], *, thorough: bool = True) -> None:
        """See that the store has a sound result. One that will not be read needs no `thorough` check."""
        with self.claiming(step):
            if self._reusable(step, thorough):
                return
            inputs = {earlier.key: self.value(earlier) for earlier in step.inputs}
            with self.store.drafts.locked(step.key, f"Waiting for another build to finish {step.label!r}."):
                if not self._made_meanwhile(step):
                    check_step(step, inputs.values())
                    with working(self.store.drafts.free_path(step.key), step.label):
                        self._run(step, inputs)
            self._sound.add(step.key)

    def _reusable(self, step: Step[object], thorough: bool) -> bool:
        objects = self.store.objects
        if step.key not in objects or (
            step.key not in self._sound and objects.damage(step.key, thorough=thorough)
        ):
            return False
        if thorough:
            self._sound.add(step.key)
        return True

    def _made_meanwhile(self, step: Step[object]) -> bool:
        """Whether another build has stored the result. A damaged one is removed."""
        objects = self.store.objects
        if step.key not in objects:
            return False
        if damage := objects.damage(step.key):
            problem = f"{damage.path.name}: {damage.problem}"
            warn(f"The stored result of {step.label!r} is damaged ({problem}). Building it again.")
            objects.remove(step.key)
        return not damage

    def _run(self, step: Step[object], inputs: dict[str, Any]) -> None:
        watcher = _Recording(observer())
        watcher.outer.started(step.label)
        start = time.perf_counter()
        with running(observer=watcher), registry().naming_missing_dependencies():
            value = step.run_reusing(lambda earlier: inputs[earlier.key], self.store.objects)
        inputs.clear()  # Unmaps them before the write.
        check_unchanged(step.sources)
        record = {
            "label": step.label,
            "recipe": step.recipe,
            "inputs": [earlier.key for earlier in step.inputs],
            "figures": _figures(value),
            "warnings": watcher.warnings,
            "seconds": time.perf_counter() - start,
        }
        if reason := step.why_unrepeatable():
            record["unrepeatable"] = reason
            watcher.outer.noted(f"Another run would give other numbers: {reason}")
        self.store.objects.put(step.key, step.kind, value, record)
        self.ran[step.key] = time.perf_counter() - start
        watcher.outer.finished(step.label)


class _Recording(Relay):
    """Keeps a step's warnings for its manifest, and passes everything on."""

    def __init__(self, outer: Observer) -> None:
        super().__init__(outer)
        self.warnings: list[str] = []

    def warned(self, message: str) -> None:
        self.warnings.append(message)
        self.outer.warned(message)


def _figures(value: object) -> dict[str, int]:
    if isinstance(value, Corpus):
        return {"documents": len(value.documents)}
    if isinstance(value, Vocabulary):
        kept = int(value.is_target.sum())
        return {"tokens": int(value.frequencies.sum()), "types": len(value.types), "kept": kept}
    if isinstance(value, Space) and is_sparse(value.cells):
        return {"terms": len(value.rows), "features": len(value.columns), "cells": int(value.cells.nnz)}
    if isinstance(value, Space):
        return {"terms": len(value.rows), "dimensions": len(value.columns)}
    return {}
