"""The language model that a stored model holds, and reading new text as its word numbers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, fields_dict

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Corpus
from dsmcore.toolkit import CorpusFiles, Files, find_sources, make_stage, stored_model
from dsmcore_builtin.queries.needs import learner_of
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.language.ngrams import LanguageLearner, LanguageModel, Ngrams
from dsmcore_builtin.shared.language.text import Text
from dsmcore_builtin.shared.terms.texts import spelled, tokenized, with_terms


def language_learner(model: Model) -> LanguageLearner:
    """The learner of a language model. Any other model is refused."""
    return learner_of(model, LanguageLearner, "is no language model", "`ngram` or `brown`")  # type: ignore[type-abstract]


@per_model
def language_model(model: Model) -> LanguageModel:
    return language_learner(model).language_model(model.space)


def ngrams_of(model: Model) -> Ngrams:
    if not isinstance(found := language_model(model), Ngrams):
        raise DsmError(f"{model.name!r} has no n-grams of words. Build the preset `ngram`.")
    return found


def read(model: Model, texts: Sequence[str]) -> Text:
    """Split texts as the corpus was. If that came as tokens, a line is a unit and blanks part its words."""
    if any(stage["kind"] == "tokenizer" for stage in stored_model(model).record["steps"][0]["stages"]):
        return _numbered(model, tokenized(model, texts))
    lines = Corpus.of_tokens(line.split() for text in texts for line in text.splitlines())
    return _numbered(model, with_terms(model, lines, annotated=False))


def read_files(model: Model, path: Path, encoding: str | None) -> Text:
    """Read files as the corpus was, or by their suffixes if only one of the two is plain text."""
    reader, sources = _reader(model), find_sources([path])
    reader = evolve(reader, encoding=encoding or reader.encoding)
    all_plain = all(source.suffix == ".txt" for source in sources)
    is_text = reader.name == "text"
    if all_plain != is_text and not (is_text and reader.any_suffix):
        reader = make_stage("reader", {"encoding": reader.encoding})
    files = CorpusFiles(reader, sources)
    if files.annotated:
        return _numbered(model, with_terms(model, files.corpus()))
    return read(model, [document.text for document in files.documents()])


def _reader(model: Model) -> Any:
    stated = {key: value for key, value in model.spec["corpus"].items() if key not in fields_dict(Files)}
    return make_stage("reader", {"type": stated.pop("format"), **stated})


def _numbered(model: Model, corpus: Corpus) -> Text:
    labels = (corpus := spelled(model, corpus)).terms.labels
    rows = model.terms.positions(labels)
    numbers = np.where(list(map(bool, labels)), np.where(rows < 0, len(model), rows), -1).astype(np.int32)
    return Text.numbered(corpus, numbers, model.spec["learner"].get("boundary", "sentence"), len(model))
