"""The tokenizers that need no pattern and no language model."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import ClassVar

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import Corpus, Document, Labels, Spelling, Tokenizer, param
from dsmcore.toolkit import Array, regex_classes
from dsmcore_builtin.shared.terms import boundaries as rules
from dsmcore_builtin.stages.tokenizers.hyphens import with_whole_words
from dsmcore_builtin.stages.tokenizers.scanning import character_classes, scan
from dsmcore_builtin.stages.tokenizers.sentences import Punctuated

_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")


@frozen
class Words(Punctuated):
    """Words as Unicode finds them (UAX 29), in one spelling whatever their typography.

    Hyphenated words, numbers, links, hashtags and words broken at a line's end are whole, and `l'usine` is
    two words. Chinese, Japanese and Thai are split by ICU's dictionaries.
    A sentence ends at a stop before a space, unless that follows an initial or an abbreviation.
    """

    name = "words"
    version = 2
    changes: ClassVar[Mapping[int, str]] = {
        2: "follows Unicode's word boundaries, splits Chinese, Japanese and Thai, mends words broken at a "
        "line's end, and counts variants such as don't and don’t as one term"
    }

    @property
    def spelling(self) -> Spelling:
        return evolve(super().spelling, typography=True)

    def environment(self) -> Mapping[str, str]:
        return {**super().environment(), **rules.boundary_tables()}

    def tokenize(self, documents: Sequence[Document]) -> Corpus:
        found = scan(documents, _word_classes(), rules.split_chunk)
        # Where each line is a sentence, no word goes on in the next.
        return self.in_sentences(
            found if self.sentences == "line" else with_whole_words(found, self.spelling)
        )

    def abbreviated(self, words: Labels) -> Array:
        dotted = np.array(["." in word and bool(_DOTTED.fullmatch(word)) for word in words], bool)
        return np.asarray(super().abbreviated(words) | dotted)


@frozen
class Whitespace(Tokenizer):
    """For text that is already split: a token is whatever stands between blanks, and a line is a sentence."""

    name = "whitespace"
    offers = ()

    punctuation: bool = param(True, "Count tokens that have no letter or digit as terms too.")

    def environment(self) -> Mapping[str, str]:
        return regex_classes(r"\s")

    def tokenize(self, documents: Sequence[Document]) -> Corpus:
        from dsmcore_builtin.stages.tokenizers.kernels import WORD

        found = scan(documents, character_classes(WORD))
        return found.corpus(found.breaks > 0)


@cache
def _word_classes() -> Array:
    """Classes under which the scanner finds ordinary words itself, and leaves the rest to the rules."""
    from dsmcore_builtin.stages.tokenizers import kernels

    return character_classes(
        kernels.KNOTTY,
        (r"[[\p{P}$+<=>^|~£€]--[\#&/@\p{WB=ExtendNumLet}]]", kernels.OTHER),
        (
            rf"[[{rules.LETTER}{rules.DIGIT}[{rules.MARK}&&\p{{M}}]]--[\p{{WB=Hebrew_Letter}}ʼ\ufe00-\ufe0f]]",
            kernels.WORD,
        ),
        (f"[{rules.IN_WORDS}{rules.IN_NUMBERS}]", kernels.JOINER),
        (rules.HYPHEN, kernels.HYPHEN),
        (rules.DIGIT_GAP, kernels.DIGIT_GAP),
    )
