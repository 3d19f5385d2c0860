"""WordNet's measures of similarity, as a model that can stand beside the others."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Axis, Corpus, Layer, Learner, Space, Traits, Vocabulary, param
from dsmcore.toolkit import csr, offsets_of
from dsmcore_builtin.shared import wordnet


@frozen
class Wordnet(Learner):
    """A baseline: a word's features are its senses in WordNet and their hypernyms. Use the metric `ancestor`.

    For two words that are a and b steps below a sense, the similarity is then the largest 1 / (1 + a + b)
    (path), or 2d / (2d + a + b) with d the sense's depth (Wu and Palmer 1994). With no such sense it is 0.
    The corpus gives only the vocabulary.
    """

    name = "wordnet"

    method: Literal["path", "wu-palmer"] = param("path", "Which similarity.")

    def traits(self) -> Traits:
        return Traits(non_negative=True)

    def environment(self) -> Mapping[str, str]:
        return wordnet.environment()

    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        wordnet.refresh()
        above = cache(wordnet.ancestors)

        def row(word: str) -> dict[str, float]:
            cells: dict[str, float] = {}
            for sense in wordnet.senses_of(word):
                for ancestor, steps in above(sense).items():
                    name = ancestor.name()
                    cells[name] = max(cells.get(name, 0), self._likeness(ancestor, steps))
            return cells

        rows = list(map(row, vocabulary.rows.labels))
        columns = Layer.of([name for cells in rows for name in cells])
        if not columns.labels:
            raise DsmError("WordNet has none of the corpus's terms. It holds English words, without tags.")
        data = np.array([cell for cells in rows for cell in cells.values()], np.float32)
        matrix = csr(data, columns.ids, offsets_of(list(map(len, rows))), len(columns.labels))
        return Space(matrix.sorted_indices(), vocabulary.rows, Axis(columns.labels))

    def _likeness(self, ancestor: Any, steps: int) -> float:
        return 1 / (1 + steps / (1 if self.method == "path" else 2 * (int(ancestor.max_depth()) + 1)))
