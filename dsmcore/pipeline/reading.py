"""The first step of a build: from files, or from token lists, to a stored value."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from attrs import evolve

from dsmcore.errors import DsmError
from dsmcore.pipeline.steps import Recipe, Step
from dsmcore.runtime import parallel, progress, tracked
from dsmcore.sources import Source, find_sources
from dsmcore.spec.spec import Spec
from dsmcore.stages.reader import AnnotatedReader, CountsReader, TextReader, VectorReader
from dsmcore.stages.tokenizer import Tokenizer
from dsmcore.values.corpus import Corpus, Document
from dsmcore.values.space import Space


def reading_step(spec: Spec, store: Path) -> Step:
    if not spec.files.paths:
        raise DsmError("There is no corpus. Name its files after the spec, or under `corpus.paths`.")
    recipe, sources = Recipe(), find_sources(spec.files.paths, ignore=[store])
    described = {
        "stages": [recipe.stage(stage) for stage in (spec.reader, spec.tokenizer) if stage],
        "files": [[source.name, source.digest] for source in sources],
    }
    kind = "space" if isinstance(spec.reader, CountsReader | VectorReader) else "corpus"
    return Step("read", kind, described, (), lambda: _read(spec, sources), (*sources, *recipe.sources))


def memory_step(spec: Spec, documents: Iterable[Sequence[str]]) -> Step:
    corpus = _spelled(Corpus.of_tokens(documents), spec)
    form = corpus.layers["form"]
    digest = hashlib.sha256(ascii(list(form.labels)).encode())
    digest.update(form.ids.astype("<i4").tobytes() + corpus.offsets["document"].astype("<i8").tobytes())
    described = {"tokens": digest.hexdigest(), "stages": [Recipe().stage(s) for s in (spec.tokenizer,) if s]}
    return Step("read", "corpus", described, (), lambda: corpus)


def _read(spec: Spec, sources: list[Source]) -> Corpus | Space:
    reader = spec.reader
    if isinstance(reader, CountsReader):
        return reader.counts(sources)
    if isinstance(reader, VectorReader):
        return reader.space(sources)
    if isinstance(reader, AnnotatedReader):
        parts = list(tracked(parallel(reader.corpus, sources), len(sources)))
    else:
        assert isinstance(reader, TextReader) and spec.tokenizer
        parts = _tokenized(_documents(reader, sources), spec.tokenizer)
    return _spelled(Corpus.join(parts or [Corpus.of_tokens([])]), spec)


def _documents(reader: TextReader, sources: list[Source]) -> Iterator[Document]:
    for done, source in enumerate(sources, 1):
        yield from reader.documents(source)
        progress(done, len(sources))


def _tokenized(documents: Iterable[Document], tokenizer: Tokenizer) -> list[Corpus]:
    def tokenize(batch: list[Document]) -> Corpus:
        keys = dict.fromkeys(key for document in batch for key in document.metadata)
        metadata = {key: [document.metadata.get(key, "") for document in batch] for key in keys}
        return evolve(tokenizer.tokenize(batch), metadata=metadata)

    return list(parallel(tokenize, _batches(documents, tokenizer.batch_characters)))


def _batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _spelled(corpus: Corpus, spec: Spec) -> Corpus:
    if not len(corpus):
        place = ", ".join(map(str, spec.files.paths)) or "the token lists"
        raise DsmError(f"The corpus is empty: there is no text in {place}.")
    return evolve(corpus, spelling=spec.tokenizer.spelling) if spec.tokenizer else corpus
