"""From raw documents to a corpus, a batch at a time."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from attrs import Factory, define, evolve

from dsmcore._base.arrays import Array, offsets_of
from dsmcore._base.memory.budget import budget
from dsmcore._base.runtime import Relay, cluster, observer, progress, running, spread, threads, warn
from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document, metadata_columns, unfinished_units
from dsmcore.data.labels import Labels
from dsmcore.data.layer import Layer
from dsmcore.errors import DsmError
from dsmcore.pipeline.incremental import Earlier, Fingerprint, Known
from dsmcore.stages.tokenizer import Tokenizer

_CHARACTERS_A_TOKEN = 5
_KNOWN_TOKENS = 1 << 22
_FEW_CHARACTERS = 1 << 20
_BYTES_A_CHARACTER = 128  # Of the budget, for all the batches in hand and what is made of them.


@define
class _Batch:
    """`numbers` gives each document's place in the earlier corpus, or None if it is new.

    If the batch `continues`, its first document is a further piece of the last one in the batch before.
    """

    documents: list[Document] = Factory(list)
    numbers: list[int | None] = Factory(list)
    new_characters: int = 0
    known_tokens: int = 0
    continues: bool = False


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


class _Annotations:
    """Watches the parts of a corpus on their way to being joined, which keeps only what all of them have.

    Turns are the exception: a document with no speakers, among some that have them, is one turn.
    """

    def __init__(self) -> None:
        self._tokens, self._turns = 0, list[Array]()
        self._examples: dict[frozenset[str], str] = {}

    def passing(self, part: Corpus) -> Corpus:
        if part.has("turn"):
            self._turns.append(part.offsets["turn"] + np.int64(self._tokens))
        if len(part) and part.documents:
            self._examples.setdefault(frozenset(part.annotations - {"turn"}), part.documents[0])
        self._tokens += len(part)
        return evolve(part, offsets={unit: marks for unit, marks in part.offsets.items() if unit != "turn"})

    def with_turns(self, corpus: Corpus) -> Corpus:
        if not self._turns:
            return corpus
        turns = np.union1d(np.concatenate(self._turns), corpus.offsets["document"])
        return evolve(corpus, offsets={**corpus.offsets, "turn": turns})

    def lost(self) -> dict[str, str]:
        """Each annotation that only some documents have, with the name of one that lacks it."""
        every = sorted(frozenset[str]().union(*self._examples))
        return {key: name for key in every for own, name in self._examples.items() if key not in own}


class Tokenizing:
    """Tokenises the documents that `earlier` lacks. `expected` is a guess at the characters to come."""

    def __init__(self, tokenizer: Tokenizer, earlier: Earlier | None, expected: int) -> None:
        self._tokenizer, self._earlier, self._expected = tokenizer, earlier, expected
        self._fingerprints = bytearray()
        self._may_have_turns = False  # An earlier corpus may have them from documents that are gone.
        self._waiting: deque[_Batch] = deque()
        self._progress = _Progress(self._waiting, expected)

    def corpus(self, documents: Iterable[Document]) -> Corpus:
        annotations = _Annotations()
        with running(observer=self._progress):
            corpus = Corpus.join(map(annotations.passing, self._parts(documents)))
        progress(1, 1)
        if self._may_have_turns or "turn" in (self._tokenizer.supplies() or ()):
            corpus = annotations.with_turns(corpus)
        if lost := annotations.lost():
            names, lacking = " or ".join(map(repr, lost)), next(iter(lost.values()))
            warn(f"Some documents, such as {lacking}, have no {names}, so those of the others are not used.")
            return corpus  # With no fingerprints, since a later build may want what was lost.
        return evolve(corpus, provenance={"fingerprints": np.frombuffer(self._fingerprints, np.uint8)})

    def _parts(self, documents: Iterable[Document]) -> Iterator[Corpus]:
        new = total = 0
        unfinished: Sequence[str] = ()
        for fresh in spread(partial(tokenize, self._tokenizer), map(self._new, self._batches(documents))):
            batch = self._waiting.popleft()
            self._may_have_turns |= fresh.has("turn")
            parts = self._interleaved(batch, fresh)
            if batch.continues:
                yield _going_on(next(parts), [*unfinished, "turn"])
            yield from parts
            begun = np.diff(fresh.offsets["document"][-2:]).any()
            unfinished = unfinished_units(batch.documents[-1].text) if begun else ["document"]
            new += len(fresh.documents) - batch.continues
            total += len(batch.documents) - batch.continues
            self._progress.passed(batch)
        if new < total:
            observer().noted(f"Tokenised {new:,} of {total:,} documents. An earlier build had the others.")

    def _batches(self, documents: Iterable[Document]) -> Iterator[_Batch]:
        batch, characters = _Batch(), self._batch_characters()
        for document in documents:
            for place, (piece, number) in enumerate(self._pieces(document)):
                is_full = batch.new_characters >= characters or batch.known_tokens >= _KNOWN_TOKENS
                if batch.documents and (place or is_full or _kind(piece) != _kind(batch.documents[-1])):
                    yield batch
                    batch = _Batch(continues=place > 0)
                batch.documents.append(piece)
                batch.numbers.append(number)
                batch.new_characters += len(piece.text) + _CHARACTERS_A_TOKEN * len(piece.tokens or ())
                batch.known_tokens += (
                    self._earlier.sizes[number] if self._earlier and number is not None else 0
                )
        if batch.documents:
            yield batch

    def _batch_characters(self) -> int:
        """Large batches repeat fewer spellings, but must fit the memory and leave every thread some."""
        workers = remote.threads if (remote := cluster()) else threads()
        shared_out = max(_FEW_CHARACTERS, self._expected // (8 * workers))
        return min(
            self._tokenizer.batch_characters, shared_out, budget().size // _BYTES_A_CHARACTER // workers
        )

    def _pieces(self, document: Document) -> Iterator[tuple[Document, int | None]]:
        """A document that the earlier corpus has comes without its text, and with its number there."""
        earlier, own = self._earlier, Fingerprint(document)
        number = document.number if isinstance(document, Known) else None
        self._may_have_turns |= bool(document.turns)
        if document.tokens is not None:
            yield document, None
            self._fingerprints += bytes(own)
            return
        if earlier and number is None and not document.more:
            number = earlier.find(bytes(own))
        if earlier and number is not None:
            yield Document(document.name, "", document.metadata), number
            self._fingerprints += earlier.fingerprint(number)
            return
        for text in evolve(document, more=map(own.passing, document.more)).pieces():
            yield Document(document.name, text, document.metadata, document.turns), None
        self._fingerprints += bytes(own)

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


def tokenize(tokenizer: Tokenizer, batch: Sequence[Document]) -> Corpus:
    if not batch:
        return Corpus.of_tokens([])
    if ready := [document.tokens for document in batch if document.tokens is not None]:
        return _in_order(Corpus.join(ready))
    return _in_order(
        _by_turns(tokenizer, batch) if any(d.turns for d in batch) else tokenizer.tokenize(batch)
    )


def _kind(document: Document) -> set[str] | None:
    """A batch holds either raw text, or ready tokens that all have the same annotations."""
    return None if document.tokens is None else document.tokens.annotations


def _going_on(part: Corpus, units: Sequence[str]) -> Corpus:
    """When the parts are joined, the first of each of these units is one with the last of the part before."""
    offsets = {unit: marks[1:] if unit in units else marks for unit, marks in part.offsets.items()}
    metadata = {key: column[1:] for key, column in part.metadata.items()}
    return evolve(part, offsets=offsets, documents=Labels(part.documents[1:]), metadata=metadata)


def _in_order(corpus: Corpus) -> Corpus:
    """With labels as they first appear, a corpus has the same bytes however it was cut and joined."""
    from dsmcore.data.kernels import renumber

    def ordered(name: str, layer: Layer) -> Layer:
        ids = np.ascontiguousarray(layer.ids, np.int32).view()
        ids.flags.writeable = False  # Mapped and ordinary arrays then share one compiled loop.
        if len(ids) and not 0 <= ids.min() <= ids.max() < len(layer.labels):
            raise DsmError(f"A tokenizer gave ids that are not positions among its labels of {name!r}.")
        new, (seen, old) = np.empty_like(ids), np.zeros((2, len(layer.labels)), np.int32)
        old = old[: renumber(ids, seen, new, old)]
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
