"""Layers, which give each token a label, and the numbering of spellings that builds them."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import frozen

from dsmcore._base.arrays import Array, index_type
from dsmcore._base.memory.spool import Spool
from dsmcore.data.labels import Labels, packed, taken, words_of

_LABELS_AT_A_TIME = 1 << 17


class Numbering:
    """Numbers distinct strings from 0, in order of first appearance. `count` is how many it has seen.

    A Python dict would take five times the time and memory.
    """

    def __init__(self, slots: int = 1 << 17) -> None:
        self.count = 0
        self._slots, self._kept = np.zeros((slots, 3), np.uint64), np.zeros(slots, np.uint64)
        self._used = 0

    def of_spans(self, text: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Number the spans of bytes `text[starts[i] : ends[i]]`. `text` must end in eight spare bytes.

        Returns each span's number, and the places in `starts` of the spans that were new.
        """
        from dsmcore.data.kernels import intern, rehash

        ids, firsts = np.empty((2, len(starts)), np.int32)
        words, before, done = words_of(text), self.count, 0
        while True:
            done, self.count, self._used = intern(
                words, starts, ends, done, ids, firsts[self.count - before :],
                self._slots, self.count, self._kept, self._used,
            )  # fmt: skip
            if done == len(starts):
                return ids, firsts[: self.count - before]
            if 2 * self.count >= len(self._slots):
                rehash(self._slots, larger := np.zeros((2 * len(self._slots), 3), np.uint64))
                self._slots = larger
            else:
                self._kept = np.append(self._kept, np.zeros_like(self._kept))

    def of_labels(self, labels: Sequence[str]) -> tuple[Array, list[str]]:
        """The number of each label, and the labels that were new."""
        ids, new = np.empty(len(labels), np.int32), list[str]()
        for start in range(0, len(labels), _LABELS_AT_A_TIME):
            some = labels[start : start + _LABELS_AT_A_TIME]
            text, offsets = packed(some)
            offsets = offsets.astype(index_type(len(text), 0))  # As a scanner's, to share its compiled loop.
            ids[start : start + len(some)], firsts = self.of_spans(text, offsets[:-1], offsets[1:])
            new += taken(some, firsts)
        return ids, new


@frozen(eq=False)
class Layer:
    """One label for each token: token i has `labels[ids[i]]`."""

    ids: Array
    """For each token, a position in `labels`."""
    labels: Labels
    """The labels. They may repeat, so that relabelling never touches the tokens."""

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "Layer":
        """The layer that gives each token these labels, one by one."""
        labels = Labels(dict.fromkeys(tokens))
        return cls(labels.positions(tokens), labels)

    @classmethod
    def join(cls, layers: Sequence["Layer"]) -> "Layer":
        """The layers end to end, with each label once."""
        growing = GrowingLayer()
        for layer in layers:
            growing.add(layer)
        return growing.layer()

    def distinct(self) -> "Layer":
        """The same layer, in which equal labels have equal ids."""
        return Layer.join([self])

    def mapped(self, relabel: Callable[[str], str]) -> "Layer":
        """The layer with every label passed through `relabel`, which runs once a label."""
        return Layer(self.ids, Labels(map(relabel, self.labels)))

    def take(self, tokens: Array | slice) -> "Layer":
        """Only these tokens, by position or mask."""
        return Layer(self.ids[tokens], self.labels)

    def replaced(self, tokens: Array, other: "Layer") -> "Layer":
        """This layer, with the labels of `other` where the mask `tokens` is set."""
        ids = np.where(tokens, other.ids + np.int32(len(self.labels)), self.ids)
        return Layer(ids, Labels(self.labels + other.labels)).used()

    def used(self, relabel: Callable[[str], str] = str) -> "Layer":
        """The layer with only the labels that its tokens have, passed through `relabel`, and each once."""
        present = np.zeros(len(self.labels), bool)
        present[self.ids] = True
        few = Layer.of(list(map(relabel, self.labels.take(np.flatnonzero(present)))))
        renumbered = np.empty(len(present), np.int32)
        renumbered[present] = few.ids
        return Layer(renumbered[self.ids], few.labels)

    def where(self, test: Callable[[str], object]) -> Array:
        """For each token, whether its label passes `test`, which runs once a label."""
        return np.fromiter(map(bool, map(test, self.labels)), bool, len(self.labels))[self.ids]


class GrowingLayer:
    """Joins layers end to end, with only one in memory at a time."""

    def __init__(self) -> None:
        self._ids, self._numbering, self._labels = Spool(np.int32), Numbering(), list[str]()
        self._last, self._places = Labels(), np.zeros(0, np.int32)

    def add(self, layer: Layer) -> None:
        if layer.labels is not self._last:  # The shards of a corpus share their labels.
            self._last, (self._places, new) = layer.labels, self._numbering.of_labels(layer.labels)
            self._labels += new
        self._ids.add(self._places.take(layer.ids))

    def layer(self) -> Layer:
        return Layer(self._ids.array(), Labels(self._labels))
