"""From a word as someone typed it to a model's row, or to the reason why it has none."""

import itertools
import reprlib
import weakref
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from dsmcore._base.arrays import Matrix, row_range
from dsmcore.data.spelling import Spelling
from dsmcore.errors import DsmError, UnknownWordError, did_you_mean
from dsmcore.model.stems import term_stages

if TYPE_CHECKING:
    from dsmcore.model import Model

_SEARCHES = 16


class Lookup:
    """A word that is a term as it stands is found without loading any stage."""

    def __init__(self, model: "Model") -> None:
        self._model: Model = weakref.proxy(model)  # A model that is dropped then unmaps its files at once.
        self._spelling = Spelling(**model.record["spelling"])
        self._stages, self._asked = cache(self._installed), itertools.count()

    def spell(self, word: str) -> str:
        word = self._spelling.fold(word)
        for stage in self._stages("term"):
            word = stage.spell(word)
        return word

    def find(self, word: str) -> int | None:
        if not isinstance(word, str):
            raise DsmError(f"A word must be text, not {reprlib.repr(word)}.")
        row = self._position(word)
        return self._position(self.spell(word)) if row is None else row

    def row(self, word: str) -> int:
        row = self.find(word)
        if row is None:
            raise UnknownWordError(self._why_unknown(word))
        return row

    def vector(self, word: str) -> Matrix:
        if self.find(word) is None and (made := self.unseen(word)) is not None:
            return made
        row = self.row(word)
        return row_range(self._model.vectors, row, row + 1)

    def unseen(self, word: str) -> Matrix | None:
        reducers = (stage for stage in self._stages("reducer") if stage.kind == "reducer")
        as_learned = not (self._model.spec.get("reducer") or self._model.spec.get("scalers"))
        stages = [*reducers, *(self._stages("learner") if as_learned else ())]
        made = (stage.unseen(self._model.space, self.spell(word)) for stage in stages)
        return next((vector[np.newaxis] for vector in made if vector is not None), None)

    def _position(self, term: str) -> int | None:
        """The first few look-ups search the terms, which costs a one-off query less than indexing them."""
        if next(self._asked) >= _SEARCHES:
            return self._model.terms.position(term)
        try:
            return self._model.terms.index(term)
        except ValueError:
            return None

    def _installed(self, key: str) -> list[Any]:
        """The stages under a key of the spec, or none if their plugin is gone."""
        try:
            return term_stages(self._model) if key == "term" else self._model.stages(key)
        except DsmError:
            return []

    def _why_unknown(self, word: str) -> str:
        model, term = self._model, self.spell(word)
        message = f"{word!r} is not in the model {model.name!r}."
        seen = model.vocabulary.types.labels.position(term) if model.has("vocabulary") else None
        if seen is not None:
            count = int(model.vocabulary.frequencies[seen])
            reasons = "".join(f", but {s.why_dropped(term, count)}" for s in self._stages("vocabulary"))
            message += f" The corpus has it {count:,} time{'s' * (count != 1)}{reasons}."
        return message + did_you_mean(term, model.terms, 3)
