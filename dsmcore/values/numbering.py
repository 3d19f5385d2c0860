"""Numbering spellings by first appearance. A Python dict would take five times the time and memory."""

from collections.abc import Sequence

import numpy as np

from dsmcore.values.arrays import Array
from dsmcore.values.labels import packed, words_of

_LABELS_AT_A_TIME = 1 << 17


class Numbering:
    def __init__(self, slots: int = 1 << 8) -> None:
        self.count = 0
        self._slots, self._kept = np.zeros((slots, 2), np.uint64), np.zeros(slots, np.uint64)
        self._used = 0

    def of_spans(self, text: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The number of each span of bytes, and the spans that were new. `text` ends in eight spare bytes."""
        from dsmcore.values.kernels import intern, rehash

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
                self._slots = rehash(self._slots, np.zeros((2 * len(self._slots), 2), np.uint64))
            else:
                self._kept = np.append(self._kept, np.zeros_like(self._kept))

    def of_labels(self, labels: Sequence[str]) -> tuple[Array, list[str]]:
        """The number of each label, and the labels that were new."""
        ids, new = np.empty(len(labels), np.int32), list[str]()
        for start in range(0, len(labels), _LABELS_AT_A_TIME):
            some = labels[start : start + _LABELS_AT_A_TIME]
            text, offsets = packed(some)
            ids[start : start + len(some)], firsts = self.of_spans(text, offsets[:-1], offsets[1:])
            new += map(some.__getitem__, firsts.tolist())
        return ids, new
