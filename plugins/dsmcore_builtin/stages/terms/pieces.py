"""Terms that are smaller than a word."""

from collections.abc import Callable, Mapping
from itertools import chain

import numpy as np
from attrs import evolve, frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Labels, Layer, Term, library_versions, param
from dsmcore.toolkit import Array, offsets_of

MAX_SIZE = 20


@frozen
class Characters(Term):
    """The character n-grams of each word, in order: `dog` is `<do`, `dog`, `og>`.

    A letter with its combining marks is one character. A word too short for any size stays whole.
    """

    name = "characters"
    offers = ()

    size: tuple[int, ...] = param((3,), "How many characters make a term. A list gives several sizes.")
    marks: bool = param(True, "Mark the start and end of a word with `<` and `>`.")

    def __attrs_post_init__(self) -> None:
        if not self.size or not all(1 <= size <= MAX_SIZE for size in self.size):
            raise DsmError(f"`size` takes numbers from 1 to {MAX_SIZE}.")

    def environment(self) -> Mapping[str, str]:
        return library_versions("regex")

    def apply(self, corpus: Corpus) -> Corpus:
        import regex

        characters, sizes = regex.compile(r"\X").findall, sorted(set(self.size))

        def grams(term: str) -> list[str]:
            letters = ["<", *characters(term), ">"] if self.marks else characters(term)
            spans = ((i, i + n) for i in range(len(letters)) for n in sizes if i + n <= len(letters))
            found = ["".join(letters[start:stop]) for start, stop in spans]
            return [gram for gram in found if not (self.marks and gram in ("<", ">"))] or ["".join(letters)]

        return split_terms(corpus, grams, corpus.terms.where(bool))


def split_terms(corpus: Corpus, split: Callable[[str], list[str]], chosen: Array) -> Corpus:
    """The corpus with a token for each piece of the terms under the mask `chosen`.

    A word's first piece carries its form and its place in the parse, so that the text reads as before.
    """
    terms = corpus.terms.used()
    pieces = [split(term) or [term] for term in terms.labels] + [[term] for term in terms.labels]
    kinds = np.where(chosen, terms.ids, terms.ids + len(terms.labels))
    listed, bounds = Layer.of(list(chain.from_iterable(pieces))), offsets_of(list(map(len, pieces)))
    sizes = np.diff(bounds)[kinds]
    starts = offsets_of(sizes)

    def spread(values: Array, places: Array, filler: int) -> Array:
        result = np.full(starts[-1], filler, values.dtype)
        result[places] = values
        return result

    form, heads = corpus.layers["form"], corpus.heads
    layers = {name: Layer(np.repeat(layer.ids, sizes), layer.labels) for name, layer in corpus.layers.items()}
    layers["form"] = Layer(spread(form.ids, starts[:-1], len(form.labels)), Labels([*form.labels, ""]))
    layers["term"] = listed.take(np.arange(starts[-1]) + np.repeat(bounds[kinds] - starts[:-1], sizes))
    if heads is not None:
        above = np.repeat(starts[np.arange(len(heads)) + heads], sizes) - np.arange(starts[-1])
        heads = np.where(np.repeat(heads, sizes) == 0, 0, above).astype(np.int32)
    offsets = {unit: starts[marks] for unit, marks in corpus.offsets.items()}
    return evolve(
        corpus, layers=layers, offsets=offsets, spaces=spread(corpus.spaces, starts[1:] - 1, 0), heads=heads
    )
