"""Where words begin and end in a chunk of text that has no blank in it.

The rules are Unicode's (UAX 29, "Word Boundaries"), with these changes. A hyphen joins words. An underscore
belongs to a word only inside it. An elided article is a word. Links, addresses, hashtags and names are whole.
A stop that has lost the blank after it, as in `the end.Then`, joins nothing.
"""

import re
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from dsmcore.toolkit import ENTITY, digest_of, every_character, unescaped

LETTER = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}]"
DIGIT = r"[\p{WB=Numeric}₀-₉]"
MARK = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]"
HYPHEN = r"[\-\u2010\u2011\u05be]"
IN_WORDS = r"[\p{WB=MidLetter}\p{WB=MidNumLet}'´`]"
IN_NUMBERS = r"[\p{WB=MidNum}\p{WB=MidNumLet}']"
DIGIT_GAP = r"[\xa0\u2009\u202f]"
UNSPACED = r"[[\p{L}\p{Nl}]&&[\p{Han}\p{Hiragana}\p{WB=Katakana}\p{Line_Break=Complex_Context}]]"
"""The letters of Chinese, Japanese, Thai, Lao, Khmer and Burmese, whose words only a dictionary can tell."""

_HEBREW, _PICTURE = r"\p{WB=Hebrew_Letter}", r"\p{Extended_Pictographic}"
_ELIDED = (  # In French, Italian and Catalan.
    "[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu|un|gl|all|dall|dell|nell|sull|coll|quell|quest|nessun|senz"
)
_MARKS = rf"(?:{MARK}(?<!\xad$))*+"  # A soft hyphen at a line's end is a token, like any hyphen there.
_RUN = rf"(?:[{LETTER}{DIGIT}]++{_MARKS})++"
_LOST_BLANK = r"(?<= \p{Ll} ) [.:] \p{Lu} \p{Ll} | (?<= \p{Ll}{3} ) [.:] \p{Lu}"  # But not in `Ph.D`.
_INSIDE = rf"""
    (?: {HYPHEN} | \p{{WB=ExtendNumLet}}++ ) {_MARKS}
  | (?= {IN_WORDS} {MARK}*+ {LETTER} ) (?<= {LETTER} {MARK}* ) (?! {_LOST_BLANK} ) . {_MARKS}
  | (?= [{IN_NUMBERS}{DIGIT_GAP}] {MARK}*+ {DIGIT} ) (?<= {DIGIT} {MARK}* ) . {_MARKS}
  | " (?<= {_HEBREW} {MARK}* . ) {_MARKS} (?= {_HEBREW} )
"""
_WORD = rf"{_RUN} (?: (?:{_INSIDE}) {_RUN} )*+ (?: ' (?<= {_HEBREW} {MARK}* . ) {_MARKS} )?"
_HOST = r"[A-Za-z0-9][A-Za-z0-9\-]{0,62}+"
_LINK = rf"""
    (?: [A-Za-z]{{2,8}}+:// | www\. | (?: {_HOST} \. ){{1,5}} [a-z]{{2,6}}+ / )
    [[!-~{LETTER}{MARK}]--["<>\[\]]]* [{LETTER}{DIGIT}/=]
  | [A-Za-z0-9] [A-Za-z0-9._\-]{{0,63}}+ @ {_HOST} (?: \. {_HOST} )++
"""
_TOKEN = rf"""
    (?= [!-~]{{1,80}}? [:.@] ) (?: {_LINK} )
  | (?i: {_ELIDED} ) ['’‘ʼ´`] {_MARKS} (?= (?i: [aeiouyhàáâäæèéêëìíîïòóôöœùúûü] ) )
  | {_WORD}
  | (?: {UNSPACED}++ {_MARKS} )++
  | [\#@] (?<! [{LETTER}{DIGIT}] . ) {_MARKS} (?= [\d_]{{0,30}}+ {LETTER} ) (?: _ | {_RUN} )++
  | \p{{WB=Regional_Indicator}}{{2}} {_MARKS}
  | . {_MARKS} (?: (?<= \u200d ) {_PICTURE} {_MARKS} )*+
"""
# A shortcut for the commonest knotty chunks, such as `and/or`, `9:15` and `x_1`, at a tenth of the cost.
_PLAIN = re.compile(r"[A-Za-z0-9]++(?:(?:[/_-]|:(?=[0-9]))[A-Za-z0-9]++)++[.,;)]*+")
_PLAIN_TOKEN = re.compile(r"[\w-]+|.")
_FILLER = "\u2060"  # The rules take it for a part of the character before it.


def split_chunk(chunk: str) -> list[str]:
    """The tokens of a chunk, which together spell it. An HTML entity counts as what it stands for."""
    if _PLAIN.fullmatch(chunk):
        return _PLAIN_TOKEN.findall(chunk)
    masked = ENTITY.sub(_same_length, chunk) if "&" in chunk else chunk
    tokens: list[str] = compiled(_TOKEN).findall(masked)
    if not masked.isascii() and compiled(UNSPACED).search(masked):
        tokens = [word for token in tokens for word in _segmented(token)]
    if masked == chunk:
        return tokens
    return [chunk[start:end] for start, end in pairwise(accumulate(map(len, tokens), initial=0))]


def split_text(text: str) -> list[str]:
    """The tokens of a short text."""
    return [token for chunk in text.split() for token in split_chunk(chunk)]


def boundary_tables() -> dict[str, str]:
    """For a stage's `environment`: the classes of characters that the rules name, and ICU's dictionaries."""
    import icu4py

    return {"regex classes": _members(), "ICU": icu4py.icu_version}


@cache
def compiled(pattern: str) -> Any:
    """A pattern of the `regex` package, in the dialect of this module."""
    import regex

    return regex.compile(pattern, regex.VERSION1 | regex.VERBOSE | regex.DOTALL)


@cache
def _members() -> str:
    classes = LETTER, DIGIT, MARK, IN_WORDS, IN_NUMBERS, UNSPACED, _PICTURE, r"\p{P}", r"\s"
    assigned = every_character()[:0x40000]
    runs = compiled("|".join(f"({members}+)" for members in classes)).finditer(assigned)
    return digest_of([str([(run.lastindex, run.span()) for run in runs]).encode()])


def _same_length(entity: re.Match[str]) -> str:
    return (unescaped(entity) or " ").ljust(len(entity[0]), _FILLER)


def _segmented(token: str) -> list[str]:
    if not compiled(UNSPACED).match(token):
        return [token]
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(token, "root"))
