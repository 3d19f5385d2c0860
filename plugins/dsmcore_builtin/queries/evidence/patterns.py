"""From one word of a query, such as `rail*`, `labor|labour` or `lemma=be,pos=AUX`, to a test for tokens."""

import fnmatch
import re
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, or_
from typing import TypeAlias

import numpy as np
from attrs import evolve

from dsmcore import Model
from dsmcore.errors import DsmError, UnknownWordError, did_you_mean
from dsmcore.toolkit import Array, lookup
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.text.occurrences import among, finder, type_named

Test: TypeAlias = Callable[[slice | Array], Array]
"""Says for some tokens whether they match."""

_CONDITION = re.compile(r"([^\W\d][\w-]*)=(.+?)(?:,(?=[^\W\d][\w-]*=)|$)")
_OTHER_NOTATION = re.compile(r"""\[\w+!?=|\w+(!=|=(["']).+\2|=$|=.+&\w+!?=|=\w+,$)""")
_REGULAR_EXPRESSION = re.compile(r"\.[*+]|\[.+\]|\(.+\)|\\\w|^\^\w|\w\$$")
_MOST_VALUES_LISTED = 60


def word_test(model: Model, word: str, *, in_phrase: bool = False) -> Test:
    """The test for one word of a query. A word that no token matches is an error."""
    if (test := find_test(model, word, in_phrase=in_phrase)) is None:
        raise absence_of(model, word)
    return test


def find_test(model: Model, word: str, *, in_phrase: bool = False) -> Test | None:
    """The test for a term, or else a written word, conditions, choices or a pattern. None if none matches."""
    found = finder(model)
    if (term := type_named(model, word)) is not None and not (in_phrase and word == "*"):
        tokens, ids = np.asarray(found.corpus.term_ids), found.ids([term])
        # The term of a word within a phrase may be another lemma, or that of a longer phrase.
        written = written_test(model, word) if in_phrase else None
        return _combined(or_, [lambda some: among(tokens[some], ids), written])
    if word != "*" and (written := written_test(model, word)):
        return written
    if len(choices := _choices(model, word)) > 1:
        return _combined(or_, [find_test(model, choice, in_phrase=in_phrase) for choice in choices])
    if _OTHER_NOTATION.match(word):
        raise DsmError(
            f"Cannot read {word!r}. Write a condition as lemma=be, both of two as lemma=be,pos=AUX, and "
            "either as 'pos=ADJ|ADV', with no brackets, inner quotes or spaces. There is no !=."
        )
    if _CONDITION.match(word):
        tests = [_layer_test(model, *condition) for condition in _CONDITION.findall(word)]
        return _combined(and_, tests) if all(tests) else None
    return _layer_test(model, "form", word.lower())


def written_test(model: Model, word: str) -> Test | None:
    """The test for the tokens that are written as this word is, in any case."""
    return _layer_test(model, "form", word.lower(), literally=True)


def absence_of(model: Model, word: str) -> UnknownWordError:
    """The error for a word that no token matches, with the likeliest remedy."""
    return UnknownWordError(
        f"{word!r} is not in the model {model.name!r}, nor in its text.{_hint(model, word)}"
    )


def _hint(model: Model, word: str) -> str:
    found = finder(model)
    if _REGULAR_EXPRESSION.search(word):
        return " A pattern is no regular expression: * is any letters, ? is one, and | is either."
    for name, value in _CONDITION.findall(word) if _CONDITION.match(word) else ():
        if name in found.corpus.layers and not _layer_test(model, name, value):
            values = sorted(filter(None, found.corpus.layers[name].labels))
            listed = f" The values of {name!r} are: {', '.join(values)}."
            return listed if len(values) <= _MOST_VALUES_LISTED else did_you_mean(value, values, 3)
    if "term" in found.corpus.layers and _layer_test(model, "term", word) and re.search("[*?]", word):
        return f" A pattern matches words as they are written. For terms, write 'term={word}'."
    return did_you_mean(lookup(model).spell(word), found.vocabulary.types.labels, 3)


def _choices(model: Model, word: str) -> list[str]:
    """The parts between bars. After a condition, a bar is between its values, unless another one follows."""
    layers, choices = finder(model).corpus.layers, list[str]()
    for part in filter(None, word.split("|")):
        named = _CONDITION.match(part)
        starts_condition = named and (named[1] in layers or named[1].islower())  # `Case=Nom` is a value.
        if choices and "=" in choices[-1] and not starts_condition:
            choices[-1] += f"|{part}"
        else:
            choices.append(part)
    return choices


def _combined(operator: Callable[[Array, Array], Array], tests: Sequence[Test | None]) -> Test | None:
    given = list(filter(None, tests))
    return (lambda some: reduce(operator, (test(some) for test in given))) if given else None


def _layer_test(model: Model, name: str, value: str, *, literally: bool = False) -> Test | None:
    """The test for tokens by their label in a layer. A value in lower case matches any case."""
    corpus, any_case = finder(model).corpus, value == value.lower()
    if name not in corpus.layers:
        advice = " Lemmas and tags need `tokenizer: spacy`, or annotated files such as CoNLL-U."
        problem = f"The text of {model.name!r} has no {name!r}, only: {', '.join(corpus.layers)}."
        raise DsmError(problem + advice * ("lemma" not in corpus.layers))
    spelling = evolve(corpus.spelling, lowercase=any_case, punctuation=True, typography=True)
    if (name, any_case) not in (folded := _folded_labels(model)):
        folded[name, any_case] = spelling.terms(corpus.layers[name].labels)
    labels, value = folded[name, any_case], spelling.fold(value)
    literally = literally or ("|" in value and value in labels)  # A label such as `Case=Nom|Number=Sing`.
    matches = value.__eq__ if literally else re.compile(_expression(value), re.S).fullmatch
    tokens = np.asarray(corpus.layers[name].ids)
    ids = np.flatnonzero(np.fromiter(map(bool, map(matches, labels)), bool))
    return (lambda some: among(tokens[some], ids)) if len(ids) and value else None


@per_model
def _folded_labels(_: Model) -> dict[tuple[str, bool], list[str]]:
    """A cache of each layer's labels in plain typography, in their own case and in lower case."""
    return {}


def _expression(pattern: str) -> str:
    if not pattern.strip("*"):
        return r"(?=.*[^\W_]).+"  # Any word, but no punctuation.
    return "|".join(fnmatch.translate(choice.replace("[", "[[]")) for choice in pattern.split("|") if choice)
