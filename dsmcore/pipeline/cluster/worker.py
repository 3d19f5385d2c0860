"""What a worker does with one task."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dsmcore._base.memory.budget import Budget, resident, within
from dsmcore._base.memory.scratch import working
from dsmcore._base.runtime import Observer, running
from dsmcore.errors import DsmError
from dsmcore.pipeline.cluster.messages import packed, unpacked
from dsmcore.registry.plugins import registry
from dsmcore.store.files import reading, writing

ARGUMENTS = "arguments.json"


def perform(work: Callable[..., Any], folder: str, memory: int) -> dict[str, Any]:
    """Call `work` with the arguments in a folder. A user's fault is an answer, so Dask does not retry it."""
    from distributed import get_worker

    own, heard = Path(folder), _Listener()
    try:
        with (
            within(Budget(memory, resident(), stated=False)),
            running(threads=1, observer=heard),
            working(own / os.urandom(8).hex(), "a task"),
            registry().naming_missing_dependencies(),
        ):
            with reading(own):
                arguments = json.loads((own / ARGUMENTS).read_bytes())
            result = work(*unpacked(arguments))
            with writing(own):
                return {"result": packed(result, own), "notes": heard.notes, "warnings": heard.warnings}
    except DsmError as error:
        return {"error": f"On the worker {get_worker().address}: {error}"}


class _Listener(Observer):
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []

    def noted(self, message: str) -> None:
        self.notes.append(message)

    def warned(self, message: str) -> None:
        self.warnings.append(message)
