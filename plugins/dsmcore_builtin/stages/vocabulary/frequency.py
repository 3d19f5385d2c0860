"""The vocabulary by frequency, part of speech and word lists."""

from collections.abc import Mapping
from typing import Literal, Self

import numpy as np
from attrs import evolve, fields_dict, frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Axis, Corpus, Counts, Selector, Vocabulary, param
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.sizes import suited_to
from dsmcore_builtin.shared.word_lists import stop_list_environment, stop_words_for
from dsmcore_builtin.stages.vocabulary.census import Census, count_terms
from dsmcore_builtin.stages.vocabulary.choice import Choice


@frozen
class Frequency(Choice, Selector):
    """Keeps the terms that meet all criteria. Among equally frequent ones, the first by code point wins.

    The criteria hold for targets and features alike, except where `targets` or `features` sets its own.
    """

    name = "frequency"

    min_count: int | Literal["auto"] = param(  # type: ignore[assignment]  # `for_size` leaves a number.
        1, "Drop terms seen fewer times than this. `auto` follows the corpus's size.", at_least=1
    )
    targets: Choice | None = param(None, "Any of min_count, max_size, pos, words, stop_words, for rows only.")
    features: Choice | None = param(None, "The same for columns only.")
    keep_places: bool = param(False, "Removed words still take up a place in a window.")
    min_nonzero: int | None = param(
        None, "After counting, drop rows and columns with fewer cells, until none is left.", at_least=1
    )

    def for_language(self, language: str | None) -> Self:
        targets, features = (
            own and evolve(own, stop_words=stop_words_for(own.stop_words, language))
            for own in (self.targets, self.features)
        )
        stop_words = stop_words_for(self.stop_words, language)
        return evolve(self, stop_words=stop_words, targets=targets, features=features)

    def for_size(self, tokens: int | None) -> Self:
        return evolve(self, min_count=suited_to(tokens).min_count) if self.min_count == "auto" else self

    def environment(self) -> Mapping[str, str]:
        return stop_list_environment(*(self._choice(own).stop_words for own in (self.targets, self.features)))

    def needs(self) -> tuple[str, ...]:
        return ("pos",) if self._choice(self.targets).pos or self._choice(self.features).pos else ()

    def select(self, corpus: Corpus) -> Vocabulary:
        types, type_of = count_terms(corpus)
        if not len(types):
            raise DsmError("The corpus has no terms, only punctuation or text that the spec leaves out.")
        assert types.frequencies is not None
        census = Census(types.labels, types.frequencies, corpus, type_of)
        rows, columns = self._choice(self.targets), self._choice(self.features)
        targets = rows.among(census, "terms" if rows == columns else "targets")
        features = targets if rows == columns else columns.among(census, "features")
        holds_place = targets | features | self.keep_places
        return Vocabulary(types, type_of, holds_place, targets, features, len(corpus.documents))

    def narrow(self, counts: Counts) -> Counts:
        def kept(axis: Axis, own: Choice | None, what: str) -> Array | None:
            assert axis.totals is not None
            mask = self._choice(own).among(Census(axis.labels, axis.totals), what)
            return None if mask.all() else np.flatnonzero(mask)

        return counts.take(
            kept(counts.rows, self.targets, "targets"), kept(counts.columns, self.features, "features")
        )

    def prune(self, counts: Counts) -> Counts:
        if not self.min_nonzero:
            return counts
        from dsmcore_builtin.stages.vocabulary.kernels import dense_core

        by_row, by_column = counts.cells, counts.cells.tocsc()
        kept = dense_core(
            by_row.indptr, by_row.indices, by_column.indptr, by_column.indices, self.min_nonzero
        )
        if not kept.any():
            problem = f"no rows and columns keep {self.min_nonzero} cells each. Lower it, or add text."
            raise DsmError(f"Nothing is left after pruning by `vocabulary.min_nonzero`: {problem}")
        return counts.take(*map(np.flatnonzero, np.split(kept, [len(counts.rows)])))

    def for_counting(self) -> list[str]:
        return [key for key in ("targets", "features", "keep_places", "min_nonzero") if getattr(self, key)]

    def why_dropped(self, term: str, frequency: int) -> str:
        choice = self._choice(self.targets)
        if choice.min_count and frequency < choice.min_count:
            return f"`vocabulary.min_count` is {choice.min_count}"
        reasons = {
            "`vocabulary.words` does not list it": choice.words,
            "it is among `vocabulary.stop_words`": choice.stop_words,
            "its usual tag is not in `vocabulary.pos`": choice.pos,
            f"`vocabulary.max_size` keeps only the {choice.max_size or 0:,} commonest": choice.max_size,
            f"`vocabulary.min_nonzero` asks for {self.min_nonzero} cells": self.min_nonzero,
        }
        return ", or ".join(filter(reasons.get, reasons)) or "the context gives it no row"

    def _choice(self, own: Choice | None) -> Choice:
        shared = Choice(**{key: getattr(self, key) for key in fields_dict(Choice)})
        stated = {key: getattr(own, key, None) for key in fields_dict(Choice)}
        return evolve(shared, **{key: value for key, value in stated.items() if value is not None})
