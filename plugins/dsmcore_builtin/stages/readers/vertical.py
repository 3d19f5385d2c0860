"""Vertical text: a token a line, between XML-like marks."""

import re
from collections.abc import Collection, Mapping, Sequence
from html import unescape
from itertools import islice
from typing import Literal

import numpy as np
from attrs import Factory, frozen

from dsmcore.errors import DsmError, InputError
from dsmcore.stages import ANY_COLUMN, AnnotatedReader, Corpus, Layer, Source, param
from dsmcore.toolkit import read_lines
from dsmcore_builtin.stages.readers.columns import TokenColumns, cells_of
from dsmcore_builtin.stages.readers.titles import below_title

_ALIASES = {"word": "form", "upos": "pos", "xpos": "tag", "deprel": "relation", "_": ""}
_USUAL = {1: ("form",), 3: ("form", "pos", "lemma")}
_RESERVED = {"term", "sentence", "paragraph", "turn", "document"}
_ELEMENTS = {
    **dict.fromkeys(("s", "sentence"), "sentence"),
    **dict.fromkeys(("p", "paragraph"), "paragraph"),
    **dict.fromkeys(("u", "sp", "turn"), "turn"),
    **dict.fromkeys(("text", "doc", "document"), "document"),
}
_MARK = re.compile(r"<(/?)([^\W\d][\w:.-]*+)((?:\"[^\"]*+\"|'[^']*+'|[^<>])*+)>|<[?!][^\t]*>")
_OPENING = re.compile(r"\s*</?\w")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++) *= *(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")
_FINAL_TAGS = {"SENT", "$.", "FS"}
_SAMPLE = 10_000


@frozen
class Vertical(AnnotatedReader):
    """Vertical text, as CWB, TreeTagger and Sketch Engine write it.

    `<text>`, `<doc>` or `<document>` marks a document, whose attributes are its metadata, `<p>` or
    `<paragraph>` a paragraph, `<s>` or `<sentence>` a sentence, and `<u>`, `<sp>` or `<turn>` a turn.
    Where no sentence is marked, one ends at an empty line or after TreeTagger's tags `SENT`, `$.` and `FS`.
    A line may lack its last columns.
    """

    name = "vertical"
    version = 2
    suffixes = (".vrt", ".vert")
    offers = "lemma", "pos", "tag", "head", "relation", "turn", ANY_COLUMN

    columns: tuple[str, ...] = param(
        (), "Each column's name, or `_` to pass over one. By default: form, then any pos and lemma."
    )
    elements: Mapping[str, Literal["sentence", "paragraph", "turn", "document"]] = param(
        Factory(dict), "What other elements mark, as in {seg: sentence, chapter: document}."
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
        columns = TokenColumns(source, self._names() or self._usual_names(source))
        elements = _ELEMENTS | {name.lower(): unit for name, unit in self.elements.items()}
        tabbed = any("\t" in line.strip() for _, line in read_lines(source.path, self.encoding))
        parser = _Parser(columns, elements, tabbed)
        for number, line in below_title(source.path, self.encoding, parser.is_data):
            parser.line(number, line)
        layers = {name: layer.mapped(_unescaped) for name, layer in columns.layers().items()}
        if not self.columns and "lemma" in layers:
            layers |= _tags_and_lemmas(source, layers)
        if parser.short:
            _check_short_lines(columns, layers, parser.short)
        if not columns.marks["sentence"]:
            tags = [layers[name].where(_FINAL_TAGS.__contains__) for name in ("pos", "tag") if name in layers]
            ends = [end for final in tags for end in (np.flatnonzero(final) + 1).tolist()]
            columns.marks["sentence"] = parser.empty_lines + ends
        return columns.corpus(layers, unknown_lemmas=["<unknown>"])

    def _names(self) -> Sequence[str]:
        return [
            _ALIASES.get(name.lower(), name.lower() if name.lower() in self.offers else name)
            for name in self.columns
        ]

    def _usual_names(self, source: Source) -> Sequence[str]:
        """Judged by the widest of the first lines, as a title or a token may have fewer cells."""
        lines = ((number, line.strip()) for number, line in read_lines(source.path, self.encoding))
        rows = islice((row for row in lines if "\t" in row[1] and not _MARK.fullmatch(row[1])), _SAMPLE)
        number, widest = max(rows, key=lambda row: row[1].count("\t"), default=(1, ""))
        if (count := widest.count("\t") + 1) not in _USUAL:
            example = "[form, pos]" if count == 2 else f"[form, pos, lemma{', _' * min(count - 3, 20)}]"
            problem = f"name these {count} columns in `corpus.columns`, as in {example}."
            raise InputError(source.path, number, problem)
        return _USUAL[count]


def _tags_and_lemmas(source: Source, layers: Mapping[str, Layer]) -> dict[str, Layer]:
    """The second and third columns by name. A lemma mostly begins as its word does, and a tag seldom."""
    form, second, third = (layers[name] for name in _USUAL[3])

    def has_lemmas(column: Layer) -> bool:
        pairs = zip(*(layer.labels.take(layer.ids[:_SAMPLE]) for layer in (form, column)), strict=True)
        alike = [word[:2].lower() == cell[:2].lower() for word, cell in pairs if word.isalpha()]
        return 3 * sum(alike) > len(alike)

    if not has_lemmas(second):
        return {"pos": second, "lemma": third}
    if has_lemmas(third):
        advice = "Name the columns in `corpus.columns`, as in [form, pos, lemma] or [form, lemma, _]."
        raise InputError(
            source.path, None, f"both the second and the third column look like lemmas. {advice}"
        )
    return {"pos": third, "lemma": second}


def _check_short_lines(columns: TokenColumns, layers: Mapping[str, Layer], tokens: Sequence[int]) -> None:
    """Refuse short lines that do not just lack their last cells: a word has moved into the tags' column."""
    short = np.zeros(len(columns), bool)
    short[tokens] = True
    if short.all():
        columns.refuse(short, f"no line has all {len(columns.names)} columns. Check `corpus.columns`.")
    words = {label.lower() for name in ("form", "lemma") if name in layers for label in layers[name].labels}
    for tags in (layers[name] for name in ("pos", "tag") if name in layers):
        moved = tags.where(lambda tag: tag.isalpha() and tag in words) & ~np.isin(tags.ids, tags.ids[~short])
        columns.refuse(moved, "a cell is missing, and a word stands where the tag belongs. Write _ for none.")


def _cells(line: str, width: int) -> list[str]:
    """A bare form may have one space in it, as `New York` has. With more, it is a row of cells."""
    return line.split() if width == 1 and line.strip().count(" ") > 1 else cells_of(line, width)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text


class _Parser:
    """Takes a file line by line. `short` lists the tokens whose lines lack their last cells."""

    def __init__(self, columns: TokenColumns, elements: Mapping[str, str], tabbed: bool) -> None:
        self.columns, self._elements, self._tabbed = columns, elements, tabbed
        self.short: list[int] = []
        self.empty_lines: list[int] = []
        self._outer: list[dict[str, str]] = []  # The attributes of the open documents.
        self._next: int | None = None  # The line of a mark after which a token would start a document.
        self._untouched = False

    def is_data(self, line: str) -> bool:
        """A title has no tab or, in a file with none, more or fewer words than a token has cells."""
        width = len(self.columns.names)
        if self._tabbed:
            return line.lstrip()[0] == "<" or "\t" in line or (width == 2 and len(line.split()) == 1)
        return line.lstrip()[0] == "<" or len(_cells(line, width)) == width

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
        cells = [line] if count == 2 and self._tabbed and "\t" not in line else _cells(line, count)
        # A line with no tab is more likely stray text or a broken mark, unless it lacks just one cell.
        if len(cells) < count and ("\t" in line or (count == 2 and not _OPENING.match(line))):
            self.short.append(len(columns))
            cells += [""] * (count - len(cells))
        if len(cells) != count:
            names = ", ".join(name or "_" for name in columns.names)
            problem = f"expected one token with the columns {names}, but found {len(cells)} cells."
            raise InputError(columns.source.path, number, f"{problem} Check the line, or `corpus.columns`.")
        self._start_document()
        columns.add(number, cells)

    def _mark(self, number: int, closes: bool, name: str, attributes: str) -> None:
        unit = self._elements.get(name)
        if unit and unit != "document":
            self.columns.mark(unit)
        elif name == "g" and len(self.columns):
            self.columns.unspaced.append(len(self.columns) - 1)
        elif unit and closes:
            if self._untouched:
                self._start_document()
            self._outer, self._next = self._outer[:-1], number + 1
        elif unit and not attributes.endswith("/"):
            pairs = {key: _unescaped("".join(value)) for key, *value in _ATTRIBUTE.findall(attributes)}
            self._outer = [*(outer for outer in self._outer if outer[""] != name), {**pairs, "": name}]
            self._next, self._untouched = number, True

    def _start_document(self) -> None:
        """A `<text>` within a `<doc>` is one document, with the attributes of both."""
        if self._next is not None:
            metadata = {key: value for outer in self._outer for key, value in outer.items() if key}
            self.columns.document(metadata.get("id") or f"{self.columns.source.name}:{self._next}", metadata)
            self._next, self._untouched = None, False
