"""From a query's options to a study, and what a reader must be told about it."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, TypeAlias

import numpy as np

from dsmcore import Model, load
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, lookup, stored_model
from dsmcore_builtin.shared.sums import largest
from dsmcore_builtin.shared.text.occurrences import type_named
from dsmcore_builtin.shared.usage.design import FEWEST, Design
from dsmcore_builtin.shared.usage.study import Study, Usage

ComparedOption: TypeAlias = Annotated[
    str, "Compare the groups that this column of the documents' metadata makes."
]
ControlOption: TypeAlias = Annotated[Sequence[str], "Hold this column fixed: categories, numbers or dates."]
ClusterOption: TypeAlias = Annotated[
    str | None, "The column of the independent units, such as the speaker.  [default: the document]"
]
VectorsOption: TypeAlias = Annotated[Model | str | None, "Borrow the vectors of this model."]
_GOOD_COVERAGE = 0.8
_NUMERAL = re.compile(r"\W*\d[\d\W]*")
_NAMED, _MANY_CLUSTERS = 6, 30


def study_of(
    model: Model,
    groups: Groups,
    control: Sequence[str] = (),
    cluster: str | None = None,
    vectors: Model | str | None = None,
) -> Study:
    """The study that a query's options ask for."""
    lender = None if vectors is None else load(vectors, stored_model(model).store)
    return Study.of_model(model, Design.of(model.corpus, groups, control, cluster), lender)


def types_of(model: Model, words: Sequence[str]) -> Array:
    """The corpus's types for some words, each once. A word may be too rare to have a vector itself."""
    types, found = model.vocabulary.types.labels, []
    for word in words:
        known = type_named(model, word) if isinstance(word, str) else None
        if not known and isinstance(word, str) and len(word.split()) > 1:
            recipe = f"term: [{{type: phrases, list: [{word!r}]}}]"
            raise DsmError(
                f"{word!r} is not one term of {model.name!r}. To make it one, build with {recipe}."
            )
        found.append(types.position(known or lookup(model).term(word)))
    if None in found:
        raise DsmError(f"The corpus of {model.name!r} does not have {words[found.index(None)]!r}.")
    return np.array(list(dict.fromkeys(found)), np.int64)


def commonest(model: Model, study: Study, limit: int) -> Array:
    """The types to rank. Numerals are left out, or page and paragraph numbers would lead."""
    types = largest(
        study.counts * (model.vocabulary.is_target & (study.counts >= 2 * FEWEST)), len(study.counts)
    )
    words = types[[not _NUMERAL.fullmatch(term) for term in study.uses.types.take(types)]]
    return (words if len(words) else types)[: limit or None]


def study_notes(study: Study) -> Iterator[str]:
    """What was left out, held fixed and set aside."""
    design = study.design
    yield from design.notes
    if len(few := np.flatnonzero(~design.is_large)):
        yield f"Left out, with under {FEWEST} {design.unit}: {listed([design.labels[g] for g in few])}."
    if design.controls:
        kinds = (f"{c.name} as {'a curve' if c.is_number else 'categories'}" for c in design.controls)
        yield f"Held fixed: {', '.join(kinds)}."
    if design.unit == "documents":
        yield "Documents count as independent. If some share an author or source, name that as `cluster`."
    if (count := len(np.unique(design.clusters[design.groups >= 0]))) < _MANY_CLUSTERS:
        yield f"With {count} {design.unit}, only a large difference can show. Its absence proves little."
    if study.shifts.any():
        yield "The groups' language differs as a whole. That common shift is set aside."
    if study.uses.coverage < _GOOD_COVERAGE and not study.uses.encoder:
        yield f"Only {study.uses.coverage:.0%} of the text has vectors. Borrow a larger model's `vectors`."


def what_lacks(design: Design, usage: Usage) -> str | None:
    """Why a word has no figures, or why some groups have no part in them, to follow the word in a note."""
    absent, few = (
        np.flatnonzero(usage.counts == 0),
        np.flatnonzero((usage.counts > 0) & (usage.sizes < FEWEST)),
    )
    facts = [f"does not occur in {listed([design.labels[g] for g in absent])}"] if len(absent) else []
    if len(few):
        sizes = listed([f"{design.labels[g]} ({usage.sizes[g]})" for g in few])
        facts.append(f"is used by fewer than {FEWEST} {design.unit} in {sizes}")
    if usage.fit is not None:
        return f"{', and '.join(facts)}. Only the other groups are compared." if facts else None
    if (usage.sizes >= FEWEST).sum() > 1:
        alike = "of different groups that are alike in the controls" if design.controls else "to any extent"
        facts = [f"is used by too few {design.unit} {alike}"]
    return f"has no figures: it {', and '.join(facts)}."


def listed(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")
