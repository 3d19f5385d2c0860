"""The words that a report does not hold, so that its search can say why."""

from typing import Any

import numpy as np

from dsmcore import Model
from dsmcore.stages import Labels
from dsmcore.toolkit import Array, shown
from dsmcore_builtin.queries.sharing.webpage.words import Words
from dsmcore_builtin.shared.text.occurrences import finder

_MOST = 100_000
_TOKENS_AT_ONCE = 1 << 20


def other_words(words: Words, known: bool) -> dict[str, Any]:
    """The commonest other terms with their counts, and the written forms that count as another term.

    They are those of the text if that may be `known`, and else only the model's.
    `unlisted` is the count of the commonest term that there is no room for, or 1 if counts are unknown.
    """
    model = words.model
    axis = model.vocabulary.types if known else model.space.rows
    counts = np.ones(len(axis), np.int64) if axis.frequencies is None else axis.frequencies
    order = np.argsort(-counts, kind="stable")
    order = order[words.terms.positions(axis.labels.take(order)) < 0]
    # Words of one count compress best in the order of the alphabet.
    listed = np.array(sorted(order[:_MOST].tolist(), key=lambda i: (-counts[i], axis.labels[i])), np.int64)
    return {
        "terms": list(map(shown, axis.labels.take(listed))),
        "counts": None if axis.frequencies is None else counts[listed],
        "unlisted": int(counts[order[_MOST:]].max(initial=0)),
        "complete": known,
        "forms": _forms(model, axis.labels) if known else [],
    }


def _forms(model: Model, types: Labels) -> list[tuple[str, str]]:
    """Each form that is no term itself, with a term that it counts as: `ships` with `ship`, or with ""."""
    corpus = model.corpus
    if "term" not in corpus.layers:
        return []
    form, found = corpus.layers["form"], finder(model)
    term_of: Array = np.full(len(form.labels), len(types))
    for start in range(0, len(corpus), _TOKENS_AT_ONCE):
        own = found.types_at(tokens := np.arange(start, min(start + _TOKENS_AT_ONCE, len(corpus))))
        np.minimum.at(term_of, form.ids[tokens[own >= 0]], own[own >= 0])
    order, terms = np.argsort(term_of, kind="stable"), [*types, ""]
    spelled = zip(corpus.spelling.terms(form.labels.take(order)), term_of[order].tolist(), strict=True)
    pairs = dict.fromkeys((shown(text), shown(terms[i])) for text, i in spelled if text and text not in types)
    return list(pairs)[:_MOST]
