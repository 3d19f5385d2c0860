"""Scoring a setting on both halves of the items, and keeping that so a sweep can resume."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.evaluation.exam import Exam
from dsmcore.evaluation.lexicon import Lexicon, MissingRule
from dsmcore.evaluation.matching import Matcher
from dsmcore.files.drafts import draft_of
from dsmcore.files.sources import find_sources
from dsmcore.model import Model
from dsmcore.pipeline.steps import Recipe
from dsmcore.values.arrays import Array

_VERSION = 2  # Of the split, and of what a file holds.


@frozen(eq=False)
class Scores:
    """Each array has a row for each exam, and columns for the tuning and the held-out half.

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
    """A small file for each model, under a key of the tasks, their data, the split and the rule."""

    def __init__(self, root: Path, exams: Sequence[Exam], missing: MissingRule, seed: int) -> None:
        self.exams, self.missing, self.seed = exams, missing, seed
        self.halves = [(exam.half("tuning", seed), exam.half("held-out", seed)) for exam in exams]
        files = [[[s.name, s.digest] for s in find_sources([exam.path])] for exam in exams]
        tasks = [Recipe().stage(exam.task) for exam in exams]
        self.folder = root / digest([_VERSION, tasks, files, missing, seed])

    def score(self, model: Model) -> None:
        lexicon = Lexicon(Matcher(model), rule=self.missing)
        sat = [[(half, half.sit([lexicon])[0]) for half in halves] for halves in self.halves]
        scores = np.array([[half.task.score(m.outcome.observations) for half, m in row] for row in sat])
        if not np.isfinite(scores).all():
            raise DsmError(
                f"The score on {self.exams[np.isfinite(scores).all(axis=1).argmin()].name} is undefined."
            )
        known = [[marks.known for _, marks in row] for row in sat]
        held_out = [row[1][1] for row in sat]
        arrays = [array for marks in held_out for array in (marks.outcome.observations, marks.sources)]
        self.folder.mkdir(parents=True, exist_ok=True)
        with draft_of(self._path(model.id)) as draft:
            np.savez(draft.path, scores, known, *arrays)
            draft.finish()

    def get(self, model_id: str) -> Scores | None:
        """None if the model has not been scored, or if a crash spoiled its file."""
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
