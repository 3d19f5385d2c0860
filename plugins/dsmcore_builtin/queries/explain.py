"""Why two words are close."""

import re
from typing import Annotated, Any

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.model import Model
from dsmcore.queries import CountOption, MetricOption
from dsmcore.results import Report, Table, shown
from dsmcore.values.arrays import Array
from dsmcore_builtin.evidence.cells import cell_lines
from dsmcore_builtin.evidence.concordance import Concordance
from dsmcore_builtin.evidence.features import (
    count_of,
    feature_legend,
    feature_space,
    has_features,
    largest,
    unit_row,
    why_no_features,
)
from dsmcore_builtin.evidence.limits import at_least


def explain(
    model: Model,
    a: str,
    b: str,
    *,
    n: CountOption = 10,
    lines: Annotated[int, "For how many shared features to quote the corpus."] = 4,
    metric: MetricOption = None,
) -> Report:
    """Show the features that make two words close, those that set them apart, and lines from the corpus.

    With x and y the words' rows at length one, a feature's share of the cosine is xy, and its share of
    what is missing from a cosine of 1 is (x − y)² / 2.
    """
    at_least(1, n=n)
    at_least(0, lines=lines)
    a, b = model.terms[model.row(a)], model.terms[model.row(b)]
    chosen = model.scorer(metric).metric.name
    parts: dict[str, Any] = {"metric": chosen, "similarity": model.similarity(a, b, metric=metric)}
    x, y = _unit_vector(model, a), _unit_vector(model, b)
    shares, gaps = x * y, np.sign(abs(x) - abs(y)) * (x - y) ** 2 / 2
    parts["sum_of_shares"] = shares.sum()
    parts["shared"] = shared = _table(model, a, b, shares, n, "What they share")
    parts["shares_not_listed"] = float(shares.sum() - sum(shared.column("share")))
    shared.title += f": {len(shared)} of {np.count_nonzero(shares):,}"
    parts["only_a"] = _table(model, a, b, gaps, (n + 1) // 2, f"What sets {a} apart")
    parts["only_b"] = _table(model, a, b, -gaps, (n + 1) // 2, f"What sets {b} apart")
    notes = [*_exactness(model, chosen, shares.sum()), *feature_legend(model)]
    if lines and has_features(model):
        try:
            parts["lines"] = _quotations(model, a, b, _quotable(shared, (a, b), lines))
        except DsmError as error:
            notes.append(f"There are no lines. {error}")
    return Report(f"Evidence on {a} and {b}", parts, notes)


def _unit_vector(model: Model, term: str) -> Array:
    space = feature_space(model)
    columns, numbers = unit_row(space, term)
    return np.bincount(columns, numbers, len(space.columns)).astype(np.float64)


def _table(model: Model, a: str, b: str, shares: Array, n: int, title: str) -> Table:
    best = largest(shares, n)
    rows = list(zip(feature_space(model).features.take(best), shares[best], strict=True))
    if not has_features(model) or not model.has("counts"):
        return Table(("feature" if has_features(model) else "dimension", "share"), rows, title)
    counted = [(f, share, count_of(model, a, f), count_of(model, b, f)) for f, share in rows]
    headings = "feature", "share", f"with {a}", f"with {b}"
    decimals = {"share": 4, "count_a": 2, "count_b": 2}
    return Table(
        ("feature", "share", "count_a", "count_b"), counted, title, headings=headings, decimals=decimals
    )


def _quotable(shared: Table, terms: tuple[str, str], n: int) -> list[str]:
    """The best attested features, since a rare one can owe its share to chance. The two words come last."""
    ranked = sorted(shared, key=lambda row: (re.split("[-@]", row[0])[0] in terms, -min(row[2:], default=0)))
    return [row[0] for row in ranked[:n]]


def _quotations(model: Model, a: str, b: str, features: list[str]) -> Concordance:
    found = [
        line for f in features for term in dict.fromkeys((a, b)) for line in cell_lines(model, term, f, 1)
    ]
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
