"""From a query such as `soviet union`, `rail*` or `lemma=be pos=ADJ` to its places in the text."""

import re
from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, lookup
from dsmcore_builtin.queries.evidence.parts import Part
from dsmcore_builtin.queries.evidence.patterns import Test, absence_of, find_test, written_test
from dsmcore_builtin.shared.text.occurrences import Finder, among, finder, has_text, type_named
from dsmcore_builtin.shared.wording import counted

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
    """Find a row of the model that its text has no term for, such as a pair of words, or else `text_node`."""
    if not has_text(model):
        return Node(lookup(model).term(query))
    if lookup(model).find(query) is not None and type_named(model, query) is None:
        return Node(lookup(model).term(query), is_pair=True)
    return text_node(model, query)


def text_node(model: Model, query: str) -> Node:
    """Find a term, or else any word, phrase or pattern in the model's text."""
    if not isinstance(query, str) or not query.strip():
        raise DsmError(f"Name a word or a phrase to look for, as text, not {query!r:.80}.")
    if (term := type_named(model, query)) is not None:
        return term_node(model, term)
    typed = query.split()
    words, tests = zip(*(pair for word in typed for pair in _tests(model, word, len(typed) > 1)), strict=True)
    rarest = max(range(len(words)), key=lambda i: len(words[i].rpartition("=")[2].strip("*")))  # A guess.
    return Node(" ".join(typed), *_runs(finder(model), tests, rarest))


def reading_notes(model: Model, node: Node, part: Part | None) -> list[str]:
    """Notes on what a query leaves out that its author may have meant."""
    words, notes = node.name.split(), []
    if words[1:] and any("|" in word.strip("|") for word in words):
        reading = ", then ".join(word.replace("|", " or ") for word in words)
        notes.append(f"A bar is between single words, so {node.name!r} is {reading}.")
    if others := len(_written_alike(model, node.name).within(part)):
        tokens = f"{counted(others, 'token')} written so, of another case, lemma or phrase"
        notes.append(f"{node.name!r} leaves out {tokens}. `form={node.name.lower()}` finds all.")
    return notes


def _written_alike(model: Model, term: str) -> Node:
    """The tokens that are written as a term is, but count as another."""
    found = finder(model)
    is_plain = found.corpus.spelling.lowercase and found.corpus.spelling.typography
    if (is_plain and "term" not in found.corpus.layers) or term not in found.vocabulary.types.labels:
        return Node(term)
    test = written_test(model, term)
    others = _NOWHERE if test is None else np.setdiff1d(found.scan(test), found.positions(term), True)
    return Node(term, others, others + 1)


def _tests(model: Model, word: str, in_phrase: bool) -> list[tuple[str, Test]]:
    """The tokens of a typed word, each with its test.

    A word of several tokens is matched as it is written, or in a model of lemmas `don't` would find `didn't`.
    """
    if test := find_test(model, word, in_phrase=in_phrase):
        return [(word, test)]
    tokens = [word] if re.search(r"[*?=|]", word) else _as_tokens(model, word)
    tests = [
        written_test(model, token) if tokens[1:] else find_test(model, token, in_phrase=in_phrase)
        for token in tokens
    ]
    if not all(tests):
        raise absence_of(model, word)
    return list(zip(tokens, filter(None, tests), strict=True))


def _as_tokens(model: Model, word: str) -> list[str]:
    """A word as the corpus's tokens would have it: `St.` may be two, and Chinese has no spaces at all."""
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
