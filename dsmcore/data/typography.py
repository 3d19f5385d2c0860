"""Taking out of a word what only tells how it was typeset, typed or escaped."""

import re
import unicodedata

ENTITY = re.compile(r"&(?:amp;){0,4}(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
"""An HTML entity, which may have been escaped several times over."""

_BROKEN = re.compile(r"(\S*\w)[-\xad\u2010¬] (\w\S*)")
_DIGIT_GAP = re.compile(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3})")
# Joiners spell something in Arabic and Indic scripts and in emoji. Elsewhere they only steer ligatures.
_IDLE_JOINER = re.compile(r"(?<![\u0590-\U0010ffff])[\u200c\u200d]+|\u200c+$")
_HEBREW_MARK = re.compile(r"""(?<=[\u0591-\u05ea])(?:'|"(?=[א-ת]))""")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.){2,}")
_SHAPES = "<wide>", "<narrow>", "<font>", "<initial>", "<medial>", "<final>", "<isolated>"


def without_typography(word: str) -> str:
    """`don’t` is `don't`, `ﬁeld` is `field`, `caf&eacute;` is `café`, and `U.S.` is `U.S`.

    A word that a line end broke is stored as `har- bour`, and is `harbour`.
    """
    if "&" in word:
        word = ENTITY.sub(unescaped, word)
    if " " in word and (broken := _BROKEN.fullmatch(word)):
        word = broken[1] + broken[2]
    if not word.isascii():
        word = _IDLE_JOINER.sub("", _DIGIT_GAP.sub("", word).translate(_PLAIN))
        word = _HEBREW_MARK.sub(lambda mark: "׳" if mark[0] == "'" else "״", word)
    word = word.replace("`", "'")
    return word[:-1] if word.endswith(".") and _DOTTED.fullmatch(word) else word


def unescaped(entity: re.Match[str]) -> str:
    """The text that a match of `ENTITY` stands for. In `R&D;` it is the match itself."""
    import html.entities

    if entity[1].startswith("#"):
        return html.unescape(f"&{entity[1]};")
    return html.entities.html5.get(f"{entity[1]};", entity[0])


class _Plain(dict[int, str]):
    """For `str.translate`: the plain form of each character, worked out when it is first met.

    This is less than NFKC, which would also make `x2` of `x²` and `TM` of `™`.
    """

    def __missing__(self, code: int) -> str:
        plain = character = chr(code)
        shape, category = unicodedata.decomposition(character), unicodedata.category(character)
        is_ligature = shape.startswith("<compat>") and category in ("Lu", "Ll", "Lt")
        if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, ""):
            plain = ""
        elif is_ligature or shape.startswith(_SHAPES) or "\ufb00" <= character <= "\ufb4f":
            plain = unicodedata.normalize("NFKC", character)
        return self.setdefault(code, plain)


_PLAIN = _Plain(
    dict.fromkeys(map(ord, "’‘ʼ´"), "'")
    | dict.fromkeys(map(ord, "\u2010\u2011\u05be"), "-")
    | {0x0640: "", 0x200C: "\u200c", 0x200D: "\u200d"}  # U+0640 only stretches an Arabic word.
)
