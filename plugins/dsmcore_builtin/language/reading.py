"""A stored model's language model, and new text in its numbers."""

from collections.abc import Sequence

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.model import Model
from dsmcore.values.corpus import Corpus
from dsmcore_builtin.composition.texts import tokenized
from dsmcore_builtin.evidence.families import learner_of
from dsmcore_builtin.evidence.memory import per_model
from dsmcore_builtin.language.models import LanguageLearner, LanguageModel
from dsmcore_builtin.language.ngrams import Ngrams
from dsmcore_builtin.language.text import Text


@per_model
def language_model(model: Model) -> LanguageModel:
    learner = learner_of(model, LanguageLearner, "is no language model", "`ngram` or `brown`")  # type: ignore[type-abstract]
    return learner.language_model(model.space)


def ngrams_of(model: Model) -> Ngrams:
    if not isinstance(found := language_model(model), Ngrams):
        raise DsmError(f"{model.name!r} has no n-grams of words. Build the preset `ngram`.")
    return found


def read(model: Model, texts: Sequence[str]) -> Text:
    """Split as the corpus was. If that came as tokens, a line is a unit and blanks part its words."""
    if model.spec.get("tokenizer"):
        corpus = tokenized(model, texts)
    else:
        corpus = Corpus.of_tokens(line.split() for text in texts for line in text.splitlines())
    rows = (model.find(label) if label else -1 for label in corpus.terms.labels)
    numbers = np.array([len(model) if row is None else row for row in rows], np.int32)
    return Text.numbered(corpus, numbers, model.spec["learner"].get("unit", "sentence"), len(model))
