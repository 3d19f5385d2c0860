"""What `trend`, `axis` and `weat` share: a study that compares nothing, and the words to measure by."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

import numpy as np

from dsmcore import Model, load
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, stored_model
from dsmcore_builtin.queries.usage.studies import types_of
from dsmcore_builtin.shared.text.occurrences import type_named
from dsmcore_builtin.shared.usage.design import Design
from dsmcore_builtin.shared.usage.study import Study
from dsmcore_builtin.shared.usage.vectors import UseVectors

UsesOption: TypeAlias = Annotated[bool, "Measure the words' uses in the text, which gives 95% intervals."]


class _PlainStudy(Study):
    """A study for a `Gauge`, which measures each group by itself. So one group is enough."""

    @classmethod
    def of(cls, design: Design, uses: UseVectors) -> Study:
        shifts = np.zeros((len(design.labels), uses.words.shape[1]))
        return Study(design, uses, shifts[0], shifts, 0)


def plain_study(model: Model, groups: Groups, cluster: str | None, vectors: Model | str | None) -> Study:
    """The study that the options of `axis` or `weat` ask for."""
    lender = None if vectors is None else load(vectors, stored_model(model).store)
    return _PlainStudy.of_model(model, Design.of(model.corpus, groups, (), cluster), lender)


def vectors_of(model: Model, study: Study, words: Sequence[str]) -> dict[str, Array]:
    """Each word's term, with its vector in the space of the uses."""
    types, uses = types_of(model, words), study.uses
    terms = uses.types.take(types)
    for term, row in zip(terms, uses.rows[types], strict=True):
        if row < 0 or not uses.words[row].any():
            advice = "Name a commoner word, or borrow the `vectors` of a model that has it."
            raise DsmError(f"{term!r} has no vector, so nothing can be measured against it. {advice}")
    return dict(zip(terms, uses.words[uses.rows[types]], strict=True))


def type_of(model: Model, word: str) -> int | None:
    """A word's place among the corpus's types, or None if the corpus lacks it."""
    term = type_named(model, word)
    return None if term is None else model.vocabulary.types.labels.position(term)
