"""A spec before it is checked: a tree whose every value knows where it was written."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from dsmcore.errors import SpecError
from dsmcore.spec.writing import stage_data
from dsmcore.stages.base import Stage

MAX_DEPTH = 20
MAX_VALUES = 250_000  # Room for lists of 100,000 targets and as many features.


class Bare(str):
    """Unquoted YAML text. Whether `no` or `1e-5` is a word depends on what its key expects."""


@frozen
class Node:
    """A value in a spec, and the `place` where it was written.

    `value` is a dict of nodes, a list of nodes or a scalar. Paths in it are relative to `folder`.
    """

    value: Any
    place: str = ""
    folder: Path = Path()

    def holding(self, value: Any) -> "Node":
        return evolve(self, value=value)

    @property
    def is_null(self) -> bool:
        return self.value is None or (
            isinstance(self.value, Bare) and self.value.lower() in ("", "~", "null")
        )

    def fault(self, path: str, problem: str) -> str:
        return ": ".join(filter(None, [self.place, path, problem]))


def from_data(data: Any, place: str = "") -> Node:
    """The tree of a mapping, list or scalar given in Python."""
    numbers = count()

    def build(value: Any, depth: int) -> Node:
        check_size(depth, numbers, place)
        value = stage_data(value) if isinstance(value, Stage) else value
        if isinstance(value, Mapping):
            value = {str(key): build(item, depth + 1) for key, item in value.items()}
        elif isinstance(value, list | tuple | range | set | frozenset):
            items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
            value = [build(item, depth + 1) for item in items]
        return value if isinstance(value, Node) else Node(value, place)

    return build(data, 0)


def check_size(depth: int, numbers: Iterator[int], place: str) -> None:
    """Refuse a spec that contains itself or that aliases blow up. Call it once for each value."""
    if depth > MAX_DEPTH or next(numbers) > MAX_VALUES:
        limits = f"{MAX_DEPTH} levels and {MAX_VALUES:,} values"
        advice = "Does it contain itself? A long word list can go in a file."
        raise SpecError(Node(None, place).fault("", f"a spec is limited to {limits}. {advice}"))
