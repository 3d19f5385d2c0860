"""Contexts of lexical patterns."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
from attrs import evolve, fields, frozen

from dsmcore.stages import Corpus, Counts, Labels, Layer, ParameterError, Shard, param
from dsmcore.toolkit import regex_classes, warn
from dsmcore_builtin.stages.contexts.labels import spelled_runs
from dsmcore_builtin.stages.contexts.linked import Linked, Links
from dsmcore_builtin.stages.contexts.patterns.language import WORD_LAYERS, PatternError, fold, parse
from dsmcore_builtin.stages.contexts.patterns.matching import Matcher
from dsmcore_builtin.stages.contexts.patterns.mining import Miner, Mining, read_seeds
from dsmcore_builtin.stages.contexts.patterns.parts import tokens_in
from dsmcore_builtin.stages.contexts.patterns.sets import PatternSet, hearst_patterns, read_classes


@frozen
class Around:
    """The tags around a word, as in `DET ADJ _ VERB $`. `^` and `$` are the ends of the sentence."""

    left: int = param(1, "How many tags before the word.", at_least=0, at_most=10)
    right: int = param(1, "How many tags after it.", at_least=0, at_most=10)
    layer: str = param("pos", "The layer that holds the tags.")

    def __attrs_post_init__(self) -> None:
        if not self.left + self.right:
            raise ParameterError("left", "cannot be 0 when `right` is too: there would be no tags.")

    def links(self, shard: Shard) -> Links:
        """Each target, linked to the tags around it."""
        corpus, tags = shard.corpus, shard.corpus.layers[self.layer].used()
        words = np.flatnonzero(shard.targets >= 0)
        bounds = corpus.offsets["sentence"][corpus.unit_ids("sentence")[words, None] + [0, 1]]
        near, marks = words[:, None] + np.arange(-self.left, self.right + 1), len(tags.labels)
        ids = np.select(
            [near == words[:, None], near < bounds[:, :1], near >= bounds[:, 1:]],
            [marks, marks + 1, marks + 2],
            tags.ids.take(near, mode="clip"),
        )
        symbols, size = Layer(ids.ravel(), Labels((*tags.labels, "_", "^", "$"))), near.shape[1]
        starts, sizes = np.arange(len(words)) * size, np.full(len(words), size)
        return Links(words, words, spelled_runs(symbols, starts, sizes, " ".join))


@frozen
class Pattern(Linked):
    """The words that a pattern such as `Y such as X` joins within a sentence (Hearst 1992).

    Two tokens count once for each pattern that joins them. A pair's row reads `dogs animals`, X first, and
    its features are the patterns' names. A word has the other word as its feature, or if structured
    `animals-X (such-as)`, where X is the target's own slot. With no patterns stated, the Hearst set is used.
    """

    name = "pattern"
    version = 2
    changes: ClassVar[Mapping[int, str]] = {2: "matches a word in any typography, such as don’t for don't"}

    patterns: tuple[str, ...] | Mapping[str, str] = param((), "Patterns, listed or by name, or `hearst`.")
    file: Path | None = param(None, "A file of patterns, one a line.")
    classes: Path | None = param(None, "A table of words and their classes, which patterns write as <class>.")
    mine: Mining | None = param(None, "Find the patterns: {seeds, length: 3, size: 100, generalize, keep}.")
    around: Around | None = param(None, "Use the tags around each word: {left: 1, right: 1, layer: pos}.")
    inverse: bool = param(True, "Give Y the feature X, as well as X the feature Y.", added=True)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        stated = bool(self.patterns or self.file)
        if stated + bool(self.mine) + bool(self.around) > 1:
            problem = "cannot go with other patterns in one context. List a second context beside this one."
            raise ParameterError("mine" if self.mine else "around", problem)
        if not self.inverse and (self.around or self.targets == "pairs"):
            raise ParameterError("inverse", "applies only to rows of words with words as their features.")
        by_class = bool(self.mine and self.mine.generalize == "classes")
        if by_class and not self.classes:
            raise ParameterError("classes", "is needed for `generalize: classes`.")
        if self.classes and not (stated or by_class):
            raise ParameterError("classes", "applies only to stated patterns or to `generalize: classes`.")
        if not (self.file or self.classes):  # Files are read by a build, so that a model outlives them.
            self._stated.layers()

    def environment(self) -> Mapping[str, str]:
        return regex_classes(r"\w", r"\s")

    def needs(self) -> tuple[str, ...]:
        if self.around:
            return "sentence", self.around.layer
        by_tags = self.mine and self.mine.generalize == "tags"
        return "sentence", *(["pos"] if by_tags else self._stated.layers())

    @property
    def lone_words(self) -> str | None:
        return "around" if self.around else None

    @property
    def separable(self) -> bool:
        return super().separable and not self.mine

    def links(self, shard: Shard) -> Links:
        if self.around:
            return self.around.links(shard)
        shard = _respelled(shard)
        return self._viewed(self._miner.candidates(shard) if self.mine else self._matches(shard))

    def fitted(self, shards: Sequence[Shard]) -> Linked:
        if not self.mine:
            return self
        chosen = self._miner.choose(list(map(_respelled, shards)))
        view = {field.name: getattr(self, field.name) for field in fields(Linked)}
        return _Mined(**view, find=lambda shard: self._viewed(chosen(_respelled(shard))))

    def count(self, shards: Sequence[Shard]) -> Counts:
        self._check_tags(shards[0].corpus)
        return self.fitted(shards).count(shards) if self.mine else super().count(shards)

    def _check_tags(self, corpus: Corpus) -> None:
        """Warn of each tag that the corpus does not use, since its pattern would match nothing."""
        tokens = (token for pattern in self._stated.patterns.values() for token in tokens_in(pattern))
        tests = (test for token in tokens for test in token.conditions if test.layer in ("pos", "tag"))
        for test in dict.fromkeys(tests):
            tags = sorted(filter(None, corpus.layers[test.layer].labels))
            if test.values and test.values.isdisjoint(map(str.lower, tags)):
                wanted = "|".join(sorted(test.values)).upper()
                warn(f"No token has the {test.layer} {wanted}. The corpus has: {' '.join(tags[:60])}")

    def _matches(self, shard: Shard) -> Links:
        matcher, patterns = Matcher(shard.corpus), self._stated.patterns
        if not patterns or (isinstance(self.patterns, tuple) and any(map(_is_hearst, self.patterns))):
            patterns = {**hearst_patterns(shard.corpus), **patterns}
        xs, ys = zip(*map(matcher.find, patterns.values()), strict=True)
        names = Layer(np.repeat(np.arange(len(patterns)), list(map(len, xs))), Labels(patterns))
        return Links(np.concatenate(xs), np.concatenate(ys), names)

    def _viewed(self, found: Links) -> Links:
        """The matches as links: one for a pair, or where targets are words, one from each of the two."""
        if self.targets == "pairs":
            return found
        from_x = Links(found.firsts, found.seconds, found.names.mapped("X ({})".format))
        if not self.inverse:
            return from_x
        return Links.join([from_x, Links(found.seconds, found.firsts, found.names.mapped("Y ({})".format))])

    @cached_property
    def _classes(self) -> list[tuple[str, str]]:
        return [(fold(word), name) for word, name in read_classes(self.classes)] if self.classes else []

    @cached_property
    def _miner(self) -> Miner:
        assert self.mine
        first_classes = dict(reversed(self._classes))
        seeds = read_seeds(self.mine.seeds) if self.mine.seeds else ()
        settings = evolve(self.mine, keep=tuple(map(fold, self.mine.keep)))
        return Miner(settings, first_classes, list(dict.fromkeys((fold(x), fold(y)) for x, y in seeds)))

    @cached_property
    def _stated(self) -> PatternSet:
        found = PatternSet.knowing(self._classes)
        if self.file:
            found.read(self.file)
        for entry in self.patterns:
            try:
                if isinstance(self.patterns, Mapping):
                    found.name(entry, parse(self.patterns[entry], found.definitions))
                elif not _is_hearst(entry):
                    found.add(entry)
            except PatternError as error:
                raise ParameterError("patterns", f"in {entry[:80]!r}, {error}") from error
        if not found.patterns and not all(map(_is_hearst, self.patterns)):
            raise ParameterError("patterns", "has only definitions, and no pattern that uses them.")
        return found


@frozen(kw_only=True)
class _Mined(Linked):
    """The patterns that mining chose in one corpus."""

    find: Callable[[Shard], Links]

    def links(self, shard: Shard) -> Links:
        return self.find(shard)


def _respelled(shard: Shard) -> Shard:
    """The shard with its words spelled as those in patterns are. Its term ids stay."""
    layers = shard.corpus.layers
    words = {name: layers[name].used(fold) for name in WORD_LAYERS if name in layers}
    return evolve(shard, corpus=evolve(shard.corpus, layers={"term": layers["form"], **layers, **words}))


def _is_hearst(entry: str) -> bool:
    return entry.strip().lower() == "hearst"
