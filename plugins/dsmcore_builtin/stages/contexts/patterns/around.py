"""The sequence of tags around a word."""

import numpy as np
from attrs import frozen

from dsmcore.stages import Labels, Layer, ParameterError, Shard, param
from dsmcore_builtin.stages.contexts.labels import occurring
from dsmcore_builtin.stages.contexts.linked import Links
from dsmcore_builtin.stages.contexts.runs import spelled_runs


@frozen
class Around:
    """A feature reads `DET ADJ _ VERB $`: `_` is the word, and `^` and `$` are the sentence's ends."""

    left: int = param(1, "How many tags before the word.", at_least=0, at_most=10)
    right: int = param(1, "How many tags after it.", at_least=0, at_most=10)
    layer: str = param("pos", "The layer that holds the tags.")

    def __attrs_post_init__(self) -> None:
        if not self.left + self.right:
            raise ParameterError("left", "cannot be 0 when `right` is too: there would be no tags.")

    def links(self, shard: Shard) -> Links:
        corpus, tags = shard.corpus, occurring(shard.corpus.layers[self.layer])
        words = np.flatnonzero(shard.targets >= 0)
        bounds = corpus.offsets["sentence"][corpus.unit_ids("sentence")[words, None] + [0, 1]]
        near, marks = words[:, None] + np.arange(-self.left, self.right + 1), len(tags.labels)
        ids = np.select(
            [near == words[:, None], near < bounds[:, :1], near >= bounds[:, 1:]],
            [marks, marks + 1, marks + 2],
            tags.ids.take(near, mode="clip"),
        )
        symbols, size = Layer(ids.ravel(), Labels((*tags.labels, "_", "^", "$"))), near.shape[1]
        starts, sizes = np.arange(len(words)) * size, np.full(len(words), size)
        return Links(words, words, spelled_runs(symbols, starts, sizes, " ".join))
