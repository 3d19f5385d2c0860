"""A word's company in the text, ranked by association."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Annotated, Any

import numpy as np
from attrs import frozen

from dsmcore import Model, Table
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.stages import Contingency, Labels, Measure
from dsmcore.toolkit import Array, Groups, dense, make_stage, only_for, registry, sparse
from dsmcore_builtin.queries.evidence.counting.counts import (
    WindowOption,
    can_count,
    count_legend,
    sources_for,
    whole,
)
from dsmcore_builtin.queries.evidence.counting.sources import Source
from dsmcore_builtin.queries.evidence.matching import Node, node_of, reading_notes
from dsmcore_builtin.queries.evidence.parts import Part, part_of, parts_of
from dsmcore_builtin.queries.options import (
    ByOption,
    CutOption,
    EveryOption,
    OutputOption,
    WhereOption,
    at_least,
)
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.shared.text.occurrences import finder, has_text
from dsmcore_builtin.shared.wording import counted

_MOST_GROUPS_NAMED = 12


@only_for(can_count)
def collocates(
    model: Model,
    word: str,
    *,
    window: WindowOption = None,
    where: WhereOption = None,
    by: ByOption = None,
    cut: CutOption = (),
    every: EveryOption = None,
    n: Annotated[int, "How many to show, for each group; 0 for all."] = 10,
    measure: Annotated[
        Sequence[str], "A name, or '{type: ppmi, alpha: 0.75}'. Repeat it for several; the first ranks."
    ] = ("log-likelihood",),
    min_count: Annotated[float, "Leave out features seen less often than this with the word."] = 0.0,
    separately: Annotated[bool, "Give each measure a ranking of its own."] = False,
    output: OutputOption = None,
) -> Table:
    """Rank the words near a word or phrase by an association measure, with their counts in the text.

    A model whose contexts are no windows gives its own features, unless a `window` is named.
    """
    at_least(0, n=n)
    check_output(output)
    node, ranking = node_of(model, word), _Ranking(_measures(measure), n, min_count, separately)
    sources, title = sources_for(model, node, window), f"Collocates of {node.name}"
    part = part_of(model, where)
    if by is None and not cut and every is None:
        node = node.within(part)
        columns, rows = ranking.columns, ranking.rows(sources, node, part)
        notes = _frequency(node, part) if has_text(model) and not node.is_pair else []
    else:
        groups = Groups.of(finder(model).corpus, where, by, cut, every)
        parts = parts_of(finder(model), groups)
        nodes = dict(zip(groups.labels, map(node.within, parts), strict=True))
        rows = [
            (label, *row)
            for (label, own), group in zip(nodes.items(), parts, strict=True)
            for row in ranking.rows(sources, own, group)
        ]
        columns = ["group", *ranking.columns]
        notes = [*([] if node.is_pair else _group_frequencies(nodes)), *groups.notes]
    if rows:
        notes += [*count_legend(sources), *_left_out(sources)]
    else:
        notes.append(f"No feature was counted {'that often' if min_count else 'at all'} with it.")
    notes += reading_notes(model, node, part) if has_text(model) else []
    decimals = dict.fromkeys(("expected", "log-likelihood"), 2)
    return written(Table(columns, rows, title, notes, decimals=decimals), output)


def _frequency(node: Node, part: Part | None) -> list[str]:
    place = "" if part is None else f" in the {part.documents.sum():,} chosen documents"
    return [f"It occurs {counted(len(node), 'time')}{place}."]


def _group_frequencies(nodes: Mapping[str, Node]) -> list[str]:
    """A note on how often the node occurs in each group, which tells why a group has no rows."""
    if len(nodes) > _MOST_GROUPS_NAMED:
        return [f"It occurs in {sum(map(bool, nodes.values())):,} of the {len(nodes):,} groups."]
    return [f"Its occurrences: {'; '.join(f'{len(node):,} in {label}' for label, node in nodes.items())}."]


def _left_out(sources: Sequence[Source]) -> list[str]:
    unlisted = any(source.listed is not None for source in sources)
    return [
        "Words that `vocabulary` excludes, such as stop words, take a place but are not listed."
    ] * unlisted


@frozen
class _Ranking:
    measures: Mapping[str, Measure]
    n: int
    min_count: float
    separately: bool

    @property
    def columns(self) -> list[str]:
        if self.separately:
            return [column for name in self.measures for column in (f"by {name}", name)]
        return ["feature", "count", "expected", *self.measures]

    def rows(self, sources: Sequence[Source], node: Node, part: Part | None) -> list[tuple[Any, ...]]:
        scored = [self._scored(source, node, part) for source in sources]  # Each has its own marginals.
        features = Labels(name for names, _ in scored for name in names)
        counts, expected, *scores = np.hstack([figures for _, figures in scored])
        rankings = [features.ranked(score)[: self.n or None] for score in scores]
        if self.separately:
            pairs = zip(scores, rankings, strict=True)
            return list(
                zip_longest(*(c for score, best in pairs for c in (features.take(best), score[best])))
            )
        best = rankings[0]
        figures = (column[best].tolist() for column in (whole(counts), expected, *scores))
        return list(zip(features.take(best), *figures, strict=True))

    def _scored(self, source: Source, node: Node, part: Part | None) -> tuple[Sequence[str], Array]:
        """The features that may be among the best, and lines of their counts, expectations and scores."""
        counts, row = source.table(node, part)
        cells = sparse(row.matrix)
        if not cells.nnz:
            return [], np.zeros((2 + len(self.measures), 0))
        scores = [dense(measure.fit(counts)(row))[0, cells.indices] for measure in self.measures.values()]
        wanted = (cells.data > 0) & (cells.data >= self.min_count)
        wanted &= True if source.listed is None else source.listed[cells.indices]
        if 0 < self.n < wanted.sum():  # Naming and sorting thousands of features would take most of the time.
            wanted &= np.any(
                [score >= np.partition(score[wanted], -self.n)[-self.n] for score in scores], axis=0
            )
        names = [label + source.suffix for label in row.features.take(cells.indices[wanted])]
        return names, np.array([cells.data, Contingency.of(row).E, *scores])[:, wanted]


def _measures(given: Any) -> dict[str, Measure]:
    """Each measure under its column's name."""
    if isinstance(given, str | Mapping | Measure):
        given = [given]
    listed = [split for item in given for split in _split_names(item)]
    measures: dict[str, Measure] = {}
    for stage in dict.fromkeys(map(_measure, listed)):
        measures[f"{stage.name} ({len(measures) + 1})" if stage.name in measures else stage.name] = stage
    if not measures:
        raise DsmError("Name at least one association measure.")
    return measures


def _measure(given: Any) -> Measure:
    """The stage for a measure's name or spec."""
    kinds, name = registry().stages("scaler"), given
    if not isinstance(given, str) or "{" in given or given.partition("@")[0].lower() in kinds:
        if isinstance(stage := make_stage("scaler", given), Measure):
            return stage
        name = stage.name
    hint = did_you_mean(name, (key for key, kind in kinds.items() if issubclass(kind, Measure)))
    usual = "The usual ones are log-likelihood, log-dice, t-score and pmi, which other tools call MI."
    raise DsmError(f"{name!r} is no association measure.{hint} {usual}")


def _split_names(item: Any) -> list[Any]:
    return item.replace(",", " ").split() if isinstance(item, str) and "{" not in item else [item]
