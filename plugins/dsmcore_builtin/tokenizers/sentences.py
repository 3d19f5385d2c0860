"""Where sentences end, judged from punctuation."""

from itertools import repeat
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.stages.base import param
from dsmcore.stages.tokenizer import Tokenizer
from dsmcore.values.arrays import Array
from dsmcore.values.corpus import Corpus
from dsmcore_builtin.tokenizers.scanning import Scan

_TITLE, _CLOSER, _DOT, _STOP, _WIDE_STOP = range(1, 6)
_ROLES = {
    **dict.fromkeys(["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "Gen", "Col", "Capt", "Lt", "Rev"], _TITLE),
    **dict.fromkeys(["Hon", "Messrs", "vs", "cf"], _TITLE),
    **dict.fromkeys("\"')]}”’»“」』）", _CLOSER),
    ".": _DOT,
    **dict.fromkeys("!?…؟۔।॥։።", _STOP),
    **dict.fromkeys("。！？", _WIDE_STOP),  # Their scripts put no space after them.
}


@frozen
class Punctuated(Tokenizer):
    """A tokenizer for running text, which must find the sentences itself."""

    offers = ()

    sentences: Literal["punctuation", "line"] = param("punctuation", "What ends a sentence.")

    def in_sentences(self, scan: Scan) -> Corpus:
        return scan.corpus(scan.breaks > 0 if self.sentences == "line" else _sentence_ends(scan))


def _sentence_ends(scan: Scan) -> Array:
    """For each token, whether it is a stop before a space, or the last quote or bracket after one."""
    form, spaced = scan.form, scan.spaces > 0
    roles = np.fromiter(map(_ROLES.get, form.labels, repeat(0)), np.uint8, len(form.labels)).take(form.ids)
    stops = np.flatnonzero(roles >= _DOT)
    last = stops[~_ends_abbreviation(scan, roles, stops)]
    ends, wide = np.zeros(len(spaced), bool), roles[last] == _WIDE_STOP
    for _ in range(3):
        last = last + (~spaced[last] & (roles.take(last + 1, mode="clip") == _CLOSER))
    ends[last[spaced[last] | wide]] = True
    return ends


def _ends_abbreviation(scan: Scan, roles: Array, stops: Array) -> Array:
    """The full stops of `Mr.`, of an initial, and of `e.g.`"""
    ids, labels = scan.form.ids, scan.form.labels
    single = np.flatnonzero(np.fromiter(map(len, labels), np.int64, len(labels)) == 1)
    letter, initial = np.zeros((2, len(labels)), bool)
    letter[single] = list(map(str.isalpha, labels.take(single)))
    initial[single] = [label.isupper() and label != "I" for label in labels.take(single)]
    before, earlier = np.maximum(stops - 1, 0), np.maximum(stops - 2, 0)
    dotted = letter[ids[before]] & (roles[earlier] == _DOT) & (scan.spaces[earlier] == 0)
    short = initial[ids[before]] | (roles[before] == _TITLE)
    return np.asarray((roles[stops] == _DOT) & (scan.spaces[before] == 0) & (short | dotted))
