"""From a query such as `soviet union`, `rail*` or `lemma=be pos=ADJ` to its places in the text."""

import fnmatch
import re
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, or_
from typing import TypeAlias

import numpy as np
from attrs import evolve, frozen

from dsmcore import Model
from dsmcore.errors import DsmError, UnknownWordError, did_you_mean
from dsmcore.stages import Corpus, Spelling
from dsmcore.toolkit import Array, lookup
from dsmcore_builtin.queries.evidence.occurrences import Finder, among, finder
from dsmcore_builtin.queries.evidence.parts import Part
from dsmcore_builtin.queries.needs import has_text
from dsmcore_builtin.shared.caching import per_model

Test: TypeAlias = Callable[[slice | Array], Array]
"""Says for some tokens whether they match."""

_CONDITION = re.compile(r"([^\W\d][\w-]*)=(.+?)(?:,(?=[^\W\d][\w-]*=)|$)")
_NOWHERE = np.zeros(0, np.int64)


@frozen(eq=False)
class Node:
    """The word or phrase that a query is about, and the tokens at which each occurrence starts and stops."""

    name: str
    starts: Array = _NOWHERE
    stops: Array = _NOWHERE
    is_pair: bool = False
    """Whether it is a row that only a context can find, such as a pair of words."""

    def __len__(self) -> int:
        return len(self.starts)

    def within(self, part: Part | None) -> "Node":
        """Only the occurrences in a part of the corpus."""
        kept = slice(None) if part is None else part.holds(self.starts)
        return evolve(self, starts=self.starts[kept], stops=self.stops[kept])


def term_node(model: Model, term: str) -> Node:
    """The occurrences of a term. There are none without a text, or for a row that is a pair of words."""
    positions = finder(model).positions(term) if has_text(model) else _NOWHERE
    return Node(term, positions, positions + 1)


def node_of(model: Model, query: str) -> Node:
    """Find a term of the model, or else any word, phrase or pattern in its text."""
    if not isinstance(query, str) or not has_text(model):
        return Node(lookup(model).term(query))
    if (term := _type_named(model, query)) is not None:
        return term_node(model, term)
    if lookup(model).find(query) is not None:
        return Node(lookup(model).term(query), is_pair=True)
    words = [word for typed in query.split() for word in _as_tokens(model, typed)]
    if not words:
        raise UnknownWordError("Name a word or a phrase to look for.")
    tests = [word_test(model, word, in_phrase=len(words) > 1) for word in words]
    rarest = max(range(len(words)), key=lambda i: len(words[i].rpartition("=")[2].strip("*")))  # A guess.
    return Node(" ".join(query.split()), *_runs(finder(model), tests, rarest))


def word_test(model: Model, word: str, *, in_phrase: bool = False) -> Test:
    """The test for one word of a query. A word that no token matches is an error."""
    if (test := _test(model, word, in_phrase)) is None:
        hint = did_you_mean(lookup(model).spell(word), finder(model).vocabulary.types.labels, 3)
        raise UnknownWordError(f"{word!r} is not in the model {model.name!r}, nor in its text.{hint}")
    return test


def written_alike(model: Model, node: Node) -> int:
    """How many other tokens are written as a term is, but count as another: by case, lemma or phrase."""
    found = finder(model)
    is_plain = found.corpus.spelling.lowercase and found.corpus.spelling.typography
    if (is_plain and "term" not in found.corpus.layers) or node.name not in found.vocabulary.types.labels:
        return 0
    test = _layer_test(model, "form", node.name.lower(), patterns=False)
    return 0 if test is None else len(np.setdiff1d(found.scan(test), found.positions(node.name), True))


def _type_named(model: Model, word: str) -> str | None:
    types = finder(model).vocabulary.types.labels
    return word if word in types else term if (term := lookup(model).spell(word)) in types else None


def _test(model: Model, word: str, in_phrase: bool) -> Test | None:
    found = finder(model)
    if (term := _type_named(model, word)) is not None and not (in_phrase and word == "*"):
        tokens, ids = np.asarray(found.corpus.term_ids), found.ids([term])
        # The term of a word within a phrase may be another lemma, or that of a longer phrase.
        written = _layer_test(model, "form", word.lower(), patterns=False) if in_phrase else None
        return _combined(or_, [lambda some: among(tokens[some], ids), written])
    if word != "*" and (as_written := _layer_test(model, "form", word.lower(), patterns=False)):
        return as_written
    if _CONDITION.match(word):
        tests = [_layer_test(model, *condition) for condition in _CONDITION.findall(word)]
        return _combined(and_, tests) if all(tests) else None
    if len(choices := list(filter(None, word.split("|")))) > 1:
        return _combined(or_, [_test(model, choice, in_phrase) for choice in choices])
    return _layer_test(model, "form", word.lower())


def _combined(operator: Callable[[Array, Array], Array], tests: Sequence[Test | None]) -> Test | None:
    given = list(filter(None, tests))
    return (lambda some: reduce(operator, (test(some) for test in given))) if given else None


def _layer_test(model: Model, name: str, value: str, *, patterns: bool = True) -> Test | None:
    """Tokens by their label in a layer. A value in lower case matches any case."""
    corpus, any_case = finder(model).corpus, value == value.lower()
    if name not in corpus.layers:
        advice = "Lemmas and tags need `tokenizer: spacy`, or annotated files such as CoNLL-U."
        raise DsmError(
            f"The text of {model.name!r} has no {name!r}, only: {', '.join(corpus.layers)}. {advice}"
        )
    spelling, folded = _spelling(corpus, any_case), _folded_labels(model)
    if (name, any_case) not in folded:
        folded[name, any_case] = spelling.terms(corpus.layers[name].labels)
    value = spelling.fold(value)
    matches = re.compile(_expression(value) if patterns else re.escape(value), re.S).fullmatch
    tokens = np.asarray(corpus.layers[name].ids)
    ids = np.flatnonzero(np.fromiter(map(bool, map(matches, folded[name, any_case])), bool))
    return (lambda some: among(tokens[some], ids)) if len(ids) and value else None


def _spelling(corpus: Corpus, any_case: bool) -> Spelling:
    return evolve(corpus.spelling, lowercase=any_case, punctuation=True, typography=True)


@per_model
def _folded_labels(_: Model) -> dict[tuple[str, bool], list[str]]:
    return {}


def _expression(pattern: str) -> str:
    if not pattern.strip("*"):
        return r"(?=.*[^\W_]).+"  # Any word, but no punctuation.
    return "|".join(fnmatch.translate(choice.replace("[", "[[]")) for choice in pattern.split("|") if choice)


def _as_tokens(model: Model, word: str) -> list[str]:
    """A word as the corpus's tokens would have it: `St.` may be two, and Chinese has no spaces at all."""
    if re.search(r"[*?=|]", word) or _test(model, word, False):
        return [word]
    if (word.isascii() and word.isalnum()) or not model.spec.get("tokenizer"):
        return re.findall(r"\w+(?=n['’]t)|n['’]t|['’]?\w+|\S", word)
    from dsmcore_builtin.shared.terms.texts import tokenized  # It brings in all that tokenizes.

    form = tokenized(model, [word]).layers["form"]
    return list(filter(None, form.labels.take(form.ids))) or [word]


def _runs(found: Finder, tests: Sequence[Test], anchor: int) -> tuple[Array, Array]:
    """The starts and stops of the runs of tokens that pass the tests in turn, within one sentence."""
    starts = lasts = found.scan(tests[anchor])
    if len(tests) == 1:
        return starts, starts + 1
    form = found.corpus.layers["form"]
    pieces = np.array([place for place in [form.labels.position("")] if place is not None], int)
    places = np.array([starts, lasts, *found.bounds(starts, "sentence")])
    for end, step, outwards in (0, -1, tests[:anchor][::-1]), (1, 1, tests[anchor + 1 :]):
        for test in outwards:
            moving = np.arange(places.shape[1])
            while len(moving):  # The later pieces of a word have no form, and are passed over.
                places[end, moving] += step
                moving = moving[
                    (places[0, moving] >= places[2, moving]) & (places[1, moving] < places[3, moving])
                ]
                moving = moving[among(form.ids[places[end, moving]], pieces)]
            places = places[:, (places[0] >= places[2]) & (places[1] < places[3])]
            places = places[:, test(places[end])]
    return places[0], places[1] + 1
