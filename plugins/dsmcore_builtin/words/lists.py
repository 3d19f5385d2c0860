"""Word lists, written in a spec or kept in a file."""

from pathlib import Path
from typing import TypeAlias

from dsmcore.errors import InputError
from dsmcore.sources import read_lines
from dsmcore.tables import read_table

WordList: TypeAlias = Path | tuple[str, ...]

_HEADERS = "word", "words", "term", "phrase", "target"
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


def read_words(listed: WordList | str) -> list[str]:
    """The entries of a list, of a file with one on each line, or of a table's column of words.

    The name "english" stands for that language's function words, also as they start a sentence.
    """
    if isinstance(listed, str):
        words = [*_ENGLISH.split(), *_ENGLISH.replace("'", "’").split()]
        return sorted({*words, *map(str.capitalize, words)})
    if not isinstance(listed, Path):
        return list(listed)
    lines = [(number, line.strip()) for number, line in read_lines(listed) if line.strip()]
    if listed.suffix.lower() in (".csv", ".tsv") or any("\t" in line for _, line in lines):
        sheet = read_table(listed, columns=1, names=_HEADERS)
        column = sheet.find(*_HEADERS) or 0
        return [row.cells[column] for row in sheet if row.cells[column]]
    for number, line in lines:
        if line.count(",") > 2 and len(line) > 10 and not line.startswith("# "):
            raise InputError(
                listed, number, "a word list has one entry on each line, with no commas between."
            )
    words = [line for _, line in lines if not line.startswith("# ")]
    if not words:
        raise InputError(listed, None, "the word list is empty.")
    return words


def some(words: list[str]) -> str:
    """The first few, for a message."""
    return ", ".join(word[:40] for word in words[:8]) + (", ..." if len(words) > 8 else "")
