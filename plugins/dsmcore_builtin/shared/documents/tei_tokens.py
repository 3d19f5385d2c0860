"""The tokens of a tagged TEI text as a corpus. Python runs once for each distinct token, not for each one."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dsmcore.stages import Corpus, Labels, Layer
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.documents.paragraphs import BLOCK
from dsmcore_builtin.shared.documents.tei import FIELD, SENTENCE, TOKEN, TURN

_DOCUMENT = "\ufdd8"
_EMPTY_TOKEN = re.compile(rf"{TOKEN}\s*{FIELD}[^{TOKEN}]*{TOKEN}")
_UNTAGGED_TOKEN = re.compile(r"\w+(?:['’-]\w+)*|[^\s\ufdd0-\ufdef]")
_POINTER = re.compile(r"(?<!\S)(#|\w+:)")


class _Token(NamedTuple):
    form: str
    lemma: str
    pos: str
    tag: str
    join: str

    @classmethod
    def of(cls, marked: str) -> "_Token":
        written, lemma, pos, msd, ana, kind, join = marked.split(FIELD)[-7:]
        tag = pos or _POINTER.sub("", ana) or kind
        universal = msd.partition("UPosTag=")[2].partition("|")[0]
        return cls(" ".join(written.replace("-\n", "").split()), lemma, universal or tag, tag, join)


def tagged_corpus(documents: Mapping[str, Sequence[str]], has_turns: bool) -> Corpus:
    """The corpus of these documents, each given by its name and the marked texts of its turns."""
    pieces = _pieces("".join(_DOCUMENT + TURN.join(turns) for turns in documents.values()) + _DOCUMENT)
    gaps, marked = Layer.of(pieces[::2]), Layer.of(pieces[1::2])
    tokens = list(map(_Token.of, marked.labels))

    def layer(label: Callable[[_Token], str]) -> Layer:
        return Layer(marked.ids, Labels(map(label, tokens)))

    def starts(*marks: str) -> Array:
        return np.flatnonzero(gaps.where(lambda gap: any(mark in gap for mark in (*marks, _DOCUMENT))))

    layers = {"form": layer(lambda token: token.form)}
    if any(token.lemma for token in tokens):
        layers["lemma"] = layer(lambda token: token.lemma or token.form)
    if any(token.pos for token in tokens):
        layers |= {"pos": layer(lambda token: token.pos), "tag": layer(lambda token: token.tag or token.pos)}
    opened = np.array([gap.count(_DOCUMENT) for gap in gaps.labels])[gaps.ids]
    offsets = {
        "sentence": starts(SENTENCE, BLOCK, TURN),
        "paragraph": starts(BLOCK, TURN),
        **({"turn": starts(TURN)} if has_turns else {}),
        "document": np.repeat(np.arange(len(opened)), opened),
    }
    spaces = _spaces(layers["form"], layer(lambda token: token.join), gaps)
    spaces[offsets["paragraph"][1:] - 1] = 1
    return Corpus(layers, offsets, spaces, Labels(documents))


def _pieces(text: str) -> list[str]:
    """Gaps and tokens by turns. Words that the file left untagged, as in a heading, become tokens too."""
    pieces = _EMPTY_TOKEN.sub("", text).split(TOKEN)
    tagged = {gap: _UNTAGGED_TOKEN.sub(rf"{TOKEN}\g<0>{FIELD * 6}{TOKEN}", gap) for gap in set(pieces[::2])}
    pieces[::2] = map(tagged.__getitem__, pieces[::2])
    return TOKEN.join(pieces).split(TOKEN)


def _spaces(form: Layer, join: Layer, gaps: Layer) -> Array:
    """A space follows a token unless `join` says otherwise, or punctuation follows it at once."""
    joins_left = join.where({"left", "both"}.__contains__)
    joins_left |= ~(gaps.where(bool)[:-1] | form.where(lambda label: label[:1].isalnum()))
    return np.asarray(~(join.where({"right", "both"}.__contains__) | np.roll(joins_left, -1)), np.uint8)
