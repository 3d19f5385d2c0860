"""A sequence of strings that finds any of them at once."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat

import numpy as np

from dsmcore.values.arrays import Array


class Labels(tuple[str, ...]):
    @cached_property
    def _positions(self) -> dict[object, int]:
        return dict(zip(self, range(len(self)), strict=True))

    def __contains__(self, label: object) -> bool:
        return label in self._positions

    def __eq__(self, other: object) -> bool:
        return super().__eq__(tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __repr__(self) -> str:
        return repr(list(self[:20])) + (f" and {len(self) - 20:,} more" if len(self) > 20 else "")

    def position(self, label: str) -> int | None:
        return self._positions.get(label)

    def positions(self, labels: Iterable[str]) -> Array:
        """Where each label is, or -1."""
        return np.fromiter(map(self._positions.get, labels, repeat(-1)), np.int32)

    def take(self, positions: Array) -> "Labels":
        return Labels(map(self.__getitem__, positions.tolist()))

    def ranked(self, weights: Array) -> Array:
        """Positions by falling weight. Ties go by code point, so the order of the input never matters."""
        alphabetical = np.array(sorted(range(len(self)), key=self.__getitem__), np.int64)
        return alphabetical[np.argsort(-weights[alphabetical], kind="stable")]
