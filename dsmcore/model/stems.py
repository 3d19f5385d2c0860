"""A model finds its words by what its own stemmer made of them, whichever stemmer is installed."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore._base.arrays import Array
from dsmcore.data.corpus import SHARD_TOKENS, Corpus
from dsmcore.data.layer import Layer
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.model.stored import StoredModel
from dsmcore.stages.term import Term

_WORD = re.compile(r"[^\s_]+")
_LONGEST_PHRASE = 100


def term_stages(model: StoredModel) -> list[Term]:
    """The model's term stages. One whose library has changed since the build answers from memory."""
    stages: list[Term] = model.stages("term")
    built = (stage for step in model.record["steps"] for stage in step["stages"] if stage["kind"] == "term")
    return [
        _Remembered(stage, stored_stems(model, stages))
        if stage.word_by_word and then.get("environment", {}) != stage.environment()
        else stage
        for stage, then in zip(stages, built, strict=False)
    ]


def word_stems(stages: Sequence[Term], corpus: Corpus, vocabulary: Vocabulary) -> dict[str, str]:
    """What the stage that works word by word made of each word that the vocabulary keeps.

    It is read off the finished corpus, so it is empty if other stages have replaced or split those terms.
    """
    places = [place for place, stage in enumerate(stages) if stage.word_by_word]
    if len(places) != 1 or any(s.needs() for s in stages[places[0] :]) or "" in corpus.layers["form"].labels:
        return {}
    layers = ["form", *(stage.needs()[0] for stage in stages if stage.needs())]
    words, terms = corpus.layers[layers[-1]], corpus.terms
    spelled = corpus.spelling.terms(words.labels)
    kept = np.append(vocabulary.is_target | vocabulary.is_feature, False)[vocabulary.type_of]
    several = np.array(["_" in term or " " in term for term in terms.labels], bool)
    stems: dict[str, str] = {}
    # A phrase's term is on its first word, unless there is a parse. Its other words have none.
    for start in _examples(terms, terms, kept & several).tolist() if corpus.heads is None else ():
        following = terms.labels.take(terms.ids[start + 1 : start + _LONGEST_PHRASE])
        size = 1 + next((place for place, term in enumerate(following) if term), len(following))
        written = _WORD.findall(" ".join(spelled[word] for word in words.ids[start : start + size]))
        if len(written) == len(parts := _WORD.findall(terms.labels[terms.ids[start]])):
            stems.update(zip(written, parts, strict=True))
    alone = _examples(words, terms, kept & ~several)
    written = [spelled[word] for word in words.ids[alone].tolist()]
    return stems | dict(zip(written, terms.labels.take(terms.ids[alone]), strict=True))


def _examples(layer: Layer, terms: Layer, wanted: Array) -> Array:
    """A token for each label of `layer`, among those whose term is `wanted`."""
    found = np.full(len(layer.labels), -1)
    for start in range(0, len(layer.ids), SHARD_TOKENS):
        tokens = start + np.flatnonzero(wanted[terms.ids[start : start + SHARD_TOKENS]])
        np.maximum.at(found, layer.ids[tokens], tokens)
    return found[found >= 0]


def stored_stems(model: StoredModel, stages: Sequence[Term]) -> Mapping[str, str]:
    """The stem of each word that the model keeps. It is empty for a model that does not stem."""
    if "stems" in model.record:
        return dict(model.record["stems"])
    is_readable = any(stage.word_by_word for stage in stages) and all(
        map(model.has, ("corpus", "vocabulary"))
    )
    return word_stems(stages, model.corpus, model.vocabulary) if is_readable else {}


@frozen
class _Remembered(Term):
    """Stands in for `stage`. A word that the corpus lacked goes with those that `stage` takes for its kin."""

    stage: Term
    stems: Mapping[str, str]

    def apply(self, corpus: Corpus) -> Corpus:
        return corpus.with_terms(corpus.terms.mapped(self.spell))

    def spell(self, word: str) -> str:
        return _WORD.sub(lambda part: self.stems.get(part[0]) or self._by_kin(part[0]), word)

    def _by_kin(self, word: str) -> str:
        stem = self.stage.spell(word)
        return self._old_stems.get(stem, stem)

    @cached_property
    def _old_stems(self) -> dict[str, str]:
        pairs = [(self.stage.spell(word), old) for word, old in self.stems.items()]
        return dict(pairs) | {new: old for new, old in pairs if new == old}
