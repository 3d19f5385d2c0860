"""The checks that every stage must pass, whatever its kind."""

import json
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

import attrs
import numpy as np

from dsmcore._base.arrays import dense
from dsmcore._base.runtime import running
from dsmcore.errors import DsmError
from dsmcore.spec.conversion import instance
from dsmcore.spec.nodes import from_data
from dsmcore.spec.writing import plain
from dsmcore.stages.base import Stage

S = TypeVar("S", bound=Stage)


class ConformanceError(DsmError, AssertionError):
    """A stage breaks a rule of its kind, or what it declares about itself."""


class UncheckedError(ConformanceError):
    """The kit lacks something that it needs to run a stage."""


class Checks(ABC, Generic[S]):
    """Each method whose name begins with `check_` is one check."""

    def __init__(self, stage: S, file: Path | None) -> None:
        self.stage, self.file = stage, file

    @abstractmethod
    def sample(self) -> Any:
        """An ordinary input, made anew."""

    @abstractmethod
    def output(self, sample: Any) -> Any:
        """What the stage makes of it."""

    def faults(self) -> list[str]:
        """A line for each check that fails. If the stage cannot even run, the rest would only repeat that."""
        names = [name for name in dir(self) if name.startswith("check_")]
        return self._fault("_runs") or [fault for name in names for fault in self._fault(name)]

    def _fault(self, method: str) -> list[str]:
        try:
            getattr(self, method)()
        except UncheckedError:
            raise
        except Exception as error:
            if isinstance(error, DsmError) and isinstance(error.__cause__, ImportError):
                raise UncheckedError(str(error)) from error  # An extra is not installed.
            why = error if isinstance(error, ConformanceError) else f"{type(error).__name__}: {error}"
            return [f"{method.removeprefix('check').replace('_', ' ').strip()}: {why}"]
        return []

    def _runs(self) -> None:
        try:
            self.stage.environment()
        except DsmError as error:  # What it needs from outside, such as a database, is not on this machine.
            raise UncheckedError(str(error)) from error
        self.output(self.sample())

    def check_described(self) -> None:
        expect(type(self.stage).__doc__, "it has no docstring, from which `dsm plugins` would describe it.")
        expect(type(self.stage.version) is int, "its `version` is not a whole number.")
        for field in attrs.fields(type(self.stage)):
            expect(field.metadata.get("doc"), f"{field.name} has no help text. Declare it with `param`.")

    def check_fits_a_spec(self) -> None:
        written = json.loads(json.dumps(plain(self.stage)))
        again = instance(type(self.stage), from_data(written), self.stage.kind)
        expect(plain(again) == written, f"its parameters come back from a spec as {plain(again)}.")

    def check_repeatable(self) -> None:
        def run(threads: int) -> Any:
            with running(threads=threads):
                return snapshot(self.output(self.sample()))

        first = run(1)
        expect(run(1) == first, "two runs on one input differ. Draw any chance from a `seed` parameter.")
        expect(run(2) == run(2), "two runs on two threads differ.")

    def check_has_no_side_effects(self) -> None:
        sample = self.sample()
        before, chance = snapshot(sample), _random_state()
        self.output(sample)
        expect(snapshot(sample) == before, "it changes its input, which other stages share.")
        expect(_random_state() == chance, "it uses the global random state. Make a generator of its own.")


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise ConformanceError(otherwise)


def close(first: Any, second: Any, tolerance: float = 1e-4) -> bool:
    """Whether two matrices agree, within a share of their largest number."""
    x, y = dense(first), dense(second)
    return x.shape == y.shape and bool((np.abs(x - y) <= tolerance * np.abs(x).max(initial=1e-6)).all())


def snapshot(value: Any) -> Any:
    """A copy of a value that `==` can compare exactly."""
    if isinstance(value, np.ndarray) or hasattr(value, "toarray"):
        return value.shape, dense(value).tobytes()
    if attrs.has(type(value)):
        return snapshot(attrs.asdict(value, recurse=False))
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    return [snapshot(item) for item in value] if isinstance(value, list | tuple) else value


def _random_state() -> Any:
    return random.getstate(), snapshot(np.random.get_state())  # noqa: NPY002
