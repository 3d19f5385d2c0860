"""Questions about several words at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypeAlias

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Matrix, lookup
from dsmcore_builtin.queries.options import MetricOption, at_least
from dsmcore_builtin.queries.words.vectors import listed, listed_rows
from dsmcore_builtin.shared.clustering import Method, cluster, entropy, purity
from dsmcore_builtin.shared.made_vectors import term_of

ListOption: TypeAlias = Annotated[Path | None, "A list of words, one a line, with their classes or without."]


class OddOneOut(Report):
    """The word that fits a list least."""

    odd_one: str
    """That word."""
    words: Table
    """Each word's mean similarity to the others, lowest first."""


def odd_one_out(model: Model, *words: str, metric: MetricOption = None) -> OddOneOut:
    """Find the word that is least like the others."""
    terms = list(classes_of(model, words, None, metric))
    if len(terms) < 3:
        raise DsmError(f"An odd one out needs at least three different words, not {len(terms)}.")
    vectors = lookup(model).placed(terms, metric)
    similarities = similarities_between(model, vectors, vectors, metric)
    means = (similarities.sum(axis=1) - similarities.diagonal()) / (len(terms) - 1)
    ranked = sorted(zip(terms, means, strict=True), key=lambda row: row[1])
    table = Table(("term", "similarity"), ranked, "Mean similarity to the others", decimals={"similarity": 4})
    return OddOneOut("", {"odd_one": ranked[0][0], "words": table})


class Clusters(Report):
    """A list of words in clusters."""

    purity: float
    """The share of words in their cluster's commonest class. Absent if the list has no classes."""
    entropy: float
    """How mixed the clusters' classes are. Absent if the list has no classes."""
    clusters: Table
    """Each cluster's size and words."""


def clusters(
    model: Model,
    *words: str,
    k: Annotated[int | None, "How many clusters; by default as many as the list has classes, or 2."] = None,
    file: ListOption = None,
    method: Annotated[Method, "How to find them."] = "bisection",
    seed: Annotated[int, "Decides the random starts."] = 0,
    metric: MetricOption = None,
) -> Clusters:
    """Put a list of words into clusters, each with its most central word first."""
    at_least(0, seed=seed)
    classes = classes_of(model, words, file, metric)
    if not classes:
        raise DsmError("Name the words to cluster, or give a `file` of them (--file).")
    terms, names = list(classes), list(classes.values())
    vectors, classed = lookup(model).placed(terms, metric), all(names)
    k = (len(set(names)) if classed else 2) if k is None else k
    labels = cluster(vectors, k, method, metric=lookup(model).scorer(metric).metric, seed=seed)
    rows = []
    for label in np.unique(labels).tolist():
        members = np.flatnonzero(labels == label)
        centrality = similarities_between(model, vectors[members], vectors[members], metric).sum(axis=1)
        central_first = members[np.argsort(-centrality, kind="stable")]
        rows.append((label + 1, len(members), [terms[i] for i in central_first]))
    scores = {"purity": purity(labels, names), "entropy": entropy(labels, names)} if classed else {}
    title = f"{len(terms):,} words in {len(rows):,} clusters ({method})"
    return Clusters(title, {**scores, "clusters": Table(("cluster", "size", "words"), rows)})


def classes_of(model: Model, words: Sequence[str], file: Path | None, metric: MetricOption) -> dict[str, str]:
    """Each term once, with its class or ""."""
    from_file = listed_rows(model, Path(file), metric) if file else {}
    named = dict.fromkeys((term_of(model, word) for word in listed(model, words)), "")
    return named | {model.terms[row]: name for row, name in from_file.items()}


def similarities_between(model: Model, x: Matrix, y: Matrix, metric: MetricOption) -> Array:
    scorer = lookup(model).scorer(metric)
    return scorer.metric.similarity(scorer.between(x, y))
