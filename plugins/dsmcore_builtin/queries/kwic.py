"""Key words in context."""

import math
from typing import Annotated

from dsmcore.errors import UnknownWordError, did_you_mean
from dsmcore.model import Model
from dsmcore.results import shown
from dsmcore_builtin.evidence.cells import cell_lines
from dsmcore_builtin.evidence.concordance import Concordance
from dsmcore_builtin.evidence.features import count_of, counted_features, find_cell
from dsmcore_builtin.evidence.limits import at_least
from dsmcore_builtin.evidence.lines import Hit, Line, line_of
from dsmcore_builtin.evidence.occurrences import evenly, finder


def kwic(
    model: Model,
    word: str,
    feature: str | None = None,
    *,
    n: Annotated[int, "How many lines to show; 0 for all."] = 20,
) -> Concordance:
    """Show a word in the corpus or, with a feature, the very occurrences that were counted in their cell."""
    at_least(0, n=n)
    types = finder(model).vocabulary.types.labels
    if feature is None and (term := word if word in types else model.spell(word)) in types:
        return _occurrences(model, term, n or None)
    term = model.terms[model.row(word)]
    features = counted_features(model, term) if feature is None else _features_meant(model, term, feature)
    return _counted(model, term, features, n or None)


def _occurrences(model: Model, term: str, n: int | None) -> Concordance:
    """Lines spread evenly over the corpus, since its first few would all come from one place."""
    found = finder(model)
    positions = found.positions(term)
    lines = [line_of(found, Hit(position)) for position in evenly(positions, n).tolist()]
    sample = [f"{len(lines):,} of {len(positions):,} occurrences, spread over the corpus; -n 0 shows all."]
    return Concordance(lines, term, sample if len(lines) < len(positions) else [])


def _counted(model: Model, term: str, features: list[str], n: int | None) -> Concordance:
    lines: list[Line] = []
    for done, feature in enumerate(features):
        if n is None or len(lines) < n:
            fair_part = n and math.ceil((n - len(lines)) / (len(features) - done))
            lines += cell_lines(model, term, feature, fair_part)
    total = sum(count_of(model, term, feature) or 0 for feature in features)
    in_sight = math.fsum(line.count or 0 for line in lines)
    if not lines:
        note = "They were never counted together."
    elif math.isclose(in_sight, total):
        note = f"These are all the occurrences behind the count of {total:,.10g}."
    else:
        note = f"These lines make up {in_sight:,.10g} of the count of {total:,.10g}; -n 0 shows all."
    named = shown(features) if len(features) <= 6 else f"{len(features):,} features"
    return Concordance(lines, f"{term} with {named}", [note])


def _features_meant(model: Model, term: str, feature: str) -> list[str]:
    """The feature itself or, for a bare word in a structured model, the term's features of that word."""
    spelled = model.spell(feature)
    for candidate in feature, spelled:
        if find_cell(model, term, candidate):
            return [candidate]
    own = counted_features(model, term)
    if structured := [f for f in own if f.startswith(spelled) and not f[len(spelled) :][:1].isalnum()]:
        return structured
    raise UnknownWordError(f"{term!r} was not counted with {feature!r}.{did_you_mean(feature, own, 3)}")
