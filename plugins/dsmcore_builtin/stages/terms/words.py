"""Terms that stand for one word each."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from attrs import Factory, evolve, frozen

from dsmcore.errors import DsmError, did_you_mean
from dsmcore.stages import REQUIRED, Corpus, Labels, Layer, Term, library_versions, param
from dsmcore_builtin.shared.languages import NAMES
from dsmcore_builtin.shared.terms.stream import JOINED
from dsmcore_builtin.shared.word_lists import short_tag
from dsmcore_builtin.stages.terms.pieces import split_terms

_PART = re.compile(r"[^\s_]+")
_TAGGED = re.compile(r"(?<=\S)(?:_([^_\s]++)|-([nvjrNVJR]))(?!\S)")


@frozen
class Form(Term):
    """The word as written, spelled as the tokenizer says. This is what a spec without `term` gets."""

    name = "form"
    offers = ()

    def apply(self, corpus: Corpus) -> Corpus:
        return corpus


@frozen
class Stem(Term):
    """The Snowball stem (snowballstem.org): `connected` and `connection` are both `connect`."""

    name = "stem"
    offers = ()
    word_by_word = True

    language: str | None = param(
        None, "A Snowball language, such as german, or `porter`. By default the tokenizer's, or else english."
    )

    def __attrs_post_init__(self) -> None:
        self._stemmer()

    def for_language(self, language: str | None) -> Self:
        code = language or "en"
        return evolve(self, language=self.language or NAMES.get(code, code))

    def environment(self) -> Mapping[str, str]:
        return library_versions("PyStemmer")

    def apply(self, corpus: Corpus) -> Corpus:
        return corpus.with_terms(corpus.terms.mapped(partial(_stemmed, self._stemmer())))

    def spell(self, word: str) -> str:
        return _stemmed(self._stemmer(), word)

    def _stemmer(self) -> Any:
        import Stemmer

        language = self.language or "english"
        try:
            return Stemmer.Stemmer(language.lower(), 0)
        except (KeyError, UnicodeError):
            known = Stemmer.algorithms()
            hint = did_you_mean(language, known) or f" It has: {', '.join(known)}."
            raise DsmError(f"Snowball has no language {language!r}.{hint}") from None


@frozen
class Lemma(Term):
    """The lemma: `bit` and `bites` are both `bite`."""

    name = "lemma"
    offers = ()

    def needs(self) -> tuple[str, ...]:
        return ("lemma",)

    def apply(self, corpus: Corpus) -> Corpus:
        return corpus.with_terms(_lemmas(corpus))


@frozen
class LemmaPos(Term):
    """The lemma with its part of speech, so that `light_N` and `light_J` are two terms.

    The short tags are N (proper nouns too), V (auxiliaries too), J and R. Other tags keep their names.
    """

    name = "lemma-pos"
    offers = ()

    tags: Literal["short", "full"] = param("short", "`light_N`, or the corpus's own tag, as in `light_NOUN`.")
    rename: Mapping[str, str] = param(Factory(dict), "Other suffixes for some of the corpus's tags.")

    def needs(self) -> tuple[str, ...]:
        return "lemma", "pos"

    def apply(self, corpus: Corpus) -> Corpus:
        return corpus.with_terms(_suffixed(_lemmas(corpus), corpus.layers["pos"].mapped(self._suffix)))

    def spell(self, word: str) -> str:
        """`Light_n`, `light_NOUN` and `light-n`, as the MEN pairs have it, are all `light_N`."""
        return _TAGGED.sub(lambda found: "_" + self._suffix(found[1] or found[2]), word)

    def _suffix(self, tag: str) -> str:
        renamed = {old.upper(): new for old, new in self.rename.items()}.get(tag.upper())
        return (renamed or (short_tag(tag) if self.tags == "short" else tag)).upper()


@frozen
class Column(Term):
    """The value of any annotated column, such as a sense tag or a word's morphemes."""

    name = "column"
    offers = ()

    column: str = param(REQUIRED, "The name of the layer.")
    attach: bool = param(False, "Add the value to the term, as in `bank_2`, and do not replace it.")
    split: str | None = param(
        None, "What parts the value into several terms, as `+` does in `un+break+able`."
    )
    missing: Literal["keep", "skip"] = param("keep", "A token with no value keeps its term, or is no term.")

    def __attrs_post_init__(self) -> None:
        if self.split == "" or (self.split and self.attach):
            raise DsmError("`split` takes at least one character, and cannot be combined with `attach`.")

    def needs(self) -> tuple[str, ...]:
        return (self.column,)

    def apply(self, corpus: Corpus) -> Corpus:
        if self.column not in corpus.layers:
            raise DsmError(f"{self.column!r} is no column of labels. There are: {', '.join(corpus.layers)}.")
        terms, values = _whole_words(corpus), corpus.layers[self.column].mapped(corpus.spelling.fold)
        changes = terms.where(bool) & (values.where(bool) | (self.missing == "skip"))
        if self.attach:
            values = values.replaced(values.where(bool), _suffixed(terms, values))
        corpus = corpus.with_terms(terms.replaced(changes, values))
        return split_terms(corpus, self._parts, changes) if self.split else corpus

    def _parts(self, term: str) -> list[str]:
        return list(filter(None, term.split(self.split)))


def _stemmed(stemmer: Any, term: str) -> str:
    """Each word of a phrase is stemmed by itself."""
    return _PART.sub(lambda part: stemmer.stemWord(part[0].replace("’", "'")) or part[0], term)


def _whole_words(corpus: Corpus) -> Layer:
    """A layer has a value for each word, so it cannot stand in for a phrase or a piece."""
    if corpus.has(JOINED) or ("" in corpus.layers["form"].labels and corpus.has("term")):
        raise DsmError(
            "Under `term`, lemmas and columns must come before `phrases`, `characters` and any `split`."
        )
    return corpus.terms


def _lemmas(corpus: Corpus) -> Layer:
    """A token that is no term, such as a comma, does not become one by having a lemma."""
    terms = _whole_words(corpus)
    return terms.replaced(terms.where(bool), corpus.layers["lemma"].mapped(corpus.spelling.fold))


def _suffixed(terms: Layer, suffixes: Layer) -> Layer:
    width = len(suffixes.labels)
    pairs, ids = np.unique(terms.ids.astype(np.int64) * width + suffixes.ids, return_inverse=True)
    both = zip(terms.labels.take(pairs // width), suffixes.labels.take(pairs % width), strict=True)
    return Layer(ids.astype(np.int32), Labels(f"{t}_{suffix}" if t and suffix else t for t, suffix in both))
