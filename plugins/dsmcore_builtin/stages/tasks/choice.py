"""Multiple-choice synonym questions, as in the TOEFL."""

import re
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from attrs import frozen

from dsmcore import Table
from dsmcore.stages import Fit, Lexicon, Outcome, Shape, Task
from dsmcore.toolkit import ItemColumns, Row, bare, offsets_of

_TARGETS = "target", "question", "stem", "word"
_ANSWERS = "correct", "answer", "key", "solution", "synonym"
_OPTIONS = re.compile(r"(distract(or|er)?|foil|option|choice|alternative)\W?\w?|[a-i1-9]")
_PLACES = {key: n for n, letter in enumerate(ascii_lowercase[:9]) for key in (letter, str(n + 1))}
_TIE = 1e-9


class Choices(NamedTuple):
    target: str
    correct: str
    distractors: tuple[str, ...]
    generated: str = ""


@frozen
class Choice(Task[Choices]):
    """The share of questions in which the right word is closer to the target than every distractor.

    A tie is wrong. What a column `generated` says of the questions is repeated in the result.
    """

    name = "choice"
    heading = "target, correct, distractor1, distractor2"

    def read(self, path: Path) -> Sequence[Choices]:
        table = ItemColumns(path, self.encoding, 3, (*_TARGETS[:2], *_ANSWERS[:2], "distract1"), ragged=True)
        answer, target, named = table.named(*_ANSWERS), table.named(*_TARGETS), table.matching(_OPTIONS)
        mark = table.named("generated")
        target = table.claim(target, "the target")
        if answer is None and table.sheet.width - 1 not in named and _ends_in_key(table):
            answer = table.sheet.width - 1
        answer = table.claim(answer, "the right answer")
        columns = named or table.free(numeric=False)
        keyed = all(cell.lower().strip(".)") in _PLACES for cell in table.words(answer))

        def question(row: Row, word: str, correct: str) -> Choices:
            options = [row.cells[place] for place in columns if place < len(row.cells)]
            options += row.cells[table.sheet.width :]
            if keyed:
                place = _PLACES.get(correct.lower().strip(".)"), len(options))
                if place >= len(options) or not options[place]:
                    raise table.fault(row, f"the key {correct!r} names no option. Count from A, or from 1.")
                correct = options[place]
            distractors = tuple(option for option in options if option and option.lower() != correct.lower())
            if not distractors:
                raise table.fault(row, "a question needs at least one distractor.")
            generated = "" if mark is None else "".join(row.cells[mark : mark + 1])
            return Choices(word, correct, distractors, generated)

        return list(map(question, table.rows, table.words(target), table.words(answer)))

    def words(self, item: Choices) -> Sequence[str]:
        return item.target, item.correct, *item.distractors

    def sources(self, item: Choices) -> tuple[str, str]:
        return bare(item.target), bare(item.correct)

    @classmethod
    def fit(cls, shape: Shape) -> Fit:
        if len(shape.words) < 3:
            return Fit.NONE
        if shape.names("|".join(_ANSWERS), _OPTIONS.pattern) or shape.names("(distract|foil|option).*"):
            return Fit.NAMED
        if any(number not in range(1, 10) for column in shape.numbers for number in column):
            return Fit.NONE  # The only number in a question is its key.
        plain = len(shape.varied) >= 3 and not (shape.has_texts or shape.is_short)
        return Fit.LIKELY if plain else Fit.POSSIBLE

    def run(self, items: Sequence[Choices], lexicon: Lexicon) -> Outcome:
        options = [self.words(item)[1:] for item in items]
        targets = [item.target for item, own in zip(items, options, strict=True) for _ in own]
        closeness = lexicon.closeness(targets, [option for own in options for option in own])
        scores = np.split(closeness, offsets_of(list(map(len, options)))[1:-1])
        margins = np.array([own[0] - own[1:].max() for own in scores])
        right, tied = margins > _TIE, abs(margins) <= _TIE

        def item_scores() -> Table:
            rivals = [item.distractors[own[1:].argmax()] for item, own in zip(items, scores, strict=True)]
            order = np.argsort(margins, kind="stable")
            rows = ((*items[i][:2], rivals[i], margins[i], right[i]) for i in order)
            return Table(("target", "expected", "rival", "margin", "correct"), rows, "Questions, worst first")

        chance = np.mean([1 / len(own) for own in options])
        marks = ", ".join(dict.fromkeys(item.generated for item in items if item.generated))
        figures = {"chance": chance, "ties": tied.sum()} | ({"questions": marks} if marks else {})
        return Outcome(right, item_scores, figures)


def _ends_in_key(table: ItemColumns) -> bool:
    """Whether the last column names one of the options, by letter, by number or by repeating it."""
    last = table.cells(table.sheet.width - 1)
    repeats = all(cell in row.cells[1:-1] for cell, row in zip(last, table.rows, strict=True))
    return all(last) and (repeats or all(len(cell.strip(".)")) == 1 and cell.isascii() for cell in last))
