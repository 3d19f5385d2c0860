"""Key words in context."""

import math
from typing import Annotated

from dsmcore import Model
from dsmcore.errors import UnknownWordError, did_you_mean
from dsmcore.toolkit import lookup, only_for, shown
from dsmcore_builtin.queries.evidence.cells import cell_lines
from dsmcore_builtin.queries.evidence.concordance import Concordance
from dsmcore_builtin.queries.evidence.counts import (
    context_of,
    count_legend,
    count_of,
    counted_features,
    word_of,
)
from dsmcore_builtin.queries.evidence.lines import Hit, Line, line_of
from dsmcore_builtin.queries.evidence.occurrences import evenly, finder
from dsmcore_builtin.queries.needs import has_text
from dsmcore_builtin.queries.options import at_least

_FOR_ALL = "n=0 (-n 0) shows all"


@only_for(has_text)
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
    if feature is None and (term := word if word in types else lookup(model).spell(word)) in types:
        return _occurrences(model, term, n or None)
    term = lookup(model).term(word)
    if feature is None:
        return _counted(model, term, counted_features(model, term), n or None)
    features, related = _features_meant(model, term, feature)
    found = _counted(model, term, features, n or None)
    if related:
        found.notes = (*found.notes, f"It was also counted with {_named(related)}.")
    return found


def _occurrences(model: Model, term: str, n: int | None) -> Concordance:
    """Lines spread evenly over the corpus, since its first few would all come from one place."""
    found = finder(model)
    positions = found.positions(term)
    lines = [line_of(found, Hit(position)) for position in evenly(positions, n).tolist()]
    note = f"{len(lines):,} of {len(positions):,} occurrences, spread over the corpus; {_FOR_ALL}."
    return Concordance(lines, term, [note] if len(lines) < len(positions) else [])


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
        note = f"These lines make up {in_sight:,.10g} of the count of {total:,.10g}; {_FOR_ALL}."
    used = {place[0] for feature in features if lines and (place := context_of(model, feature))}
    return Concordance(lines, f"{term} with {_named(features)}", [note, *count_legend(model, used)])


def _named(features: list[str]) -> str:
    return shown(features) if 0 < len(features) <= 6 else f"{len(features):,} features"


def _features_meant(model: Model, term: str, feature: str) -> tuple[list[str], list[str]]:
    """The cell that is named, or else all the term's features of that word; and the rest of those."""
    names, own = (feature, lookup(model).spell(feature)), counted_features(model, term)
    exact = [name for name in names if context_of(model, name)][:1]
    related = [f for f in own if f.startswith(names) and f not in exact and word_of(model, f) in names]
    if exact and (exact[0] in own or not related):
        return exact, related
    if related:
        return related, []
    raise UnknownWordError(f"{term!r} was not counted with {feature!r}.{did_you_mean(feature, own, 3)}")
