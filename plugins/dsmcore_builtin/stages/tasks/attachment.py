"""Whether a prepositional phrase belongs to the verb or to its object."""

import re
from collections.abc import Hashable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from attrs import evolve, frozen

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.stages import Lexicon, Outcome, Task, param
from dsmcore.toolkit import Array, Columns, folded, lexicon_of
from dsmcore_builtin.shared.voting import Likeness, log_odds

_COLUMNS = (
    ("verb", "v"),
    ("noun1", "n1"),
    ("preposition", "prep", "p"),
    ("noun2", "n2"),
    ("attachment", "label"),
)
_SIDES = {"v": True, "verb": True, "n": False, "noun": False}
_NUMERAL, _ANY_NUMBER = re.compile(r"\W*\d[\d\W]*"), "0"
_MOST_SEEN = 0.25  # Common phrases do recur: 6% of Ratnaparkhi's test set are in his training set.
_WORDS, _PREPOSITION, _SIDE = (0, 1, 3), 2, 4


class Example(NamedTuple):
    verb: str
    noun1: str
    preposition: str
    noun2: str
    to_verb: bool
    sentence: str = ""


@frozen
class Attachment(Task[Example]):
    """The share of phrases, as in `eat pizza with fork`, that are rightly given to the verb or the noun.

    Training examples with the same preposition vote. As in Pantel and Lin (2000), a word's counts are shared
    with similar words: its k-th closest among the training words counts 1 / (k + 1). The log odds are summed
    over the seven ways to match one, two or all of the verb and the nouns. All numerals are one word. The
    baselines are the preposition alone, and the same sum `unsmoothed`. Under the rule `zero` a missing word
    matches only itself, and under `worst` its item is wrong.
    """

    name = "attachment"

    training: Path | None = param(None, "The examples to count. By default, `training` beside the test file.")

    def read(self, path: Path) -> Sequence[Example]:
        table = Columns(path, self.encoding, 5, ("noun1", "n1", "preposition", "prep"))
        if table.sheet.header and table.sheet.header[-1].lower() in ("v", "n"):  # A row above numerals.
            table = Columns(path, self.encoding, 5, (), header=False)
        sentence, columns = _columns(table)
        *words, sides = (list(map(_spelled, table.words(column))) for column in columns)
        for row, side in zip(table.rows, sides, strict=True):
            if side not in _SIDES:
                raise table.fault(row, f"the attachment must be V or N, not {row.cells[columns[-1]]!r}.")
        sentences = [""] * len(sides) if sentence is None else table.cells(sentence)
        return list(map(Example, *words, map(_SIDES.__getitem__, sides), sentences))

    def for_file(self, path: Path, items: Sequence[Example]) -> "Attachment":
        task = evolve(self, training=self.training or path.with_stem("training"))
        if not (self.training or path.with_stem("training").is_file()):
            raise DsmError(
                f"There is no file {str(task.training)!r}. Name one with the parameter `training`."
            )
        if (seen := task._share_seen(items)) > _MOST_SEEN:
            raise DsmError(f"{seen:.0%} of the phrases in {path} are training examples. Test on others.")
        return task

    @cached_property
    def _examples(self) -> Sequence[Example]:
        assert self.training is not None
        return self.read(self.training)

    def _share_seen(self, items: Sequence[Example]) -> float:
        known = {example[:4] for example in self._examples}
        return sum(item[:4] in known for item in items) / len(items)

    def words(self, item: Example) -> Sequence[str]:
        return [word for word in (item.verb, item.noun1, item.noun2) if word != _ANY_NUMBER] or [item.verb]

    def group(self, item: Example) -> Hashable:
        return item.sentence or item[:4]

    def run(self, items: Sequence[Example], lexicon: Lexicon) -> Outcome:
        asked, known = (list(map(np.array, zip(*own, strict=True))) for own in (items, self._examples))
        # The training examples' words are not among those that the test set misses.
        apart = lexicon_of(cast(Model, lexicon.model), lexicon.metric)

        def voted(places: Sequence[int], similar: Lexicon | None = None) -> Array:
            likeness = [Likeness.of(asked[place], known[place], similar) for place in places]
            return log_odds(likeness, asked[_PREPOSITION], known[_PREPOSITION], known[_SIDE])

        odds, truth = voted(_WORDS, apart), asked[_SIDE]
        right = ((odds > 0) == truth) & (lexicon.rule != "worst" or np.array(self.usable(items, lexicon)))

        def item_scores() -> Table:
            order = np.argsort(np.where(truth, odds, -odds), kind="stable")
            rows = ((" ".join(items[i][:4]), "V" if truth[i] else "N", odds[i], right[i]) for i in order)
            return Table(("phrase", "attachment", "log_odds", "correct"), rows, "Phrases, worst first")

        rivals = {"preposition_alone": voted(()), "unsmoothed": voted(_WORDS)}
        baselines = {name: (own > 0) == truth for name, own in rivals.items()}
        figures = {"training_examples": len(self._examples), "seen_in_training": self._share_seen(items)}
        return Outcome(right, item_scores, figures, baselines=baselines)


def _columns(table: Columns) -> tuple[int | None, list[int]]:
    """The column that numbers the sentences, if there is one, and the five that an example needs."""
    sentence, width = table.named("sentence", "id"), table.sheet.width
    named = [column for names in _COLUMNS if (column := table.named(*names)) is not None]
    if len(named) == len(_COLUMNS):
        return sentence, named
    if named or width > 6:
        raise table.fault(table.rows[0], f"name the columns {', '.join(own[0] for own in _COLUMNS)}.")
    return 0 if width == 6 else None, list(range(width - 5, width))


def _spelled(word: str) -> str:
    return _ANY_NUMBER if _NUMERAL.fullmatch(word) else folded(word)
