"""A corpus as arrays: one entry a token, with the offsets of the units that the tokens form."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Literal, TypeAlias

import numpy as np
from attrs import evolve, field, frozen

from dsmcore.values.arrays import Array, cut, offsets_of
from dsmcore.values.labels import Labels
from dsmcore.values.spelling import Spelling

Unit: TypeAlias = Literal["sentence", "paragraph", "turn", "document"]
SHARD_TOKENS = 1 << 20


@frozen
class Document:
    """Raw text on its way to a tokenizer. A blank line in it ends a paragraph."""

    name: str
    text: str
    metadata: Mapping[str, str] = field(factory=dict)


@frozen(eq=False)
class Layer:
    """One label for each token. Labels may repeat, so that relabelling never touches the tokens."""

    ids: Array
    labels: Labels

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "Layer":
        labels = Labels(dict.fromkeys(tokens))
        return cls(labels.positions(tokens), labels)

    @classmethod
    def join(cls, layers: Sequence["Layer"]) -> "Layer":
        """The layers end to end, with each label once."""
        labels = Labels(dict.fromkeys(chain.from_iterable(layer.labels for layer in layers)))
        starts = offsets_of([len(layer.ids) for layer in layers])
        ids = np.empty(starts[-1], np.int32)
        for layer, start in zip(layers, starts, strict=False):
            ids[start : start + len(layer.ids)] = labels.positions(layer.labels)[layer.ids]
        return cls(ids, labels)

    def distinct(self) -> "Layer":
        """The same layer, in which equal labels have equal ids."""
        return Layer.join([self])

    def mapped(self, relabel: Callable[[str], str]) -> "Layer":
        return Layer(self.ids, Labels(map(relabel, self.labels)))

    def where(self, test: Callable[[str], object]) -> Array:
        """For each token, whether its label passes `test`, which runs once a label."""
        return np.fromiter(map(bool, map(test, self.labels)), bool, len(self.labels))[self.ids]


@frozen(eq=False, repr=False)
class Corpus:
    """Tokens as they were written, punctuation included, so that the text can be shown again.

    `layers` always has "form", and may have "lemma", "pos", "relation", "term" and others.
    `offsets[unit]` runs from 0 to the number of tokens; only documents may be empty.
    `spaces` is the number of blanks after each token.
    `heads` is the distance from each token to its syntactic head, and 0 for a root.
    `origin` tells a shard how many tokens ("token") and units of each kind come before it.
    """

    layers: Mapping[str, Layer]
    offsets: Mapping[str, Array]
    spaces: Array
    documents: Labels
    metadata: Mapping[str, Sequence[str]] = field(factory=dict)
    heads: Array | None = None
    spelling: Spelling = field(factory=Spelling)
    origin: Mapping[str, int] = field(factory=dict)

    @classmethod
    def of_tokens(cls, documents: Iterable[Sequence[str]]) -> "Corpus":
        """Each list of tokens is a document of one sentence, named by its number."""
        lists = list(documents)
        form = Layer.of(list(chain.from_iterable(lists)))
        starts = offsets_of([len(tokens) for tokens in lists])
        offsets = {"sentence": np.unique(starts), "paragraph": np.unique(starts), "document": starts}
        names = Labels(map(str, range(1, len(lists) + 1)))
        return cls({"form": form}, offsets, np.ones(len(form.ids), np.uint8), names)

    @classmethod
    def join(cls, parts: Sequence["Corpus"]) -> "Corpus":
        """The parts end to end, with the layers and units that they all have."""
        starts = offsets_of([len(part) for part in parts])
        heads = [part.heads for part in parts if part.heads is not None]

        def joined_offsets(unit: str) -> Array:
            shifted = (part.offsets[unit][:-1] + start for part, start in zip(parts, starts, strict=False))
            return np.concatenate([*shifted, starts[-1:]])

        def column(key: str) -> list[str]:
            return [value for part in parts for value in part.metadata.get(key, [""] * len(part.documents))]

        layers = [name for name in parts[0].layers if all(name in part.layers for part in parts)]
        units = [unit for unit in parts[0].offsets if all(unit in part.offsets for part in parts)]
        return cls(
            layers={name: Layer.join([part.layers[name] for part in parts]) for name in layers},
            offsets={unit: joined_offsets(unit) for unit in units},
            spaces=np.concatenate([part.spaces for part in parts]),
            documents=Labels(chain.from_iterable(part.documents for part in parts)),
            metadata={key: column(key) for key in dict.fromkeys(key for p in parts for key in p.metadata)},
            heads=np.concatenate(heads) if len(heads) == len(parts) else None,
            spelling=parts[0].spelling,
        )

    def __len__(self) -> int:
        return len(self.spaces)

    def __repr__(self) -> str:
        return f"<Corpus: {len(self):,} tokens in {len(self.documents):,} documents>"

    @cached_property
    def terms(self) -> Layer:
        """What each token counts as. The label "" marks a token that is no term."""
        return self.layers.get("term") or self.layers["form"].mapped(self.spelling.term)

    @property
    def term_ids(self) -> Array:
        """`terms.ids`, without the cost of spelling out the labels."""
        return self.layers.get("term", self.layers["form"]).ids

    def with_terms(self, terms: Layer) -> "Corpus":
        return evolve(self, layers={**self.layers, "term": terms})

    def has(self, annotation: str) -> bool:
        """Whether the corpus has a layer or unit of this name, or "head" for syntax."""
        return self.heads is not None if annotation == "head" else annotation in {*self.layers, *self.offsets}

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
            layers={name: Layer(layer.ids[start:end], layer.labels) for name, layer in self.layers.items()},
            offsets={unit: self.offsets[unit][low : high + 1] - start for unit, (low, high) in spans.items()},
            spaces=self.spaces[start:end],
            documents=Labels(self.documents[first:stop]),
            metadata={key: column[first:stop] for key, column in self.metadata.items()},
            heads=None if self.heads is None else self.heads[start:end],
            spelling=self.spelling,
            origin={key: count + self.origin.get(key, 0) for key, count in before.items()},
        )

    def shards(self, tokens: int = SHARD_TOKENS) -> list["Corpus"]:
        """Views of whole documents, about `tokens` long each."""
        return [self.part(first, stop) for first, stop in cut(self.offsets["document"], tokens)]

    def text(self, start: int, stop: int) -> str:
        """Tokens `start` to `stop` in their original spelling."""
        form = self.layers["form"]
        tokens = zip(form.labels.take(form.ids[start:stop]), self.spaces[start:stop].tolist(), strict=True)
        return "".join(token + " " * min(spaces, 1) for token, spaces in tokens)
