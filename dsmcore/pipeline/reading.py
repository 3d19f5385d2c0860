"""The first step of a build: from files, or from token lists, to a stored value."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve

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
from dsmcore.pipeline.steps import Recipe, Step
from dsmcore.pipeline.tokenizing import Tokenizing
from dsmcore.spec.spec import Files, Spec
from dsmcore.stages.reader import AnnotatedReader, CountsReader, TextReader, VectorReader


def reading_step(spec: Spec, store: Path) -> Step:
    files, recipe = spec.files, Recipe()
    if not files.paths:
        raise DsmError("There is no corpus. Name its files after the spec, or under `corpus.paths`.")
    stages = [spec.reader, spec.tokenizer] if isinstance(spec.reader, TextReader) else [spec.reader]
    described = {"stages": [recipe.stage(stage) for stage in stages if stage], **_choice(files, recipe)}
    sources = find_sources(files.paths, ignore=[store, *(source.path for source in recipe.sources)])
    described["files"] = [[source.name, source.digest] for source in sources]
    if isinstance(spec.reader, AnnotatedReader):
        described |= _spelling(spec)
    kind = "space" if isinstance(spec.reader, CountsReader | VectorReader) else "corpus"
    step = Step("read", kind, described, (), lambda: _read(spec, sources), (*sources, *recipe.sources))
    if not isinstance(spec.reader, TextReader):
        return step
    if spec.reader.file_is_document():
        step = evolve(step, longest_document=max(source.text_size for source in sources))
    return evolve(step, grow=lambda objects: _raw_text(spec, sources, Earlier.closest(objects, described)))


def memory_step(spec: Spec, documents: Iterable[Sequence[str]]) -> Step:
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
    return Step("read", "corpus", {"tokens": digest.hexdigest(), **_spelling(spec)}, (), lambda: corpus)


def _choice(files: Files, recipe: Recipe) -> dict[str, Any]:
    described: dict[str, Any] = {"where": Where(files.where).described()} if files.where else {}
    if files.metadata:
        reading = {"key": files.metadata_key, "encoding": files.metadata_encoding}
        described["metadata"] = recipe.file(files.metadata) | reading
    return described


def _spelling(spec: Spec) -> dict[str, Any]:
    """Of a tokenizer, only its spelling matters to ready tokens, so they never need its language model."""
    return {"spelling": spec.tokenizer.spelling.as_data()} if spec.tokenizer else {}


def _read(spec: Spec, sources: list[Source]) -> Corpus | Space:
    reader, files = spec.reader, spec.files
    if isinstance(reader, CountsReader):
        return reader.selected(sources, Where(files.where)) if files.where else reader.counts(sources)
    if isinstance(reader, VectorReader):
        return reader.space(sources)
    return (
        _annotated(spec, sources) if isinstance(reader, AnnotatedReader) else _raw_text(spec, sources, None)
    )


def _raw_text(spec: Spec, sources: list[Source], earlier: Earlier | None) -> Corpus:
    reader, whole, starts = spec.reader, not (spec.files.where or spec.files.metadata), [0]
    assert isinstance(reader, TextReader) and spec.tokenizer

    def documents() -> Iterator[Document]:
        for source in sources:
            known = earlier.documents(source) if earlier and whole else None
            starts.append(starts[-1])
            for document in reader.documents(source) if known is None else known:
                starts[-1] += 1
                yield document

    tokenizing = Tokenizing(spec.tokenizer, earlier, sum(source.text_size for source in sources))
    corpus = tokenizing.corpus(Selection(spec.files, sources).documents(documents()))
    if whole:
        corpus = evolve(corpus, provenance={**corpus.provenance, "files": np.array(starts, np.int64)})
    return _spelled(corpus, spec, ", ".join(map(str, spec.files.paths)))


def _annotated(spec: Spec, sources: list[Source]) -> Corpus:
    reader, selection = spec.reader, Selection(spec.files, sources)
    assert isinstance(reader, AnnotatedReader)
    found: list[set[str] | None] = []

    def parts() -> Iterator[Corpus]:
        for part in tracked(map(reader.corpus, sources), len(sources)):
            found.append(part.annotations if len(part) else None)
            yield part

    corpus = Corpus.join(parts())
    for lost in sorted(set().union(*filter(None, found)) - corpus.annotations):
        lacking = next(source for source, own in zip(sources, found, strict=True) if own and lost not in own)
        warn(f"{lacking.name} has no {lost!r}, so that of the other files is not used.")
    return _spelled(selection.corpus(corpus), spec, ", ".join(map(str, spec.files.paths)))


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
