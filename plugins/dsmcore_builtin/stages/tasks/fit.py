"""How well a word fills a role of a verb or a noun, as people have rated it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Lexicon, Outcome, param
from dsmcore.toolkit import ItemColumns, bare, stored_model
from dsmcore_builtin.shared.slots import FILLERS, Slot
from dsmcore_builtin.stages.tasks.rated import Rated, agreement, rating_param, ratings_in

_HEADS, _FILLERS = (
    ("verb", "head", "predicate"),
    ("filler", "adjective", "object", "subject", "noun", "dependent", "argument"),
)
_SLOTS = "slot", "role", "relation", "rel"
_ALIKE = ("obj", "dobj", "object"), ("nsubj", "subj", "subject"), ("amod",)
"""What treebanks and parsers call one slot."""
_USUAL, _MOST_SLOTS = {name for names in _ALIKE for name in names}, 20


class Filling(NamedTuple):
    head: str
    slot: str
    filler: str
    rating: float


@frozen
class ThematicFit(Rated[Filling]):
    """Spearman's correlation of what `slot-fit` finds with ratings of how plausible a word is in a slot.

    A column names the slot, or else a heading such as `object` does, or the file's name, as in SP-10K (Zhang
    et al. 2019). `obj` and `dobj` are one slot, and so are `nsubj` and `subj`. The baselines are the filler's
    frequency, and what the model counted for it in that slot.
    """

    name = "fit"

    slot: str | None = param(None, "The slot of every item, if the file does not say.")
    fillers: int = param(FILLERS, "How many typical fillers make a slot's prototype.", at_least=1)
    rating: str | None = rating_param()

    def read(self, path: Path) -> Sequence[Filling]:
        table = ItemColumns(path, self.encoding, 3, (*_HEADS, *_FILLERS))
        head, filler, slot = (table.named(*names) for names in (_HEADS, _FILLERS, _SLOTS))
        rating = table.named("rating", "plausibility", "score", chosen=self.rating)
        if slot is None and len(free := table.free(numeric=False)) > (head, filler).count(None):
            slot = next((table.claim(own, "") for own in free if _names_slots(table.cells(own))), None)
        head, filler = table.claim(head, "the verb"), table.claim(filler, "the word that fills the slot")
        if not table.sheet.header and table.free(numeric=False) and table.free(numeric=True):
            raise table.fault(table.rows[0], "name the columns in a header: verb, slot, noun, rating.")
        if slot is None or self.slot:
            slots = [self.slot or _slot_named(table.name(filler), path)] * len(table.rows)
        else:
            slots = table.words(slot)
        return list(map(Filling, table.words(head), slots, table.words(filler), ratings_in(table, rating)))

    def words(self, item: Filling) -> Sequence[str]:
        return item.head, item.filler

    def sources(self, item: Filling) -> tuple[str, str]:
        return bare(item.head), bare(item.filler)

    def usable(self, items: Sequence[Filling], lexicon: Lexicon) -> Sequence[bool]:
        pairs = zip(self._slots(items, lexicon), _terms(items, lexicon), strict=True)
        return [bool(slot and term and slot.typical(without=term)) for slot, term in pairs]

    def run(self, items: Sequence[Filling], lexicon: Lexicon) -> Outcome:
        heads, names, fillers, ratings = zip(*items, strict=True)
        scores, weights = np.full(len(items), np.nan), np.zeros(len(items))
        for place, (slot, term) in enumerate(
            zip(self._slots(items, lexicon), _terms(items, lexicon), strict=True)
        ):
            if slot and term and (prototype := slot.prototype(without=term)) is not None:
                scores[place] = lexicon.scorer.paired(lexicon.vectors(lexicon.rows([term])), prototype)[0]
                weights[place] = slot.weights([term])[0]
        shown = {"head": heads, "slot": names, "filler": fillers, "co_occurrence": list(weights)}
        baselines = {"frequency": lexicon.frequencies(fillers), "co_occurrence": weights}
        return agreement("items", shown, np.array(ratings), lexicon.by_rule(scores), lexicon, baselines)

    def _slots(self, items: Sequence[Filling], lexicon: Lexicon) -> list[Slot | None]:
        """Each item's slot, if the model has it."""
        model, found = cast(Model, lexicon.model), dict[tuple[str, str], Slot | None]()
        is_counted = not model.spec.get("learner") and "counts" in stored_model(model).record["roles"]
        for head, name in dict.fromkeys(item[:2] for item in items):
            alike = next((names for names in _ALIKE if name.lower() in names), (name.lower(),))
            settings = (name, *alike), self.fillers, lexicon.metric
            found[head, name] = Slot.find(model, head, *settings) if is_counted else None
        lacking = ["-".join(key) for key, slot in found.items() if slot is None]
        if len(lacking) == len(found):
            raise DsmError(
                f"{model.name!r} has no feature such as {lacking[0]!r}. The task needs a structured model "
                "that has this slot, such as the preset `distributional-memory` makes of parsed text."
            )
        lexicon.missing |= dict.fromkeys(lacking)
        return [found[item[:2]] for item in items]


def _terms(items: Sequence[Filling], lexicon: Lexicon) -> list[str | None]:
    """Each filler as a term, or as it is if a reducer supplies its vector. None if it has no vector."""
    terms, rows = lexicon.model.terms, lexicon.rows([item.filler for item in items]).tolist()
    pairs = zip(items, rows, strict=True)
    return [None if row < 0 else terms[row] if row < len(terms) else item.filler for item, row in pairs]


def _names_slots(cells: Sequence[str]) -> bool:
    return any(cell.lower() in _USUAL for cell in cells) and len(set(cells)) <= _MOST_SLOTS


def _slot_named(heading: str, path: Path) -> str:
    """The slot that the fillers' heading names, or else the file's name."""
    for text in heading.lower().replace("adjective", "amod"), path.name.lower():
        if len(named := _USUAL.intersection(re.findall("[a-z]+", text))) == 1:
            return named.pop()
    advice = "Add a column `slot`, or name it with the parameter `slot`, as in `obj`."
    raise InputError(path, None, f"which slot do these words fill? {advice}")
