"""From a word as someone typed it to a model's row, or to the reason why it has none."""

import itertools
import reprlib
import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from dsmcore._base.arrays import Matrix, row_range, stack_rows
from dsmcore.data.labels import Labels
from dsmcore.errors import DsmError, UnknownWordError, did_you_mean
from dsmcore.model.stored import StoredModel
from dsmcore.spec.stages import make_stage
from dsmcore.stages.matching import Matcher
from dsmcore.stages.metric import Metric, MetricLike, Scorer

_SEARCHES = 16
_NO_CONTEXTS = "none of its contexts was counted, or the scalers left none."


class Lookup:
    """Leads from words to the rows and vectors of one model. A plain term is found with no stage loaded."""

    def __init__(self, model: StoredModel) -> None:
        self._model = model
        self._asked, self._scorers = itertools.count(), dict[Metric, Scorer]()
        self._installed: dict[str, list[Any]] = {}

    @cached_property
    def _fold(self) -> Callable[[str], str]:
        from dsmcore.data.spelling import Spelling  # Its tables take longer to load than a query does.

        return Spelling(**self._model.record["spelling"]).fold

    @cached_property
    def matcher(self) -> Matcher:
        """Finds the words of someone's list too, which may differ from the terms in case or suffix."""
        # With no cycle of references, a model that is dropped unmaps its files at once.
        return Matcher(self._model.space, weakref.proxy(self))

    def spell(self, word: str) -> str:
        """The term that the corpus would have had for a word."""
        word = self._fold(word)
        for stage in self._stages("term"):
            word = stage.spell(word)
        return self.own(word) if self._stems else word

    def own(self, term: str) -> str:
        """The model's own string for a term, which is never read as a typed word. See `meant`."""
        row = self._position(term)
        return term if row is None else self._model.space.terms[row]

    def find(self, word: str) -> int | None:
        """The row of a term, or of a word once it is spelled as the corpus was. None if it has none."""
        if not isinstance(word, str):
            raise DsmError(f"A word must be text, not {reprlib.repr(word)}.")
        row = self._position(word)
        if row is None:
            return self._position(self.spell(word))
        return row if (meant := self.meant(word)) == word else self._position(meant)

    def meant(self, word: str) -> str:
        """The term that is meant by a word that is spelled like one.

        `animal` is the stem of `animalic`, but whoever types it means `anim`. The model's own string objects,
        as results and `model.terms` give them, stand for themselves, so that a term can be handed back.
        """
        if (stem := self._stems.get(word, word)) == word:
            return word
        model = self._model
        owned = model.space.terms, model.vocabulary.types.labels if model.has("vocabulary") else Labels()
        is_own = any(labels[labels.position(word) or 0] is word for labels in owned if word in labels)
        return word if is_own else self.own(stem)

    @cached_property
    def _stems(self) -> Mapping[str, str]:
        if not self._model.spec.get("term"):
            return {}
        from dsmcore.model.stems import stored_stems

        try:
            return stored_stems(self._model, self._model.stages("term"))
        except DsmError:  # The stage's plugin is gone.
            return {}

    def row(self, word: str) -> int:
        """Like `find`, but an unknown word is an error that says why."""
        row = self.find(word)
        if row is None:
            raise UnknownWordError(self._why_unknown(word))
        return row

    def term(self, word: str) -> str:
        """The term whose row a word has. An unknown word is an error that says why."""
        return self._model.space.terms[self.row(word)]

    def vector(self, word: str) -> Matrix:
        """A word's vector, as a matrix of one row."""
        if self.find(word) is None and (made := self.unseen(word)) is not None:
            return made
        row = self.row(word)
        return row_range(self._model.space.matrix, row, row + 1)

    def unseen(self, word: str) -> Matrix | None:
        """A matrix of one row for a word that the corpus lacks, if a reducer or learner makes one."""
        reducers = (stage for stage in self._stages("reducer") if stage.kind == "reducer")
        as_learned = not (self._model.spec.get("reducer") or self._model.spec.get("scalers"))
        stages = [*reducers, *(self._stages("learner") if as_learned else ())]
        made = (stage.unseen(self._model.space, self.spell(word)) for stage in stages)
        return next((vector[np.newaxis] for vector in made if vector is not None), None)

    def scorer(self, metric: MetricLike = None) -> Scorer:
        """Return what scores vectors against the model's rows, under its own metric or another."""
        chosen = self._model.metric if metric is None else make_stage("metric", metric)
        if chosen not in self._scorers:
            chosen.check_vectors(self._model.space)
            self._scorers[chosen] = chosen.scorer(self._model.space)
        return self._scorers[chosen]

    def placed(self, words: Sequence[str], metric: MetricLike = None) -> Matrix:
        """The vectors of some words, or an error for the first that the metric cannot compare."""
        vectors, scorer = stack_rows([self.vector(word) for word in words]), self.scorer(metric)
        for index in np.flatnonzero(~scorer.places(vectors)).tolist():
            learner = self._model.spec.get("learner")
            raise DsmError(
                f"The vector of {words[index]!r} is all zero, so {scorer.metric.name} cannot compare it: "
                + (f"the learner {learner['type']!r} has nothing on it." if learner else _NO_CONTEXTS)
            )
        return vectors

    def _position(self, term: str) -> int | None:
        """A term's row. The first few look-ups search, which costs a one-off query less than an index."""
        if next(self._asked) >= _SEARCHES:
            return self._model.space.terms.position(term)
        try:
            return self._model.space.terms.index(term)
        except ValueError:
            return None

    def _stages(self, key: str) -> list[Any]:
        """The stages under a key of the spec, or none if their plugin is gone."""
        from dsmcore.model.stems import term_stages  # A plain term is found without it.

        if key not in self._installed:
            try:
                self._installed[key] = term_stages(self._model) if key == "term" else self._model.stages(key)
            except DsmError:
                self._installed[key] = []
        return self._installed[key]

    def _why_unknown(self, word: str) -> str:
        model, term = self._model, self.spell(word)
        message = f"{word!r} is not in the model {model.name!r}."
        seen = model.vocabulary.types.labels.position(term) if model.has("vocabulary") else None
        if seen is not None:
            count = int(model.vocabulary.frequencies[seen])
            reasons = "".join(f", but {s.why_dropped(term, count)}" for s in self._stages("vocabulary"))
            message += f" The corpus has it {count:,} time{'s' * (count != 1)}{reasons}."
        return message + did_you_mean(term, model.space.terms, 3)
