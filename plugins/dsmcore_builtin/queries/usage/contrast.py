"""Whether a word is used differently in different groups of documents."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, metadata_column, only_for
from dsmcore_builtin.queries.evidence.concordance import Concordance
from dsmcore_builtin.queries.evidence.lines import lines_at
from dsmcore_builtin.queries.options import CutOption, EveryOption, WhereOption, at_least
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.queries.usage.studies import (
    ClusterOption,
    ComparedOption,
    ControlOption,
    VectorsOption,
    commonest,
    listed,
    study_notes,
    study_of,
    types_of,
    what_lacks,
)
from dsmcore_builtin.shared.text.occurrences import finder, has_text
from dsmcore_builtin.shared.usage.design import FEWEST
from dsmcore_builtin.shared.usage.difference import LEVEL, Difference
from dsmcore_builtin.shared.usage.drift import FEWEST_PEERS, Ranking, drift_near
from dsmcore_builtin.shared.usage.leaning import leaning_words, typical_uses
from dsmcore_builtin.shared.usage.study import Study, Usage
from dsmcore_builtin.shared.usage.tails import false_discovery_rates

_LEANING, _EXPLAINED = 7, 10
_MOST_ENCODED = 200
_FIGURES = "effect", "low", "high", "p", "q"
_DECIMALS = dict.fromkeys(("effect", "low", "high", "drift"), 3)
_SCALE = "effect runs from 0 (the same company) to about 1 (nothing in common), with its 95% interval."
_Findings: TypeAlias = tuple[dict[str, Any], list[str]]
"""The parts of a `Contrast`, and the notes on them."""


class Contrast(Report):
    """How the use of words differs between groups of documents."""

    words: Table
    """`term`, `count`, `effect`, `low`, `high`, `p`, `q`, `drift`.

    A ranking adds `beyond`, `exceeds`, and how many groups were `compared`.
    """
    groups: Table
    """For each word and group: `count`, `clusters`, and the words that its use `leans` toward."""
    lines: Report | None
    """Typical sentences of the words that were named, as `lines[term][group]`."""
    tested: int | None
    """In a ranking, how many words could be tested."""
    differing: int | None
    """How many of them differ at all, at q < 0.05."""
    exceeding: int | None
    """How many differ by more than the drift, at a false discovery rate of 0.05."""


class _Ranked(Table):
    """A ranking, which is shown without the columns that would make it too wide."""

    def _narrow(self) -> Table:
        hidden = {"p", "beyond"} | ({"compared"} if len(set(self.column("compared"))) == 1 else set())
        names = [name for name in self.columns if name not in hidden]
        return Table(names, zip(*map(self.column, names), strict=True), decimals=self.decimals)

    def __rich__(self) -> Any:
        return self._narrow().__rich__()

    def _repr_html_(self) -> str:
        return self._narrow()._repr_html_()


class _Word(NamedTuple):
    difference: Difference | None
    rows: list[tuple[Any, ...]]
    """For each group: its name, its uses, its clusters, and what it leans toward."""
    typical: dict[str, Array]
    lacks: str | None


@only_for(has_text)
def contrast(
    model: Model,
    *words: str,
    by: ComparedOption,
    cut: CutOption = (),
    every: EveryOption = None,
    control: ControlOption = (),
    cluster: ClusterOption = None,
    where: WhereOption = None,
    vectors: VectorsOption = None,
    n: Annotated[int, "How many words of a ranking to give. 0 gives all."] = 20,
    limit: Annotated[int, "Rank this many of the commonest words, without numerals. 0 ranks all."] = 5000,
    lines: Annotated[int, "How many typical sentences to show for each group."] = 2,
    output: Annotated[Path | None, "Also write all the tested words to this CSV or TSV file."] = None,
) -> Contrast:
    """Test whether words are used differently in different groups or periods. With no word, rank them all.

    Each use of a word gets a vector from the words around it, and the groups' mean vectors are compared.
    The effect is 0 if the word keeps the same company in all groups, and about 1 if they share none of it.
    """
    at_least(0, n=n, limit=limit, lines=lines)
    check_output(output)
    if not by:
        raise DsmError("Name the column that makes the groups, as in --by party.")
    groups = Groups.of(finder(model).corpus, where, by, cut, every)
    types = types_of(model, words)
    study = study_of(model, groups, control, cluster, vectors)
    if words:
        columns = [by, *(each.name for each in study.design.controls), *filter(None, [cluster])]
        parts, notes = _named(model, study, types, lines, columns)
        written(parts["words"], output)
    else:
        parts, notes = _ranked(model, study, n, limit, output)
    sides = " against ".join(groups.labels) if len(groups) == 2 else f"{len(groups):,} groups"
    parts = dict.fromkeys(("tested", "differing", "exceeding", "words", "groups", "lines")) | parts
    return Contrast(f"Use by {groups.column}: {sides}", parts, [*notes, *study_notes(study)])


def _named(model: Model, study: Study, types: Array, lines: int, columns: Sequence[str]) -> _Findings:
    terms, found = study.uses.types.take(types), study.each(types, lambda usage: _word(study, usage, lines))
    tested = {term: word.difference for term, word in zip(terms, found, strict=True) if word.difference}
    drifts = dict(zip(tested, drift_near(study, types[[term in tested for term in terms]]), strict=True))
    figures = _figures([word.difference for word in found])
    rows = zip(terms, study.counts[types], *figures, map(drifts.get, terms), strict=True)
    notes = [f"{term!r} {word.lacks}" for term, word in zip(terms, found, strict=True) if word.lacks]
    notes += _verdicts(tested, drifts)
    table = Table(("term", "count", *_FIGURES, "drift"), rows, "", notes, decimals=_DECIMALS)
    quoted = {
        t: _lines(model, t, word, columns) for t, word in zip(terms, found, strict=True) if word.typical
    }
    parts = {"words": table, "groups": _groups(study, terms, found), "lines": Report("", quoted) or None}
    return parts, [f"{_SCALE} drift is the effect of a typical word that is as common."]


def _verdicts(tested: Mapping[str, Difference], drifts: Mapping[str, float | None]) -> Iterator[str]:
    """What the figures come to, in words. A small p alone says little where all words drift."""
    differ = false_discovery_rates(np.array([each.p for each in tested.values()])) < LEVEL
    above = false_discovery_rates(np.array([each.p_above(drifts[t] or 0) for t, each in tested.items()]))
    exceed, known = above < LEVEL, np.array([drifts[term] is not None for term in tested], bool)
    for chosen, verdict in (
        (exceed & known, "A clear difference, beyond the drift, for {}."),
        (differ & ~known, "A clear difference for {}."),
        (differ & known & ~exceed, "A difference for {}, but not clearly more than the drift."),
        (~differ, "No clear difference for {}: what the groups lean toward may be chance."),
    ):
        if chosen.any():
            yield verdict.format(listed(list(compress(tested, chosen))))


def _ranked(model: Model, study: Study, n: int, limit: int, output: Path | None) -> _Findings:
    counts, types = study.counts, commonest(model, study, limit)
    if study.uses.encoder and len(types) > _MOST_ENCODED:
        problem = f"An encoder would take hours to rank {len(types):,} words."
        raise DsmError(f"{problem} Name some words, or set `limit` to {_MOST_ENCODED} or less.")
    found = study.each(types, lambda usage: (usage.difference(), len(usage.fit.groups) if usage.fit else 0))
    differences, compared = [each for each, _ in found if each], [groups for each, groups in found if each]
    tested = types[[each is not None for each, _ in found]]
    if len(tested) < FEWEST_PEERS:
        problem = f"A ranking needs {FEWEST_PEERS} words that {FEWEST} or more {study.design.unit} use"
        advice = "Name the words to test" + (", or raise `limit`." if len(types) == limit else ".")
        raise DsmError(f"{problem} in each of two groups, and there are {len(tested)}. {advice}")
    ranking, figures = Ranking.of(differences, counts[tested]), _figures(differences)
    names = "term", "count", *_FIGURES, "drift", "beyond", "exceeds", "compared"
    against, shown = (ranking.drift, ranking.beyond, ranking.exceeds, compared), ranking.order[: n or None]
    unsorted = list(zip(study.uses.types.take(tested), counts[tested], *figures, *against, strict=True))
    rows = [unsorted[place] for place in ranking.order]
    written(Table(names, rows), output)
    first = tested[shown[:_EXPLAINED][ranking.exceeds[shown[:_EXPLAINED]]]]
    explained = study.each(first, lambda usage: _word(study, usage, 0))
    parts = {
        "tested": len(tested),
        "differing": sum(q < LEVEL for q in figures[-1]),
        "exceeding": ranking.exceeds.sum(),
        "words": _Ranked(names, rows[: len(shown)], decimals=_DECIMALS),
        "groups": _groups(study, study.uses.types.take(first), explained) if len(first) else None,
    }
    return parts, list(_ranking_notes(study, ranking, len(types) - len(tested), compared))


def _ranking_notes(study: Study, ranking: Ranking, untested: int, compared: Sequence[int]) -> Iterator[str]:
    if not ranking.exceeds.any():
        yield "No word clearly differs by more than is typical, so this order may be chance."
    yield f"{_SCALE} q tests for any difference."
    yield (
        "drift is the median effect of words that are as common. Words are ranked by how far they stand out "
        "from those, and exceed the drift if that is clear at a false discovery rate of 5%."
    )
    usable = np.count_nonzero(study.design.is_large)
    if partly := sum(groups < usable for groups in compared):
        yield (
            f"Compared in only some of the {usable} groups, as the others hardly use them: {partly:,} of the "
            "words. Over fewer periods, a word has had less time to change."
        )
    if untested:
        yield f"Not tested, as too few {study.design.unit} of each group use them: {untested:,} of the words."


def _word(study: Study, usage: Usage, lines: int) -> _Word:
    labels, fitted = study.design.labels, [] if usage.fit is None else usage.fit.groups.tolist()
    leaning = dict(zip(fitted, leaning_words(study, usage, _LEANING), strict=True))
    rows = [(label, usage.counts[g], usage.sizes[g], leaning.get(g, [])) for g, label in enumerate(labels)]
    typical = zip(fitted, typical_uses(study, usage, lines), strict=True) if lines else ()
    return _Word(
        usage.difference(),
        rows,
        {labels[group]: own for group, own in typical},
        what_lacks(study.design, usage),
    )


def _figures(differences: Sequence[Difference | None]) -> list[tuple[Any, ...]]:
    """The columns of `_FIGURES`, with None for a word that was not tested."""
    rates = iter(false_discovery_rates(np.array([each.p for each in differences if each])))
    rows = ((d.effect, *d.interval, d.p, next(rates)) if d else (None,) * len(_FIGURES) for d in differences)
    return list(zip(*rows, strict=True))


def _groups(study: Study, terms: Sequence[str], found: Sequence[_Word]) -> Table:
    rows = [(term, *row) for term, word in zip(terms, found, strict=True) for row in word.rows]
    unit = "documents" if study.design.unit == "documents" else "clusters"
    headings = "term", "group", "count", unit, "leans toward"
    return Table(("term", "group", "count", "clusters", "leans"), rows, headings=headings)


def _lines(model: Model, term: str, word: _Word, columns: Sequence[str]) -> Report:
    """A word's typical sentences, each with its document's name and its values in `columns`."""
    found = finder(model)
    sources = {"document name": found.corpus.documents} | dict(
        metadata_column(found.corpus, c) for c in columns
    )

    def quoted(label: str, positions: Array) -> Concordance:
        sentences = lines_at(found, positions, sentences=True)
        documents = found.documents(positions).tolist()
        metadata = {name: [column[document] for document in documents] for name, column in sources.items()}
        return Concordance(sentences, f"{term}: {label}", sentences=True, metadata=metadata)

    return Report("", {label: quoted(label, positions) for label, positions in word.typical.items()})
