"""Contexts along the dependencies of a parse."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from attrs import Factory, frozen

from dsmcore.errors import did_you_mean
from dsmcore.stages import Corpus, Counts, Labels, Layer, ParameterError, Shard, param
from dsmcore.toolkit import Array, offsets_of, warn
from dsmcore_builtin.stages.contexts.labels import spelled_runs
from dsmcore_builtin.stages.contexts.linked import Linked, Links
from dsmcore_builtin.stages.contexts.trees import Paths, Trees, covering, paths
from dsmcore_builtin.stages.contexts.window import denominator_of, in_units


@frozen
class Syntactic(Linked):
    """The words that a path of dependencies leads to (Padó and Lapata 2007).

    A link names the target's role: `dog` has the feature `bite-nsubj`, `bite` has `dog-has-nsubj`, and two
    steps read `man-nsubj/has-obj`. A path weighs as much as its heaviest relation, over its length if
    `weighting` says so. A relation's name covers its subtypes, as `nsubj` covers `nsubj:pass`.
    """

    name = "syntactic"

    length: int = param(1, "The most dependencies in a path.", at_least=1, at_most=8)
    relations: tuple[str, ...] = param((), "Follow only these relations.")
    exclude: tuple[str, ...] = param((), "Never follow these relations.")
    rename: Mapping[str, str] = param(Factory(dict), "What features call a relation, as in {nsubj: subj}.")
    weighting: Literal["uniform", "inverse-length"] = param(
        "uniform", "How weight falls with a path's length."
    )
    relation_weights: Mapping[str, float] = param(Factory(dict), "Weights other than 1, as in {nsubj: 5}.")
    inverse: bool = param(True, "Also step from a head down to its dependents.")
    collapse_prepositions: bool = param(False, "Make a preposition part of its noun's relation: `obl:in`.")
    frames: bool = param(False, "Give each verb one feature, the relations of its dependents: `nsubj+obj`.")

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not all(0.001 <= weight <= 1000 for weight in self.relation_weights.values()):
            raise ParameterError(
                "relation_weights", "must be from 0.001 to 1,000. To drop one, `exclude` it."
            )
        if self.weighting != "uniform" and self.length == 1:
            raise ParameterError("weighting", "needs a `length` above 1.")
        if self.frames and (self.length > 1 or self.relation_weights or not self.inverse):
            raise ParameterError("frames", "have no paths, so no `length`, `relation_weights` or `inverse`.")

    def needs(self) -> tuple[str, ...]:
        return ("head", "relation", "pos") if self.frames else ("head", "relation")

    @property
    def lone_words(self) -> str | None:
        return "frames" if self.frames else None

    @cached_property
    def denominator(self) -> int:
        weights = np.array([1, *self.relation_weights.values()])
        return denominator_of(np.array([weights / self._divisor(n) for n in range(1, self.length + 1)]))

    def count(self, shards: Sequence[Shard]) -> Counts:
        self._check_names(shards[0].corpus.layers["relation"].labels)
        return super().count(shards)

    def links(self, shard: Shard) -> Links:
        corpus, trees = shard.corpus, self._trees(shard.corpus)
        if self.frames:
            return self._frames(trees, corpus)
        firsts = np.flatnonzero(shard.targets >= 0) if shard.focus is None else shard.focus
        found = paths(trees, corpus, firsts, self.length, downwards=self.inverse)
        return Links.join([self._named(walked, trees.relations.labels) for walked in found])

    def _trees(self, corpus: Corpus) -> Trees:
        trees = Trees.of(corpus)
        if self.collapse_prepositions:
            trees = trees.collapsed(corpus.layers.get("lemma") or corpus.layers["form"])
        wanted = trees.bearing(*self.relations) if self.relations else True
        return trees.only(wanted & ~trees.bearing(*self.exclude))

    def _named(self, walked: Paths, relations: Labels) -> Links:
        count, length = walked.steps.shape
        steps = Labels(way + self._renamed(relation) for relation in relations for way in ("", "has-"))
        starts = np.arange(count) * length
        names = spelled_runs(Layer(walked.steps.ravel(), steps), starts, np.full(count, length), "/".join)
        weights = self._weights(relations)[walked.steps // 2].max(axis=1) / self._divisor(length)
        return Links(walked.firsts, walked.lasts, names, in_units(weights, self.denominator))

    def _frames(self, trees: Trees, corpus: Corpus) -> Links:
        verbs = np.flatnonzero(corpus.layers["pos"].used().where(lambda tag: tag.upper().startswith("V")))
        dependents = np.flatnonzero((trees.heads >= 0) & ~trees.bearing("punct"))
        heads, relations = trees.heads[dependents], trees.relations.mapped(self._renamed)
        members = relations.take(dependents[np.argsort(heads, kind="stable")])
        sizes = np.bincount(heads, minlength=len(corpus))
        frames = spelled_runs(members, offsets_of(sizes)[verbs], sizes[verbs], _frame)
        return Links(verbs, verbs, frames.distinct())

    def _renamed(self, relation: str) -> str:
        old = covering(relation, self.rename)
        return relation if old is None else self.rename[old] + relation[len(old) :]

    def _weights(self, relations: Labels) -> Array:
        names = (covering(relation, self.relation_weights) for relation in relations)
        return np.array([1.0 if name is None else self.relation_weights[name] for name in names])

    def _divisor(self, length: int) -> int:
        return length if self.weighting == "inverse-length" else 1

    def _check_names(self, known: Labels) -> None:
        for name in dict.fromkeys((*self.relations, *self.exclude, *self.rename, *self.relation_weights)):
            stated = name.partition(":")[0] if self.collapse_prepositions else name
            if not any(covering(relation, [stated]) for relation in known):
                warn(f"The corpus has no relation {name!r}.{did_you_mean(name, known)}")


def _frame(relations: list[str]) -> str:
    return "+".join(sorted(relations)) or "(none)"
