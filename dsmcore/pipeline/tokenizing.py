"""From raw documents to a corpus, a batch at a time."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from attrs import Factory, define, evolve

from dsmcore.errors import DsmError
from dsmcore.pipeline.growing import Earlier, Known, fingerprint
from dsmcore.runtime import Relay, observer, parallel, progress, running
from dsmcore.stages.tokenizer import Tokenizer
from dsmcore.values.arrays import offsets_of
from dsmcore.values.corpus import Corpus, Layer
from dsmcore.values.document import Document, metadata_columns
from dsmcore.values.labels import Labels

_CHARACTERS_A_TOKEN = 5
_KNOWN_TOKENS = 1 << 22


@define
class _Batch:
    """`numbers` gives each document's place in the earlier corpus, or None if it is new."""

    documents: list[Document] = Factory(list)
    numbers: list[int | None] = Factory(list)
    new_characters: int = 0
    known_tokens: int = 0


class _Progress(Relay):
    """A tokenizer's own progress counts as a share of the oldest batch in hand."""

    def __init__(self, waiting: deque[_Batch], expected: int) -> None:
        super().__init__(observer())
        self._waiting, self._expected, self._done, self._shown = waiting, expected, 0, 0.0

    def passed(self, batch: _Batch) -> None:
        self._done += batch.new_characters + _CHARACTERS_A_TOKEN * batch.known_tokens
        self.advanced(0, 1)

    def advanced(self, done: float, total: float) -> None:
        size = sum(batch.new_characters for batch in list(self._waiting)[:1])
        self._shown = max(self._shown, self._done + size * done / (total or 1))
        self.outer.advanced(self._shown, max(self._expected, 1.02 * self._shown, 1))


class Tokenizing:
    """Tokenises the documents that `earlier` lacks. `expected` is a guess at the characters to come."""

    def __init__(self, tokenizer: Tokenizer, earlier: Earlier | None, expected: int) -> None:
        self._tokenizer, self._earlier = tokenizer, earlier
        self._fingerprints = bytearray()
        self._waiting: deque[_Batch] = deque()
        self._progress = _Progress(self._waiting, expected)

    def corpus(self, documents: Iterable[Document]) -> Corpus:
        with running(observer=self._progress):
            corpus = Corpus.join(self._parts(documents))
        progress(1, 1)
        return evolve(corpus, provenance={"fingerprints": np.frombuffer(self._fingerprints, np.uint8)})

    def _parts(self, documents: Iterable[Document]) -> Iterator[Corpus]:
        new = total = 0
        for fresh in parallel(partial(_tokenize, self._tokenizer), map(self._new, self._batches(documents))):
            batch = self._waiting.popleft()
            yield from self._interleaved(batch, fresh)
            new, total = new + len(fresh.documents), total + len(batch.documents)
            self._progress.passed(batch)
        if new < total:
            observer().noted(f"Tokenised {new:,} of {total:,} documents. An earlier build had the others.")

    def _batches(self, documents: Iterable[Document]) -> Iterator[_Batch]:
        batch, characters = _Batch(), self._tokenizer.batch_characters
        for document in documents:
            number = self._recognise(document)
            if self._earlier and number is not None:
                batch.known_tokens += self._earlier.sizes[number]
                document = Document(document.name, "", document.metadata)
            batch.documents.append(document)
            batch.numbers.append(number)
            batch.new_characters += len(document.text)
            if batch.new_characters >= characters or batch.known_tokens >= _KNOWN_TOKENS:
                yield batch
                batch = _Batch()
        if batch.documents:
            yield batch

    def _recognise(self, document: Document) -> int | None:
        if self._earlier and isinstance(document, Known):
            self._fingerprints += self._earlier.fingerprint(document.number)
            return document.number
        self._fingerprints += (own := fingerprint(document))
        return self._earlier.find(own) if self._earlier else None

    def _new(self, batch: _Batch) -> list[Document]:
        self._waiting.append(batch)
        return [new for new, number in zip(batch.documents, batch.numbers, strict=True) if number is None]

    def _interleaved(self, batch: _Batch, fresh: Corpus) -> Iterator[Corpus]:
        """The batch in runs of consecutive documents, each from one of the two corpora."""
        taken = 0
        for shift, run in groupby(enumerate(batch.numbers), lambda n: None if n[1] is None else n[1] - n[0]):
            places = [place for place, _ in run]
            if self._earlier and shift is not None:
                part = _in_order(self._earlier.corpus.part(places[0] + shift, places[-1] + shift + 1))
            elif len(places) < len(fresh.documents):
                part, taken = _in_order(fresh.part(taken, taken + len(places))), taken + len(places)
            else:
                part = fresh
            documents = batch.documents[places[0] : places[-1] + 1]
            metadata = metadata_columns([document.metadata for document in documents])
            yield evolve(part, documents=Labels(document.name for document in documents), metadata=metadata)


def _tokenize(tokenizer: Tokenizer, batch: Sequence[Document]) -> Corpus:
    if not batch:
        return Corpus.of_tokens([])
    return _in_order(
        _by_turns(tokenizer, batch) if any(d.turns for d in batch) else tokenizer.tokenize(batch)
    )


def _in_order(corpus: Corpus) -> Corpus:
    """With labels as they first appear, a corpus has the same bytes however it was cut and joined."""
    from dsmcore.pipeline.kernels import renumber

    def ordered(name: str, layer: Layer) -> Layer:
        ids = np.ascontiguousarray(layer.ids, np.int32).view()
        ids.flags.writeable = False  # Mapped and ordinary arrays then share one compiled loop.
        if len(ids) and not 0 <= ids.min() <= ids.max() < len(layer.labels):
            raise DsmError(f"A tokenizer gave ids that are not positions among its labels of {name!r}.")
        new, old = renumber(ids, np.zeros(len(layer.labels), np.int32))
        unchanged = np.array_equal(old, np.arange(len(old))) and len(old) == len(layer.labels)
        return Layer(new, layer.labels if unchanged else layer.labels.take(old))

    return evolve(corpus, layers={name: ordered(name, layer) for name, layer in corpus.layers.items()})


def _by_turns(tokenizer: Tokenizer, batch: Sequence[Document]) -> Corpus:
    """A tokenizer gets each turn as a document, so it needs to know nothing of turns."""
    turns = [[Document(d.name, text) for text in d.turns or [d.text]] for d in batch]
    corpus = tokenizer.tokenize([turn for group in turns for turn in group])
    starts = corpus.offsets["document"]
    units = {"turn": np.unique(starts), "document": starts[offsets_of(list(map(len, turns)))]}
    return evolve(corpus, offsets={**corpus.offsets, **units}, documents=Labels(d.name for d in batch))
