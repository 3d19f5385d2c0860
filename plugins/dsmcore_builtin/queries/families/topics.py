"""What a topic model found."""

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.toolkit import Array, dense, only_for, stored_model
from dsmcore_builtin.queries.evidence.features import stated_contexts
from dsmcore_builtin.queries.options import CountOption, at_least
from dsmcore_builtin.shared.sums import largest


def _has_topics(model: Model) -> bool:
    return "term_totals" in model.space.parts


@only_for(_has_topics)
def topics(model: Model, *numbers: int, n: CountOption = 10) -> Table:
    """List topics, or latent classes, with their likeliest words, and their documents or other features."""
    at_least(1, n=n)
    terms, features = _counts(model)
    if wrong := [number for number in numbers if not 1 <= number <= terms.shape[1]]:
        raise DsmError(f"{model.name!r} has the topics 1 to {terms.shape[1]:,}, not {wrong[0]}.")
    shares, names = terms.sum(axis=0) / terms.sum(), model.loadings.terms
    are_documents = any(context["type"] == "document" for context in stated_contexts(model))
    most = min(n, 2) if are_documents else n  # Their names are long.
    rows = [
        (z + 1, shares[z], _likeliest(model, terms, z, n), list(names.take(largest(features[:, z], most))))
        for z in np.subtract(numbers or range(1, len(shares) + 1), 1)
    ]
    title = f"Topics of {model.name}"
    return Table(("topic", "share", "words", "features"), rows, title, decimals={"share": 3})


@only_for(_has_topics)
def document_topics(model: Model, document: str, *, n: CountOption = 5) -> Table:
    """Show the topics of one of the corpus's documents, or the classes of another feature, such as a verb."""
    at_least(1, n=n)
    (terms, features), names = _counts(model), model.loadings.terms
    own = [place for place, name in enumerate(names) if document in (name, name.rpartition(", ")[0])]
    if not own:
        hint = did_you_mean(document, names) or f" The first is {names[0]!r}."
        raise DsmError(f"{model.name!r} has no document or feature {document!r}.{hint}")
    shares = features[own].sum(axis=0) / (features[own].sum() or 1)
    rows = [(z + 1, shares[z], _likeliest(model, terms, z, 8)) for z in largest(shares, n)]
    return Table(("topic", "share", "words"), rows, f"Topics of {document}", decimals={"share": 3})


def _counts(model: Model) -> tuple[Array, Array]:
    """Each topic's count of each term, and of each feature."""
    parts, stages = model.space.parts, stored_model(model).stages("reducer")
    if not _has_topics(model):
        advice = "Build the preset `plsa` or `lda`, or try `dimensions`."
        raise DsmError(f"{model.name!r} has no topics. {advice}")
    if not hasattr(stages[-1], "topics"):
        raise DsmError(f"The topics of {model.name!r} were changed by {stages[-1].name!r}. Build it without.")
    by_term, by_feature = (np.asarray(parts[name])[:, None] for name in ("term_totals", "feature_totals"))
    return dense(model.vectors) * by_term, dense(model.loadings.matrix) * by_feature


def _likeliest(model: Model, terms: Array, topic: int, n: int) -> list[str]:
    return list(model.terms.take(largest(terms[:, topic], n)))
