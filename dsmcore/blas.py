"""BLAS sums in an order that depends on its thread count, which is one setting for the whole process."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_lock, _limits = threading.Lock(), ExitStack()
_holders: list[None] = []


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit holds until the last of any overlapping callers is done, such as two tasks of a worker."""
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
