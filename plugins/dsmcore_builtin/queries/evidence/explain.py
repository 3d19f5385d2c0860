"""Why two words are close."""

from typing import Annotated, Any

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.toolkit import lookup, shown
from dsmcore_builtin.queries.evidence.concordance import Concordance
from dsmcore_builtin.queries.evidence.counting.counts import word_window
from dsmcore_builtin.queries.evidence.explaining.account import Condensed, account_of
from dsmcore_builtin.queries.evidence.explaining.reasons import Reasons
from dsmcore_builtin.queries.evidence.features import (
    feature_space,
    has_features,
    unit_vector,
    why_no_features,
)
from dsmcore_builtin.queries.evidence.matching import Node, term_node
from dsmcore_builtin.queries.evidence.parts import part_of
from dsmcore_builtin.queries.options import MetricOption, WhereOption, at_least
from dsmcore_builtin.shared.text.occurrences import has_text

_MOST_APART, _TIMES_AS_OFTEN = 6, 3


class Explanation(Report):
    """The features behind the similarity of two words. Counts are absent if the store has only weights."""

    metric: str
    """The name of the metric."""
    similarity: float
    """The words' similarity under that metric."""
    sum_of_shares: float
    """The cosine of their rows before any reduction."""
    groups: Table
    """All shared features in groups: the `kind`, `part` of the whole, `size` and named `features` of each."""
    shared: Table
    """The features that are named, with their shares of that cosine and their counts in the text."""
    shares_not_listed: float
    """What all other features add up to."""
    only_a: Table
    """The features that set the first word apart."""
    only_b: Table
    """The features that set the second word apart."""
    lines: Concordance
    """Quotations for shared features. Absent if the model has no text or no features."""


class _Shown(Condensed, Explanation):
    pass


def explain(
    model: Model,
    a: str,
    b: str,
    *,
    where: WhereOption = None,
    n: Annotated[int, "How many shared features to name."] = 20,
    lines: Annotated[int, "For how many shared features to quote the corpus."] = 4,
    metric: MetricOption = None,
) -> Explanation:
    """Show the contexts that make two words close, those that set them apart, and lines from the corpus.

    With x and y the words' rows at length one, a feature's share of the cosine is xy, and its share of
    what is missing from a cosine of 1 is (x − y)² / 2. `where` chooses the documents that counts and lines
    come from.
    """
    at_least(1, n=n)
    at_least(0, lines=lines)
    a, b = map(lookup(model).term, (a, b))
    chosen, part = lookup(model).scorer(metric).metric.name, part_of(model, where)
    nodes = [term_node(model, term).within(part) for term in (a, b)]
    x, y = unit_vector(model, a), unit_vector(model, b)
    shared, total = Reasons.of(model, nodes, part, x * y), float(x @ y)
    account = account_of(shared, n, lines, f"What they share: {len(shared.columns):,} contexts")
    table = shared.table(account.named, f"What they share: {len(account.named):,} of {len(shared.columns):,}")
    gaps = np.sign(abs(x) - abs(y)) * (x - y) ** 2 / 2
    apart = [
        _apart(Reasons.of(model, nodes, part, sign * gaps), side, n) for side, sign in enumerate((1, -1))
    ]
    parts: dict[str, Any] = {
        "metric": chosen,
        "similarity": model.similarity(a, b, metric=metric),
        "sum_of_shares": total,
        **account.groups,
        "shared": table,
        "shares_not_listed": total - sum(table.column("share")),
        "only_a": apart[0][0],
        "only_b": apart[1][0],
        **account.lines,
    }
    notes = [*_exactness(model, chosen, total, shared.is_counted), *account.notes]
    if chosen == "smoothed":
        notes.append(
            f"The score is of {a} with the feature {b}. `kwic` of the two shows where the text has that."
        )
    found = _Shown(f"Evidence on {a} and {b}", parts, notes)
    if account.shown is not None:
        rows = [(node.name, spelled) for node, (_, spelled) in zip(nodes, apart, strict=True)]
        sections = {
            "shared": account.shown,
            "apart": Table(("more with", "contexts"), rows, "What sets them apart"),
        }
        facts = {"similarity": f"{shown(found.similarity)} ({chosen})", **_occurrences(model, nodes)}
        found.view = Report(found.title, facts | sections | account.lines, notes)
    return found


def _apart(reasons: Reasons, side: int, n: int) -> tuple[Table, list[str]]:
    """The features that one word has and the other mostly lacks, as a table and with their counts as text."""
    size, node = (n + 1) // 2, reasons.nodes[side]
    if not reasons.is_counted:
        return reasons.table(reasons.filled_up(np.zeros(0, int), size), f"What sets {node.name} apart"), []
    rates = reasons.counts / np.array([[len(each) or 1] for each in reasons.nodes])
    clearly = rates[side] >= _TIMES_AS_OFTEN * rates[1 - side]
    best = reasons.attested(clearly, own := slice(side, side + 1))
    chosen = reasons.filled_up(best, size, own)
    spelled = reasons.spelled((best if len(best) else chosen)[: min(size, max(_MOST_APART, n // 4))])
    return reasons.table(chosen, f"What sets {node.name} apart"), spelled


def _occurrences(model: Model, nodes: list[Node]) -> dict[str, str]:
    """How often the text has each of the words, and the two together."""
    a, b = nodes
    if not (has_text(model) and all(node.name in model.vocabulary.types.labels for node in nodes)):
        return {}
    window = word_window(model)
    together = window.counts(a, None)[window.features.position(b.name)]
    return {"occurrences": f"{a.name} {len(a):,}, {b.name} {len(b):,}; {together:,} {window}"}


def _exactness(model: Model, metric: str, total: float, in_parts: bool) -> list[str]:
    notes = [] if has_features(model) else [why_no_features(model)]
    what = "A part is a group's share of" if in_parts else "The shares add up to"
    if feature_space(model) is not model.space:
        return [
            f"{what} {shown(total)}, the cosine before reduction. Reduction also credits contexts that are "
            "alike without being the same."
        ]
    if metric == "cosine":
        return [*notes, f"{what} the similarity."]
    return [*notes, f"{what} the cosine, {shown(total)}. For {metric} that is only a guide."]
