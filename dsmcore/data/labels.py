"""A sequence of strings that finds any of them at once."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from operator import itemgetter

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
        return Labels(taken(self, positions))

    def ranked(self, weights: Array) -> Array:
        """Positions by falling weight. Ties go by code point, so the order of the input never matters."""
        alphabetical = self._alphabetical()
        return alphabetical[np.argsort(-weights[alphabetical], kind="stable")]

    def _alphabetical(self) -> Array:
        """Positions by code point. The first 16 bytes decide nearly all, and Python's sort the rest."""
        text, offsets = packed(self)
        starts, ends = offsets[:-1], offsets[1:]
        first, second = (_leading_bytes(text, np.minimum(starts + skip, ends), ends) for skip in (0, 8))
        order = np.lexsort((second, first))
        same = (np.diff(first[order]) == 0) & (np.diff(second[order]) == 0)
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
        order[tied] = sorted(order[tied].tolist(), key=self.__getitem__)
        return order


def _leading_bytes(text: Array, starts: Array, ends: Array) -> Array:
    """Up to eight bytes of each span, as a number that sorts as they do."""
    masks = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
    return np.asarray((words_of(text)[starts] & masks[np.minimum(ends - starts, 8)]).byteswap())


def taken(labels: Sequence[str], positions: Array) -> Sequence[str]:
    """The labels at some positions, in half the time of a loop."""
    places = positions.tolist()
    return itemgetter(*places)(labels) if len(places) > 1 else [labels[place] for place in places]


def packed(labels: Sequence[str]) -> tuple[Array, Array]:
    """Labels end to end in UTF-8, with eight spare bytes after them, and their offsets."""
    text = np.frombuffer("".join(labels).encode(errors="surrogatepass") + bytes(8), np.uint8)
    characters = offsets_of(np.fromiter(map(len, labels), np.int64, len(labels)))
    trailing = np.flatnonzero(text >> 6 == 2)  # The bytes of a character after its first.
    return text, characters + np.searchsorted(trailing - np.arange(len(trailing)), characters, "right")


def words_of(text: Array) -> Array:
    """The eight bytes from each place on, as one number."""
    return np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
