"""A model's recipe, run again on documents drawn from its corpus. Nothing is stored."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import evolve

from dsmcore.errors import DsmError
from dsmcore.model import Model
from dsmcore.pipeline.plan import plan
from dsmcore.pipeline.steps import Step
from dsmcore.runtime import Observer, running
from dsmcore.spec.parser import load_spec
from dsmcore.values.corpus import Corpus
from dsmcore.values.labels import Labels
from dsmcore.values.space import Space

_ALREADY_APPLIED = "corpus", "tokenizer", "term"


def resampled_spaces(model: Model, resamples: int, seed: int = 0) -> Iterator[Space]:
    """Spaces built from as many documents as the corpus has, drawn with replacement."""
    corpus, random = model.corpus, np.random.default_rng(seed)
    count = len(corpus.documents)
    if count < 2:
        advice = "Build the model with `corpus.document` set to paragraph or line."
        raise DsmError(f"The corpus of {model.name!r} is one document, so it cannot be resampled. {advice}")
    for _ in range(resamples):
        drawn = corpus.take(np.sort(random.integers(count, size=count)))
        # A document drawn twice must be two features of a term-by-document matrix.
        yield rebuilt(model, evolve(drawn, documents=Labels(map(str, range(count)))))


def rebuilt(model: Model, corpus: Corpus) -> Space:
    """The space that a model's recipe makes of another corpus, whose terms are chosen already."""
    spec = load_spec({key: value for key, value in model.spec.items() if key not in _ALREADY_APPLIED})
    steps = plan(spec, Step("read", "corpus", {}, (), lambda: corpus), own_reader=False).space.lineage()
    last_use = {earlier.key: step for step in steps for earlier in step.inputs}
    values: dict[str, Any] = {}
    with running(observer=_Quiet()):
        for step in steps:
            values[step.key] = step.run(*(values[earlier.key] for earlier in step.inputs))
            values = {key: value for key, value in values.items() if last_use.get(key) is not step}
    space: Space = values[steps[-1].key]
    return space


class _Quiet(Observer):
    """The build has given these warnings once."""

    def warned(self, message: str) -> None:
        pass
