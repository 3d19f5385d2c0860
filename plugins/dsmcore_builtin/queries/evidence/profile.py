"""One word at a glance."""

from typing import Annotated, Any

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import lookup, split_tag, stored_model
from dsmcore_builtin.queries.evidence.counts import count_legend, count_of
from dsmcore_builtin.queries.evidence.features import (
    feature_legend,
    feature_space,
    filled,
    has_features,
    why_no_features,
)
from dsmcore_builtin.queries.options import CountOption, MetricOption, at_least
from dsmcore_builtin.shared.sums import largest


class Profile(Report):
    """What a model knows of one word. A field is absent if the model cannot tell it."""

    word: str
    """The word as the model spells it."""
    frequency: int
    """How often the corpus has it."""
    rank: int
    """Its place by frequency, from 1."""
    per_million: float
    """Its frequency in a million tokens."""
    documents: int
    """How many documents have it."""
    total_count: float
    """The sum of its row, in a model of ready counts that has no frequencies."""
    features: Table
    """Its strongest features, with their counts and scores."""
    neighbours: Table
    """The words closest to it."""
    senses: Table
    """Its senses in WordNet, if they were asked for."""


def profile(
    model: Model,
    word: str,
    *,
    n: CountOption = 10,
    metric: MetricOption = None,
    wordnet: Annotated[bool, "Add the word's WordNet senses, and each neighbour's relation to it."] = False,
) -> Profile:
    """Show a word's frequency, its strongest features with their counts and scores, and its neighbours."""
    at_least(1, n=n)
    term = lookup(model).term(word)
    parts, notes = {"word": term, **_frequencies(model, term)}, [*feature_legend(model), *count_legend(model)]
    if has_features(model):
        parts["features"] = _strongest(model, term, n)
    else:
        notes = [why_no_features(model)]
    # A mistaken metric is an error, whereas a word with no neighbours is a finding.
    lookup(model).scorer(metric)
    try:
        parts["neighbours"] = model.neighbours(term, n, metric=metric)
    except DsmError as error:
        notes.append(str(error))
    if wordnet:
        parts |= _from_wordnet(term, parts.get("neighbours"))
    return Profile(f"Profile of {term}", parts, notes)


def _from_wordnet(term: str, neighbours: Table | None) -> dict[str, Table | None]:
    from dsmcore_builtin.shared import wordnet

    word = split_tag(term)[0]

    def sense_row(sense: Any) -> tuple[Any, ...]:
        synonyms = [name for name in sense.lemma_names() if name.lower() != word.lower()]
        hypernyms = [parent.lemma_names()[0] for parent in wordnet.parents(sense)]
        return sense.name(), sense.definition(), synonyms, hypernyms

    senses = list(map(sense_row, wordnet.senses_of(word)))
    notes = [] if senses else [f"WordNet has no {word!r}."]
    if neighbours:
        rows = ((*row, wordnet.relation(word, split_tag(row[0])[0])) for row in neighbours)
        neighbours = Table((*neighbours.columns, "relation"), rows, neighbours.title)
    table = Table(("sense", "definition", "synonyms", "hypernyms"), senses, "Senses in WordNet", notes)
    return {"neighbours": neighbours, "senses": table}


def _frequencies(model: Model, term: str) -> dict[str, Any]:
    axis = model.vocabulary.types if stored_model(model).has("vocabulary") else model.space.rows
    row = axis.labels.position(term)
    if row is None:
        axis, row = model.space.rows, lookup(model).row(term)
    if axis.frequencies is None:
        total = None if axis.totals is None else float(axis.totals[row])
        return {} if total is None else {"total_count": int(total) if total.is_integer() else total}
    frequency = axis.frequencies[row]
    facts = {"frequency": frequency, "rank": (axis.frequencies > frequency).sum() + 1}
    if axis is not model.space.rows:
        facts["per_million"] = 1e6 * frequency / axis.frequencies.sum()
    if axis.document_frequencies is not None:
        facts["documents"] = axis.document_frequencies[row]
    return facts


def _strongest(model: Model, term: str, n: int) -> Table:
    space = feature_space(model)
    columns, scores = filled(space, term)
    best = largest(scores, n)
    features = space.features.take(columns[best])
    rows = zip(features, (count_of(model, term, feature) for feature in features), scores[best], strict=True)
    title = f"Strongest features, of {len(columns):,}"
    return Table(("feature", "count", "score"), rows, title, decimals={"count": 2})
