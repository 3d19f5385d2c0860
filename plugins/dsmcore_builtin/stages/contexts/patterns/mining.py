"""Finding patterns: the strings that stand between two targets, or between the words of seed pairs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.errors import InputError
from dsmcore.stages import OTHER, Corpus, Labels, Layer, ParameterError, Shard, param
from dsmcore.toolkit import Array, parallel, warn
from dsmcore_builtin.shared.word_lists import some
from dsmcore_builtin.stages.contexts.labels import fold, spelled_runs
from dsmcore_builtin.stages.contexts.linked import Links
from dsmcore_builtin.stages.contexts.patterns.language import written

_X, _Y = ("x", "hyponym", "word1"), ("y", "hypernym", "word2")


@frozen
class Mining:
    """How to find patterns in the corpus."""

    seeds: Path | None = param(None, "A table of word pairs, X and Y, in the relation that is wanted.")
    length: int = param(3, "The most tokens between the two words.", at_least=1, at_most=10)
    size: int = param(100, "How many patterns to keep.", at_least=1)
    generalize: Literal["tags", "classes"] | None = param(None, "What stands in for the words between.")
    keep: tuple[str, ...] = param((), "Words that stay as they are when the others are generalised.")

    def __attrs_post_init__(self) -> None:
        if self.keep and not self.generalize:
            raise ParameterError("keep", "applies only with `generalize`.")


@frozen(eq=False)
class Miner:
    """Finds and ranks the strings between two words.

    A string is made of symbols: tokens as a pattern writes them, or the tags or classes that stand for them.
    """

    settings: Mining
    classes: Mapping[str, str]
    seeds: Sequence[tuple[str, str]]

    def candidates(self, shard: Shard) -> Links:
        """Every string between two targets, since a shard alone cannot tell which ones will be chosen."""
        return self._both_ways(self._between(shard, self.settings.length, None))

    def choose(self, shards: Sequence[Shard]) -> Callable[[Shard], Links]:
        """Go through the corpus for the best patterns, and return what finds them in a shard."""
        ranks = self._by_seeds(shards) if self.settings.seeds else self._by_frequency(shards)
        chosen = set(sorted(sorted(ranks), key=ranks.__getitem__, reverse=True)[: self.settings.size])
        pieces = {piece for pattern in chosen for piece in pattern.split(" ")}

        def links(shard: Shard) -> Links:
            found = self._between(shard, self.settings.length, lambda s: pieces.issuperset(s.split(" ")))
            found = self._both_ways(found)
            return found.take(found.names.where(chosen.__contains__))

        return links

    def _by_frequency(self, shards: Sequence[Shard]) -> Mapping[str, tuple[int, ...]]:
        """Count the strings that may be among the commonest. None is commoner than its rarest symbol."""

        def total(layer_of: Callable[[Shard], Layer]) -> Counter[str]:
            sums = Counter[str]()
            for layer in parallel(layer_of, shards):
                counts = np.bincount(layer.ids, minlength=len(layer.labels)).tolist()
                sums.update(dict(zip(layer.labels, counts, strict=True)))
            return +sums

        shortest = total(lambda shard: self._between(shard, 1, None).names).most_common(self.settings.size)
        least = shortest[-1][1] if len(shortest) == self.settings.size else 0
        symbols = total(lambda shard: self._symbols(shard.corpus))
        strings = total(
            lambda shard: self._between(shard, self.settings.length, lambda s: symbols[s] >= least).names
        )
        return {string: (count,) for string, count in strings.items()}

    def _by_seeds(self, shards: Sequence[Shard]) -> Mapping[str, tuple[int, ...]]:
        """How many different seed pairs each string joins, and then how often."""
        hits = Counter(hit for found in parallel(self._seed_hits, shards) for hit in found)
        joined, where = {pair for _, pair in hits}, f"as two targets 1 to {self.settings.length} tokens apart"
        if not hits:
            raise InputError(self.settings.seeds, None, f"none of these pairs occurs {where}.")
        if unseen := [" ".join(pair) for pair in self.seeds if pair not in joined]:
            warn(f"{len(unseen):,} of the {len(self.seeds):,} seed pairs never occur {where}: {some(unseen)}")
        pairs, times = Counter(string for string, _ in hits), Counter(string for string, _ in hits.elements())
        return {string: (pairs[string], times[string]) for string in pairs}

    def _seed_hits(self, shard: Shard) -> list[tuple[str, tuple[str, str]]]:
        """Each string that joins a seed pair, with the pair. A seed may match a token's term or its form."""
        words = Labels(dict.fromkeys(word for pair in self.seeds for word in pair))
        terms = Layer(shard.targets.clip(min=0), shard.vocabulary.targets).used(fold)
        by_term, by_form = (
            words.positions(layer.labels)[layer.ids].astype(np.int64)
            for layer in (terms, shard.corpus.layers["form"].used(fold))
        )
        ids = np.where(by_form >= 0, by_form, by_term)
        found = self._both_ways(self._between(shard, self.settings.length, None, ids >= 0))
        xs, ys = (words.positions(column).astype(np.int64) for column in zip(*self.seeds, strict=True))
        keys = ids[found.firsts] * len(words) + ids[found.seconds]
        found = found.take(np.isin(keys, xs * len(words) + ys))
        pairs = zip(words.take(ids[found.firsts]), words.take(ids[found.seconds]), strict=True)
        return list(zip(found.names.labels.take(found.names.ids), pairs, strict=True))

    def _between(
        self, shard: Shard, length: int, usable: Callable[[str], bool] | None, among: Array | bool = True
    ) -> Links:
        """The strings of usable symbols between two targets of one sentence, as `X string Y`."""
        symbols, words = self._symbols(shard.corpus), shard.targets
        sentences = shard.corpus.unit_ids("sentence")
        ends = (words >= 0) & (words != shard.vocabulary.targets.positions([OTHER])[0]) & among
        allowed = symbols.where(usable) if usable else np.ones(len(words), bool)
        firsts, spans = np.flatnonzero(ends), []
        for size in range(1, length + 1):
            firsts = firsts[firsts + size + 1 < len(words)]
            firsts = firsts[allowed[firsts + size] & (sentences[firsts] == sentences[firsts + size + 1])]
            spans.append(firsts[ends[firsts + size + 1]] + np.array([[0], [size + 1]]))
        left, right = np.hstack(spans)
        names = spelled_runs(symbols, left + 1, right - left - 1, lambda run: f"X {' '.join(run)} Y")
        return Links(left, right, names)

    def _both_ways(self, links: Links) -> Links:
        """The links, and with seeds their reverses too: seeds say which word is X, so Y may come first."""
        if not self.settings.seeds:
            return links
        swapped = links.names.mapped(lambda name: f"Y{name[1:-1]}X")
        return Links.join([links, Links(links.seconds, links.firsts, swapped)])

    def _symbols(self, corpus: Corpus) -> Layer:
        words, kept = corpus.layers["form"].used(fold), set(map(fold, self.settings.keep))
        if self.settings.generalize == "tags":
            tags = corpus.layers["pos"].used(lambda tag: f"[pos={written(tag)}]")
            ids = np.where(words.where(kept.__contains__), len(tags.labels) + words.ids, tags.ids)
            literals = (written(word) if word in kept else "" for word in words.labels)
            return Layer(ids, Labels((*tags.labels, *literals)))
        classes = self.classes if self.settings.generalize else {}
        return words.used(lambda w: f"<{classes[w]}>" if w in classes and w not in kept else written(w))


def read_seeds(path: Path) -> list[tuple[str, str]]:
    """The pairs in a table. X and Y are the columns that the header names so, or else the first two."""
    from dsmcore.toolkit import Columns

    table = Columns(path, None, 2, (*_X, *_Y))
    x, y = table.named(*_X), table.named(*_Y)
    xs, ys = (map(fold, table.words(table.claim(column, slot))) for column, slot in ((x, "X"), (y, "Y")))
    return list(dict.fromkeys(zip(xs, ys, strict=True)))
