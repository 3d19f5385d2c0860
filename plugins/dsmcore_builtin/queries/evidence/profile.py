"""One word at a glance."""

from typing import Annotated, Any

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import lookup, split_tag, stored_model
from dsmcore_builtin.queries.evidence.concordance import Concordance
from dsmcore_builtin.queries.evidence.explaining.account import Account, Condensed, account_of
from dsmcore_builtin.queries.evidence.explaining.reasons import Reasons
from dsmcore_builtin.queries.evidence.features import (
    feature_space,
    filled,
    has_features,
    unit_vector,
    why_no_features,
)
from dsmcore_builtin.queries.evidence.matching import Node, term_node
from dsmcore_builtin.queries.evidence.parts import Part, part_of
from dsmcore_builtin.queries.options import MetricOption, WhereOption, at_least

_QUOTED, _NEIGHBOURS, _FEATURES = 5, 10, 20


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
    groups: Table
    """Its features in groups: the `kind`, `part` of the whole, `size` and named `features` of each."""
    features: Table
    """The features that are named, with their counts in the text and their scores in the model."""
    lines: Concordance
    """Quotations for the leading features."""
    neighbours: Table
    """The words closest to it."""
    senses: Table
    """Its senses in WordNet, if they were asked for."""


class _Shown(Condensed, Profile):
    pass


def profile(
    model: Model,
    word: str,
    *,
    where: WhereOption = None,
    n: Annotated[int | None, "How many features and neighbours to name.  [default: 20 and 10]"] = None,
    metric: MetricOption = None,
    wordnet: Annotated[bool, "Add the word's WordNet senses, and each neighbour's relation to it."] = False,
) -> Profile:
    """Show a word's frequency, its typical contexts with their counts and lines, and its neighbours.

    `where` chooses the documents that counts and lines come from. Scores and neighbours do not change.
    """
    at_least(1, n=1 if n is None else n)
    term, part = lookup(model).term(word), part_of(model, where)
    node = term_node(model, term).within(part) if part or has_features(model) else Node(term)
    parts = {"word": term, **(_frequencies(model, term) if part is None else _in_part(node, part))}
    contexts = None
    if has_features(model):
        account, features = _features(model, node, part, n or _FEATURES)
        parts |= {**account.groups, "features": features, **account.lines}
        notes, contexts = account.notes, account.shown
    else:
        notes = [why_no_features(model)]
    # A mistaken metric is an error, whereas a word with no neighbours is a finding.
    lookup(model).scorer(metric)
    try:
        parts["neighbours"] = model.neighbours(term, n or _NEIGHBOURS, metric=metric)
    except DsmError as error:
        notes.append(str(error))
    if wordnet:
        parts |= _from_wordnet(term, parts.get("neighbours"))
    notes += ["A part is a group's share of the word's row, by the squares of its scores."] * bool(contexts)
    found = _Shown(f"Profile of {term}", parts, notes)
    if contexts:
        kept = {name: value for name, value in parts.items() if name != "features"}
        found.view = Report(found.title, kept | {"groups": contexts}, notes)
    return found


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


def _in_part(node: Node, part: Part) -> dict[str, Any]:
    frequencies = part.frequencies
    return {
        "frequency": len(node),
        **({"rank": (frequencies > len(node)).sum() + 1} if len(node) else {}),
        "per_million": 1e6 * len(node) / max(frequencies.sum(), 1),
        "documents": len(np.unique(part.found.documents(node.starts))),
    }


def _features(model: Model, node: Node, part: Part | None, n: int) -> tuple[Account, Table]:
    reasons = Reasons.of(model, [node], part, unit_vector(model, node.name).clip(0) ** 2)
    account = account_of(reasons, n, min(n, _QUOTED), f"Typical contexts, of {len(reasons.columns):,}")
    scores = np.bincount(*filled(feature_space(model), node.name))[reasons.columns[account.named]]
    rows = zip(reasons.names(account.named), *reasons.counts[:, account.named], scores, strict=True)
    columns = "feature", *["count"] * reasons.is_counted, "score"
    return account, Table(columns, rows, f"Strongest features, of {len(reasons.columns):,}")
