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
from dsmcore.pipeline.incremental import Earlier
from dsmcore.pipeline.selection import Selection
from dsmcore.pipeline.steps import CorpusStep, Recipe, SpaceStep, Step, T_co, ValueOf
from dsmcore.pipeline.tokenizing import Tokenizing
from dsmcore.spec.spec import Files, Spec
from dsmcore.stages.reader import AnnotatedReader, CountsReader, TextReader, VectorReader
from dsmcore.store.objects import Objects


@frozen(eq=False)
class _Read(Step[T_co]):
    """Reads the files of a spec, but for those in the folder `ignored`."""

    spec: Spec
    ignored: Path
    label = "read"

    @property
    def files(self) -> Sequence[Source]:
        """The corpus's own files. The other sources are tables and word lists."""
        return self.sources[: len(self.recipe["files"])]

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        spec, reader = self.spec, self.spec.reader
        tokenizers = [spec.tokenizer] if spec.tokenizer and isinstance(reader, TextReader) else []
        described = recipe.stages(reader, *tokenizers) | _choice(spec.files, recipe)
        files = find_sources(spec.files.paths, [self.ignored, *(source.path for source in recipe.sources)])
        recipe.sources[:0] = files
        described["files"] = [[file.name, file.digest] for file in files]
        return described | (_spelling(spec) if isinstance(reader, AnnotatedReader) else {})


@frozen(eq=False)
class ReadText(_Read[Corpus], CorpusStep):
    """Reads raw text and tokenises it."""

    reader: TextReader

    @property
    def longest_document(self) -> int:
        """Its characters, or 0 if only reading can tell."""
        return max(file.text_size for file in self.files) if self.reader.file_is_document() else 0

    def run(self, value_of: ValueOf) -> Corpus:
        return self._corpus(None)

    def run_reusing(self, value_of: ValueOf, objects: Objects) -> Corpus:
        return self._corpus(Earlier.closest(objects, self.recipe))

    def _corpus(self, earlier: Earlier | None) -> Corpus:
        spec, starts = self.spec, [0]
        whole = not (spec.files.where or spec.files.metadata)
        assert spec.tokenizer

        def documents() -> Iterator[Document]:
            for file in self.files:
                known = earlier.documents(file) if earlier and whole else None
                starts.append(starts[-1])
                for document in self.reader.documents(file) if known is None else known:
                    starts[-1] += 1
                    yield document

        tokenizing = Tokenizing(spec.tokenizer, earlier, sum(file.text_size for file in self.files))
        corpus = tokenizing.corpus(Selection(spec.files, self.files).documents(documents()))
        if whole:
            corpus = evolve(corpus, provenance={**corpus.provenance, "files": np.array(starts, np.int64)})
        return _spelled(corpus, spec, ", ".join(map(str, spec.files.paths)))


@frozen(eq=False)
class ReadAnnotated(_Read[Corpus], CorpusStep):
    """Reads files of ready tokens, and keeps the annotations that all of them have."""

    reader: AnnotatedReader

    def run(self, value_of: ValueOf) -> Corpus:
        spec, files = self.spec, self.files
        selection = Selection(spec.files, files)
        found: list[set[str] | None] = []

        def parts() -> Iterator[Corpus]:
            for part in tracked(map(self.reader.corpus, files), len(files)):
                found.append(part.annotations if len(part) else None)
                yield part

        corpus = Corpus.join(parts())
        for lost in sorted(set().union(*filter(None, found)) - corpus.annotations):
            lacking = next(file for file, own in zip(files, found, strict=True) if own and lost not in own)
            warn(f"{lacking.name} has no {lost!r}, so that of the other files is not used.")
        return _spelled(selection.corpus(corpus), spec, ", ".join(map(str, spec.files.paths)))


@frozen(eq=False)
class ReadMatrix(_Read[Space], SpaceStep):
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
    """The step that reads a spec's files, in the way of its reader."""
    if not spec.files.paths:
        raise DsmError("There is no corpus. Name its files after the spec, or under `corpus.paths`.")
    if isinstance(spec.reader, TextReader):
        return ReadText(spec, ignored, spec.reader)
    if isinstance(spec.reader, AnnotatedReader):
        return ReadAnnotated(spec, ignored, spec.reader)
    assert isinstance(spec.reader, CountsReader | VectorReader)
    return ReadMatrix(spec, ignored, spec.reader)


def memory_step(spec: Spec, documents: Iterable[Sequence[str]]) -> GivenCorpus:
    """The step that gives lists of tokens as a corpus. Their content enters its key."""
    if isinstance(spec.reader, CountsReader | VectorReader):
        raise DsmError(f"The format {spec.reader.name!r} reads files, not lists of tokens.")
    if spec.files.where or spec.files.metadata:
        raise DsmError("Lists of tokens have no metadata for `corpus.where`. Pass only the lists you want.")
    corpus = _spelled(Corpus.of_tokens(documents), spec, "the token lists")
    form = corpus.layers["form"]
    digest = hashlib.sha256(ascii(list(form.labels)).encode())
    # How tokens beyond ASCII are spelled depends on Python's Unicode tables.
    digest.update("\0".join(corpus.spelling.terms(list(filterfalse(str.isascii, form.labels)))).encode())
    digest.update(form.ids.astype("<i4").tobytes() + corpus.offsets["document"].astype("<i8").tobytes())
    return GivenCorpus({"tokens": digest.hexdigest(), **_spelling(spec)}, corpus)


def _choice(files: Files, recipe: Recipe) -> dict[str, Any]:
    described: dict[str, Any] = {"where": Where(files.where).described()} if files.where else {}
    if files.metadata:
        reading = {"key": files.metadata_key, "encoding": files.metadata_encoding}
        described["metadata"] = recipe.file(files.metadata) | reading
    return described


def _spelling(spec: Spec) -> dict[str, Any]:
    """Of a tokenizer, only its spelling matters to ready tokens, so they never need its language model."""
    return {"spelling": spec.tokenizer.spelling.as_data()} if spec.tokenizer else {}


def _spelled(corpus: Corpus, spec: Spec, place: str) -> Corpus:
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
