"""A checked spec: the stages of one model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from attrs import Factory, evolve, frozen

from dsmcore.data.name_pattern import NamePattern
from dsmcore.data.where import Wanted, Where
from dsmcore.spec.writing import SpecData, plain, stage_data
from dsmcore.stages.base import Stage, param
from dsmcore.stages.context import Context
from dsmcore.stages.learner import Learner
from dsmcore.stages.metric import Metric
from dsmcore.stages.reader import Reader
from dsmcore.stages.reducer import Reducer
from dsmcore.stages.scaler import Scaler
from dsmcore.stages.selector import Selector
from dsmcore.stages.term import Term
from dsmcore.stages.tokenizer import Tokenizer

S = TypeVar("S", bound=Stage)


@frozen
class Files:
    """The keys under `corpus` that belong to no particular reader."""

    paths: tuple[Path, ...] = param((), "Files, folders or globs.")
    where: Mapping[str, Wanted] = param(
        Factory(dict), "Keep only the documents with these values, or in these ranges."
    )
    name_pattern: str | None = param(None, "Metadata from the files' names, as in '{country}_{year}'.")
    metadata: Path | None = param(None, "A table with a row for each file or document.")
    metadata_key: str | Mapping[str, str] | None = param(
        None, "Its column of names, or the documents' fields with their columns. By default it is judged."
    )
    metadata_sheet: str | None = param(None, "Its sheet, if it is a workbook with several.")
    metadata_encoding: str | None = param(
        None, "How that table's bytes spell text. By default it is detected."
    )

    def __attrs_post_init__(self) -> None:
        Where(self.where)  # Checks the ranges.
        if self.name_pattern is not None:
            NamePattern(self.name_pattern)

    def data(self) -> dict[str, Any]:
        """The keys that are in use."""
        used = {"where": self.where, "name": self.name_pattern, "metadata": self.metadata}
        return {key: value for key, value in plain(self).items() if used.get(key.partition("_")[0], True)}


@frozen(kw_only=True)
class Spec:
    """The files and the stages of one model, in the order in which the data passes them."""

    name: str | None
    files: Files
    reader: Reader
    tokenizer: Tokenizer | None
    terms: tuple[Term, ...]
    vocabulary: Selector | None
    contexts: tuple[Context, ...]
    learner: Learner | None = None
    scalers: tuple[Scaler, ...]
    reducers: tuple[Reducer | Scaler, ...]
    metric: Metric
    seed: int

    def for_size(self, tokens: int | None) -> "Spec":
        """This spec with numbers for the settings that follow the corpus's size."""

        def sized(stages: tuple[S, ...]) -> tuple[S, ...]:
            return tuple(stage.for_size(tokens) for stage in stages)

        return evolve(
            self,
            terms=sized(self.terms),
            vocabulary=self.vocabulary and self.vocabulary.for_size(tokens),
            contexts=sized(self.contexts),
            learner=self.learner and self.learner.for_size(tokens),
            scalers=sized(self.scalers),
            reducers=sized(self.reducers),
        )

    def data(self) -> SpecData:
        """Every choice spelled out, under the keys of a spec file."""
        stages = {
            "tokenizer": self.tokenizer and stage_data(self.tokenizer),
            "term": _one_or_list(self.terms),
            "vocabulary": self.vocabulary and stage_data(self.vocabulary),
            "context": _one_or_list(self.contexts),
            "learner": self.learner and stage_data(self.learner),
            "scalers": [stage_data(scaler) for scaler in self.scalers],
            "reducer": _one_or_list(self.reducers),
            "metric": stage_data(self.metric),
        }
        corpus = {"format": self.reader.name, **self.files.data(), **plain(self.reader)}
        stated = {key: value for key, value in stages.items() if value is not None}
        return SpecData(name=self.name, corpus=corpus, **stated, seed=self.seed)


def _one_or_list(stages: tuple[Stage, ...]) -> Any:
    return stage_data(stages[0]) if len(stages) == 1 else [stage_data(stage) for stage in stages] or None
