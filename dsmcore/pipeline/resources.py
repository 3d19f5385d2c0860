"""What a build or a sweep may use: threads, memory, and the machines of a cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dsmcore.memory.budget import Budget, budget, spelled_size, within
from dsmcore.memory.scratch import scratch_in
from dsmcore.memory.watch import watching
from dsmcore.runtime import Observer, observer, running, threads

_A_THREAD = 200 << 20
_FOR_ALL_THREADS = 400 << 20


@contextmanager
def resources(
    cores: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    watcher: Observer | None = None,
) -> Iterator[None]:
    """Each thread holds blocks of its own, so a small budget allows fewer threads."""
    own = budget() if memory is None else Budget.of(memory)
    affordable = max(1, (own.size - _FOR_ALL_THREADS) // _A_THREAD)
    with within(own), running(min(cores or threads(), affordable), watcher), ExitStack() as stack:
        if scheduler is not None:
            from dsmcore.cluster.connection import connected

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
