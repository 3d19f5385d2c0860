"""A corpus as arrays: one entry a token, with the offsets of the units that the tokens form."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain
from typing import Literal, TypeAlias

import numpy as np
from attrs import evolve, field, frozen

from dsmcore._base.arrays import Array, cut, offsets_of
from dsmcore._base.memory.spool import Spool
from dsmcore.data.labels import Labels
from dsmcore.data.layer import GrowingLayer, Layer
from dsmcore.data.spelling import Spelling
from dsmcore.errors import DsmError

Unit: TypeAlias = Literal["sentence", "paragraph", "turn", "document"]
"""A stretch of text that a corpus marks: a sentence, paragraph, speaker turn or document."""
SHARD_TOKENS = 1 << 20
"""About how many tokens a thread is given at a time."""


@frozen(eq=False, repr=False)
class Corpus:
    """Tokens as they were written, punctuation included, so that the text can be shown again.

    `len(corpus)` is the number of tokens.
    """

    layers: Mapping[str, Layer]
    """A label for each token, by layer: always "form", and perhaps "lemma", "pos", "term" and others."""
    offsets: Mapping[str, Array]
    """For each unit, the tokens at which one starts, and the number of tokens. Only documents may be empty.
    """
    spaces: Array
    """The number of blanks after each token."""
    documents: Labels
    """The documents' names."""
    metadata: Mapping[str, Sequence[str]] = field(factory=dict)
    """Columns of text by name, with an entry for each document."""
    heads: Array | None = None
    """The distance from each token to its syntactic head, and 0 for a root. None if it is not parsed."""
    spelling: Spelling = field(factory=Spelling)
    """How a written form becomes a term."""
    origin: Mapping[str, int] = field(factory=dict)
    """In a part of a corpus, how many tokens ("token") and units of each kind come before it."""
    provenance: Mapping[str, Array] = field(factory=dict)
    """What lets a later build recognise the documents and files of a whole corpus."""

    @classmethod
    def of_tokens(cls, documents: Iterable[Sequence[str]]) -> "Corpus":
        """A corpus in which each list of tokens is a document of one sentence, named by its number."""
        lists = [_checked_tokens(number, tokens) for number, tokens in enumerate(documents, 1)]
        form = Layer.of(list(chain.from_iterable(lists))).mapped(str)
        starts = offsets_of([len(tokens) for tokens in lists])
        offsets = {"sentence": np.unique(starts), "paragraph": np.unique(starts), "document": starts}
        names = Labels(map(str, range(1, len(lists) + 1)))
        return cls({"form": form}, offsets, np.ones(len(form.ids), np.uint8), names)

    @classmethod
    def join(cls, parts: Iterable["Corpus"]) -> "Corpus":
        """The parts end to end, with the layers and units that they all have."""
        growing = _GrowingCorpus()
        for part in parts:
            growing.add(part)
        return growing.corpus()

    def __len__(self) -> int:
        return len(self.spaces)

    def __repr__(self) -> str:
        return f"<Corpus: {len(self):,} tokens in {len(self.documents):,} documents>"

    @cached_property
    def terms(self) -> Layer:
        """What each token counts as. The label "" marks a token that is no term."""
        form = self.layers["form"]
        return self.layers.get("term") or Layer(form.ids, Labels(self.spelling.terms(form.labels)))

    @property
    def term_ids(self) -> Array:
        """`terms.ids`, without the cost of spelling out the labels."""
        return self.layers.get("term", self.layers["form"]).ids

    def with_terms(self, terms: Layer) -> "Corpus":
        """The same corpus, with this layer as its terms."""
        return evolve(self, layers={**self.layers, "term": terms})

    @property
    def annotations(self) -> set[str]:
        """The names of its layers and units, and "head" if it is parsed."""
        return {*self.layers, *self.offsets, *([] if self.heads is None else ["head"])}

    def has(self, annotation: str) -> bool:
        """Whether this is one of its `annotations`."""
        return annotation in self.annotations

    def unit_ids(self, unit: str) -> Array:
        """For each token, the number of its sentence, paragraph, turn or document."""
        sizes = np.diff(self.offsets[unit])
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def part(self, first: int, stop: int) -> "Corpus":
        """Documents `first` to `stop`, as a view."""
        start, end = self.offsets["document"][[first, stop]].tolist()
        spans = {unit: np.searchsorted(marks, [start, end]).tolist() for unit, marks in self.offsets.items()}
        spans["document"] = [first, stop]
        before = {"token": start} | {unit: low for unit, (low, _) in spans.items()}
        return Corpus(
            layers={name: layer.take(slice(start, end)) for name, layer in self.layers.items()},
            offsets={unit: self.offsets[unit][low : high + 1] - start for unit, (low, high) in spans.items()},
            spaces=self.spaces[start:end],
            documents=Labels(self.documents[first:stop]),
            metadata={key: column[first:stop] for key, column in self.metadata.items()},
            heads=None if self.heads is None else self.heads[start:end],
            spelling=self.spelling,
            origin={key: count + self.origin.get(key, 0) for key, count in before.items()},
        )

    def take(self, documents: Array) -> "Corpus":
        """A copy with these documents, by position, in any order and with any repeats."""
        bounds = self.offsets["document"]
        sizes = np.diff(bounds)[documents]
        starts = offsets_of(sizes)
        tokens = np.arange(starts[-1]) + np.repeat(bounds[documents] - starts[:-1], sizes)

        def offsets(unit: str) -> Array:
            opens = np.zeros(len(self) + 1, bool)
            opens[self.offsets[unit]] = True
            return np.append(np.flatnonzero(opens[tokens]), len(tokens))

        return Corpus(
            layers={name: layer.take(tokens) for name, layer in self.layers.items()},
            offsets={unit: starts if unit == "document" else offsets(unit) for unit in self.offsets},
            spaces=self.spaces[tokens],
            documents=self.documents.take(documents),
            metadata={key: [column[i] for i in documents.tolist()] for key, column in self.metadata.items()},
            heads=None if self.heads is None else self.heads[tokens],
            spelling=self.spelling,
        )

    def shards(self, tokens: int = SHARD_TOKENS) -> list["Corpus"]:
        """Views of whole documents, about `tokens` long each."""
        return [self.part(first, stop) for first, stop in cut(self.offsets["document"], tokens)]

    def text(self, start: int, stop: int) -> str:
        """Tokens `start` to `stop` in their original spelling."""
        form = self.layers["form"]
        tokens = zip(form.labels.take(form.ids[start:stop]), self.spaces[start:stop].tolist(), strict=True)
        return "".join(token + " " * min(spaces, 1) for token, spaces in tokens)


def _checked_tokens(number: int, tokens: object) -> list[str]:
    if isinstance(tokens, str | bytes | Mapping | Set) or not isinstance(tokens, Iterable):
        problem = f"expected a list of tokens, not {type(tokens).__name__}"
        raise DsmError(f"Document {number} of the corpus: {problem}. Split each text, as in text.split().")
    listed = list(tokens)
    try:
        if b"\0" in "".join(listed).encode():
            raise DsmError(f"Document {number} of the corpus has a token with a zero byte in it.")
    except (TypeError, UnicodeError) as error:
        raise DsmError(f"Document {number} of the corpus: every token must be text ({error}).") from None
    return listed


class _GrowingCorpus:
    """A part without tokens has no say in which annotations are kept.

    Tokens that come before a part's first document, or other unit, go on with the last of the part before.
    """

    def __init__(self) -> None:
        self._first: Corpus | None = None
        self._layers: dict[str, GrowingLayer] = {}
        self._offsets: dict[str, Spool] = {}
        self._starts, self._spaces = Spool(np.int64), Spool(np.uint8)
        self._heads: Spool | None = None
        self._names: list[str] = []
        self._metadata: dict[str, list[str]] = {}

    def add(self, part: Corpus) -> None:
        self._first = part if self._first is None else self._first
        for key in part.metadata:
            if key not in self._metadata:
                self._metadata[key] = [""] * len(self._names)
        for key, column in self._metadata.items():
            column += part.metadata.get(key, [""] * len(part.documents))
        self._names += part.documents
        self._starts.add(part.offsets["document"][:-1] + np.int64(len(self._spaces)))
        if len(part):
            self._add_tokens(part)

    def _add_tokens(self, part: Corpus) -> None:
        if not len(self._spaces):
            self._layers = {name: GrowingLayer() for name in part.layers}
            self._offsets = {u: self._starts if u == "document" else Spool(np.int64) for u in part.offsets}
            self._heads = None if part.heads is None else Spool(part.heads.dtype)
        self._layers = {name: layer for name, layer in self._layers.items() if name in part.layers}
        self._offsets = {unit: marks for unit, marks in self._offsets.items() if unit in part.offsets}
        for name, layer in self._layers.items():
            layer.add(part.layers[name])
        for unit in self._offsets.keys() - {"document"}:
            self._offsets[unit].add(part.offsets[unit][:-1] + np.int64(len(self._spaces)))
        if part.heads is None or self._heads is None:
            self._heads = None
        else:
            self._heads.add(part.heads)
        self._spaces.add(part.spaces)

    def corpus(self) -> Corpus:
        first = Corpus.of_tokens([]) if self._first is None else self._first
        if not len(self._spaces):
            self._add_tokens(first)
        for marks in self._offsets.values():
            marks.add(np.array([len(self._spaces)]))
        return Corpus(
            layers={name: layer.layer() for name, layer in self._layers.items()},
            offsets={unit: marks.array() for unit, marks in self._offsets.items()},
            spaces=self._spaces.array(),
            documents=Labels(self._names),
            metadata=self._metadata,
            heads=None if self._heads is None else self._heads.array(),
            spelling=first.spelling,
        )
