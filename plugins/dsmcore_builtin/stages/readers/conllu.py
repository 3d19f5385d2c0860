"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Collection
from functools import partial

from attrs import frozen

from dsmcore.errors import InputError
from dsmcore.stages import AnnotatedReader, Corpus, Source, param
from dsmcore_builtin.stages.readers.columns import TokenColumns, cells_of
from dsmcore_builtin.stages.readers.titles import below_title

_NAMES = "", "form", "lemma", "pos", "tag", "feats", "head", "relation", "", "misc"
_OF_A_SENTENCE = re.compile(
    r"sent_id|parallel_id|text(_.*)?|translit|newpar.*|newdoc( id)?|speaker.*|global\..*"
)
_DATA = re.compile(r"#|\s*1[-.\s]|[^\t]*\t+\S")
_RANGE = re.compile(r"\d{1,9}-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")


@frozen
class Conllu(AnnotatedReader):
    """CoNLL-U (universaldependencies.org/format.html), with the layers that its ten columns fill.

    Tokens are the syntactic words: `im` is read as `in` and `dem`, and empty nodes are no tokens.
    `# newdoc` and `# newpar` start documents and paragraphs, and a change of `# speaker` starts a turn.
    Other comments above a document's first sentence are its metadata, unless a later sentence differs.
    """

    name = "conllu"
    version = 2
    suffixes = (".conllu", ".conll")
    offers = "lemma", "pos", "tag", "feats", "head", "relation", "turn"

    attributes: tuple[str, ...] = param(
        (), "Keys of the MISC or FEATS column to keep as layers of that name."
    )

    def supplies(self) -> Collection[str]:
        return *self.offers, *self.attributes

    def corpus(self, source: Source) -> Corpus:
        parser = _Parser(source)
        for number, line in below_title(source.path, self.encoding, _DATA.match):
            if line.startswith("#"):
                parser.comment(line)
            elif not line.isspace() and line:
                parser.row(number, line)
        layers = parser.columns.layers()
        misc = layers.pop("misc")
        for key in self.attributes:
            in_misc, in_feats = (layer.mapped(partial(_attribute, key)) for layer in (misc, layers["feats"]))
            layers[key] = in_feats.replaced(in_misc.where(bool), in_misc)
        return parser.columns.corpus(layers)


def _attribute(key: str, cell: str) -> str:
    pairs = (pair.partition("=") for pair in cell.split("|"))
    return next((value for name, _, value in pairs if name.lower() == key.lower()), "")


class _Parser:
    """Takes a file line by line. A sentence starts at word 1, so blank lines do not matter."""

    def __init__(self, source: Source) -> None:
        self.columns = TokenColumns(source, _NAMES)
        self._comments: dict[str, str] = {}
        self._metadata: dict[str, str] = {}
        self._speaker: str | None = None
        self._last = 0
        self._multiword_end, self._multiword, self._multiword_spaced = 0, "", True
        self._multiword_parts: list[str] = []

    def comment(self, line: str) -> None:
        key, _, value = line[1:].partition("=")
        self._comments[key.strip()] = value.strip()

    def row(self, number: int, line: str) -> None:
        cells = cells_of(line, len(_NAMES))
        if len(cells) != len(_NAMES):
            problem = f"expected 10 columns separated by tabs, found {len(cells)}. A comment starts with #."
            raise InputError(self.columns.source.path, number, problem)
        word = cells[0].strip()
        if word == "1":
            self._start_sentence(number)
        if word == str(self._last + 1):
            self._word(number, cells)
        elif found := _RANGE.fullmatch(word):
            self._multiword_end, self._multiword, self._multiword_parts = int(found[1]), cells[1], []
            self._multiword_spaced = self._read_misc(cells[9])
        elif not _EMPTY_NODE.fullmatch(word):
            problem = f"expected word {self._last + 1} or the start of a sentence, not the ID {word[:20]!r}."
            raise InputError(self.columns.source.path, number, problem)

    def _word(self, number: int, cells: list[str]) -> None:
        self._last += 1
        spaced = self._read_misc(cells[9])
        if self._last <= self._multiword_end:
            self._multiword_parts.append(cells[1])
            spaced = self._last < self._multiword_end or self._multiword_spaced
        if self._last == self._multiword_end:
            if "".join(self._multiword_parts) == self._multiword:  # As `do` and `n't` are, but not `zu dem`.
                here = len(self.columns)
                self.columns.unspaced.extend(range(here - len(self._multiword_parts) + 1, here))
            self._multiword_end = 0
        if not spaced:
            self.columns.unspaced.append(len(self.columns))
        self.columns.add(number, cells)

    def _read_misc(self, misc: str) -> bool:
        """Start a paragraph if the MISC cell says so, and tell whether a space follows the token."""
        attributes = misc.strip().split("|")
        if "NewPar=Yes" in attributes:
            self.columns.paragraphs_in_sentences.append(len(self.columns))
        return "SpaceAfter=No" not in attributes

    def _start_sentence(self, number: int) -> None:
        columns, comments = self.columns, self._comments
        self._last, self._comments = 0, {}
        columns.mark("sentence")
        metadata, marked = _metadata(comments), "newdoc" in comments or "newdoc id" in comments
        if marked or not len(columns):
            unnamed = f"{columns.source.name}:{number}" if marked else columns.source.name
            self._metadata = metadata
            columns.document(comments.get("newdoc id") or unnamed, metadata)
        for key, value in metadata.items():
            if self._metadata.get(key, value) != value:  # It describes sentences, not their document.
                del self._metadata[key]
        if "newpar" in comments or "newpar id" in comments:
            columns.mark("paragraph")
        speaker = comments.get("speaker") or comments.get("speaker_id")
        if speaker != self._speaker:
            columns.mark("turn")
        self._speaker = speaker


def _metadata(comments: dict[str, str]) -> dict[str, str]:
    """The comments above a sentence that may be about its whole document."""
    about = ((key, value) for key, value in comments.items() if value and not _OF_A_SENTENCE.fullmatch(key))
    return {key.removeprefix("meta::").removeprefix("newdoc "): value for key, value in about}
