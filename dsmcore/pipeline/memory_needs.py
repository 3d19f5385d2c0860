"""The least memory that a build needs. Words and names stay in memory, while tokens and cells need not."""

from collections.abc import Iterable

import numpy as np

from dsmcore._base.memory.budget import budget, spelled_size
from dsmcore._base.runtime import observer
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.errors import DsmError
from dsmcore.pipeline.reading import ReadText
from dsmcore.pipeline.steps import CorpusStep, SpaceStep, Step

_PROGRAM = 400 << 20
"""Python with its libraries, the compiler, and the blocks in hand."""
_A_LABEL, _A_VECTOR, _A_TOKEN, _A_THREAD = 300, 800, 20, 200 << 20
_CHARACTERS_A_TOKEN = 5
_CUT_IT_UP = " Or cut it up with `corpus.document: line` or `paragraph`."


def affordable_threads(wanted: int) -> int:
    """How many of the wanted threads the memory budget allows. Each holds blocks of its own."""
    size = budget().size
    allowed = min(wanted, max(1, (size - _PROGRAM) // _A_THREAD))
    if allowed < wanted and size >= _PROGRAM:
        observer().noted(f"{spelled_size(size)} of memory allows {allowed} of {wanted} threads.")
    return allowed


def check_before_reading(read: Step[object]) -> None:
    """Refuse a budget that is too small for the files, before they are read.

    The number of spellings follows from the size of the text by Heaps's law, as fitted to Wikipedia.
    """
    characters = sum(source.text_size for source in read.sources) if isinstance(read, CorpusStep) else 0
    spellings = 5 * characters**0.635
    longest = read.longest_document // _CHARACTERS_A_TOKEN if isinstance(read, ReadText) else 0
    if _A_TOKEN * longest > _A_LABEL * spellings:
        _check(_PROGRAM + _A_TOKEN * longest, f"a document of about {longest:,} tokens", _CUT_IT_UP)
    else:
        _check(_PROGRAM + _A_LABEL * spellings, "this corpus")


def check_step(step: Step[object], inputs: Iterable[object]) -> None:
    """Refuse a budget that is too small for a step's inputs, whose true sizes may belie the forecast."""
    for value in inputs:
        if isinstance(value, Corpus):
            labels = len(value.documents) + sum(len(layer.labels) for layer in value.layers.values())
            _check(_PROGRAM + _A_LABEL * labels / 2, f"{labels:,} spellings and names")
            longest = int(np.diff(value.offsets["document"]).max())
            _check(_PROGRAM + _A_TOKEN * longest, f"a document of {longest:,} tokens", _CUT_IT_UP)
        elif isinstance(value, Space) and isinstance(step, SpaceStep):
            rows, columns = value.shape
            _check(_PROGRAM + _A_VECTOR * (rows + columns) / 2, f"{rows:,} terms by {columns:,} features")


def _check(need: float, what: str, advice: str = "") -> None:
    """What the machine has free may change, so only a budget that the user stated stops a build."""
    if (own := budget()).size >= need:
        return
    has, least = spelled_size(own.size), spelled_size(need)
    if own.stated:
        problem = f"{has} of memory is too little for {what}."
        raise DsmError(f"{problem} The least that would do is about --memory {least}.{advice}")
    observer().noted(f"Only {has} of memory is free, and a build of {what} may need {least}.{advice}")
