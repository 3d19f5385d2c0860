"""Questions that only one learner can answer."""

import re
from typing import Annotated

import numpy as np
from attrs import evolve

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, lookup, only_for, stored_model
from dsmcore_builtin.queries.needs import learned_by, learner_of
from dsmcore_builtin.queries.options import CountOption, at_least
from dsmcore_builtin.shared.sums import largest
from dsmcore_builtin.shared.terms.texts import split_words

_GAP = re.compile(r"(?<!\w)_+(?!\w)")


@only_for(learned_by("brown"))
def classes(
    model: Model,
    *words: str,
    bits: Annotated[int | None, "Cut the bit strings to this length, for coarser classes."] = None,
    n: CountOption = 10,
) -> Table:
    """List Brown clusters with their bit strings and commonest words: all, or those of some words."""
    from dsmcore_builtin.stages.learners.brown import Brown

    at_least(1, n=n, bits=1 if bits is None else bits)
    brown = learner_of(model, Brown, "has no word classes", "`brown`, or try `clusters`")
    paths = brown.language_model(model.space).paths.mapped(lambda path: path[:bits]).used()
    paths_of = {word: paths.labels[paths.ids[lookup(model).row(word)]] for word in words}
    wanted = dict.fromkeys(paths_of.values()) or sorted(paths.labels)
    members = (np.flatnonzero(paths.ids == paths.labels.position(path)) for path in wanted)
    rows = [(p, len(own), list(model.terms.take(own[:n]))) for p, own in zip(wanted, members, strict=True)]
    notes = [f"{word} is in {paths_of[word]}." for word in words]
    return Table(("bits", "size", "words"), rows, f"Classes of {model.name}", notes)


@only_for(learned_by("beagle"))
def fill_gap(model: Model, text: str, *, n: CountOption = 10) -> Table:
    """List the words whose order information best fits the gap in a text such as "the _ of"."""
    from dsmcore_builtin.stages.learners.beagle import Beagle

    at_least(1, n=n)
    instead = "`beagle`, or ask an `ngram` for `next-words`"
    beagle = learner_of(model, Beagle, "has no order information", instead)
    if len(sides := _GAP.split(text)) != 2:
        found_gaps = f"{text[:80]!r} has {len(sides) - 1}"
        raise DsmError(f'Mark one gap with an underscore, as in "the _ of". {found_gaps}.')
    left, right = (split_words(model, side, model.terms) for side in sides)
    reach = beagle.longest - 1
    rows = {word: lookup(model).find(word) for word in (*left[-reach:], *right[:reach])}
    if all(rows[word] is None for word in (*left[-1:], *right[:1])):
        raise DsmError(f"Put a word that {model.name!r} has right beside the gap.")
    places = {word: -1 if row is None else row for word, row in rows.items()}
    before, after = ([places[word] for word in side] for side in (left[-reach:], right[:reach]))
    probe = beagle.probe(before, after)[0]
    scores = np.asarray(model.space.parts["order"]) @ (probe / np.linalg.norm(probe))
    best = largest(scores, n)
    unknown = [word for word, row in rows.items() if row is None]
    notes = [f"Left out with the words beyond, as unknown: {', '.join(unknown)}."] if unknown else []
    found = zip(model.terms.take(best), scores[best], strict=True)
    return Table(("term", "score"), found, f"What fits {text}", notes)


@only_for(learned_by("contextual"))
def contextual_vector(model: Model, word: str, text: str) -> Array:
    """Give a word's vector in one sentence, in the space of a contextual model."""
    from dsmcore_builtin.shared.encoders import passage_with
    from dsmcore_builtin.stages.learners.contextual import Contextual

    learner = learner_of(model, Contextual, "has one vector for all a word's uses", "`contextual`")
    commit = stored_model(model).record["steps"][-1]["stages"][0]["environment"]["revision"]
    if (encoder := evolve(learner.network, revision=commit)).commit != commit:
        raise DsmError(f"{learner.encoder!r} has changed since {model.name!r} was built. Build it again.")
    words, place = passage_with(word, text)
    return np.asarray(next(encoder.encoded([words]))[1][place] - model.space.parts["offset"])


@only_for(learned_by("contextual"))
def contextual_neighbours(model: Model, word: str, text: str, *, n: CountOption = 10) -> Table:
    """List the words closest to a word as it is used in one sentence."""
    own = lookup(model).find(word)
    found = model.nearest(contextual_vector(model, word, text), n, leave_out=[] if own is None else [own])
    found.title = f"Neighbours of {word} in this sentence ({found.title})"
    return found
