"""Finding installed fonts for the letters that the chosen font lacks."""

from collections.abc import Iterable
from functools import cache

from matplotlib import font_manager, rcParams

from dsmcore._base.runtime import warn
from dsmcore.errors import DsmError, did_you_mean


def families_for(words: Iterable[str]) -> list[str]:
    """The chosen font families, then any others that `words` need."""
    families, missing = list(rcParams["font.family"]), {ord(letter) for word in words for letter in word}
    for family in families:
        missing -= _letters(family)
    for family in _installed() if missing else ():
        if found := missing & _letters(family):
            families.append(family)
            if not (missing := missing - found):
                break
    if missing:
        warn(
            f"No installed font has {' '.join(map(chr, sorted(missing)[:8]))}, so boxes are drawn instead. "
            "Install one that does, such as Noto Sans CJK, and choose it with `--font FILE`, or in Python "
            "with matplotlib's rcParams['font.family']."
        )
    return families


def chosen_family(font: str) -> str:
    """The family that a user means by a name or a font file."""
    if font.lower().endswith((".ttf", ".otf", ".ttc")):
        try:
            font_manager.fontManager.addfont(font)
        except (OSError, RuntimeError) as error:
            raise DsmError(f"Cannot read the font {font}: {error}") from error
        return font_manager.get_font(font).family_name
    known = {family.lower(): family for family in _installed()}
    if font.lower() not in known:
        hint = did_you_mean(font, known) or " Give a family's name, or a .ttf, .otf or .ttc file."
        raise DsmError(f"There is no font {font!r}.{hint}")
    return known[font.lower()]


def _installed() -> list[str]:
    """Sans-serif families first. Fonts of placeholder boxes claim every letter, so they are left out."""
    names = {font.name for font in font_manager.fontManager.ttflist}
    real = (name for name in names if "lastresort" not in name.replace(" ", "").lower())
    return sorted(real, key=lambda name: ("Sans" not in name, name))


def _usual_weights() -> dict[str, int | str]:
    """For each family, a weight that it has: the normal one if it can be had."""
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda font: font.weight in (400, "normal"))
    return {font.name: font.weight for font in fonts}


@cache
def _letters(family: str) -> frozenset[int]:
    try:
        weight = _usual_weights().get(family, "normal")  # Matplotlib would log each weight that is lacking.
        path = font_manager.findfont(font_manager.FontProperties(family=[family], weight=weight))
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # Some installed fonts, such as bitmaps, are beyond FreeType.
        return frozenset()
