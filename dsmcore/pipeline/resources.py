"""What a build or a sweep may use: threads, memory, and the machines of a cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from dsmcore._base.memory.budget import Budget, budget, within
from dsmcore._base.runtime import Observer, running, threads
from dsmcore.pipeline.memory_needs import affordable_threads


@contextmanager
def resources(
    cores: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    watcher: Observer | None = None,
) -> Iterator[None]:
    """Run the block with these threads, this memory budget, this cluster and this observer."""
    own = budget() if memory is None else Budget.of(memory)
    with within(own), running(observer=watcher), ExitStack() as stack:
        stack.enter_context(running(affordable_threads(cores or threads())))
        if scheduler is not None:
            from dsmcore.pipeline.cluster.client import connected

            stack.enter_context(running(cluster=stack.enter_context(connected(scheduler))))
        yield
