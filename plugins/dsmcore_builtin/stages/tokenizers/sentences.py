"""Where sentences end, judged from punctuation."""

from collections.abc import Mapping
from itertools import compress
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.stages import Corpus, Labels, Layer, Tokenizer, param
from dsmcore.toolkit import Array, digest_of
from dsmcore_builtin.shared.languages import abbreviations
from dsmcore_builtin.stages.tokenizers.scanning import Scan

_LETTER, _INITIAL, _CLOSER, _DOT, _STOP, _WIDE_STOP = range(1, 7)
_ROLES = {
    "I": _LETTER,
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

    def environment(self) -> Mapping[str, str]:
        if self.language is None or self.sentences == "line":
            return {}
        lists = (" ".join(sorted(words)).encode() for words in abbreviations(self.language))
        return {"abbreviations": digest_of(lists)}

    def in_sentences(self, scan: Scan) -> Corpus:
        """The scan as a corpus, with its sentences marked."""
        return scan.corpus(scan.breaks > 0 if self.sentences == "line" else _sentence_ends(scan, self))

    def abbreviated(self, words: Labels) -> Array:
        """For each word, whether a full stop after it leaves the sentence open."""
        known = Labels(abbreviations(self.language)[0])
        found = known.positions(words) >= 0
        return np.asarray(found | (known.positions(map(str.lower, words)) >= 0) if self.language else found)


def _sentence_ends(scan: Scan, tokenizer: Punctuated) -> Array:
    """For each token, whether it is a stop before a space, or the last quote or bracket after one."""
    from dsmcore_builtin.stages.tokenizers.kernels import places_of

    form, spaced = scan.form, scan.spaces > 0
    lengths = np.fromiter(map(len, form.labels), np.int64, len(form.labels))
    single, roles = np.flatnonzero(lengths == 1), np.zeros(len(form.labels), np.uint8)
    roles[single] = list(map(_role, form.labels.take(single)))
    stops = places_of(form.ids, roles >= _DOT)
    last = stops[~_ends_abbreviation(scan, roles, stops, tokenizer)]
    ends, wide = np.zeros(len(spaced), bool), roles[form.ids[last]] == _WIDE_STOP
    for _ in range(3):
        last = last + (~spaced[last] & (roles[form.ids.take(last + 1, mode="clip")] == _CLOSER))
    ends[last[spaced[last] | wide]] = True
    return ends


def _ends_abbreviation(scan: Scan, roles: Array, stops: Array, tokenizer: Punctuated) -> Array:
    """Which of the stops are those of `Mr.`, of an initial, of `e.g.` or of `No. 5`."""
    before, earlier = np.maximum(stops - 1, 0), np.maximum(stops - 2, 0)
    ids, present = scan.form.ids[before], np.zeros(len(roles), bool)
    present[ids] = True
    words = Layer((np.cumsum(present) - 1)[ids], Labels(compress(scan.form.labels, present.tolist())))
    listed = tokenizer.abbreviated(words.labels)[words.ids]
    if before_numbers := abbreviations(tokenizer.language)[1]:
        following = scan.form.take(np.minimum(stops + 1, len(scan.spaces) - 1))
        listed |= words.where(before_numbers.__contains__) & following.where(str.isdigit)
    earlier_role, role, stop = (roles[scan.form.ids[places]] for places in (earlier, before, stops))
    dotted = (role == _LETTER) & (earlier_role == _DOT) & (scan.spaces[earlier] == 0)
    return np.asarray((stop == _DOT) & (scan.spaces[before] == 0) & (listed | dotted | (role == _INITIAL)))


def _role(character: str) -> int:
    return _ROLES.get(character, _INITIAL if character.isupper() else _LETTER * character.isalpha())
