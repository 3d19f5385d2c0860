"""Corpora end to end, with one part in hand at a time."""

from collections.abc import Iterable

import numpy as np

from dsmcore.memory.spool import Spool
from dsmcore.values.corpus import Corpus
from dsmcore.values.labels import Labels
from dsmcore.values.layer import GrowingLayer


def joined(parts: Iterable[Corpus]) -> Corpus:
    growing = _GrowingCorpus()
    for part in parts:
        growing.add(part)
    return growing.corpus()


class _GrowingCorpus:
    """A part without tokens has no say in which annotations are kept.

    Tokens that come before a part's first document, or other unit, go on with the last of the part before.
    """

    def __init__(self) -> None:
        self._first: Corpus | None = None
        self._layers: dict[str, GrowingLayer] = {}
        self._offsets: dict[str, Spool] = {}
        self._starts, self._spaces = Spool(np.int64), Spool(np.uint8)
        self._heads: Spool | None = None
        self._names: list[str] = []
        self._metadata: dict[str, list[str]] = {}

    def add(self, part: Corpus) -> None:
        self._first = part if self._first is None else self._first
        for key in part.metadata:
            if key not in self._metadata:
                self._metadata[key] = [""] * len(self._names)
        for key, column in self._metadata.items():
            column += part.metadata.get(key, [""] * len(part.documents))
        self._names += part.documents
        self._starts.add(part.offsets["document"][:-1] + np.int64(len(self._spaces)))
        if len(part):
            self._add_tokens(part)

    def _add_tokens(self, part: Corpus) -> None:
        if not len(self._spaces):
            self._layers = {name: GrowingLayer() for name in part.layers}
            self._offsets = {u: self._starts if u == "document" else Spool(np.int64) for u in part.offsets}
            self._heads = None if part.heads is None else Spool(part.heads.dtype)
        self._layers = {name: layer for name, layer in self._layers.items() if name in part.layers}
        self._offsets = {unit: marks for unit, marks in self._offsets.items() if unit in part.offsets}
        for name, layer in self._layers.items():
            layer.add(part.layers[name])
        for unit in self._offsets.keys() - {"document"}:
            self._offsets[unit].add(part.offsets[unit][:-1] + np.int64(len(self._spaces)))
        if part.heads is None or self._heads is None:
            self._heads = None
        else:
            self._heads.add(part.heads)
        self._spaces.add(part.spaces)

    def corpus(self) -> Corpus:
        first = Corpus.of_tokens([]) if self._first is None else self._first
        if not len(self._spaces):
            self._add_tokens(first)
        for marks in self._offsets.values():
            marks.add(np.array([len(self._spaces)]))
        return Corpus(
            layers={name: layer.layer() for name, layer in self._layers.items()},
            offsets={unit: marks.array() for unit, marks in self._offsets.items()},
            spaces=self._spaces.array(),
            documents=Labels(self._names),
            metadata=self._metadata,
            heads=None if self._heads is None else self._heads.array(),
            spelling=first.spelling,
        )
