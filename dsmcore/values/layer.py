"""One annotation of a corpus: an id for each token, and the labels that the ids stand for."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import frozen

from dsmcore.memory.spool import Spool
from dsmcore.values.arrays import Array
from dsmcore.values.labels import Labels
from dsmcore.values.numbering import Numbering


@frozen(eq=False)
class Layer:
    """One label for each token. Labels may repeat, so that relabelling never touches the tokens."""

    ids: Array
    labels: Labels

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "Layer":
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
        return Layer(self.ids, Labels(map(relabel, self.labels)))

    def take(self, tokens: Array | slice) -> "Layer":
        return Layer(self.ids[tokens], self.labels)

    def replaced(self, tokens: Array, other: "Layer") -> "Layer":
        """This layer, with the labels of `other` where the mask `tokens` is set."""
        ids = np.where(tokens, other.ids + np.int32(len(self.labels)), self.ids)
        return Layer(ids, Labels(self.labels + other.labels)).used()

    def used(self) -> "Layer":
        """The same layer, with each label once and none that no token has."""
        present = np.zeros(len(self.labels), bool)
        present[self.ids] = True
        labels = Labels(dict.fromkeys(self.labels.take(np.flatnonzero(present))))
        return Layer(labels.positions(self.labels)[self.ids], labels)

    def where(self, test: Callable[[str], object]) -> Array:
        """For each token, whether its label passes `test`, which runs once a label."""
        return np.fromiter(map(bool, map(test, self.labels)), bool, len(self.labels))[self.ids]


class GrowingLayer:
    """Layers end to end, with one in hand at a time."""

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
