"""Words that a hyphen and a line end have broken in two."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from attrs import evolve

from dsmcore.stages import Labels, Layer, Spelling
from dsmcore.toolkit import Array
from dsmcore_builtin.stages.tokenizers.scanning import Scan

_SOFT = "\xad", "¬"  # Scanned books have the second.
_HYPHENS = "-", "\u2010", *_SOFT
_LINES_A_BREAK = 20  # A typesetter who divides words does so more often than this.
_CONJUNCTIONS = "and", "or", "nor", "und", "oder", "bzw", "sowie", "och", "og", "eller"
"""After one of these the hyphen may stand for a missing part, as in `pre- and post-war`."""


class _Break(NamedTuple):
    """The hyphen's place in the scan, and the terms of the halves before and after it."""

    place: int
    document: int
    head: str
    tail: str


def with_whole_words(scan: Scan, spelling: Spelling) -> Scan:
    """The scan with each broken word as one token: `har- bour`, which folds to `harbour`, or `well-known`.

    Only the word's own document is asked which is meant, so the other documents of a batch do not matter.
    """
    form, fold = scan.form, evolve(spelling, lowercase=True)
    if not len(places := _line_end_hyphens(scan)):
        return scan
    terms = Layer.of(fold.terms(form.labels)).take(form.ids)
    halves = (terms.labels.take(terms.ids[places + side]) for side in (-1, 1))
    breaks = list(map(_Break, places.tolist(), _documents(scan, places).tolist(), *halves))
    if not (words := dict(_mended(scan, breaks, _counts_elsewhere(scan, terms, places, breaks)))):
        return scan
    places, whole = np.array(list(words)), Layer.of(list(words.values()))
    ids, gone = form.ids.copy(), np.concatenate([places - 1, places])
    ids[places + 1] = whole.ids + len(form.labels)
    return evolve(
        scan,
        form=Layer(np.delete(ids, gone), Labels(form.labels + whole.labels)).used(),
        spaces=np.delete(scan.spaces, gone),
        breaks=np.delete(scan.breaks, gone),
        documents=scan.documents - 2 * np.searchsorted(places, scan.documents),
    )


def _line_end_hyphens(scan: Scan) -> Array:
    """The hyphens that end a line straight after a word, where the next line starts with a letter."""

    def is_broken(head: str, hyphen: str, tail: str) -> bool:
        return hyphen in _HYPHENS and head[-1].isalnum() and tail[0].isalpha()

    places = np.flatnonzero(scan.breaks[1:-1] == 1) + 1
    places = places[scan.spaces[places - 1] == 0]
    places = places[_documents(scan, places - 1) == _documents(scan, places + 1)]
    tokens = (scan.form.labels.take(scan.form.ids[places + side]) for side in (-1, 0, 1))
    places = places[np.fromiter(map(is_broken, *tokens), bool, len(places))]
    return np.asarray(places[np.diff(places, prepend=-3) > 2])  # A token is half of only one word.


def _counts_elsewhere(
    scan: Scan, terms: Layer, places: Array, breaks: list[_Break]
) -> Counter[tuple[int, str]]:
    """How often each document has the halves, and both ways of joining them, apart from its broken words."""
    asked = {word for _, _, head, tail in breaks for word in (head, tail, head + tail, f"{head}-{tail}")}
    wanted = terms.where(asked.__contains__)
    wanted[places - 1] = wanted[places + 1] = False
    tokens, width = np.flatnonzero(wanted), len(terms.labels)
    keys, counts = np.unique(_documents(scan, tokens) * width + terms.ids[tokens], return_counts=True)
    found = zip((keys // width).tolist(), terms.labels.take(keys % width), strict=True)
    return Counter(dict(zip(found, counts.tolist(), strict=True)))


def _mended(scan: Scan, breaks: list[_Break], counts: Counter[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each hyphen's place, with the token that its word becomes."""
    leads = [counts[document, f"{a}-{b}"] - counts[document, a + b] for _, document, a, b in breaks]
    form, lines = scan.form, np.diff(np.searchsorted(np.flatnonzero(scan.breaks == 1), scan.documents))
    # A habit is above zero where lines end only at hyphens that the words have anyway.
    broken = Counter(found.document for found in breaks)
    habits = {document: int(lines[document] > _LINES_A_BREAK * n) for document, n in broken.items()}
    for found, lead in zip(breaks, leads, strict=True):
        habits[found.document] += (lead > 0) - 3 * (lead < 0)
    for (place, document, head, tail), lead in zip(breaks, leads, strict=True):
        first, hyphen, second = form.labels.take(form.ids[place - 1 : place + 2])
        if lead or hyphen in _SOFT:
            is_compound = lead > 0 and hyphen not in _SOFT
        elif tail in _CONJUNCTIONS:
            continue
        else:
            looks_so = head[-1].isdigit() or "-" in head + tail or first[-1].isupper() != second[0].isupper()
            both_are_words = counts[document, head] > 0 and counts[document, tail] > 0
            is_compound = looks_so or both_are_words or habits[document] > 0
        yield place, first + hyphen + ("" if is_compound else " ") + second


def _documents(scan: Scan, tokens: Array) -> Array:
    return np.searchsorted(scan.documents, tokens, "right") - 1
