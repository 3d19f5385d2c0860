"""Why two words are close."""

from typing import Annotated, Any

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, lookup, shown, stored_model
from dsmcore_builtin.queries.evidence.cells import cell_lines
from dsmcore_builtin.queries.evidence.concordance import Concordance
from dsmcore_builtin.queries.evidence.counts import count_legend, count_of, word_of
from dsmcore_builtin.queries.evidence.features import (
    ATTESTED,
    feature_legend,
    feature_space,
    has_features,
    leading,
    unit_row,
    well_attested,
    why_no_features,
)
from dsmcore_builtin.queries.evidence.occurrences import finder
from dsmcore_builtin.queries.options import CountOption, MetricOption, at_least


class Explanation(Report):
    """The features behind the similarity of two words."""

    metric: str
    """The name of the metric."""
    similarity: float
    """The words' similarity under that metric."""
    sum_of_shares: float
    """The cosine of their rows before any reduction."""
    shared: Table
    """The features with the largest shares of that cosine."""
    shares_not_listed: float
    """What all other features add up to."""
    only_a: Table
    """The features that set the first word apart."""
    only_b: Table
    """The features that set the second word apart."""
    lines: Concordance
    """Quotations for shared features. Absent if the model has no text or no features."""


def explain(
    model: Model,
    a: str,
    b: str,
    *,
    n: CountOption = 10,
    lines: Annotated[int, "For how many shared features to quote the corpus."] = 4,
    metric: MetricOption = None,
) -> Explanation:
    """Show the features that make two words close, those that set them apart, and lines from the corpus.

    With x and y the words' rows at length one, a feature's share of the cosine is xy, and its share of
    what is missing from a cosine of 1 is (x − y)² / 2.
    """
    at_least(1, n=n)
    at_least(0, lines=lines)
    a, b = map(lookup(model).term, (a, b))
    chosen = lookup(model).scorer(metric).metric.name
    parts: dict[str, Any] = {"metric": chosen, "similarity": model.similarity(a, b, metric=metric)}
    x, y = _unit_vector(model, a), _unit_vector(model, b)
    shares, gaps = x * y, np.sign(abs(x) - abs(y)) * (x - y) ** 2 / 2
    parts["sum_of_shares"] = shares.sum()
    of_a, of_b = well_attested(model, a), well_attested(model, b)
    parts["shared"] = shared = _table(model, a, b, shares, leading(shares, of_a & of_b, n), "What they share")
    parts["shares_not_listed"] = float(shares.sum() - sum(shared.column("share")))
    shared.title += f": {len(shared)} of {np.count_nonzero(shares):,}"
    for key, term, own, attested in (("only_a", a, gaps, of_a), ("only_b", b, -gaps, of_b)):
        parts[key] = _table(model, a, b, own, leading(own, attested, (n + 1) // 2), f"What sets {term} apart")
    notes = _exactness(model, chosen, shares.sum())
    notes += [] if (of_a & of_b).all() else [f"Features with counts of {ATTESTED} or more are listed first."]
    notes += [*feature_legend(model), *count_legend(model)] if has_features(model) else []
    if lines and has_features(model):
        try:
            finder(model)
            parts["lines"] = _quotations(model, a, b, _quotable(model, shared, (a, b))[:lines])
        except DsmError as error:
            notes.append(f"There are no lines. {error}")
    return Explanation(f"Evidence on {a} and {b}", parts, notes)


def _unit_vector(model: Model, term: str) -> Array:
    space = feature_space(model)
    columns, numbers = unit_row(space, term)
    return np.bincount(columns, numbers, len(space.columns)).astype(np.float64)


def _table(model: Model, a: str, b: str, shares: Array, best: Array, title: str) -> Table:
    rows = list(zip(feature_space(model).features.take(best), shares[best], strict=True))
    if not has_features(model) or not stored_model(model).has("counts"):
        return Table(("feature" if has_features(model) else "dimension", "share"), rows, title)
    counted = [(f, share, count_of(model, a, f), count_of(model, b, f)) for f, share in rows]
    columns, decimals = ("feature", "share", "count_a", "count_b"), {"share": 4, "count_a": 2, "count_b": 2}
    headings = "feature", "share", f"with {a}", f"with {b}"
    return Table(columns, counted, title, headings=headings, decimals=decimals)


def _quotable(model: Model, shared: Table, terms: tuple[str, str]) -> list[str]:
    """The shared features to quote, one for each word. The two terms, and rare features, come last."""
    words = {row[0]: word_of(model, row[0]) for row in shared}
    ranked = sorted(shared, key=lambda row: (words[row[0]] in terms, -min([*row[2:], ATTESTED])))
    by_word = dict[str, str]()
    for feature, *_ in ranked:
        by_word.setdefault(words[feature], feature)
    return list(by_word.values())


def _quotations(model: Model, a: str, b: str, features: list[str]) -> Concordance:
    found = [line for f in features for t in dict.fromkeys((a, b)) for line in cell_lines(model, t, f, 1)]
    return Concordance(found, "In the corpus", [] if found else ["They were counted with no common feature."])


def _exactness(model: Model, metric: str, total: float) -> list[str]:
    notes = [] if has_features(model) else [why_no_features(model)]
    if feature_space(model) is not model.space:
        return [
            f"Exact: the similarity, the counts, and that the shares add up to {shown(float(total))}, "
            "the cosine before reduction.",
            "Approximate: the shares as an account of the similarity. "
            "Reduction also credits features that are alike without being the same.",
        ]
    if metric == "cosine":
        return [*notes, "Exact: the shares add up to the similarity."]
    return [*notes, f"Exact: the shares add up to the cosine. For {metric} they are only a guide."]
