"""The client's side. Dask places the tasks, and runs those of a lost worker again."""

import json
import logging
import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from dsmcore._base.memory.budget import budget
from dsmcore._base.memory.scratch import new_path, writing_scratch
from dsmcore._base.runtime import observer, warn
from dsmcore.errors import ClusterError, require
from dsmcore.pipeline.cluster.messages import packed, unpacked
from dsmcore.pipeline.cluster.worker import ARGUMENTS, perform
from dsmcore.store.files import delete

R = TypeVar("R")

CONNECT_SECONDS, WORKER_SECONDS = 10, 120
_RETRIES = 2
_SHARE_OF_WORKER = 0.6  # Dask pauses a worker at 0.8 of its limit.


@contextmanager
def connected(address: str) -> Iterator["DaskCluster"]:
    distributed = require("distributed", "distributed")
    advice = "Start one with `dask scheduler`, and give its address, as in tcp://HOST:8786."
    if not address.strip():  # Dask would start a cluster of its own.
        raise ClusterError(f"The scheduler's address is empty. {advice}")
    with _without_dask_logs():
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, OverflowError) as error:
            raise ClusterError(f"Cannot reach a Dask scheduler at {address}: {error}. {advice}") from error
        try:
            yield DaskCluster(client, address)
        finally:
            client.close()


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Silence Dask's log, which would repeat with tracebacks what is explained here."""
    level = (logger := logging.getLogger("distributed")).level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


class DaskCluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        with self._explained():
            self._await_workers()
            self._check_installation()
            workers = client.scheduler_info(n_workers=-1)["workers"].values()
        limits = [worker["memory_limit"] / worker["nthreads"] for worker in workers if worker["memory_limit"]]
        self.threads = max(1, sum(worker["nthreads"] for worker in workers))
        self.memory = int(_SHARE_OF_WORKER * min(limits, default=budget().size))

    def map(self, work: partial[R], items: Iterable[Any]) -> Iterator[R]:
        shared, pending = new_path(), deque[tuple[Path, Any]]()
        with writing_scratch():
            shared.mkdir()
            common = packed(work.args, shared)
        self._check_sharing(shared)
        try:
            for number, item in enumerate(items):
                pending.append(self._submit(work, shared / str(number), common, item))
                if len(pending) > 2 * self.threads:
                    yield self._result(*pending.popleft())
            while pending:
                yield self._result(*pending.popleft())
        finally:
            for _, future in pending:
                future.release()

    def _submit(self, work: partial[Any], folder: Path, common: list[Any], item: Any) -> tuple[Path, Any]:
        with writing_scratch():
            folder.mkdir()
            (folder / ARGUMENTS).write_text(json.dumps([*common, packed(item, folder)]), "ascii")
        key = f"{work.func.__name__}-{os.urandom(16).hex()}"
        with self._explained():
            return folder, self._client.submit(
                perform, work.func, str(folder), self.memory, key=key, retries=_RETRIES
            )

    def _result(self, folder: Path, future: Any) -> Any:
        with self._explained():
            while not _ended(future):
                self._await_workers()
            fault = future.exception()
            answer = {} if isinstance(fault, OSError) else future.result()
        if not answer:  # The task's own error says nothing of the scheduler.
            raise ClusterError(f"A worker failed: {fault}") from fault
        if "error" in answer:
            raise ClusterError(answer["error"])
        for message in answer["notes"]:
            observer().noted(message)
        for message in answer["warnings"]:
            warn(message)
        result = unpacked(answer["result"])
        delete(folder)  # A mapped file outlives its name.
        return result

    def _await_workers(self) -> None:
        if not self._client.nthreads():
            observer().noted(f"Waiting for a worker to join {self._address}.")
        deadline = time.monotonic() + WORKER_SECONDS
        while not self._client.nthreads():
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"The scheduler has no workers. Start some with `dask worker {self._address}`."
                )
            time.sleep(0.2)

    def _check_installation(self) -> None:
        found = self._client.run(version, "dsmcore", on_error="return")
        try:
            found[self._address] = self._client.run_on_scheduler(version, "dsmcore")
        except ImportError as error:
            found[self._address] = error
        for machine, theirs in found.items():
            if theirs != (ours := version("dsmcore")) and isinstance(theirs, str | ImportError):
                has = f"has dsmcore {theirs}" if isinstance(theirs, str) else "lacks dsmcore"
                raise ClusterError(
                    f"{machine} {has}. Install dsmcore {ours} for the scheduler and every worker."
                )

    def _check_sharing(self, folder: Path) -> None:
        with self._explained():
            sees = self._client.run(os.path.isdir, str(folder), on_error="ignore")
        for worker in (worker for worker, seen in sees.items() if not seen):
            advice = "Choose a --store on a drive that every worker has under the same path."
            raise ClusterError(f"The worker {worker} cannot see {folder}. {advice}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise ClusterError(
                "Several workers died on the same task. Give them more memory, or see their logs."
            ) from error
        except (OSError, CancelledError) as error:
            raise ClusterError(f"Lost the scheduler at {self._address}. Finished steps are kept.") from error


def _ended(future: Any) -> bool:
    with suppress(TimeoutError):
        future.exception(timeout=2)
        return True
    return False
