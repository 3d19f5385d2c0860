"""A model's recipe, run again on parts of its corpus. Nothing is stored."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np
from attrs import evolve

from dsmcore._base.runtime import Quiet, running
from dsmcore.data.corpus import Corpus
from dsmcore.data.labels import Labels
from dsmcore.data.space import Space
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.plan import plan
from dsmcore.pipeline.reading import GivenCorpus
from dsmcore.spec.parser import load_spec

_ALREADY_APPLIED = "corpus", "tokenizer", "term"


def split_spaces(model: StoredModel, parts: int, random: np.random.Generator) -> Iterator[Space]:
    """Deal a model's documents at random into equal `parts`, and yield the space that each gives.

    A part is repeated up to the size of the corpus, so that settings like `min_count` keep their meaning.
    """
    corpus = model.corpus
    for dealt in np.array_split(random.permutation(len(corpus.documents)), parts):
        part = corpus.take(np.tile(np.sort(dealt), parts))
        # Each copy of a document must be a feature of its own in a term-by-document matrix.
        yield rebuilt(model, evolve(part, documents=Labels(map(str, range(len(part.documents))))))


def rebuilt(model: StoredModel, corpus: Corpus) -> Space:
    """The space that a model's recipe makes of another corpus, whose terms are chosen already."""
    spec = load_spec({key: value for key, value in model.spec.items() if key not in _ALREADY_APPLIED})
    steps = plan(spec, GivenCorpus({}, corpus), own_reader=False).space.lineage()
    last_use = {earlier.key: step for step in steps for earlier in step.inputs}
    values: dict[str, Any] = {}
    with running(observer=Quiet()):  # The build has given these warnings once.
        for step in steps:
            values[step.key] = step.run(lambda earlier: values[earlier.key])
            for key in [key for key in values if last_use.get(key) is step]:
                del values[key]
    return cast(Space, values[steps[-1].key])
