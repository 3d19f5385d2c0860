"""The order of a concordance's lines."""

import unicodedata
from collections.abc import Sequence
from itertools import islice

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, metadata_column
from dsmcore_builtin.queries.evidence.lines import Hits
from dsmcore_builtin.shared.text.occurrences import Finder

_WORDS_COMPARED = 5


def sorted_hits(found: Finder, hits: Hits, keys: Sequence[str]) -> Hits:
    """Sort by `left`, `right`, `word` or columns of the metadata, the first key first."""
    ranks = [rank for key in keys for rank in _ranks(found, hits, key)]
    return hits.take(np.lexsort(ranks[::-1])) if ranks else hits


def _ranks(found: Finder, hits: Hits, key: str) -> list[Array]:
    if key == "word":
        longest = (hits.stops - hits.starts).max(initial=1)
        tokens = (hits.starts + i for i in range(longest))
        return [_alphabetical(found, np.where(some < hits.stops, some, -1)) for some in tokens]
    if key in ("left", "right"):
        return _context(found, hits, key)
    try:
        name, _ = metadata_column(found.corpus, key)
    except DsmError as error:
        raise DsmError(f"`sort` takes left, right, word, or a column of the metadata. {error}") from None
    groups = Groups.of(found.corpus, by=name)
    return [groups.of_document[found.documents(hits.starts)] % (len(groups) + 1)]  # No value comes last.


def _context(found: Finder, hits: Hits, side: str) -> list[Array]:
    """The ranks of the nearest word on one side, then of the next, and so on."""
    firsts, lasts = found.bounds(hits.starts, "document")
    walk = (hits.starts, firsts - 1, -1) if side == "left" else (hits.stops - 1, lasts, 1)
    tokens = np.full((_WORDS_COMPARED, len(hits)), -1)
    for distance, (walks, reached, _) in enumerate(islice(found.words_from(*walk), _WORDS_COMPARED)):
        tokens[distance, walks] = reached
    return [_alphabetical(found, row) for row in tokens]


def _alphabetical(found: Finder, tokens: Array) -> Array:
    """Each token's rank by its written form, whatever its case and accents. -1, for no token, comes first."""
    form = found.corpus.layers["form"]
    ids, places = np.unique(form.ids[tokens], return_inverse=True)
    keys = list(map(_sort_key, form.labels.take(ids)))
    rank = {key: number for number, key in enumerate(sorted(set(keys)))}
    return np.where(tokens < 0, -1, np.array([rank[key] for key in keys], int)[places])


def _sort_key(word: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), letters
