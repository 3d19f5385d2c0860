"""Analogies: a is to b as c is to what?"""

import re
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from attrs import frozen

from dsmcore import Table
from dsmcore.errors import InputError
from dsmcore.stages import Fit, Lexicon, Outcome, Shape, Task, param
from dsmcore.toolkit import Array, ItemColumns, bare, folded, is_workbook, names_columns, parallel, read_lines
from dsmcore_builtin.stages.tasks import datasets as _datasets

_SECTIONS = "type", "section", "category", "relation"
_ANSWERS = "target", "word4", "answer", "expected", "d"
_HEADINGS = "word1", "word2", "word3", "w1", "section", "expected"
_LETTERS = re.compile(r"\ba\W+b\W+c\W+d\b", re.IGNORECASE)
_METHODS = "add", "multiply"
_SCORES_AT_ONCE = 1 << 25


class Question(NamedTuple):
    section: str
    a: str
    b: str
    c: str
    expected: str


@frozen
class Analogy(Task[Question]):
    """The share of analogies in which the expected word beats every other but a, b and c, by section.

    With s the metric's similarity, 3CosAdd scores a word x by s(x, b) − s(x, a) + s(x, c), and 3CosMul by
    s(x, b) s(x, c) / (s(x, a) + 0.001), after moving s to (s + 1) / 2 if vectors can be negative
    (Levy and Goldberg 2014). A tie is wrong, as is a missing word under the rules `worst` and `zero`.
    Letter case does not count: `Queen` is right for `queen`, and `King` cannot answer a question with `king`.
    """

    name = "analogy"
    version = 2
    heading = "word1, word2, word3, word4"
    datasets = _datasets.ANALOGY

    method: Literal["add", "multiply"] = param("add", "Which gives the main score. Both are reported.")
    limit: int | None = param(30_000, "Know only this many of the commonest words.", at_least=4)

    def read(self, path: Path) -> Sequence[Question]:
        numbered = () if is_workbook(path) else read_lines(path, self.encoding)
        lines = [(number, line) for number, line in numbered if line.strip()]
        if _has_sections([line for _, line in lines[:5]]):
            return list(_under_headings(path, lines))
        lettered = bool(lines and _LETTERS.search(lines[0][1]))  # Each letter alone could be a word.
        table = ItemColumns(path, self.encoding, 4, _HEADINGS, header=lettered or None)
        named = [table.named(f"word{n}", letter) for n, letter in enumerate("abc", 1)]
        named.append(table.named(*_ANSWERS))
        section = table.named(*_SECTIONS)
        if section is None and len(free := table.free(numeric=False)) > named.count(None):
            section = table.claim(None, "") if table.variety(free[0]) <= table.variety(free[-1]) else free[-1]
        words = [table.words(table.claim(column, "one of the four words")) for column in named]
        sections = ["all"] * len(table.rows) if section is None else table.cells(section)
        return list(map(Question, sections, *words))

    def words(self, item: Question) -> Sequence[str]:
        return item[1:]

    def sources(self, item: Question) -> tuple[Hashable, Hashable]:
        return frozenset(map(bare, item[1:3])), frozenset(map(bare, item[3:]))

    @classmethod
    def fit(cls, shape: Shape) -> Fit:
        if _has_sections(shape.first_lines):
            return Fit.NAMED
        if len(shape.words) < 4:
            return Fit.NONE
        if shape.names("w(ord)?3|c", "|".join(_ANSWERS)):
            return Fit.NAMED
        if _reuses_pairs(shape):
            return Fit.NAMED if not shape.header else Fit.LIKELY
        if shape.numbers:
            return Fit.NONE
        return Fit.LIKELY if len(shape.words) <= 5 and not shape.is_short else Fit.POSSIBLE

    def usable(self, items: Sequence[Question], lexicon: Lexicon) -> Sequence[bool]:
        return list(self._rows(items, lexicon).min(axis=1) >= 0)

    def run(self, items: Sequence[Question], lexicon: Lexicon) -> Outcome:
        rows = self._rows(items, lexicon)
        asked = rows.min(axis=1) >= 0
        answers = np.full((len(items), 2), -1)
        solver = _Solver(lexicon, self._candidates(lexicon))
        answers[asked] = solver.answers(rows[asked])
        right = (solver.spellings(answers) == solver.spellings(rows[:, 3:])) & (answers >= 0)
        main = _METHODS.index(self.method)

        def item_scores() -> Table:
            terms = lexicon.model.terms
            answered = [terms[row] if row >= 0 else None for row in answers[:, main].tolist()]
            order = np.argsort(right[:, main], kind="stable").tolist()
            listed = ((*items[i], answered[i], right[i, main]) for i in order)
            return Table((*Question._fields, "answer", "correct"), listed, "Questions, worst first")

        figures = dict(zip(_METHODS, right.mean(axis=0), strict=True))
        return Outcome(right[:, main], item_scores, {**figures, "sections": _by_section(items, right)})

    def _candidates(self, lexicon: Lexicon) -> Array:
        rows = lexicon.matcher.commonest_first[: self.limit]
        return np.sort(rows[lexicon.scorer.comparable[rows]])

    def _rows(self, items: Sequence[Question], lexicon: Lexicon) -> Array:
        """The four rows of each question, with -1 for a word that is missing or past the limit."""
        words = [word for item in items for word in item[1:]]
        rows = lexicon.rows(words).reshape(-1, 4)
        candidates, terms = self._candidates(lexicon), lexicon.model.terms
        if len(outside := np.setdiff1d(rows[(rows >= 0) & (rows < len(terms))], candidates)):
            ranked = lexicon.matcher.commonest_first
            within = {folded(terms[row]): row for row in ranked[np.isin(ranked, candidates)][::-1].tolist()}
            variants = {row: within.get(folded(terms[row]), row) for row in outside.tolist()}
            rows = np.reshape([variants.get(row, row) for row in rows.ravel().tolist()], rows.shape)
        beyond = ~np.isin(rows, candidates)
        if self.limit is None or self.limit >= len(lexicon.model):
            beyond[:, :3] = False  # A supplied vector can ask a question, though it cannot answer one.
        lexicon.missing.update(dict.fromkeys(words[place] for place in np.flatnonzero(beyond)))
        return np.where(beyond, -1, rows)


class _Solver:
    """Answers analogies. Questions share words, so each is scored against the candidates once a batch."""

    def __init__(self, lexicon: Lexicon, candidates: Array) -> None:
        space = lexicon.model.space
        space = space if len(candidates) == len(space.rows) else space.take(candidates)
        self.lexicon, self.candidates, self.scorer = lexicon, candidates, lexicon.metric.scorer(space)
        self.signed = bool(space.matrix.min() < 0)
        spelled = [folded(term) for term in lexicon.model.terms.take(candidates)]
        numbers = {spelling: number for number, spelling in enumerate(spelled)}
        self._spellings = np.array([numbers[spelling] for spelling in spelled])

    def spellings(self, rows: Array) -> Array:
        """A number that candidates share if they differ only in case, and -1 for any other row."""
        places = np.searchsorted(self.candidates, rows).clip(max=len(self.candidates) - 1)
        return np.where(self.candidates[places] == rows, self._spellings[places], -1)

    def answers(self, questions: Array) -> Array:
        """For each question, the row that each method finds best, or -1 for a tie."""
        batches = _batches(questions[:, :3], max(3, _SCORES_AT_ONCE // len(self.candidates)))
        places = np.concatenate([self._places(batch) for batch in batches])
        return np.where(places >= 0, self.candidates[places], -1)

    def _places(self, questions: Array) -> Array:
        from dsmcore_builtin.stages.tasks.kernels import best_answers

        words, asked = np.unique(questions, return_inverse=True)
        scores = self.scorer.against_all(self.lexicon.vectors(words))
        similarities = np.ascontiguousarray(self.lexicon.metric.similarity(scores), np.float32)
        own = self.spellings(words)
        parts = np.array_split(asked.reshape(-1, 3), 1 + len(questions) // 500)
        best = parallel(lambda p: best_answers(similarities, p, own, self._spellings, self.signed), parts)
        return np.concatenate(list(best))


def _batches(questions: Array, most_words: int) -> Iterator[Array]:
    start, words = 0, set[int]()
    for place, question in enumerate(questions.tolist()):
        words.update(question)
        if len(words) > most_words:
            yield questions[start:place]
            start, words = place, set(question)
    yield questions[start:]


def _by_section(items: Sequence[Question], right: Array) -> Table:
    places: dict[str, list[int]] = {}
    for place, item in enumerate(items):
        places.setdefault(item.section.lower(), []).append(place)
    rows = ((items[own[0]].section, len(own), *right[own].mean(axis=0)) for own in places.values())
    return Table(("section", "used", *_METHODS), rows, "Accuracy by section")


def _reuses_pairs(shape: Shape) -> bool:
    """Whether most rows end in a pair that begins another, which only analogies do."""
    a, b, c, d = (column.cells for column in shape.words[-4:])
    begun = set(zip(a, b, strict=True))
    return 2 * sum(pair in begun for pair in zip(c, d, strict=True)) > len(c)


def _has_sections(first_lines: Sequence[str]) -> bool:
    return any(line.startswith(":") for line in first_lines)


def _under_headings(path: Path, lines: Sequence[tuple[int, str]]) -> Iterator[Question]:
    """The questions of a file in word2vec's own layout: `: section`, then four words a line."""
    section, top = "all", [number for number, _ in lines[:2]]
    for number, line in lines:
        if line.lstrip().startswith(":"):
            section = line.strip()[1:].strip()
        elif (words := line.split())[0].startswith(("#", "//")) or (number in top and names_columns(words)):
            continue
        elif len(words) == 4:
            yield Question(section, *words)
        else:
            raise InputError(path, number, f"expected four words or `: section`, but found {len(words)}.")
