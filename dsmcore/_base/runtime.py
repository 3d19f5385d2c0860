"""What a running stage may ask of its surroundings: threads, and someone to tell about progress."""

import os
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Protocol, TypeVar

from dsmcore._base.controls import spelled_out
from dsmcore.errors import DsmWarning

T = TypeVar("T")
R = TypeVar("R")


class Observer:
    """Receives the progress, notes and warnings of long work.

    This one turns warnings into `DsmWarning` and ignores the rest. Subclass it to show progress.
    """

    def started(self, task: str) -> None:
        """Called when the step named `task` begins."""

    def advanced(self, done: float, total: float) -> None:
        """Called when the current step has done `done` of its `total` parts."""

    def finished(self, task: str) -> None:
        """Called when the step named `task` is over."""

    def noted(self, message: str) -> None:
        """Called with something worth saying, though nothing is wrong."""

    def warned(self, message: str) -> None:
        """Called with a reason why the result may not be what the user expected."""
        warnings.warn(spelled_out(message), DsmWarning, stacklevel=3)


class Quiet(Observer):
    """Ignores everything, even warnings."""

    def warned(self, message: str) -> None:
        """Say nothing."""


class Relay(Observer):
    """Passes a step's progress and messages on to another observer. Subclass it to change some of them."""

    def __init__(self, outer: Observer) -> None:
        self.outer = outer

    def advanced(self, done: float, total: float) -> None:
        self.outer.advanced(done, total)

    def noted(self, message: str) -> None:
        self.outer.noted(message)

    def warned(self, message: str) -> None:
        self.outer.warned(message)


class OnceEach(Relay):
    """Passes on a warning only the first time, where many parts of the work would each give it."""

    def __init__(self, outer: Observer) -> None:
        super().__init__(outer)
        self._given = set[str]()

    def warned(self, message: str) -> None:
        if message not in self._given:
            self._given.add(message)
            self.outer.warned(message)


class Cluster(Protocol):
    """Other machines, with so many threads in all, and so many bytes of memory for each thread."""

    threads: int
    memory: int

    def map(self, work: partial[R], items: Iterable[T]) -> Iterator[R]:
        """As `parallel`, for a function of the frame whose arguments are stages, values and plain data."""


_UNWATCHED = Observer()
_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)
_threads: ContextVar[int | None] = ContextVar("threads", default=None)
_observer: ContextVar[Observer] = ContextVar("observer", default=_UNWATCHED)


def threads() -> int:
    """How many threads the caller may use."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _threads.get() or available or 1


def cluster() -> Cluster | None:
    """The machines that the frame may hand shards of the work to."""
    return _cluster.get()


def observer() -> Observer:
    """The observer that receives progress, notes and warnings from the running step."""
    return _observer.get()


def progress(done: float, total: float) -> None:
    """Report that the current step has done `done` of its `total` parts."""
    observer().advanced(done, total)


def warn(message: str) -> None:
    """Warn the user. A build keeps the warning with its result, and repeats it when that is reused."""
    observer().warned(message)


@contextmanager
def running(
    threads: int | None = None, observer: Observer | None = None, cluster: Cluster | None = None
) -> Iterator[None]:
    """Set the surroundings of the work inside; what is not given stays as it is."""
    threads_token = _threads.set(threads or _threads.get())
    observer_token = _observer.set(observer or _observer.get())
    cluster_token = _cluster.set(cluster or _cluster.get())
    try:
        yield
    finally:
        _threads.reset(threads_token)
        _observer.reset(observer_token)
        _cluster.reset(cluster_token)


def parallel(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield `work(item)` for each item, in order, computed on all threads.

    Only a few items are in hand at a time. It gains time where `work` releases the GIL, as kernels and most
    of numpy do.
    """
    from concurrent.futures import Future, ThreadPoolExecutor

    count = threads()
    if count == 1:
        yield from map(work, items)
        return

    def alone(item: T) -> R:
        with running(threads=1):  # Nested maps must not multiply the threads.
            return work(item)

    pool = ThreadPoolExecutor(count)
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, alone, item))
            while len(pending) > 2 * count or (pending and pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def spread(work: partial[R], items: Iterable[T]) -> Iterator[R]:
    """Map `work` over `items` on the cluster if there is one, and else on all threads."""
    return remote.map(work, items) if (remote := cluster()) else parallel(work, items)


def tracked(results: Iterable[T], total: int) -> Iterator[T]:
    """Pass `results` through, reporting each as one part of `total`."""
    for done, result in enumerate(results, 1):
        progress(done, total)
        yield result


_lock, _limits = threading.Lock(), ExitStack()
_holders: list[None] = []


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A `with` block in which linear algebra uses one thread, so that its sums come in a fixed order.

    The limit holds until the last of any overlapping callers is done, such as two tasks of a worker.
    """
    from threadpoolctl import threadpool_limits

    with _lock:
        _limits.enter_context(threadpool_limits(1, "blas"))
        _holders.append(None)
    try:
        yield
    finally:
        with _lock:
            _holders.pop()
            if not _holders:
                _limits.close()
