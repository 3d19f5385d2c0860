"""TEI, and XML of other kinds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from attrs import frozen

from dsmcore.errors import InputError, NoTextError
from dsmcore.stages import Document, Source, TextReader, library_versions, param
from dsmcore.toolkit import warn
from dsmcore_builtin.shared.documents.paragraphs import BLOCK, paragraphs
from dsmcore_builtin.shared.documents.tei import NOBODY, Passages, passages
from dsmcore_builtin.shared.documents.tei_header import XML_ID, about_the_work, speaker_names
from dsmcore_builtin.shared.documents.tei_tokens import tagged_corpus
from dsmcore_builtin.shared.documents.xml import Element, name_of, read_xml

_Table: TypeAlias = Mapping[str, str]
_SPOKEN = "turn", "speaker"
_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_TOKEN_LINES = re.compile(r"(?m)(?:^\S+\t\S[^\n]*\n){3}")


class _Unit(NamedTuple):
    """What becomes one document, with the marked text of each of its turns."""

    name: str
    metadata: Mapping[str, str]
    texts: Sequence[str]


@frozen
class Tei(TextReader):
    """TEI, with the work's title, author and date as metadata, or the text of any other XML.

    `<sp>` and `<u>` are turns. A text whose words are tagged as `<w>` keeps its own tokens, lemmas and tags.
    Headers, speaker labels, running heads, deletions and editors' notes are left out, and of several
    readings only the edited one is taken. Each `<TEI>` in a `<teiCorpus>` counts as a file.
    """

    name = "tei"
    suffixes = ".xml", ".tei"
    offers = "turn", "lemma", "pos", "tag"

    document: Literal["file", "paragraph", "line", "turn", "speaker"] = param(
        "file", "What makes one document. A speaker is all that one person says. A line is a paragraph."
    )

    def environment(self) -> Mapping[str, str]:
        return {**super().environment(), **library_versions("lxml")}

    def documents(self, source: Source) -> Iterator[Document]:
        documents = self._of_works(source, read_xml(source.path, self.encoding))
        if (first := next(documents, None)) is None:
            lacking = "speakers (<sp> or <u>)" if self.document in _SPOKEN else "text of its own"
            raise NoTextError(source.path, None, f"it has no {lacking}.")
        yield first
        yield from documents

    def _of_works(self, source: Source, root: Element) -> Iterator[Document]:
        works = list(root.iter("{*}TEI", "{*}TEI.2"))
        if any(_is_in_text(include) for include in root.iter(_INCLUDE)):
            warn(f"{source.name} includes other files. They are read only if they are in the corpus too.")
        names = {} if self.document == "file" else speaker_names(root)
        if not works and not name_of(root).startswith("teiCorpus"):
            yield from self._documents(source, source.name, root, {}, names, unknown=True)
        for number, work in enumerate(works, 1):
            name = source.name if len(works) == 1 else f"{source.name}:{work.get(XML_ID) or number}"
            texts = [*work.iterchildren("{*}text"), *work.iterchildren("{*}sourceDoc")]
            if texts:
                yield from self._documents(source, name, texts[0], about_the_work(work), names, unknown=False)

    def _documents(
        self, source: Source, name: str, text: Element, about: _Table, names: _Table, unknown: bool
    ) -> Iterator[Document]:
        found = passages(text, spoken=self.document in _SPOKEN, unknown=unknown)
        if unknown and _TOKEN_LINES.search(found.texts[0], 0, 10_000):
            problem = "it seems to have a token a line. Read it with `corpus.format: vertical`."
            raise InputError(source.path, None, problem)
        units, has_turns = self._units(name, about, found, names), len(found.texts) > 1
        if found.tagged:
            corpus = tagged_corpus({unit.name: unit.texts for unit in units}, has_turns)
            for number, unit in enumerate(units):
                if len(part := corpus.part(number, number + 1)):
                    yield Document(unit.name, "", unit.metadata, tokens=part)
            return
        for unit in units:
            turns = list(filter(None, map(paragraphs, unit.texts)))
            if turns:
                yield Document(unit.name, "\n\n".join(turns), unit.metadata, turns if has_turns else ())

    def _units(self, name: str, about: _Table, found: Passages, names: _Table) -> list[_Unit]:
        if self.document == "file":
            return [_Unit(name, about, found.texts)]
        said = list(zip(found.speakers, found.texts, strict=True))
        if self.document in ("paragraph", "line"):
            said = [(who, block) for who, text in said for block in text.split(BLOCK) if block.strip()]
        else:
            said = [(who, text) for who, text in said if who != NOBODY]
        speakers = {who: _speaker(who, names) for who in {who for who, _ in said}}
        if self.document != "speaker":
            described = {who: {**about, "speaker": it} if it else about for who, it in speakers.items()}
            return [_Unit(f"{name}:{n}", described[who], [text]) for n, (who, text) in enumerate(said, 1)]
        parts: dict[str, tuple[str, list[str]]] = {}
        for who, text in said:
            parts.setdefault(_key(who), (speakers[who], []))[1].append(text)
        return [
            _Unit(f"{name}:{key}", {**about, "speaker": who}, texts) for key, (who, texts) in parts.items()
        ]


def _is_in_text(include: Element) -> bool:
    return next(include.iterancestors("{*}teiHeader"), None) is None


def _key(who: str) -> str:
    """A pointer without its `#`, or a printed label without its closing mark."""
    return " ".join(who.replace("#", "").split()).rstrip(".:,")


def _speaker(who: str, names: Mapping[str, str]) -> str:
    if who.lstrip().startswith("#"):
        return "; ".join(names.get(key) or key for key in who.replace("#", "").split())
    return "" if who == NOBODY else names.get(who) or _key(who)
