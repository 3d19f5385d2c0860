"""Scoring a setting on both halves of the items, and keeping that so a sweep can resume."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from attrs import frozen

from dsmcore._base.arrays import Array
from dsmcore.errors import DsmError
from dsmcore.evaluation.item_set import ItemSet
from dsmcore.io.drafts import draft_of
from dsmcore.io.sources import find_sources
from dsmcore.model import Model, lexicon_of
from dsmcore.pipeline.steps import Recipe
from dsmcore.stages.lexicon import MissingRule

_VERSION = 2  # Of the split, and of what a file holds.


@frozen(eq=False)
class Scores:
    """One model's scores, with a row for each test set and columns for the tuning and the held-out half.

    `observations` and their `sources` are the held-out half's, from which the winner's intervals are drawn.
    """

    scores: Array
    known: Array
    observations: Sequence[Array]
    sources: Sequence[Array]

    @property
    def means(self) -> Array:
        return np.asarray(self.scores.mean(axis=0))


class Scorebook:
    """Scores models, and keeps a file for each under a key of the tasks, their data, split and rule."""

    def __init__(self, root: Path, item_sets: Sequence[ItemSet], missing: MissingRule, seed: int) -> None:
        self.item_sets, self.missing, self.seed = item_sets, missing, seed
        self.halves = [(each.half("tuning", seed), each.half("held-out", seed)) for each in item_sets]
        files = [[[s.name, s.digest] for s in find_sources([item_set.path])] for item_set in item_sets]
        tasks = [Recipe().stage(item_set.task) for item_set in item_sets]
        self.folder = root / digest([_VERSION, tasks, files, missing, seed])

    def score(self, model: Model) -> None:
        lexicon = lexicon_of(model, rule=self.missing)
        found = [[half.score([lexicon])[0] for half in halves] for halves in self.halves]
        rows = zip(self.item_sets, found, strict=True)
        scores = np.array([[own.task.score(half.outcome.observations) for half in row] for own, row in rows])
        if not (defined := np.isfinite(scores).all(axis=1)).all():
            raise DsmError(f"The score on {self.item_sets[defined.argmin()].name} is undefined.")
        known = [[half.known for half in row] for row in found]
        arrays = [
            array for _, held_out in found for array in (held_out.outcome.observations, held_out.sources)
        ]
        self.folder.mkdir(parents=True, exist_ok=True)
        with draft_of(self._path(model.id)) as draft:
            np.savez(draft.path, scores, known, *arrays)
            draft.finish()

    def get(self, model_id: str) -> Scores | None:
        """A model's scores, or None if it has not been scored or a crash spoiled its file."""
        try:
            with self._path(model_id).open("rb") as file:
                scores, known, *arrays = np.load(file).values()
        except (OSError, ValueError, EOFError, BadZipFile):
            return None
        return Scores(scores, known, arrays[::2], arrays[1::2])

    def _path(self, model_id: str) -> Path:
        return self.folder / f"{model_id[:32]}.npz"


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]
