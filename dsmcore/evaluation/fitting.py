"""Reading a test set, unless it is meant for another task."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dsmcore.errors import InputError
from dsmcore.evaluation.shapes import Fit, Shape
from dsmcore.plugins.registry import registry
from dsmcore.stages.task import Task


def read_checked(task: Task[Any], path: Path) -> Sequence[Any]:
    """The file's items. A task that has no `heading` is left to judge its files itself."""
    if not task.heading:
        return task.read(path)
    shape = Shape.of(path, task.encoding)
    own = Fit.NAMED if task.chooses_columns() else task.fit(shape)
    rivals = " or ".join(map(repr, _better_tasks(shape, own)))
    verdict = f"fits the task {rivals}, not" if rivals else "does not fit the task"
    try:
        items = task.read(path)
    except InputError as error:
        if rivals:
            problem = f"{error.problem} The file {verdict} {task.name!r}."
            raise InputError(error.path, error.line, problem) from error
        raise
    if rivals or own == Fit.NONE:
        advice = f"If it is meant for {task.name!r}, name its columns in a header: {task.heading}."
        raise InputError(path, None, f"the file {verdict} {task.name!r}. {advice}")
    return items


def _better_tasks(shape: Shape, own: Fit) -> list[str]:
    tasks = registry().stages("task").items()
    fits = {name: task.fit(shape) for name, task in tasks if issubclass(task, Task)}
    best = max(fits.values())
    return [name for name, fit in fits.items() if fit == best > max(own, Fit.POSSIBLE)]
