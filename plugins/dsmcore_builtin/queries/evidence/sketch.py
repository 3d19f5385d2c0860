"""A word's collocates by grammatical relation, and how two such sketches differ."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, only_for
from dsmcore_builtin.queries.evidence.counting.counts import WindowOption, count_legend
from dsmcore_builtin.queries.evidence.counting.relations import Sides, relations_of
from dsmcore_builtin.queries.evidence.counting.usage import Usage, difference, usages
from dsmcore_builtin.queries.evidence.matching import Node, reading_notes, text_node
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
from dsmcore_builtin.shared.sums import largest
from dsmcore_builtin.shared.text.occurrences import finder, has_text
from dsmcore_builtin.shared.wording import counted

if TYPE_CHECKING:
    from rich.console import RenderableType

_MOST_RELATIONS = 8
_COLUMNS = "relation", "collocate", "count", "log_dice"
_DECIMALS = {"log_dice": 2, "log_dice_other": 2}
_Q = "A q below 0.05 marks a difference in rate that holds across documents."
_UNPARSED = (
    "The text is not parsed, so collocates are grouped by side. With `tokenizer: spacy`, or CoNLL-U files, "
    "they are grouped as subjects, objects, modifiers and so on."
)

_NO_RELATION = (
    "A sketch leaves out articles, auxiliaries and the like. --window 2 gives any word's two sides."
)


class _Subject(NamedTuple):
    """What is sketched: a word's occurrences in a part of the corpus, under the word's or the part's name."""

    name: str
    node: Node
    part: Part | None


class _Sketch(Table):
    """A table that shows a relation's name only in its first row."""

    def __rich__(self) -> "RenderableType":
        before = [None, *self.column("relation")]
        rows = (
            ("" if row[0] == last else row[0], *row[1:]) for row, last in zip(self.rows, before, strict=False)
        )
        shown = Table(
            self.columns, rows, self.title, self.notes, headings=self.headings, decimals=self.decimals
        )
        return shown.__rich__()


@only_for(has_text)
def sketch(
    model: Model,
    word: str,
    other: str | None = None,
    *,
    where: WhereOption = None,
    by: ByOption = None,
    cut: CutOption = (),
    every: EveryOption = None,
    n: Annotated[int, "How many collocates for each relation; 0 for all, in all relations."] = 6,
    window: WindowOption = None,
    output: OutputOption = None,
) -> Table:
    """Show a word's collocates by grammatical relation, ranked by logDice, or how two words differ in them.

    With `by`, it compares the word in two groups of documents. An unparsed text, or a `window`, gives the
    relations left and right.
    """
    at_least(0, n=n)
    check_output(output)
    found, relations = finder(model), relations_of(model, window)
    if by is None and not cut and every is None:
        subjects, notes = _words(model, word, other, part_of(model, where)), []
    else:
        groups = Groups.of(found.corpus, where, by, cut, every)
        subjects, notes = _two_groups(model, word, other, groups), [*groups.notes]
    used = usages(found, relations, [(node, part) for _, node, part in subjects])
    cells, hidden = _by_relation(used, n)
    if other is not None and n:  # That each goes more with the other than with itself says nothing.
        own = used[0].words.positions(node.name for _, node, _ in subjects)
        cells = [some[~np.isin(used[0].types[some], own)] for some in cells]
    first, last = subjects[0].name, subjects[-1].name
    if len(used) == 1:
        title, columns, rows = f"Sketch of {first}", [*_COLUMNS], _ranked(used[0], cells, n)
        headings = [*_COLUMNS[:3], "logDice"]
    else:
        title = f"Sketch of {f'{subjects[0].node.name}: ' * (other is None)}{first} against {last}"
        columns, rows = [*_COLUMNS, "count_other", "log_dice_other", "q"], _contrasted(used, cells, n)
        headings = [*_COLUMNS[:2], first, "logDice", last, "logDice", "q"]
        notes.append(f"In each relation, what goes more with {first} comes first. {_Q}")
    if hidden:
        notes.append(f"These are {len(cells)} of {len(cells) + hidden:,} relations; n=0 (-n 0) shows all.")
    if isinstance(relations, Sides):
        notes += count_legend([relations.window]) + [_UNPARSED] * (not found.corpus.has("head"))
    elif len(subjects[0].node) and not cells:
        notes.append(_NO_RELATION)
    for node in {node.name: node for _, node, _ in subjects}.values():
        notes += reading_notes(model, node, part_of(model, where))
    notes = [_occurrences(subjects), *notes]
    return written(_Sketch(columns, rows, title, notes, headings=headings, decimals=_DECIMALS), output)


def _words(model: Model, word: str, other: str | None, part: Part | None) -> list[_Subject]:
    nodes = [text_node(model, typed).within(part) for typed in (word, other) if typed is not None]
    for node in nodes:
        if other is not None and not len(node):
            place = "the text" if part is None else "the chosen documents"
            raise DsmError(f"There is nothing to compare: {node.name!r} does not occur in {place}.")
    return [_Subject(node.name, node, part) for node in nodes]


def _two_groups(model: Model, word: str, other: str | None, groups: Groups) -> list[_Subject]:
    if other is not None:
        raise DsmError("A sketch compares two words or, with `by`, two groups of documents, but not both.")
    if len(groups) != 2:
        some = ", ".join(groups.labels[:6]) + " and more" * (len(groups) > 6)
        there = "is only one" if len(groups) == 1 else f"are {len(groups):,}"
        advice = f"Name two values with --where {groups.column}=..., or make two periods with one --cut."
        raise DsmError(f"A sketch compares two groups, but there {there}: {some}. {advice}")
    node, parts = text_node(model, word), zip(groups.labels, parts_of(finder(model), groups), strict=True)
    subjects = [_Subject(label, node.within(part), part) for label, part in parts]
    for name, own, _ in subjects:
        if not len(own):
            raise DsmError(f"There is nothing to compare: {node.name!r} does not occur in {name!r}.")
    return subjects


def _occurrences(subjects: Iterable[_Subject]) -> str:
    each = (f"{name}: {counted(len(node), 'occurrence')}" for name, node, _ in subjects)
    return f"{'; '.join(each)}."


def _by_relation(used: Sequence[Usage], n: int) -> tuple[list[Array], int]:
    """The cells of each relation to be shown, the commonest relation first, and how many are left out."""
    relations = used[0].relations
    totals = np.bincount(relations, sum(usage.counts for usage in used))
    order = np.flatnonzero(totals) if used[0].names == Sides.names else largest(totals, len(totals))
    kept = order[: _MOST_RELATIONS if n else None]
    return [np.flatnonzero(relations == relation) for relation in kept], len(order) - len(kept)


def _ranked(usage: Usage, groups: Iterable[Array], n: int) -> Iterator[tuple[Any, ...]]:
    for cells in groups:
        best = cells[np.argsort(-usage.log_dice[cells], kind="stable")[: n or None]]
        yield from zip(*usage.labels(best), *usage.figures(best), strict=True)


def _contrasted(used: Sequence[Usage], groups: Iterable[Array], n: int) -> Iterator[tuple[Any, ...]]:
    """In each relation, the collocates that lean most to the first, then those that lean to the second."""
    first, second = used
    lean, q = difference(first, second)
    for cells in groups:
        best = cells[np.argsort(-lean[cells], kind="stable")]
        if 0 < n < len(best):
            ends = best[: (n + 1) // 2], best[len(best) - n // 2 :]
            best = np.append(ends[0][lean[ends[0]] >= 0], ends[1][lean[ends[1]] <= 0])
        yield from zip(*first.labels(best), *first.figures(best), *second.figures(best), q[best], strict=True)
