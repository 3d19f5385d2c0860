"""Every word's frequency and use in the periods or groups that the author chose, as `trend` gives them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve, frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Labels
from dsmcore.toolkit import Array, Groups, csr, shown, sparse, warn
from dsmcore_builtin.queries.corpus.rates import rates
from dsmcore_builtin.queries.corpus.tallies import document_lengths, whole_tally
from dsmcore_builtin.queries.sharing.webpage.packing import Rounded
from dsmcore_builtin.queries.sharing.webpage.words import Words
from dsmcore_builtin.queries.usage.studies import commonest, study_of
from dsmcore_builtin.shared.usage.design import FEWEST, Design
from dsmcore_builtin.shared.usage.difference import Difference
from dsmcore_builtin.shared.usage.drift import FEWEST_PEERS, Ranking
from dsmcore_builtin.shared.usage.leaning import typical_uses
from dsmcore_builtin.shared.usage.periods import Periods, periods_of
from dsmcore_builtin.shared.usage.study import Study, Usage

_MOST_GROUPS = 50
_STUDIED, _STUDIED_BY_AN_ENCODER = 5000, 200
_LISTED, _COMPANY = 50, 4


def grouped_study(model: Model, groups: Groups, control: Sequence[str], cluster: str | None) -> Study:
    """The study of some groups. Distances are from the first, so those with no order go by size."""
    if len(groups) > _MOST_GROUPS:
        problem = (
            f"A report shows at most {_MOST_GROUPS} groups, and {groups.column!r} makes {len(groups):,}."
        )
        raise DsmError(f"{problem} Make longer periods with `cut` or `every`, or choose another column.")
    for note in groups.notes:
        warn(note)
    if groups.places is None:
        order = np.argsort(-np.bincount(groups.of_document + 1, document_lengths(model))[1:], kind="stable")
        renumbered = np.append(np.argsort(order), -1)[groups.of_document]
        groups = evolve(groups, labels=tuple(groups.labels[i] for i in order), of_document=renumbered)
    return study_of(model, groups, control, cluster)


def ranked_terms(model: Model, study: Study) -> Labels:
    """The terms that `contrast` ranks."""
    most = _STUDIED_BY_AN_ENCODER if study.uses.encoder else _STUDIED
    return study.uses.types.take(commonest(model, study, most))


class _Use(NamedTuple):
    difference: Difference | None
    periods: Periods
    typical: Array


@frozen(eq=False)
class Comparison:
    """How a report's words differ between groups."""

    data: dict[str, Any]
    typical: Array
    """For each word and group, the token of a typical use, or -1."""
    differing: Array
    """The words that differ clearly more than is usual, and most."""

    @classmethod
    def of(cls, words: Words, groups: Groups, study: Study) -> "Comparison":
        design, types = study.design, study.uses.types.positions(words.terms)
        if (types < 0).any():
            raise DsmError(f"`by` compares words of the text, and {words.terms[types.argmin()]!r} is none.")
        ranked = (own := words.terms.positions(ranked_terms(words.model, study)))[own >= 0]
        studied = np.union1d(ranked, words.named)
        uses = dict(zip(studied.tolist(), study.each(types[studied], lambda u: _use(study, u)), strict=True))
        typical = np.full((len(words), len(design.labels)), -1)
        for word, use in uses.items():
            typical[word] = use.typical
        ranking, differing = _ranking(uses, ranked, study.counts[types])
        facts = {
            "column": shown(groups.column),
            "labels": list(map(shown, design.labels)),
            "ordered": groups.places is not None,
            "unit": shown(design.unit),
            "fewest": FEWEST,
            "studied": studied,
        }
        return cls(facts | _rates(words.model, design, types) | _courses(uses) | ranking, typical, differing)


def _use(study: Study, usage: Usage) -> _Use:
    typical = np.full(len(usage.counts), -1)
    if usage.fit is not None:
        typical[usage.fit.groups] = np.concatenate(typical_uses(study, usage, 1))
    return _Use(usage.difference(), periods_of(study, usage, _COMPANY), typical)


def _rates(model: Model, design: Design, types: Array) -> dict[str, Any]:
    """Each type's counts, and the intervals of its rates. All that a cluster has in a group is one unit."""
    kept, width, whole = np.flatnonzero(design.groups >= 0), len(design.labels), whole_tally(model)
    own, groups = design.rate_units()
    summing = csr(np.ones(len(kept), np.int64), own, np.arange(len(kept) + 1), len(groups))
    cells, lengths = sparse(whole.cells[kept][:, types].T @ summing), whole.lengths[kept] @ summing
    rows = (slice(*cells.indptr[row : row + 2]) for row in range(len(types)))
    counts = (np.bincount(cells.indices[row], cells.data[row], len(groups)) for row in rows)
    found = [rates(row, lengths, groups, width) for row in counts]
    return {
        "tokens": np.bincount(groups, lengths, width),
        "documents": np.bincount(design.groups[kept], minlength=width),
        "counts": np.array([each.count for each in found]),
        "rateLows": Rounded(np.array([each.low for each in found]), 1),
        "rateHighs": Rounded(np.array([each.high for each in found]), 1),
    }


def _courses(uses: dict[int, _Use]) -> dict[str, Any]:
    """For each studied word and group: the distance from its first group, and its company."""
    courses = [use.periods for use in uses.values()]
    company = [
        word for own in courses for some in own.nearest for word in [*some, *[""] * _COMPANY][:_COMPANY]
    ]
    labels = Labels(dict.fromkeys(["", *company]))
    return {
        "firsts": np.array([-1 if own.first is None else own.first for own in courses]),
        "distances": Rounded(np.array([own.distance[0] for own in courses]), 2),
        "distanceLows": Rounded(np.array([own.distance[1] for own in courses]), 2),
        "distanceHighs": Rounded(np.array([own.distance[2] for own in courses]), 2),
        "company": {"most": _COMPANY, "labels": list(map(shown, labels)), "words": labels.positions(company)},
    }


def _ranking(uses: dict[int, _Use], ranked: Array, counts: Array) -> tuple[dict[str, Any], Array]:
    """Each studied word's difference over all groups, and the first of the `ranked` in `contrast`."""
    found = {word: use.difference for word, use in uses.items() if use.difference}
    tested = np.array([word for word in ranked.tolist() if word in found], np.int64)
    figures, exceeding = np.full((5, len(counts)), np.nan), tested[:0]
    for word, each in found.items():
        figures[:3, word] = each.effect, *each.interval
    if enough := len(tested) >= FEWEST_PEERS:
        ranking = Ranking.of([found[word] for word in tested], counts[tested])
        figures[3:, tested] = ranking.drift, ranking.exceeds
        exceeding = tested[ranking.order[: ranking.exceeds.sum()]]
    named = zip(("effects", "lows", "highs", "drifts", "exceeds"), figures[:, list(uses)], strict=True)
    facts = {"ranked": len(ranked), "tested": len(tested), "exceeding": len(exceeding) if enough else None}
    listed = exceeding[:_LISTED]
    return {name: Rounded(row, 3) for name, row in named} | facts | {"differing": listed}, listed
