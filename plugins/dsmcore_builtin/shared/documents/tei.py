"""The turns of a TEI text. `tei.xsl` says what is text, and leaves these marks in it."""

from typing import NamedTuple

from dsmcore_builtin.shared.documents.paragraphs import BLOCK, without_blank_lines
from dsmcore_builtin.shared.documents.xml import Element, namespace_of, stylesheet

NOBODY = "-"
"""Stands for the speaker of what lies between turns."""
TURN, SENTENCE, TOKEN, FIELD = "\ufdd3", "\ufdd4", "\ufdd5", "\ufdd6"
_IN_A_WORD, _NOTE, _PAGE = "\ufdd1", "\ufdd2", "\ufdd7"
_HYPHENS = "-", "\u2010", "\u00ad"
_TAGS = {"lemma", "pos", "msd", "ana"}


class Passages(NamedTuple):
    """The marked texts of turns and of what lies between them, with the speaker of each."""

    speakers: list[str]
    texts: list[str]
    tagged: bool


def passages(element: Element, *, spoken: bool, unknown: bool) -> Passages:
    """The text below `element`, with its notes at the end.

    `spoken` leaves out stage directions and notes. `unknown` says that the XML is not TEI.
    """
    transform = stylesheet("tei", namespace_of(element))

    def marked(tagged: bool) -> str:
        chosen = {"spoken": spoken, "unknown": unknown, "tagged": tagged}
        return str(transform(element, **{name: "true()" for name, on in chosen.items() if on}))

    tagged = not all(_TAGS.isdisjoint(word.keys()) for word in element.iter("{*}w"))
    text = marked(tagged)
    if tagged and not _is_mostly_tokens(text):
        text = marked(tagged := False)
    if _NOTE in text:
        pieces = text.split(_NOTE)
        text = "".join(pieces[::2] + pieces[1::2])
    pieces = without_blank_lines(_across_breaks(text)).split(TURN)
    return Passages([NOBODY, *pieces[1::2]], pieces[::2], tagged)


def _is_mostly_tokens(text: str) -> bool:
    """An edition may tag only a few words of interest. Its text is then better left to the tokenizer."""
    pieces = text.split(TOKEN)
    return len(pieces) // 2 > len(" ".join(pieces[::2]).replace(SENTENCE, "").replace(BLOCK, "").split())


def _across_breaks(text: str) -> str:
    """Join the words that a page or a `break="no"` cuts. After a hyphen, the tokenizer decides."""
    if _PAGE in text:
        *pages, last = text.split(_PAGE)
        text = "".join([*(page + "\n" if page.endswith(_HYPHENS) else page for page in pages), last])
    if _IN_A_WORD in text:
        *lines, last = map(str.strip, text.split(_IN_A_WORD))
        text = "".join([*(line + "\n" if line.endswith(_HYPHENS) else line for line in lines), last])
    return text
