"""The DWUG data: dated uses of words, with people's judgements of how much each word changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from dsmcore.errors import InputError
from dsmcore.toolkit import Row, Sheet, read_table

_COLUMNS = "grouping", "context_tokenized", "indexes_target_token_tokenized"


class Use(NamedTuple):
    period: int
    """0 for the earlier, and 1 for the later."""
    forms: list[str]
    lemmas: list[str]
    place: int


class JudgedWord(NamedTuple):
    word: str
    change: float
    uses: Sequence[Use]


def read_folder(folder: Path, encoding: str | None) -> list[JudgedWord]:
    """The words of a folder as it is published. Of several sets of statistics, the optimised one is read."""
    found = sorted(folder.glob("stats/**/stats_groupings.csv"), key=lambda p: (p.parent.name != "opt", p))
    if not found:
        layout = "data/WORD/uses.csv for each word, and a stats_groupings.csv under stats/"
        raise InputError(folder, None, f"this is no DWUG folder, which has {layout}.")
    sheet, words = read_table(found[0], encoding, header=True, separator="\t"), []
    lemma, grouping, graded = map(sheet.column, ("lemma", "grouping", "change_graded"))
    for row in sheet:
        word, periods = row.cells[lemma], row.cells[grouping].split("_")
        if len(periods) != 2:
            raise sheet.fault(row, f"expected two periods, as in 1_2, not {row.cells[grouping]!r}.")
        if not (file := folder / "data" / word / "uses.csv").is_file():
            raise sheet.fault(row, f"there is no file {file}.")
        uses = read_table(file, encoding, header=True, separator="\t")
        words.append(JudgedWord(word, sheet.number(row, graded), _uses(uses, uses, periods)))
    return words


def read_file(file: Path, encoding: str | None) -> list[JudgedWord]:
    """The words of one table of uses, which has their `lemma` and its `change_graded` as columns too."""
    sheet, by_word = read_table(file, encoding, header=True), defaultdict[str, list[Row]](list)
    lemma, grouping, graded = map(sheet.column, ("lemma", "grouping", "change_graded"))
    for row in sheet:
        by_word[row.cells[lemma]].append(row)
    periods = sorted({row.cells[grouping] for rows in by_word.values() for row in rows})
    if len(periods) != 2:
        raise InputError(file, None, f"expected two periods in `grouping`, found {len(periods):,}.")
    return [
        JudgedWord(w, sheet.number(rows[0], graded), _uses(sheet, rows, periods))
        for w, rows in by_word.items()
    ]


def _uses(sheet: Sheet, rows: Iterable[Row], periods: Sequence[str]) -> list[Use]:
    (period, text, index), lemmatized, uses = (
        map(sheet.column, _COLUMNS),
        sheet.find("context_lemmatized"),
        [],
    )
    for row in (row for row in rows if row.cells[period] in periods):
        forms, place = row.cells[text].split(" "), row.cells[index]
        if not (place.isdecimal() and int(place) < len(forms)):
            raise sheet.fault(row, f"{place!r} is not the place of one of the {len(forms)} tokens, from 0.")
        lemmas = forms if lemmatized is None else row.cells[lemmatized].split(" ")
        aligned = lemmas if len(lemmas) == len(forms) else forms
        uses.append(Use(periods.index(row.cells[period]), forms, aligned, int(place)))
    return uses
