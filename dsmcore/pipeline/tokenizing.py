"""From raw documents to a corpus, a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from attrs import evolve

from dsmcore.runtime import parallel, progress
from dsmcore.sources import Source
from dsmcore.stages.tokenizer import Tokenizer
from dsmcore.values.arrays import offsets_of
from dsmcore.values.corpus import Corpus
from dsmcore.values.document import Document, metadata_columns
from dsmcore.values.labels import Labels


def tokenized(documents: Iterable[Document], tokenizer: Tokenizer, sources: Sequence[Source]) -> list[Corpus]:
    expected, done, parts = sum(source.text_size for source in sources), 0, []
    for size, part in parallel(
        partial(_tokenize, tokenizer), _batches(documents, tokenizer.batch_characters)
    ):
        parts.append(part)
        done += size
        progress(done, max(expected, 1.02 * done))
    progress(1, 1)
    return parts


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


def _tokenize(tokenizer: Tokenizer, batch: list[Document]) -> tuple[int, Corpus]:
    corpus = _by_turns(tokenizer, batch) if any(d.turns for d in batch) else tokenizer.tokenize(batch)
    metadata = metadata_columns([document.metadata for document in batch])
    return sum(len(document.text) for document in batch), evolve(corpus, metadata=metadata)


def _by_turns(tokenizer: Tokenizer, batch: list[Document]) -> Corpus:
    """A tokenizer gets each turn as a document, so it needs to know nothing of turns."""
    turns = [[Document(d.name, text) for text in d.turns or [d.text]] for d in batch]
    corpus = tokenizer.tokenize([turn for group in turns for turn in group])
    starts = corpus.offsets["document"]
    units = {"turn": np.unique(starts), "document": starts[offsets_of(list(map(len, turns)))]}
    return evolve(corpus, offsets={**corpus.offsets, **units}, documents=Labels(d.name for d in batch))
