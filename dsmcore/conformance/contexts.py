"""Checks that a context counts the same however it is run, and says where its pairs stand."""

from collections.abc import Sequence

from dsmcore.conformance import samples
from dsmcore.conformance.checks import Checks, expect, snapshot
from dsmcore.data.corpus import SHARD_TOKENS
from dsmcore.data.counting.merging import finish
from dsmcore.data.counting.tally import tally
from dsmcore.data.pairs import Shard
from dsmcore.data.space import Counts
from dsmcore.stages.context import Context


class ContextChecks(Checks[Context]):
    def sample(self, tokens: int = 100) -> list[Shard]:
        corpus = samples.corpus()
        vocabulary = samples.vocabulary(corpus)
        return [Shard(part, vocabulary) for part in corpus.shards(tokens)]

    def output(self, sample: Sequence[Shard]) -> Counts:
        return finish(self.stage.count(sample), sample[0].vocabulary)

    def check_ignores_how_the_corpus_is_cut(self) -> None:
        whole, apart = (self.output(self.sample(tokens)) for tokens in (SHARD_TOKENS, 1))
        _expect_same(whole, apart, "in one shard", "with a shard for each document")

    def check_counts_its_pairs(self) -> None:
        shards = self.sample()
        summed = finish(tally(self.stage.pairs, shards), shards[0].vocabulary)
        _expect_same(self.output(shards), summed, "from `count`", "from `pairs`")

    def check_merges_its_parts(self) -> None:
        shards = self.sample()
        if self.stage.separable:
            whole, vocabulary = self.output(shards), shards[0].vocabulary
            merged = finish(self.stage.merge((self.stage.count([s]) for s in shards), vocabulary), vocabulary)
            _expect_same(whole, merged, "from `count`", "from `merge`")
            expect(snapshot(whole) == snapshot(merged), "`merge` gives other labels or figures than `count`.")

    def check_positions(self) -> None:
        for shard in self.sample():
            for pairs in self.stage.pairs(shard):
                for tokens in (pairs.target_positions, pairs.feature_positions):
                    if tokens is not None:
                        expect(len(tokens) == len(pairs.targets), "there is not one for each pair.")
                        inside = (tokens >= 0) & (tokens < len(shard.corpus))
                        expect(inside.all(), "some are not tokens of the shard.")


def _cells(counts: Counts) -> dict[tuple[str, str], float]:
    cells = counts.matrix.tocoo()
    places = zip(counts.terms.take(cells.row), counts.features.take(cells.col), strict=True)
    return dict(zip(places, cells.data.tolist(), strict=True))


def _expect_same(a: Counts, b: Counts, one_way: str, other_way: str) -> None:
    first, second = _cells(a), _cells(b)
    for cell in sorted({*first, *second}):
        one, other = first.get(cell, 0), second.get(cell, 0)
        expect(one == other, f"the cell {cell} is {one:g} {one_way}, but {other:g} {other_way}.")
