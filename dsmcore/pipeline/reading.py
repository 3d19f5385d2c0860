"""The first step of a build: from files, or from token lists, to a stored value."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, frozen

from dsmcore._base.runtime import tracked, warn
from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.data.labels import Labels
from dsmcore.data.space import Space
from dsmcore.data.where import Where
from dsmcore.errors import DsmError
from dsmcore.io.sources import Source, find_sources
from dsmcore.pipeline.corpus_files import CorpusFiles
from dsmcore.pipeline.incremental import Earlier
from dsmcore.pipeline.selection import Selection, described_choice
from dsmcore.pipeline.steps import CorpusStep, Recipe, SpaceStep, Step, T_co, ValueOf
from dsmcore.pipeline.tokenizing import Tokenizing
from dsmcore.spec.by_suffix import BySuffix
from dsmcore.spec.spec import Spec
from dsmcore.spec.writing import plain
from dsmcore.stages.reader import CountsReader, VectorReader
from dsmcore.store.objects import Objects


@frozen(eq=False)
class Read(Step[T_co]):
    """Reads the files of a spec."""

    spec: Spec
    found: CorpusFiles
    label = "read"

    @property
    def files(self) -> Sequence[Source]:
        """The corpus's own files. The other sources are tables and word lists."""
        return self.found.files

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        spec, found = self.spec, self.found
        recipe.sources += found.files
        tokenizers = [spec.tokenizer] if spec.tokenizer and not found.annotated else []
        described = recipe.stages(*found.readers, *tokenizers) | described_choice(spec.files, recipe)
        described["files"] = [[file.name, file.digest] for file in found.files]
        described |= {"encodings": found.encodings} if found.encodings else {}
        return described | (_spelling(spec) if found.annotated else {})

    def _selection(self) -> Selection:
        return Selection(self.spec.files, [part.source for part in self.found.parts])


@frozen(eq=False)
class ReadText(Read[Corpus], CorpusStep):
    """Reads raw text and tokenises it."""

    @property
    def longest_document(self) -> int:
        """Its characters, or 0 if only reading can tell."""
        whole = (part.source for part in self.found.parts if part.reader.file_is_document())
        return max((source.text_size for source in whole), default=0)

    def run(self, value_of: ValueOf) -> Corpus:
        return self._corpus(None)

    def run_reusing(self, value_of: ValueOf, objects: Objects) -> Corpus:
        return self._corpus(Earlier.closest(objects, self.recipe))

    def _corpus(self, earlier: Earlier | None) -> Corpus:
        spec, selection, starts = self.spec, self._selection(), [0]
        whole = not selection.active
        assert spec.tokenizer

        def documents() -> Iterator[Document]:
            for file in self.files:
                reusable = whole and not self.found.is_guessed(file)
                known = earlier.documents(file) if earlier and reusable else None
                starts.append(starts[-1])
                read = (selection.named_document(*found) for found in reading.documents(file))
                for document in read if known is None else known:
                    starts[-1] += 1
                    yield document

        with self.found.opened() as reading:
            size = sum(part.source.text_size for part in self.found.parts)
            tokenizing = Tokenizing(spec.tokenizer, earlier, size)
            corpus = tokenizing.corpus(selection.documents(documents))
        if whole:
            corpus = evolve(corpus, provenance={**corpus.provenance, "files": np.array(starts, np.int64)})
        return spelled(corpus, spec, ", ".join(map(str, spec.files.paths)))


@frozen(eq=False)
class ReadAnnotated(Read[Corpus], CorpusStep):
    """Reads files of ready tokens, and keeps the annotations that all of them have."""

    def run(self, value_of: ValueOf) -> Corpus:
        spec, selection = self.spec, self._selection()
        annotations: dict[str, set[str]] = {}

        def parts() -> Iterator[Corpus]:
            for name, part in tracked(reading.corpora(self.files), len(self.found.parts)):
                if len(part):
                    annotations[name] = part.annotations
                yield selection.named_corpus(name, part)

        with self.found.opened() as reading:
            corpus = Corpus.join(parts())
        for lost in sorted(set().union(*annotations.values()) - corpus.annotations):
            lacking = next(name for name, own in annotations.items() if lost not in own)
            warn(f"{lacking} has no {lost!r}, so that of the other files is not used.")
        return spelled(selection.corpus(corpus), spec, ", ".join(map(str, spec.files.paths)))


@frozen(eq=False)
class ReadMatrix(Read[Space], SpaceStep):
    """Reads ready counts or vectors."""

    reader: CountsReader | VectorReader

    def run(self, value_of: ValueOf) -> Space:
        reader, where = self.reader, self.spec.files.where
        if isinstance(reader, CountsReader):
            return reader.selected(self.files, Where(where)) if where else reader.counts(self.files)
        return reader.space(self.files)


@frozen(eq=False)
class _Given(Step[T_co]):
    """Takes the place of reading, for a value that is in memory. `identity` stands for it in the key."""

    identity: Mapping[str, Any]
    value: T_co
    label = "read"

    def run(self, value_of: ValueOf) -> T_co:
        return self.value

    def describe(self, recipe: Recipe) -> Mapping[str, Any]:
        return self.identity


class GivenCorpus(_Given[Corpus], CorpusStep):
    """A corpus that is in memory."""


class GivenSpace(_Given[Space], SpaceStep):
    """Counts or vectors that are in memory."""


def reading_step(spec: Spec, ignored: Path) -> CorpusStep | SpaceStep:
    """The step that reads a spec's files, but for those in the folder `ignored`."""
    if not spec.files.paths:
        raise DsmError("There is no corpus. Name its files after the spec, or under `corpus.paths`.")
    aside = [ignored, *filter(None, [spec.files.metadata])]
    plain([spec.reader, spec.tokenizer], aside.append)
    found = CorpusFiles(spec.reader, find_sources(spec.files.paths, aside))
    if isinstance(spec.reader, CountsReader | VectorReader):
        return ReadMatrix(spec, found, spec.reader)
    return (ReadAnnotated if found.annotated else ReadText)(_settled(spec, found), found)


def _settled(spec: Spec, found: CorpusFiles) -> Spec:
    """A spec without a format becomes the one that names it, where one reader takes all the files."""
    if not isinstance(spec.reader, BySuffix):
        return spec
    reader = found.readers[0] if len(found.readers) == 1 and not found.left_out else spec.reader
    spells = spec.reader.spells_tokens or not found.annotated
    return evolve(spec, reader=reader, tokenizer=spec.tokenizer if spells else None)


def memory_step(spec: Spec, documents: Iterable[Sequence[str]]) -> GivenCorpus:
    """The step that gives lists of tokens as a corpus. Their content enters its key."""
    if isinstance(spec.reader, CountsReader | VectorReader):
        raise DsmError(f"The format {spec.reader.name!r} reads files, not lists of tokens.")
    if Selection(spec.files, []).active:
        raise DsmError("Lists of tokens have no metadata for `corpus.where`. Pass only the lists you want.")
    corpus = spelled(Corpus.of_tokens(documents), spec, "the token lists")
    form = corpus.layers["form"]
    digest = hashlib.sha256(ascii(list(form.labels)).encode())
    # How tokens beyond ASCII are spelled depends on Python's Unicode tables.
    digest.update("\0".join(corpus.spelling.terms(list(filterfalse(str.isascii, form.labels)))).encode())
    digest.update(form.ids.astype("<i4").tobytes() + corpus.offsets["document"].astype("<i8").tobytes())
    return GivenCorpus({"tokens": digest.hexdigest(), **_spelling(spec)}, corpus)


def _spelling(spec: Spec) -> dict[str, Any]:
    """Of a tokenizer, only its spelling matters to ready tokens, so they never need its language model."""
    return {"spelling": spec.tokenizer.spelling.as_data()} if spec.tokenizer else {}


def spelled(corpus: Corpus, spec: Spec, place: str) -> Corpus:
    if not len(corpus):
        raise DsmError(f"The corpus is empty: there is no text in {place}.")
    corpus = evolve(corpus, documents=_told_apart(corpus.documents))
    return evolve(corpus, spelling=spec.tokenizer.spelling) if spec.tokenizer else corpus


def _told_apart(names: Labels) -> Labels:
    """Names label the columns of a term by document matrix, so two documents must never share one."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    times, unique = Counter[str](), []
    for name in names:
        times[name] += 1
        while times[name] > 1 and f"{name} ({times[name]})" in taken:
            times[name] += 1
        unique.append(name if times[name] == 1 else f"{name} ({times[name]})")
    renamed = next(new for new in unique if new not in taken)
    warn(
        f"{len(names) - len(taken):,} documents repeat an earlier name. They are numbered, as in {renamed!r}."
    )
    return Labels(unique)
