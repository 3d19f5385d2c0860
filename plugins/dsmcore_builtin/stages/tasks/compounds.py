"""Compounds that people have rated for how literal they are."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.errors import UnknownWordError
from dsmcore.stages import Lexicon, Outcome
from dsmcore.toolkit import ItemColumns, bare, split_tag, tracked, warn
from dsmcore_builtin.shared.made_vectors import as_row
from dsmcore_builtin.shared.phrases import Phrase
from dsmcore_builtin.shared.terms.texts import compose
from dsmcore_builtin.stages.tasks.rated import Baselines, Rated, agreement, rating_param, ratings_in

_COMPOUNDS = "compound", "phrase", "mwe", "expression"
_RATINGS = "comptype", "compositionality", "literality", "rating", "score"


class Compound(NamedTuple):
    parts: tuple[str, ...]
    rating: float

    @property
    def text(self) -> str:
        return " ".join(self.parts)


@frozen
class Compounds(Rated[Compound]):
    """Spearman's correlation of what `compositionality` finds with ratings of how literal compounds are.

    A compound is usable if the model has its parts, and it is a term or occurs in the corpus. The baselines
    are its frequency and the pointwise mutual information of its parts.
    """

    name = "compounds"

    rating: str | None = rating_param()

    def read(self, path: Path) -> Sequence[Compound]:
        table = ItemColumns(path, self.encoding, 2, _COMPOUNDS)
        rating, columns = table.named(*_RATINGS, chosen=self.rating), _columns_of_parts(table)
        if rating is not None and (unrated := [row for row in table.rows if not row.cells[rating]]):
            lines = ", ".join(f"line {row.line} ({row.cells[columns[0]]})" for row in unrated[:8])
            warn(f"{path}: left out, with no rating: {lines}{' and more' * (len(unrated) > 8)}.")
            table.rows = [row for row in table.rows if row.cells[rating]]
        parts = [_parts(" ".join(cells)) for cells in zip(*map(table.words, columns), strict=True)]
        for row, own in zip(table.rows, parts, strict=True):
            if len(own) < 2:
                raise table.fault(row, f"{own[0]!r} is one word. Write a compound as in `car park`.")
        return list(map(Compound, parts, ratings_in(table, rating)))

    def words(self, item: Compound) -> Sequence[str]:
        return item.parts

    def sources(self, item: Compound) -> tuple[str, str]:
        return bare(item.parts[0]), bare(item.parts[-1])

    def usable(self, items: Sequence[Compound], lexicon: Lexicon) -> Sequence[bool]:
        return [_phrase(item, lexicon) is not None for item in tracked(items, len(items))]

    def run(self, items: Sequence[Compound], lexicon: Lexicon) -> Outcome:
        phrases = [_phrase(item, lexicon) for item in tracked(items, len(items))]
        scores = np.array([_score(phrase, lexicon) for phrase in phrases])
        occurrences = [phrase.frequency if phrase else 0 for phrase in phrases]
        shown: dict[str, Sequence[object]] = {"compound": [c.text for c in items], "occurrences": occurrences}
        human, baselines = np.array([item.rating for item in items]), _baselines(phrases, lexicon)
        return agreement("compounds", shown, human, lexicon.by_rule(scores), lexicon, baselines)


def _columns_of_parts(table: ItemColumns) -> list[int]:
    """The column of compounds, or a column for each of their two parts."""
    if (whole := table.named(*_COMPOUNDS)) is not None:
        return [whole]
    modifier, head = table.named("modifier"), table.named("head")
    first = table.claim(modifier, "the compounds")
    if head is not None:
        return [first, head]
    return (
        [first]
        if any(_parts(cell)[1:] for cell in table.cells(first))
        else [first, *table.free(numeric=False)[:1]]
    )


def _parts(text: str) -> tuple[str, ...]:
    """The words, which blanks or underscores part, without any part-of-speech suffix."""
    return tuple(part for word in text.split() for part in split_tag(word)[0].split("_") if part)


def _phrase(item: Compound, lexicon: Lexicon) -> Phrase | None:
    """The compound in the model's terms, or None if it does not occur, or a part of it has no vector."""
    with suppress(UnknownWordError):
        phrase = Phrase.of(cast(Model, lexicon.model), item.text)
        if phrase.parts[1:] and lexicon.knows(*phrase.parts) and phrase.frequency != 0:
            return phrase
    lexicon.missing[item.text] = None
    return None


def _score(phrase: Phrase | None, lexicon: Lexicon) -> float:
    """NaN for a compound that is missing, or has no known word around it."""
    if phrase is None or phrase.vector is None:
        return np.nan
    summed = compose(phrase.model, phrase.parts, "sum")
    x, y = (as_row(phrase.model, vector, lexicon.metric, phrase.text) for vector in (phrase.vector, summed))
    return float(lexicon.scorer.paired(x, y)[0])


def _baselines(phrases: Sequence[Phrase | None], lexicon: Lexicon) -> Baselines:
    """Both are lowest for a compound that is missing."""
    if (known := lexicon.model.space.rows.frequencies) is None:
        return {}
    frequency, pmi = np.zeros(len(phrases)), np.full(len(phrases), -np.inf)
    for place, phrase in enumerate(phrases):
        if phrase:
            shares = known[lexicon.rows(phrase.parts)] / known.sum()
            frequency[place] = phrase.frequency or 0
            pmi[place] = np.log2(frequency[place] / known.sum() / shares.prod())
    return {"frequency": frequency, "pmi": pmi}
