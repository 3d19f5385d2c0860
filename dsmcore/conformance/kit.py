"""Finds the examples of a stage, and runs its kind's checks on each."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import attrs

from dsmcore._base.runtime import Quiet, running, tracked
from dsmcore.conformance.checks import Checks, ConformanceError, UncheckedError
from dsmcore.conformance.contexts import ContextChecks
from dsmcore.conformance.corpora import SelectorChecks, TermChecks, TokenizerChecks
from dsmcore.conformance.files import ReaderChecks, TaskChecks
from dsmcore.conformance.matrices import LearnerChecks, ReducerChecks, ScalerChecks
from dsmcore.conformance.metrics import MetricChecks
from dsmcore.registry.plugins import registry, sound
from dsmcore.results import Table
from dsmcore.stages.base import Stage

_Example: TypeAlias = tuple[Stage, Path | None]
_CHECKS: dict[str, Callable[[Any, Path | None], Checks[Any]]] = {
    "reader": ReaderChecks,
    "tokenizer": TokenizerChecks,
    "term": TermChecks,
    "vocabulary": SelectorChecks,
    "context": ContextChecks,
    "learner": LearnerChecks,
    "scaler": ScalerChecks,
    "reducer": ReducerChecks,
    "metric": MetricChecks,
    "task": TaskChecks,
}


def check(stage: Stage | type[Stage], file: str | os.PathLike[str] | None = None) -> None:
    """Try a stage on small samples, and raise `ConformanceError` with every check that it fails.

    A class is checked on its plugin's examples, or else with its defaults. A reader or task needs a `file`.
    """
    __tracebackhide__ = True
    path = None if file is None else Path(file)
    if isinstance(stage, Stage):
        _check([(stage, path)])
    elif path:
        _check([(_with_defaults(stage), path)])
    else:
        with _examples() as examples:
            _check(examples(stage))


def survey(stages: Sequence[type[Stage]]) -> Table:
    """Check each of the stage classes, and return a row for each: "passed", "FAILED" or "not checked"."""
    with _examples() as examples:

        def verdict(stage: type[Stage]) -> tuple[str, str]:
            try:
                _check(examples(stage))
            except UncheckedError as error:
                return "not checked", str(error)
            except ConformanceError as error:
                return "FAILED", str(error)
            return "passed", ""

        rows = list(tracked(((stage.kind, stage.name, *verdict(stage)) for stage in stages), len(stages)))
    summary = f"{sum(row[2] == 'passed' for row in rows)} of {len(rows)} passed."
    return Table(("kind", "name", "result", "why"), rows, notes=[summary])


def _check(examples: Sequence[_Example]) -> None:
    __tracebackhide__ = True
    with running(observer=Quiet()):  # The samples are so small that a stage may rightly warn of them.
        for stage, file in examples:
            if faults := _CHECKS[sound(type(stage)).kind](stage, file).faults():
                raise ConformanceError("\n".join([f"{stage!r} fails:", *faults]))


@contextmanager
def _examples() -> Iterator[Callable[[type[Stage]], list[_Example]]]:
    with TemporaryDirectory() as folder:
        offered = [e if isinstance(e, tuple) else (e, None) for e in registry().examples(Path(folder))]
        yield lambda stage: [e for e in offered if type(e[0]) is stage] or [(_with_defaults(stage), None)]


def _with_defaults(stage: type[Stage]) -> Stage:
    if required := [field.name for field in attrs.fields(sound(stage)) if field.default is attrs.NOTHING]:
        raise UncheckedError(f"It needs a value for {', '.join(required)}. Give an example in dsm_examples.")
    return stage()
