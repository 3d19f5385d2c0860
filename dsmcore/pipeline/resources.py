"""What a build or a sweep may use: threads, memory, and the machines of a cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dsmcore._base.memory.budget import Budget, budget, spelled_size, within
from dsmcore._base.memory.pages import watching
from dsmcore._base.memory.scratch import scratch_in
from dsmcore._base.runtime import Observer, observer, running, threads
from dsmcore.pipeline.memory_needs import affordable_threads


@contextmanager
def resources(
    cores: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    watcher: Observer | None = None,
) -> Iterator[None]:
    own = budget() if memory is None else Budget.of(memory)
    with within(own), running(observer=watcher), ExitStack() as stack:
        stack.enter_context(running(affordable_threads(cores or threads())))
        if scheduler is not None:
            from dsmcore.pipeline.cluster.client import connected

            stack.enter_context(running(cluster=stack.enter_context(connected(scheduler))))
        yield


@contextmanager
def working(folder: Path, task: str) -> Iterator[None]:
    """Large arrays go to files in `folder`, and a stage that still takes too much memory is named."""
    with within(budget()), scratch_in(folder), watching() as watch:
        yield
    if watch.budget.stated and watch.peak > watch.budget.size:
        peak, allowed = spelled_size(watch.peak), spelled_size(watch.budget.size)
        observer().warned(f"{task!r} took {peak} of memory, and so did not keep to the budget of {allowed}.")
