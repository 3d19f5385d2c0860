"""What is known of each language: its name, its stop words and its abbreviations."""

from functools import cache
from typing import TYPE_CHECKING, Literal, TypeAlias

from dsmcore.errors import DsmError

_PAIRS = """
    en english de german fr french es spanish it italian pt portuguese nl dutch ar arabic bg bulgarian
    ca catalan cs czech da danish el greek fa persian fi finnish gu gujarati he hebrew hi hindi hu hungarian
    id indonesian ja japanese ko korean ms malay nb norwegian no norwegian pl polish ro romanian ru russian
    sk slovak sv swedish tr turkish uk ukrainian vi vietnamese zh chinese
""".split()  # noqa: SIM905
NAMES = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
"""The English name of some languages, by its ISO 639-1 code."""

if TYPE_CHECKING:
    Language: TypeAlias = str
else:
    Language = Literal[(*NAMES.values(), *NAMES)]

_WITH_A_LIST = "da de en es fr it nb nl no pt ru sv tr".split()  # noqa: SIM905
_CONTENT_WORDS = {
    "german": "machen weg",
    "spanish": "estado estados sentid sentida sentidas sentido sentidos siente sintiendo",
}
"""Words of the ready lists that are common nouns or full verbs, as in `Estados Unidos`."""
_MORE_FRENCH = """
    a ça ceci cela cet cette dont elles jusqu leurs lorsqu lorsque ni où puisqu puisque quel quelle quelles
    quels sans si
"""
_ORDINALS_WITH_A_DOT = "bs cs da de et fi fo hr hu is lv nb nn no pl sk sl sr tr".split()  # noqa: SIM905
_TITLES = frozenset("Mr Mrs Ms Dr Prof St Mt Gen Col Capt Lt Rev Hon Messrs vs cf".split())  # noqa: SIM905
_ENGLISH = """
    a an the this that these those each every either neither some any no all both few many much more most
    other another such same own
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how
    am is are was were be been being have has had having do does did doing
    can could may might must shall should will would ought cannot
    about above across after against along among around at before behind below between beyond by down during
    for from in into of off on onto out over per since through to toward towards under until up upon with
    within without
    and or but nor so yet if because as than though although while whether unless
    not also again ever just only then there here too very thus
    's 're 've 'd 'll 'm n't i'm i've i'd i'll you're you've you'd you'll he's he'd he'll she's she'd she'll
    it's we're we've we'd we'll they're they've they'd they'll that's there's what's who's
    isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't can't couldn't mustn't
    shouldn't won't wouldn't
"""


@cache
def function_words(language: str) -> list[str]:
    """The stop words of a language, given by code or name, also as they start a sentence."""
    name = NAMES.get(language, language)
    if name not in (known := sorted({NAMES[code] for code in _WITH_A_LIST})):
        advice = f"Give `stop_words` a list or a file. There are lists for {', '.join(known)}."
        raise DsmError(f"there is no stop list for {language!r}. {advice}")
    if name == "english":
        words = _ENGLISH.split()
    else:
        from bm25s import stopwords

        listed = getattr(stopwords, f"STOPWORDS_{name.upper()}")
        words = [word for word in listed if word not in _CONTENT_WORDS.get(name, "").split()]
    if name == "french":
        words += _MORE_FRENCH.split()
    if name in ("french", "italian"):
        words = [*words, *(f"{word}'" for word in words)]  # Elided, as in `qu'il`.
    words = [*words, *(word.replace("'", "’") for word in words)]
    return sorted({*words, *map(str.capitalize, words)})


@cache
def abbreviations(language: str | None) -> tuple[frozenset[str], frozenset[str]]:
    """The words after which a full stop ends no sentence: always, and before a number, as in `No. 5`.

    They are those of the Moses toolkit. With no language, they are a few English titles.
    """
    if language is None:
        return _TITLES, frozenset()
    from sacremoses.corpus import NonbreakingPrefixes

    lists = NonbreakingPrefixes()
    entries = [entry.split() for entry in lists.words(language)] if language in lists.available_langs else []
    always = {word for word, *note in entries if "#NUMERIC_ONLY#" not in note}
    before_numbers = {word for word, *_ in entries} - always
    always |= set(map(str, range(1, 100))) if language in _ORDINALS_WITH_A_DOT else set()
    return _TITLES | (always - {"I"} if language == "en" else always), frozenset(before_numbers)
