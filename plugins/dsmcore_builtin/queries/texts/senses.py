"""The senses of a word, found by clustering its contexts (Schütze 1998)."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Corpus
from dsmcore.toolkit import (
    Array,
    Sparse,
    csr,
    dense,
    is_sparse,
    lookup,
    offsets_of,
    only_for,
    read_table,
    with_values,
)
from dsmcore_builtin.queries.evidence.concordance import Concordance
from dsmcore_builtin.queries.evidence.lines import lines_at
from dsmcore_builtin.queries.options import EncodingOption, at_least
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.clustering import cluster, purity
from dsmcore_builtin.shared.encoders import Encoder, passage_with
from dsmcore_builtin.shared.made_vectors import lengths
from dsmcore_builtin.shared.sums import largest
from dsmcore_builtin.shared.terms.texts import read_terms, term_weights
from dsmcore_builtin.shared.text.occurrences import evenly, finder, has_text

_Seed = Annotated[int, "Decides the random starts."]
_Encoder = Annotated[str | None, "Cluster the word's own vectors from this Hugging Face encoder instead."]
_WIDEST, _SHUFFLES = 1000, 200
_MOST_FEATURES = 2000


class Senses(Report):
    """The clusters among a word's uses. The item `["sense_1"]` has the lines of the first, and so on."""

    occurrences: int
    """How often the corpus has the word."""
    clustered: int
    """How many of the occurrences were used."""
    senses: Table
    """Each sense's share and typical words."""


@only_for(has_text)
def senses(
    model: Model,
    word: str,
    *,
    k: Annotated[int, "How many senses to look for."] = 3,
    n: Annotated[int, "How many typical words to show for each."] = 10,
    lines: Annotated[int, "How many lines to show for each."] = 3,
    window: Annotated[int, "How many tokens on each side make a context."] = 20,
    sample: Annotated[int, "The most occurrences to use."] = 2000,
    seed: _Seed = 0,
    encoder: _Encoder = None,
) -> Senses:
    """Cluster the centroids of a word's contexts, and show each sense's typical words and lines."""
    at_least(1, k=k, n=n, window=window, sample=sample)
    at_least(0, lines=lines, seed=seed)
    if window > _WIDEST:
        raise DsmError(f"`window` must be at most {_WIDEST:,}, not {window:,}.")
    found, row = finder(model), lookup(model).row(word)
    term, everywhere = model.terms[row], found.positions(model.terms[row])
    positions = evenly(everywhere, sample)
    if len(positions) < k:
        raise DsmError(f"{k} senses need at least {k} occurrences, and {term!r} has {len(positions)}.")
    words = _context_words(model, _bags_around(model, positions, window), row)
    vectors = _encoded_tokens(encoder, found.corpus, positions) if encoder else _centroids(model, words)
    numbers, rows, quoted = _sense_numbers(vectors, k, seed), [], {}
    for number in range(1, numbers.max() + 2):
        members = numbers == number - 1
        rows.append((number, members.mean(), _typical_words(model, words, members, n)))
        typicality = vectors[members] @ vectors[members].mean(axis=0)
        central = positions[members][np.argsort(-typicality, kind="stable")]
        chosen = _from_different_documents(central, found.documents(central), lines)
        quoted[f"sense_{number}"] = Concordance(
            lines_at(found, np.array(chosen, np.int64)), f"Sense {number}"
        )
    headings = "sense", "share", "typical words"
    table = Table(("sense", "share", "words"), rows, headings=headings, decimals={"share": 2})
    parts = {"occurrences": len(everywhere), "clustered": len(positions), "senses": table}
    notes = ["The number of senses is your choice: `k` (-k)."]
    return Senses(f"Senses of {term}", parts | (quoted if lines else {}), notes)


def _from_different_documents(positions: Array, documents: Array, n: int) -> list[int]:
    """The first `n` positions, with a document's second only once every document has had its first."""
    repeated = np.ones(len(positions), bool)
    repeated[np.unique(documents, return_index=True)[1]] = False
    return list(positions[np.argsort(repeated, kind="stable")[:n]].tolist())


def sense_purity(
    model: Model, file: Path, *, seed: _Seed = 0, encoder: _Encoder = None, encoding: EncodingOption = None
) -> Table:
    """Score `senses` on sentences whose senses are known: a table with `target`, `sense` and `sentence`.

    Each word gets as many clusters as it has senses. No clustering can fall below the most frequent sense,
    so `chance` gives the purity of random clusters of the same sizes.
    """
    at_least(0, seed=seed)
    rows: list[tuple[Any, ...]] = [
        (target, len(items), *_scores(model, target, items, seed, encoder))
        for target, items in _sentences(Path(file), encoding).items()
    ]
    sizes = [row[1] for row in rows]
    rows.append(("(all)", sum(sizes), None, *np.average([row[3:] for row in rows], axis=0, weights=sizes)))
    columns = "word", "sentences", "senses", "purity", "most_frequent_sense", "chance"
    headings = [column.replace("_", " ") for column in columns]
    return Table(columns, rows, f"Sense clusters on {Path(file).name}", headings=headings)


def _sentences(path: Path, encoding: str | None) -> dict[str, list[tuple[str, str]]]:
    names = ("target", "word"), ("sense",), ("sentence", "text", "context")
    sheet = read_table(path, encoding, columns=3, names=[name for group in names for name in group])
    if sheet.header:
        columns = [sheet.column(group[0]) if (c := sheet.find(*group)) is None else c for group in names]
    elif sheet.width == 3:
        columns = [0, 1, 2]
    else:
        raise InputError(path, None, "expected a header with the columns target, sense and sentence.")
    by_word = defaultdict[str, list[tuple[str, str]]](list)
    for row in sheet:
        target, sense, sentence = cells = [row.cells[column] for column in columns]
        if not all(cells):
            raise sheet.fault(row, f"the {names[cells.index('')][0]} is empty.")
        by_word[target].append((sense, sentence))
    if not by_word:
        raise InputError(path, None, "the table has no sentences.")
    return by_word


def _scores(
    model: Model, target: str, items: list[tuple[str, str]], seed: int, encoder: str | None
) -> tuple[int, float, float, float]:
    known = [sense for sense, _ in items]
    if encoder:
        vectors = _encoded_uses(encoder, target, [sentence for _, sentence in items])
    else:
        bags = [model.terms.positions(read_terms(model, sentence, model.terms)[0]) for _, sentence in items]
        vectors = _centroids(model, _context_words(model, bags, lookup(model).find(target)))
    numbers, random = _sense_numbers(vectors, len(set(known)), seed), np.random.default_rng(seed)
    chance = np.mean([purity(random.permutation(numbers), known) for _ in range(_SHUFFLES)])
    return len(set(known)), purity(numbers, known), purity(np.zeros(len(known)), known), float(chance)


def _bags_around(model: Model, positions: Array, window: int) -> list[Array]:
    """For each position, the model's rows of the tokens within the window, with -1 for those it lacks."""
    found = finder(model)
    tokens, inside = found.around(positions, window)
    rows = _row_of_type(model)[found.vocabulary.type_of[found.corpus.term_ids[tokens]]]
    return list(np.where(inside, rows, -1))


@per_model
def _row_of_type(model: Model) -> Array:
    return np.append(model.terms.positions(model.vocabulary.types.labels), -1)


def _context_words(model: Model, bags: Sequence[Array], target: int | None) -> Sparse:
    """A row for each context, with a one for each word in it other than the target."""
    distinct = [np.setdiff1d(bag, [-1, -1 if target is None else target]) for bag in bags]
    columns = np.concatenate(distinct)
    return csr(np.ones(len(columns), np.float32), columns, offsets_of(list(map(len, distinct))), len(model))


def _centroids(model: Model, words: Sparse) -> Array:
    """Each context's weighted centroid at length one, less what all the contexts have in common."""
    used = np.unique(words.indices)
    vectors = model.vectors[used]
    if is_sparse(vectors):  # A sum of sparse rows is dense, so only the commonest features are kept.
        vectors = vectors[:, largest(np.bincount(vectors.indices, minlength=1), _MOST_FEATURES)]
    weights = np.zeros(len(model))
    weights[used] = term_weights(model)[used] / lengths(vectors)
    return _what_differs(dense(with_values(words, weights[words.indices])[:, used] @ vectors))


def _encoded_tokens(encoder: str, corpus: Corpus, positions: Array) -> Array:
    """The vectors of some tokens of a corpus, from an encoder's last layer."""
    places, vectors = map(np.concatenate, zip(*Encoder(encoder).at(corpus, positions), strict=True))
    return _what_differs(vectors[np.argsort(places)])


def _encoded_uses(encoder: str, word: str, sentences: Sequence[str]) -> Array:
    """The word's vector in each sentence, from an encoder's last layer."""
    texts, places = zip(*(passage_with(word, each, inflected=True) for each in sentences), strict=True)
    found = {number: vectors[places[number]] for number, vectors in Encoder(encoder).encoded(texts)}
    return _what_differs(np.array([found[number] for number in range(len(texts))]))


def _what_differs(sums: Array) -> Array:
    sums = sums / lengths(sums)[:, None]
    sums -= sums.mean(axis=0)
    return np.asarray(sums / lengths(sums)[:, None])


def _sense_numbers(vectors: Array, k: int, seed: int) -> Array:
    """The sense of each context, from 0 for the commonest."""
    labels = cluster(vectors, k, "k-means", seed=seed)
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def _typical_words(model: Model, words: Sparse, members: Array, n: int) -> list[str]:
    """The words that mark these contexts off from the others, with little credit for function words."""
    inside, everywhere = words[members].sum(axis=0), words.sum(axis=0)
    surplus = inside if members.all() else (inside - members.mean() * everywhere) / np.sqrt(everywhere + 1)
    return list(model.terms.take(largest(surplus * term_weights(model), n)))
