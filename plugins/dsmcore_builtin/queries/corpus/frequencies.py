"""How often words occur, in the whole corpus or by group."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError, UnknownWordError
from dsmcore.toolkit import Groups, only_for, warn
from dsmcore_builtin.queries.corpus.rates import Rates, rates_at
from dsmcore_builtin.queries.corpus.tallies import document_lengths, whole_tally
from dsmcore_builtin.queries.evidence.matching import Node, reading_notes, text_node
from dsmcore_builtin.queries.evidence.parts import Part
from dsmcore_builtin.queries.options import (
    ByOption,
    CutOption,
    EveryOption,
    OutputOption,
    WhereOption,
    at_least,
)
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.shared.tally import FEWEST_DOCUMENTS
from dsmcore_builtin.shared.text.occurrences import finder, has_text
from dsmcore_builtin.shared.wording import counted, described

if TYPE_CHECKING:
    from dsmcore.toolkit import Picture

_COLUMNS = "term", "group", "count", "per_million", "low", "high", "documents", "dp"
_HEADINGS = {"per_million": "per million", "documents": "docs", "dp": "DP"}
_DECIMALS = {"per_million": 1, "low": 1, "high": 1, "dp": 2}
_MOST_DRAWN = 10


@only_for(has_text)
def frequencies(
    model: Model,
    *words: str,
    by: ByOption = None,
    cut: CutOption = (),
    every: EveryOption = None,
    where: WhereOption = None,
    n: Annotated[int, "Without words, how many of the commonest to list; 0 for all."] = 20,
    output: OutputOption = None,
) -> Table:
    """Count words, phrases or patterns such as `free*` in the text, or else list the commonest words.

    `documents` is how many have the word. `dp` is 0 for a word that is spread evenly over them, and near 1
    for one that stands in one place. For given words by group, `low` and `high` are the 95% interval of the
    rate, with documents as the units.
    """
    at_least(0, n=n)
    check_output(output)
    groups = Groups.of(finder(model).corpus, where, by, cut, every)
    if words:
        found, notes = _rates_of(model, words, groups)
        table = _table(model, _word_rows(found, groups), groups, where, notes, intervals=by is not None)
    else:
        table = _table(model, _commonest(model, groups, n), groups, where, [], intervals=False)
    return written(table, output)


@only_for(has_text)
def plot_frequencies(
    model: Model,
    *words: str,
    by: Annotated[str, "The column of the documents' metadata to draw them by."] = "year",
    cut: CutOption = (),
    every: EveryOption = None,
    where: WhereOption = None,
    title: Annotated[str | None, "The title.  [default: the model's name]"] = None,
) -> "Picture":
    """Draw how common words are over time or by group, with 95% intervals."""
    from dsmcore_builtin.queries.corpus.chart import rate_chart

    if not 1 <= len(words) <= _MOST_DRAWN:
        raise DsmError(f"Name from 1 to {_MOST_DRAWN} words to draw, not {len(words)}.")
    groups = Groups.of(finder(model).corpus, where, by, cut, every)
    found, notes = _rates_of(model, words, groups)
    for note in *notes, *groups.notes:
        warn(note)
    picture = rate_chart(found, groups, _subject(model, where) if title is None else title)
    picture.table = _table(model, _word_rows(found, groups), groups, where, [], intervals=True)
    return picture


def _rates_of(model: Model, words: Sequence[str], groups: Groups) -> tuple[dict[str, Rates], list[str]]:
    """The rates of each word under its term, and notes on those that the corpus lacks or counts otherwise."""
    found, notes, part = {}, [], Part(finder(model), groups.of_document >= 0)
    for word in words:
        try:
            node = text_node(model, word)
        except UnknownWordError as error:  # A count of zero is an answer too.
            node = Node(word)
            notes.append(str(error))
        found[node.name] = rates_at(model, node.starts, groups)
        notes += reading_notes(model, node, part)
    return found, list(dict.fromkeys(notes))


def _word_rows(found: dict[str, Rates], groups: Groups) -> Iterator[tuple[Any, ...]]:
    for term, own in found.items():
        columns = own.count, own.per_million, own.low, own.high, own.documents, own.dp
        for group, *cells in zip(groups.labels, *(column.tolist() for column in columns), strict=True):
            yield term, group, *(None if math.isnan(cell) else cell for cell in cells)


def _commonest(model: Model, groups: Groups, n: int) -> Iterator[tuple[Any, ...]]:
    whole, order = whole_tally(model), np.argsort(groups.of_document, kind="stable")
    _, *members = np.split(order, np.searchsorted(groups.of_document[order], np.arange(len(groups))))
    for group, documents in zip(groups.labels, members, strict=True):
        part = whole.of_documents(documents)
        present = np.flatnonzero(part.counts)
        terms = present[np.argsort(-part.counts[present], kind="stable")[: n or None]]
        top = part.of_terms(terms)
        dp = top.dispersion() if len(top.lengths) > 1 else np.full(len(terms), None)
        columns = top.counts, 1e6 * top.counts / top.tokens, top.documents, dp
        labels = model.vocabulary.types.labels.take(terms)
        for term, count, rate, *spread in zip(labels, *(column.tolist() for column in columns), strict=True):
            yield term, group, count, rate, None, None, *spread


def _table(
    model: Model,
    rows: Iterator[tuple[Any, ...]],
    groups: Groups,
    where: WhereOption,
    notes: Sequence[str],
    *,
    intervals: bool,
) -> Table:
    absent = ["group"] * (groups.column is None) + ["low", "high"] * (not intervals)
    kept = [name not in absent for name in _COLUMNS]
    lengths = document_lengths(model)[groups.of_document >= 0]
    columns, headings = list(compress(_COLUMNS, kept)), _HEADINGS | {"group": groups.column or ""}
    size = f"In {counted(int(lengths.sum()), 'token')} of {counted(len(lengths), 'document')}."
    if intervals:
        size += f" Low to high is the 95% interval, for groups of {FEWEST_DOCUMENTS} documents or more."
    return Table(
        columns,
        (compress(row, kept) for row in rows),
        f"Frequencies in {_subject(model, where)}",
        [size, *groups.notes, *notes],
        headings=[headings.get(name, name) for name in columns],
        decimals=_DECIMALS,
    )


def _subject(model: Model, where: WhereOption) -> str:
    return f"{model.name}, {described(where)}" if where else model.name
