"""Where sentences end, judged from punctuation."""

import re
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.stages.base import param
from dsmcore.stages.tokenizer import Tokenizer
from dsmcore.values.arrays import Array
from dsmcore.values.corpus import Corpus
from dsmcore_builtin.tokenizers.scanning import Scan

_STOPS = frozenset(".!?…؟۔।॥։።")
_WIDE_STOPS = frozenset("。！？")  # Their scripts put no space after them.
_CLOSERS = frozenset("\"')]}”’»“」』）")
_ABBREVIATION = re.compile("Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Col|Capt|Lt|Rev|Hon|Messrs|vs|cf")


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
    ends = np.zeros(len(spaced), bool)
    stops = np.flatnonzero(form.where((_STOPS | _WIDE_STOPS).__contains__))
    last = stops[~_ends_abbreviation(scan, stops)]
    wide = np.isin(form.ids[last], form.labels.positions(_WIDE_STOPS))
    closers = form.labels.positions(_CLOSERS)
    for _ in range(3):
        last = last + (~spaced[last] & np.isin(form.ids.take(last + 1, mode="clip"), closers))
    ends[last[spaced[last] | wide]] = True
    return ends


def _ends_abbreviation(scan: Scan, stops: Array) -> Array:
    """The full stops of `Mr.`, of an initial, and of `e.g.`"""
    ids, labels = scan.form.ids, scan.form.labels
    letter = np.array([len(label) == 1 and label.isalpha() for label in labels], bool)
    short = np.array([_is_initial(label) or bool(_ABBREVIATION.fullmatch(label)) for label in labels], bool)
    dot = labels.positions(".")[0]
    before, earlier = np.maximum(stops - 1, 0), np.maximum(stops - 2, 0)
    dotted = letter[ids[before]] & (ids[earlier] == dot) & (scan.spaces[earlier] == 0)
    return np.asarray((ids[stops] == dot) & (scan.spaces[before] == 0) & (short[ids[before]] | dotted))


def _is_initial(token: str) -> bool:
    return len(token) == 1 and token.isupper() and token != "I"
