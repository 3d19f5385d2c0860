"""Matching a pattern against all the sentences of a shard at once.

A search starts at the rarest token that the pattern needs, and works outwards. Each partial match is one
integer: its anchor, and a byte each for the distances to X, to Y and to the cursor. Equal ones are merged
after every fork and a pattern's span is bounded, so the time is linear in the text for any pattern.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from dsmcore.stages import Corpus, Layer
from dsmcore.toolkit import Array
from dsmcore_builtin.stages.contexts.labels import fold
from dsmcore_builtin.stages.contexts.patterns.parts import Choice, Condition, Edge, Part, Repeat, Token

_ANCHOR, _SHIFTS, _ZERO = 24, {"X": 16, "Y": 8}, 128
_ANCHORS_AT_A_TIME = 1 << 14
_SAMPLE = 4096


class Matcher:
    """Finds the matches of patterns in one corpus."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._sentences = corpus, corpus.unit_ids("sentence")
        self._layers: dict[str, Layer] = {}
        self._verdicts: dict[Condition, Array] = {}

    def find(self, pattern: Choice) -> tuple[Array, Array]:
        """The tokens in X and in Y. Two tokens count once, in however many ways the pattern joins them."""
        found = [np.zeros(0, np.int64)]
        for branch in pattern.branches:
            for states in self._search(branch):
                x, y = (_position(states, _SHIFTS[slot]) for slot in "XY")
                found.append(_union([x << 8 | (y - x + _ZERO)]))
        packed = _union(found)
        return packed >> 8, (packed >> 8) + (packed & 255) - _ZERO

    def _search(self, parts: Sequence[Part]) -> Iterator[Array]:
        split, anchors = self._anchors(parts)
        for first in range(0, len(anchors), _ANCHORS_AT_A_TIME):
            states = anchors[first : first + _ANCHORS_AT_A_TIME] << _ANCHOR | _ZERO
            states = self._follow(parts[split:], states, 1)
            yield self._follow(parts[:split], _union([states & ~255 | _ZERO]), -1)

    def _anchors(self, parts: Sequence[Part]) -> tuple[int, Array]:
        """Which part to start at, and the tokens that fit it. The choice changes only the speed."""
        size = len(self._corpus)
        sample = np.arange(0, size, size // _SAMPLE + 1)
        tokens = {n: part for n, part in enumerate(parts) if isinstance(part, Token) and part.conditions}
        if not tokens:
            return 0, np.arange(size)
        rarest = min(tokens, key=lambda n: np.count_nonzero(self._fit(tokens[n], sample)))
        return rarest, np.flatnonzero(self._fit(tokens[rarest], slice(None)))

    def _follow(self, parts: Sequence[Part], states: Array, step: int) -> Array:
        """The states after reading some parts, to the right if `step` is 1 and to the left if it is -1."""
        for part in parts[::step]:
            if not len(states):
                break
            match part:
                case Token():
                    states = self._read(part, states, step)
                case Edge():
                    states = states[_position(states) == self._edge(states, part.end)]
                case Choice():
                    states = _union([self._follow(branch, states, step) for branch in part.branches])
                case Repeat():
                    states = self._repeat(part, states, step)
        return states

    def _repeat(self, repeat: Repeat, states: Array, step: int) -> Array:
        reached = [states]
        while len(reached) <= repeat.most and len(reached[-1]):
            reached.append(self._follow([repeat.part], reached[-1], step))
        return _union(reached[repeat.least :] or reached[-1:])

    def _read(self, token: Token, states: Array, step: int) -> Array:
        """The states whose next token fits, with the cursor moved past it."""
        states = states[_position(states) != self._edge(states, step > 0)]
        states = states[self._fit(token, _position(states) - (step < 0))]
        if token.slot:
            states = states | ((states & 255) - (step < 0)) << _SHIFTS[token.slot]
        return np.asarray(states + step)

    def _edge(self, states: Array, end: bool) -> Array:
        return np.asarray(self._corpus.offsets["sentence"][self._sentences[states >> _ANCHOR] + end])

    def _fit(self, token: Token, positions: Array | slice) -> Array:
        fit = np.ones(len(self._sentences[positions]), bool)
        for condition in token.conditions:
            fit &= self._meet(condition, positions) != condition.negated
        return fit

    def _meet(self, condition: Condition, positions: Array | slice) -> Array:
        layer = self._layer(condition.layer)
        if condition not in self._verdicts:
            self._verdicts[condition] = _verdicts(condition, layer)
        ids, verdicts = layer.ids[positions], self._verdicts[condition]
        if condition.prefixes or condition.suffixes:
            new = _union([ids[verdicts[ids] < 0]])
            verdicts[new] = list(map(condition.has_affix, layer.labels.take(new)))
        return np.asarray(verdicts.take(ids) > 0)

    def _layer(self, name: str) -> Layer:
        if name not in self._layers:
            self._layers[name] = self._corpus.layers[name].used(fold)
        return self._layers[name]


def _verdicts(condition: Condition, layer: Layer) -> Array:
    """For each label 1 if it is listed, else 0, or -1 until its affixes have been looked at."""
    verdicts = np.full(len(layer.labels) + 1, -bool(condition.prefixes or condition.suffixes), np.int8)
    verdicts[layer.labels.positions(condition.values)] = 1  # Absent values land in the spare last place.
    return verdicts


def _position(states: Array, shift: int = 0) -> Array:
    """Where the cursor is, or a slot's token."""
    return np.asarray((states >> _ANCHOR) + (states >> shift & 255) - _ZERO)


def _union(arrays: list[Array]) -> Array:
    joined = np.sort(np.concatenate(arrays))
    return np.concatenate([joined[:1], joined[1:][joined[1:] != joined[:-1]]])
