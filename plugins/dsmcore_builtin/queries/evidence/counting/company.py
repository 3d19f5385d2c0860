"""The occurrences of a word that stand with a feature, or with another word."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError, UnknownWordError, did_you_mean
from dsmcore.toolkit import Array, lookup, shown
from dsmcore_builtin.queries.evidence.counting.counts import count_legend, sources_for, word_window
from dsmcore_builtin.queries.evidence.counting.relations import Dependencies, Sides, relations_of
from dsmcore_builtin.queries.evidence.counting.sources import Source
from dsmcore_builtin.queries.evidence.counting.windows import Window
from dsmcore_builtin.queries.evidence.lines import Hits
from dsmcore_builtin.queries.evidence.matching import Node
from dsmcore_builtin.queries.evidence.parts import Part
from dsmcore_builtin.queries.evidence.patterns import Test, find_test, word_test
from dsmcore_builtin.shared.text.occurrences import finder


class Company(NamedTuple):
    """Pairs of a word and a feature, with the name of that feature and what a reader should be told."""

    hits: Hits
    name: str
    notes: Sequence[str] = ()


def with_feature(
    model: Model, node: Node, feature: str | None, window: int | None, part: Part | None
) -> Company:
    """The pairs with one of the model's features, or with all for None.

    A bare word stands for its features, as `bite` does for `bite-l`. Any other word or pattern is looked
    for in the window.
    """
    sources = sources_for(model, node, window)
    seen = [np.flatnonzero(source.counts(node, part)) for source in sources]
    if feature is None:
        return _company(sources, seen, node, part)
    typed = lookup(model).meant(feature), lookup(model).spell(feature)
    exact = _exact(sources, typed)
    named = [np.intersect1d(own, columns) for own, columns in zip(exact, seen, strict=True)]
    related = [np.setdiff1d(_about(s, c, typed), own) for s, c, own in zip(sources, seen, exact, strict=True)]
    if _names(sources, named):
        others = _names(sources, related)
        return _company(
            sources, named, node, part, [f"It also stands with {_listed(others)}."] * bool(others)
        )
    if _names(sources, related):
        return _company(sources, related, node, part)
    if _names(sources, exact):
        return _company(sources, exact, node, part)
    try:
        return _in_window(model, node, feature, sources, window)
    except UnknownWordError:
        hint = did_you_mean(feature, _names(sources, seen), 3)
        raise UnknownWordError(f"{node.name!r} was not counted with {feature!r}.{hint}") from None


def in_relation(model: Model, node: Node, word: str | None, relation: str, window: int | None) -> Company:
    """The pairs behind a row of a word sketch, or behind a whole relation if `word` is None."""
    relations = relations_of(model, window)
    if relation in Sides.names:
        relations = Sides(word_window(model, window))
    if (number := relations.names.position(relation)) is None:
        if window is not None:
            raise DsmError(f"With a `window` the relations are left and right, not {relation!r}.")
        hint = did_you_mean(relation, relations.names, 3) or " `sketch` lists those of a word."
        raise DsmError(f"{model.name!r} has no relation {relation!r}.{hint}")
    hits = Hits.joined(_linked(model, node, relations, word, number))
    notes = count_legend([relations.window]) if isinstance(relations, Sides) else []
    return Company(hits, f"{word} ({relation})" if word else relation, notes)


def _in_window(model: Model, node: Node, word: str, sources: Sequence[Source], size: int | None) -> Company:
    """The pairs with a word or pattern that is none of the node's features."""
    window = word_window(model, size)
    if not any(isinstance(source, Window) for source in sources):
        word_test(model, word)  # A misspelt word is an error, and one that is no feature of the node is not.
        advice = f"To look for it near {node.name!r} in the text, give a `window`, as in --window 5."
        return Company(Hits.joined([]), word, [f"The model counted no feature {word!r} with it. {advice}"])
    return Company(Hits.joined(_linked(model, node, Sides(window), word, None)), word, count_legend([window]))


def _linked(
    model: Model, node: Node, relations: Sides | Dependencies, word: str | None, number: int | None
) -> Iterable[Hits]:
    found, test = finder(model), None if word is None else _partner_test(model, node, word)
    for nodes, tokens, numbers in relations.links(node):
        chosen = np.flatnonzero((number is None or numbers == number) & (test is None or test(tokens)))
        names = np.array(found.vocabulary.types.labels.take(found.types_at(tokens[chosen])), object)
        yield Hits(node.starts[nodes[chosen]], node.stops[nodes[chosen]], tokens[chosen], names)


def _partner_test(model: Model, node: Node, word: str) -> Test:
    """The test for the second word of a pair, which is one token and no punctuation."""
    if word.split()[1:] and not find_test(model, word):
        raise DsmError(f"Only the first of the two can be a phrase. Put {word!r} first, and one word second.")
    test = word_test(model, word)
    if not re.search(r"[^\W_]|[*?].|\*", word) and word not in finder(model).vocabulary.types.labels:
        advice = f"Look for it in a phrase, as in '{node.name} {word}'."
        raise DsmError(f"Punctuation such as {word!r} has no place in a window or a relation. {advice}")
    return test


def _exact(sources: Sequence[Source], typed: Sequence[str]) -> list[Array]:
    """For each source, the column of the feature with just this name. At most one source has any."""
    columns = [np.zeros(0, int)] * len(sources)
    for name in typed:
        for number, source in reversed(list(enumerate(sources))):
            column = source.features.position(name.removesuffix(source.suffix))
            if column is not None and name.endswith(source.suffix):
                columns[number] = np.array([column])
                return columns
    return columns


def _about(source: Source, columns: Array, words: tuple[str, ...]) -> Array:
    likely = zip(columns.tolist(), source.features.take(columns), strict=True)
    return np.array([c for c, label in likely if label.startswith(words) and source.word_of(c) in words], int)


def _company(
    sources: Sequence[Source],
    columns: Sequence[Array],
    node: Node,
    part: Part | None,
    notes: Sequence[str] = (),
) -> Company:
    used = [(source, own) for source, own in zip(sources, columns, strict=True) if len(own)]
    hits = Hits.joined(batch for source, own in used for batch in source.hits(node, own, part))
    return Company(
        hits, _listed(_names(sources, columns)), [*count_legend([source for source, _ in used]), *notes]
    )


def _names(sources: Sequence[Source], columns: Sequence[Array]) -> list[str]:
    return [name for source, own in zip(sources, columns, strict=True) for name in source.names(own)]


def _listed(features: list[str]) -> str:
    return shown(features) if 0 < len(features) <= 6 else f"{len(features):,} features"
