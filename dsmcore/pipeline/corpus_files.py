"""Which reader takes each file of a corpus, and which files none takes."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from attrs import fields_dict

from dsmcore._base.runtime import warn
from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.errors import DsmError, NoTextError
from dsmcore.io.inputs import gathering, inputs
from dsmcore.io.sources import Source
from dsmcore.io.zips import Unpacker, unpacker
from dsmcore.spec.by_suffix import BySuffix
from dsmcore.stages.reader import AnnotatedReader, Reader, TextReader

_NAMED, _FEW_NOTES = 10, 3
_NOT_READ = " was not read: "
_ABOUT_THE_CORPUS = {
    re.compile(
        r"(read[_ -]?me|licen[cs]e|copying)(\.\w+)?", re.I
    ): "It is taken for a note about the corpus.",
    re.compile(r"meta[_ -]?data\.\w+", re.I): "To use it as metadata, name it in `corpus.metadata`.",
}


class Part(NamedTuple):
    """A file, or one in a zip. It has a `reader` and perhaps a detected `encoding`, or else a `reason`."""

    source: Source
    reader: Any
    encoding: str | None = None
    reason: str = ""


class CorpusFiles:
    """Files as a build reads them: zips are opened, and the reader "auto" goes by each file's suffix.

    `reader` is what `make_stage("reader", ...)` returns, and `sources` what `find_sources` does.
    Files that cannot be read are named in a warning.
    """

    def __init__(self, reader: Reader, sources: Sequence[Source]) -> None:
        self._opens_zips = isinstance(reader, TextReader | AnnotatedReader) and ".zip" not in reader.suffixes
        with unpacker() as unpacking:
            found = {s.name: [_part(reader, own) for own in self._inside(s, unpacking)] for s in sources}
        self._parts = _of_one_kind(_without_notes(found) if isinstance(reader, BySuffix) else found)
        every = list(chain.from_iterable(self._parts.values()))
        self.parts = [part for part in every if part.reader]
        """What is read, with a zip's members in its place."""
        self.left_out = [part for part in every if not part.reader]
        """What is not read."""
        self.files = [source for source in sources if any(part.reader for part in self._parts[source.name])]
        """The files on disk from which anything is read."""
        self.readers = [r for _, r in sorted({part.reader.name: part.reader for part in self.parts}.items())]
        """The readers in use, in the order of their names."""
        self._check(reader)

    @property
    def annotated(self) -> bool:
        """Whether the files hold ready tokens, for `corpora`, and not raw text, for `documents`."""
        return isinstance(self.readers[0], AnnotatedReader)

    @property
    def encodings(self) -> dict[str, str]:
        """The detected encoding of each file that is not UTF-8, by its name."""
        return {p.source.name: p.encoding for p in self.parts if p.encoding and p.encoding != "utf-8"}

    def is_guessed(self, file: Source) -> bool:
        """Whether a file's text rests on a detected encoding, which another release may detect otherwise."""
        return any(part.encoding not in (None, "utf-8") for part in self._parts[file.name])

    def documents(self) -> list[Document]:
        """The documents of all the files, each with its whole text."""
        with self.opened() as reading:
            found = (document for file in self.files for _, document in reading.documents(file))
            return [Document(d.name, "".join(d.pieces()), d.metadata, d.turns) for d in found]

    def corpus(self) -> Corpus:
        """The tokens of all the files, if they are `annotated`."""
        with self.opened() as reading:
            return Corpus.join(corpus for _, corpus in reading.corpora(self.files))

    @contextmanager
    def opened(self) -> Iterator["Reading"]:
        """A block in which to read the files one by one."""
        with unpacker() as unpacking, gathering(inputs()):

            def parts(file: Source) -> Iterator[Part]:
                for source, part in zip(self._inside(file, unpacking), self._parts[file.name], strict=True):
                    inputs().announced.add(source.path)  # The summary names their encodings together.
                    if part.reader:
                        yield part._replace(source=source)

            yield Reading(parts, len(self.parts))

    def summary(self, warnings: Collection[str]) -> dict[str, str]:
        """What was read, and how. The `warnings` of reading name the files that proved to have no text."""
        empty = {message.partition(_NOT_READ)[0] for message in warnings if _NOT_READ in message}
        kinds = Counter(part.reader.name for part in self.parts if part.source.name not in empty)
        facts = {
            "files read": ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common()),
            "not UTF-8": "; ".join(
                f"{_some(names)} ({encoding})" for encoding, names in _grouped(self.encodings.items()).items()
            ),
            "not read": _some([*(part.source.name for part in self.left_out), *sorted(empty)]),
        }
        return {key: fact for key, fact in facts.items() if fact}

    def _inside(self, source: Source, unpacking: Unpacker) -> Iterable[Source]:
        return unpacking.members(source) if self._opens_zips and source.suffix == ".zip" else [source]

    def _check(self, reader: Reader) -> None:
        reasons = _grouped((part.source.name, part.reason) for part in self.left_out)
        messages = [f"Not read: {_some(names)}. {reason}" for reason, names in reasons.items()]
        if not self.parts:
            raise DsmError(" ".join(["The corpus is empty: it has no file of text.", *messages]))
        for message in messages:
            warn(message)
        for key in reader.settings if isinstance(reader, BySuffix) else ():
            if not any(key in fields_dict(type(own)) for own in self.readers):
                kinds = " or ".join(own.name for own in self.readers)
                raise DsmError(
                    f"`corpus.{key}` is no setting of {kinds} files. Leave it out, or name a `format`."
                )


class Reading:
    """Reads a corpus's files, and passes over those that prove to have no text, unless all do."""

    def __init__(self, parts: Callable[[Source], Iterator[Part]], count: int) -> None:
        self._parts, self._count = parts, count
        self._empty: set[str] = set()

    def documents(self, file: Source) -> Iterator[tuple[str, Document]]:
        """Each document, with the name of its own file, which may lie in a zip."""
        for part in self._parts(file):
            try:
                yield from ((part.source.name, own) for own in part.reader.documents(part.source))
            except NoTextError as error:
                self._pass_over(part, error)

    def corpora(self, files: Iterable[Source]) -> Iterator[tuple[str, Corpus]]:
        """Each file's name and tokens."""
        for part in chain.from_iterable(map(self._parts, files)):
            try:
                yield part.source.name, part.reader.corpus(part.source)
            except NoTextError as error:
                self._pass_over(part, error)

    def _pass_over(self, part: Part, error: NoTextError) -> None:
        if part.source.name not in self._empty:
            self._empty.add(part.source.name)
            if len(self._empty) == self._count:
                raise error
            warn(f"{part.source.name}{_NOT_READ}{error.problem}")


def _part(reader: Reader, source: Source) -> Part:
    try:
        own = reader.reader_for(source) if isinstance(reader, BySuffix) else reader
    except NoTextError as error:
        return Part(source, None, reason=error.problem)
    return Part(source, own, None if own.encoding else source.encoding())


def _without_notes(found: dict[str, list[Part]]) -> dict[str, list[Part]]:
    """A README or a table of metadata is no text of the corpus, unless the corpus consists of such files."""
    names = {part.source.name for part in chain.from_iterable(found.values()) if part.reader}
    reasons: dict[str, str] = {}
    for pattern, reason in _ABOUT_THE_CORPUS.items():
        notes = {name for name in names if pattern.fullmatch(name.rpartition("/")[2])}
        if (others := names - notes) and len(notes) <= max(len(others), _FEW_NOTES):
            names = others
            reasons |= dict.fromkeys(notes, f"{reason} To count its words, rename it.")

    def kept(part: Part) -> Part:
        return Part(part.source, None, reason=why) if (why := reasons.get(part.source.name)) else part

    return {name: list(map(kept, parts)) for name, parts in found.items()}


def _of_one_kind(found: dict[str, list[Part]]) -> dict[str, list[Part]]:
    """Raw text and ready tokens make no one corpus, so only the kind with more bytes is read."""
    sizes = Counter[bool]()
    for part in chain.from_iterable(found.values()):
        if part.reader:
            sizes[isinstance(part.reader, AnnotatedReader)] += part.source.text_size
    if len(sizes) < 2:
        return found
    annotated = sizes[True] >= sizes[False]
    reason = (
        f"Most of the corpus is {'annotated tokens' if annotated else 'raw text'}, and one model cannot read "
        "both raw text and tokens. To read the other files, name only them, as by a glob."
    )

    def kept(part: Part) -> Part:
        fits = not part.reader or isinstance(part.reader, AnnotatedReader) == annotated
        return part if fits else Part(part.source, None, reason=reason)

    return {name: list(map(kept, parts)) for name, parts in found.items()}


def _grouped(named: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, key in named:
        groups.setdefault(key, []).append(name)
    return groups


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)
