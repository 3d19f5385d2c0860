"""A sequence of strings that finds any of them at once."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np

from dsmcore._base.arrays import Array, offsets_of


class Labels(tuple[str, ...]):
    """A tuple of strings, such as a model's terms, that finds the position of any of them at once."""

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
        """Where the label is, or None."""
        return self._positions.get(label)

    def positions(self, labels: Iterable[str]) -> Array:
        """An array of where each label is, with -1 for one that is absent."""
        return np.fromiter(map(self._positions.get, labels, repeat(-1)), np.int32)

    def take(self, positions: Array) -> "Labels":
        """The labels at these positions."""
        return Labels(map(self.__getitem__, positions.tolist()))

    def ranked(self, weights: Array) -> Array:
        """Positions by falling weight. Ties go by code point, so the order of the input never matters."""
        alphabetical = np.array(sorted(self._nearly_sorted().tolist(), key=self.__getitem__), np.int64)
        return alphabetical[np.argsort(-weights[alphabetical], kind="stable")]

    def _nearly_sorted(self) -> Array:
        """Positions by the first eight bytes, which leaves Python's sort little to do."""
        text, offsets = packed(self)
        unused = 8 * (8 - np.diff(offsets).clip(1, 8)).astype(np.uint64)
        return np.argsort(words_of(text)[offsets[:-1]].byteswap() >> unused << unused, kind="stable")


def packed(labels: Sequence[str]) -> tuple[Array, Array]:
    """Labels end to end in UTF-8, with eight spare bytes after them, and their offsets."""
    text = np.frombuffer("".join(labels).encode(errors="surrogatepass") + bytes(8), np.uint8)
    characters = offsets_of(np.fromiter(map(len, labels), np.int64, len(labels)))
    trailing = np.flatnonzero(text >> 6 == 2)  # The bytes of a character after its first.
    return text, characters + np.searchsorted(trailing - np.arange(len(trailing)), characters, "right")


def words_of(text: Array) -> Array:
    """The eight bytes from each place on, as one number."""
    return np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
