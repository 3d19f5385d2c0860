"""What `explain` and `profile` say of some contexts: their groups, their counts and their lines."""

from typing import TYPE_CHECKING

import numpy as np
from attrs import Factory, frozen

from dsmcore import Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array
from dsmcore_builtin.queries.evidence.concordance import Concordance
from dsmcore_builtin.queries.evidence.counting.counts import check_sources, count_legend, model_sources
from dsmcore_builtin.queries.evidence.explaining.reasons import ATTESTED, Reasons
from dsmcore_builtin.queries.evidence.explaining.themes import Theme, themes_of
from dsmcore_builtin.queries.evidence.features import feature_legend, has_features
from dsmcore_builtin.queries.evidence.parts import part_note
from dsmcore_builtin.shared.text.occurrences import finder

if TYPE_CHECKING:
    from rich.console import RenderableType


class Condensed(Report):
    """A report that is shown in a shorter form than its parts have."""

    view: Report | None = None

    def __rich__(self) -> "RenderableType":
        return super().__rich__() if self.view is None else self.view.__rich__()

    def _repr_html_(self) -> str:
        return super()._repr_html_() if self.view is None else self.view._repr_html_()


@frozen(eq=False)
class Account:
    """The parts of a report. `groups` and `lines` are empty where the model cannot give them."""

    named: Array
    notes: list[str]
    groups: dict[str, Table] = Factory(dict)
    shown: Table | None = None
    """The groups as they are shown, with the counts beside the features."""
    lines: dict[str, Table] = Factory(dict)


def account_of(reasons: Reasons, n: int, lines: int, title: str) -> Account:
    """Name `n` of the features, in groups if there are true counts, and quote `lines` of them."""
    model = reasons.model
    notes = feature_legend(model) if has_features(model) else []
    if not reasons.is_counted:
        return Account(reasons.filled_up(np.zeros(0, int), n), notes + _lack(reasons, "counts or lines"))
    themes, quoted = themes_of(reasons, n), dict[str, Table]()
    notes += [*count_legend(model_sources(model)), *part_note(reasons.part, "Counts and lines are")]
    if lines and (lack := _lack(reasons, "lines")):
        notes += lack
    elif lines:
        try:
            found = reasons.quotations(_leaders(reasons, themes, lines))
            quoted["lines"] = Concordance(
                found, "In the corpus", [] if found else ["There is no line to show."]
            )
        except DsmError as error:
            notes.append(f"There are no lines. {error}")
    groups, shown = _tables(reasons, themes, title)
    return Account(_named_in(reasons, themes), notes, {"groups": groups}, shown, quoted)


def _lack(reasons: Reasons, what: str) -> list[str]:
    """A note on why the text cannot be counted or quoted, if the model has features to look for."""
    try:
        if has_features(reasons.model):
            finder(reasons.model)
            check_sources(reasons.model)
    except DsmError as error:
        return [f"There are no {what}. {error}"]
    return []


def _named_in(reasons: Reasons, themes: list[Theme]) -> Array:
    """All the features that are named: the well-attested ones by their share, and then the rest."""
    named = np.concatenate([np.zeros(0, int), *(theme.named for theme in themes)])
    return named[np.lexsort((named, -reasons.shares[named], reasons.counts[:, named].min(axis=0) < ATTESTED))]


def _leaders(reasons: Reasons, themes: list[Theme], n: int) -> Array:
    """The features to quote: the first of each theme, then the second, with no word twice."""
    places = [
        (theme.kind != "alike", place, f) for theme in themes for place, f in enumerate(theme.named.tolist())
    ]
    ordered = np.array([feature for *_, feature in sorted(places, key=lambda place: place[:2])], int)
    by_word = dict[str, int]()
    for word, feature in zip(reasons.words(ordered), ordered.tolist(), strict=True):
        by_word.setdefault(word, feature)
    return np.array(list(by_word.values())[:n], int)


def _tables(reasons: Reasons, themes: list[Theme], title: str) -> tuple[Table, Table]:
    """The themes as data, and as they are shown, with the counts beside the features."""
    parts = [reasons.shares[theme.members].sum() / reasons.shares.sum() for theme in themes]
    both = list(zip(themes, parts, strict=True))
    rows = ((theme.kind, part, len(theme.members), list(reasons.names(theme.named))) for theme, part in both)
    words = "/".join(node.name for node in reasons.nodes)
    said = ((f"{part:4.0%}" if part >= 0.005 else " <1%", _described(reasons, theme)) for theme, part in both)
    shown = Table(("part", f"contexts, with their counts for {words}"), said, title)
    return Table(("kind", "part", "size", "features"), rows, title), shown


def _described(reasons: Reasons, theme: Theme) -> str:
    named, more = ", ".join(reasons.spelled(theme.named)), len(theme.members) - len(theme.named)
    if theme.kind == "alike":
        return named + f", and {more:,} like {'them' if theme.named[1:].size else 'it'}" * bool(more)
    with_whom = "one of the two" if len(reasons.nodes) > 1 else "it"
    rare = f"seen under {ATTESTED} times with {with_whom}"
    what = f"{len(theme.members):,} {'in no such group' if theme.kind == 'other' else rare}"
    return what + (f", such as {named}" if more else f": {named}") * bool(named)
