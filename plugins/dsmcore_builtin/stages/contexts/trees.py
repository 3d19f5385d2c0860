"""Dependency trees as arrays: their prepositions, and the paths through them."""

from collections.abc import Iterable, Iterator

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Labels, Layer
from dsmcore.toolkit import Array, offsets_of
from dsmcore_builtin.stages.contexts.labels import compounds, fold, spelled_runs, spread

MAX_PATHS = 1_000_000
"""The most paths of one length in a sentence. A word with k dependents lies on k² paths."""


def covering(relation: str, names: Iterable[str]) -> str | None:
    """The longest of `names` that is the relation or its type, as `nsubj` is of `nsubj:pass`."""
    fitting = (name for name in names if f"{relation.lower()}:".startswith(f"{name.lower()}:"))
    return max(fitting, key=len, default=None)


@frozen(eq=False)
class Trees:
    """The parse of a corpus: each token's head, or -1 where it has none, and its relation to that."""

    heads: Array
    relations: Layer

    @classmethod
    def of(cls, corpus: Corpus) -> "Trees":
        assert corpus.heads is not None
        heads = np.where(corpus.heads == 0, -1, np.arange(len(corpus)) + corpus.heads)
        return cls(heads, corpus.layers["relation"].used())

    def bearing(self, *names: str) -> Array:
        """For each token, whether it depends on its head by one of these relations."""
        return np.asarray(self.relations.where(lambda label: covering(label, names)) & (self.heads >= 0))

    def only(self, kept: Array) -> "Trees":
        return Trees(np.where(kept, self.heads, -1), self.relations)

    def collapsed(self, words: Layer) -> "Trees":
        """Prepositions become part of their nouns' relations, as in `obl:in`, and leave the tree."""
        trees, nouns = self._with_nouns_as_heads()
        nouns |= trees.bearing("obl", "nmod") & ~trees.bearing("nmod:poss")
        cases = trees.bearing("case") & nouns[trees.heads]
        fixed = trees.bearing("fixed") & cases[trees.heads]
        parts = np.flatnonzero(cases | fixed)
        owners = np.where(cases[parts], trees.heads[parts], trees.heads[trees.heads[parts]])
        order = np.argsort(owners, kind="stable")
        marked, starts, sizes = np.unique(owners[order], return_index=True, return_counts=True)
        spelled = spelled_runs(words.take(parts[order]).used(fold), starts, sizes, "_".join)
        ids, labels = trees.relations.ids.copy(), trees.relations.labels
        joint = ids[marked] * np.int64(len(spelled.labels)) + spelled.ids
        keys, longer = np.unique(joint, return_inverse=True)
        ids[marked] = len(labels) + longer
        relations = Layer(ids, Labels(labels + compounds(keys, labels, ":", spelled.labels))).used()
        return Trees(trees.heads, relations).only(~(cases | fixed))

    def _with_nouns_as_heads(self) -> tuple["Trees", Array]:
        """Turn spaCy's verb, `prep`, `pobj` round into the shape of Universal Dependencies."""
        turned = self.bearing("pobj") & self.bearing("prep", "agent", "dative")[self.heads]
        prepositions, firsts = np.unique(self.heads[turned], return_index=True)
        nouns = np.flatnonzero(turned)[firsts]
        stand_in = np.append(np.arange(len(self.heads)), -1)
        stand_in[prepositions] = nouns
        heads, ids = stand_in[self.heads], self.relations.ids.copy()
        heads[nouns], ids[nouns] = heads[prepositions], ids[prepositions]
        heads[prepositions], ids[prepositions] = nouns, len(self.relations.labels)
        relations = Layer(ids, Labels((*self.relations.labels, "case")))
        return Trees(heads, relations), np.isin(np.arange(len(heads)), nouns)


@frozen(eq=False)
class Paths:
    """Paths of one length. A step is a relation's id, doubled, plus one if it leads down."""

    firsts: Array
    lasts: Array
    steps: Array


def paths(trees: Trees, corpus: Corpus, firsts: Array, length: int, *, downwards: bool) -> Iterator[Paths]:
    """The paths from some tokens, shortest first. None turns back, so none meets a token twice."""
    starts, ends, steps = _edges(trees, downwards)
    sentences = corpus.unit_ids("sentence")
    walked, before = Paths(firsts, firsts, np.empty((len(firsts), 0), np.int32)), firsts
    for _ in range(length):
        sizes = np.diff(starts)[walked.lasts]
        _check_count(np.bincount(sentences[walked.firsts], sizes), corpus)
        runs, edges = spread(starts[walked.lasts], sizes)
        onward = ends[edges] != before[runs]
        runs, edges = runs[onward], edges[onward]
        before = walked.lasts[runs]
        walked = Paths(walked.firsts[runs], ends[edges], np.column_stack([walked.steps[runs], steps[edges]]))
        yield walked


def _edges(trees: Trees, downwards: bool) -> tuple[Array, Array, Array]:
    """The offsets of each token's edges, where they end, and their steps."""
    dependents = np.flatnonzero(trees.heads >= 0)
    heads, steps = trees.heads[dependents], 2 * trees.relations.ids[dependents]
    edges = np.array([dependents, heads, steps])
    if downwards:
        edges = np.hstack([edges, [heads, dependents, steps + 1]])
    origins, ends, steps = edges[:, np.argsort(edges[0], kind="stable")]
    return offsets_of(np.bincount(origins, minlength=len(trees.heads))), ends, steps.astype(np.int32)


def _check_count(by_sentence: Array, corpus: Corpus) -> None:
    if by_sentence.max(initial=0) > MAX_PATHS:
        start = int(corpus.offsets["sentence"][by_sentence.argmax()])
        document = corpus.documents[np.searchsorted(corpus.offsets["document"], start, "right") - 1]
        raise DsmError(
            f"The sentence {corpus.text(start, start + 8).strip()!r}... in {document!r} has more than "
            f"{MAX_PATHS:,} dependency paths. Split it, lower `length`, or `exclude` its commonest relation."
        )
