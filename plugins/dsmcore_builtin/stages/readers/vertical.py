"""Vertical text: a token a line, between XML-like marks."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from html import unescape
from itertools import islice

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError, InputError
from dsmcore.stages import ANY_COLUMN, AnnotatedReader, Corpus, Layer, Source, param
from dsmcore.toolkit import read_lines, warn
from dsmcore_builtin.stages.readers.columns import Columns, cells_of
from dsmcore_builtin.stages.readers.titles import below_title

_ALIASES = {"word": "form", "upos": "pos", "xpos": "tag", "deprel": "relation", "_": ""}
_USUAL = {1: ("form",), 3: ("form", "pos", "lemma")}
_RESERVED = {"term", "sentence", "paragraph", "turn", "document"}
_UNITS = {"s": "sentence", "p": "paragraph", "u": "turn", "sp": "turn", "turn": "turn"}
_DOCUMENTS = "text", "doc"
_MARK = re.compile(r"<(/?)([^\W\d][\w:.-]*+)((?:\"[^\"]*+\"|'[^']*+'|[^<>])*+)>|<[?!][^\t]*>")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++) *= *(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")
_FINAL_TAGS = {"SENT", "$.", "FS"}


@frozen
class Vertical(AnnotatedReader):
    """Vertical text, as CWB, TreeTagger and Sketch Engine write it.

    `<text>` or `<doc>` marks a document, whose attributes are its metadata, `<p>` a paragraph, `<s>` a
    sentence, and `<u>`, `<sp>` or `<turn>` a turn. In a file without `<s>`, a sentence ends at an empty
    line or after TreeTagger's tags `SENT`, `$.` and `FS`.
    """

    name = "vertical"
    suffixes = (".vrt", ".vert")
    offers = "lemma", "pos", "tag", "head", "relation", "turn", ANY_COLUMN

    columns: tuple[str, ...] = param(
        (), "The name of each column, or `_` to pass over one. By default: form alone, or form, pos, lemma."
    )

    def __attrs_post_init__(self) -> None:
        names = list(filter(None, self._names()))
        if self.columns and "form" not in names:
            raise DsmError("one of the `columns` must be `form` (or `word`).")
        for name in names:
            if names.count(name) > 1 or name in _RESERVED:
                raise DsmError(f"the name {name!r} is taken. Give that column another.")

    def supplies(self) -> Collection[str]:
        names = self._names() or _USUAL[3]
        return *names, "turn", *(["pos"] if "tag" in names else [])

    def corpus(self, source: Source) -> Corpus:
        parser = _Parser(Columns(source, self._names() or self._usual_names(source)))
        for number, line in self._lines(source, len(parser.columns.names)):
            parser.line(number, line)
        columns = parser.columns
        layers = {name: layer.mapped(_unescaped) for name, layer in columns.layers().items()}
        if not self.columns and "lemma" in layers and _lemmas_come_first(layers):
            advice = "If so, set `corpus.columns: [form, lemma, pos]`."
            warn(f"{source.path} is read as form, pos, lemma, but its lemmas seem to come second. {advice}")
        if not columns.marks["sentence"]:
            tags = [layers[name].where(_FINAL_TAGS.__contains__) for name in ("pos", "tag") if name in layers]
            ends = [end for final in tags for end in (np.flatnonzero(final) + 1).tolist()]
            columns.marks["sentence"] = parser.empty_lines + ends
        return columns.corpus(layers, unknown_lemmas=["<unknown>"])

    def _lines(self, source: Source, width: int) -> Iterator[tuple[int, str]]:
        """A title has no tab or, in a file with none, more or fewer words than a token has cells."""
        tabbed = any("\t" in line.strip() for _, line in islice(read_lines(source.path, self.encoding), 100))

        def is_data(line: str) -> bool:
            return line.lstrip()[0] == "<" or ("\t" in line if tabbed else len(_cells(line, width)) == width)

        return below_title(source.path, self.encoding, is_data)

    def _names(self) -> Sequence[str]:
        return [
            _ALIASES.get(name.lower(), name.lower() if name.lower() in self.offers else name)
            for name in self.columns
        ]

    def _usual_names(self, source: Source) -> Sequence[str]:
        """Judged by the first line with a tab, so that a title does not pass for a file of bare forms."""
        for number, line in read_lines(source.path, self.encoding):
            count = line.strip().count("\t") + 1
            if count > 1 and not _MARK.fullmatch(line.strip()):
                if count not in _USUAL:
                    problem = f"name these {count} columns in `corpus.columns`, as in [form, pos, lemma, _]."
                    raise InputError(source.path, number, problem)
                return _USUAL[count]
        return ["form"]


def _lemmas_come_first(layers: Mapping[str, Layer]) -> bool:
    """A lemma mostly begins as some form does, and a tag seldom."""
    forms, tags, lemmas = ({s[:3].lower() for s in layers[name].labels} for name in _USUAL[3])
    return len(forms & tags) > len(forms & lemmas)


def _cells(line: str, width: int) -> list[str]:
    """A bare form may have one space in it, as `New York` has. With more, it is a row of cells."""
    return line.split() if width == 1 and line.strip().count(" ") > 1 else cells_of(line, width)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text


class _Parser:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.empty_lines: list[int] = []
        self._outer: list[dict[str, str]] = []  # The attributes of the open documents.
        self._next: int | None = None  # The line of a mark after which a token would start a document.
        self._untouched = False

    def line(self, number: int, line: str) -> None:
        stripped = line.strip()
        if not stripped:
            self.empty_lines.append(len(self.columns))
        elif stripped[0] == "<" and (mark := _MARK.fullmatch(stripped)):
            self._mark(number, bool(mark[1]), (mark[2] or "").lower(), mark[3] or "")
        else:
            self._token(number, line)

    def _token(self, number: int, line: str) -> None:
        columns, count = self.columns, len(self.columns.names)
        if len(cells := _cells(line, count)) != count:
            names = ", ".join(name or "_" for name in columns.names)
            problem = f"expected one token with the columns {names}, but found {len(cells)} cells."
            raise InputError(columns.source.path, number, f"{problem} Check the line, or `corpus.columns`.")
        self._start_document()
        columns.add(number, cells)

    def _mark(self, number: int, closes: bool, name: str, attributes: str) -> None:
        if name in _UNITS:
            self.columns.mark(_UNITS[name])
        elif name == "g" and len(self.columns):
            self.columns.unspaced.append(len(self.columns) - 1)
        elif name in _DOCUMENTS and closes:
            if self._untouched:
                self._start_document()
            self._outer, self._next = self._outer[:-1], number + 1
        elif name in _DOCUMENTS and not attributes.endswith("/"):
            pairs = {key: _unescaped("".join(value)) for key, *value in _ATTRIBUTE.findall(attributes)}
            self._outer = [*(outer for outer in self._outer if outer[""] != name), {**pairs, "": name}]
            self._next, self._untouched = number, True

    def _start_document(self) -> None:
        """A `<text>` within a `<doc>` is one document, with the attributes of both."""
        if self._next is not None:
            metadata = {key: value for outer in self._outer for key, value in outer.items() if key}
            self.columns.document(metadata.get("id") or f"{self.columns.source.name}:{self._next}", metadata)
            self._next, self._untouched = None, False
