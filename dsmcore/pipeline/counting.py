"""The counting step: the corpus in loads that fit the memory, each counted by itself, then merged."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from dsmcore._base.arrays import cut, values
from dsmcore._base.memory.budget import budget
from dsmcore._base.runtime import OnceEach, cluster, observer, running, spread
from dsmcore.data.corpus import Corpus
from dsmcore.data.counting.merging import finish
from dsmcore.data.pairs import Shard
from dsmcore.data.space import Counts
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.errors import DsmError
from dsmcore.pipeline.annotation_needs import check_corpus
from dsmcore.stages.context import Context
from dsmcore.stages.selector import Selector

SHARE_OF_BUDGET = 0.3
_MOST_TOKENS = 1 << 30


def count(context: Context, selector: Selector, corpus: Corpus, vocabulary: Vocabulary) -> Counts:
    """The counts of one context in the whole corpus, pruned as the selector says."""
    check_corpus([context], corpus)
    loads, work = _loads(context, corpus), partial(count_load, context, corpus, vocabulary)
    with running(observer=(shown := _ByLoad(len(loads)))):
        # Here, one load at a time has all the threads. On a cluster, each has one.
        counted = spread(work, loads) if cluster() and context.separable else map(work, loads)
        parts = shown.passing(counted)
        counts = finish(context.merge(parts, vocabulary) if len(loads) > 1 else next(parts), vocabulary)
    if not values(counts.cells).size:
        advice = "Check its settings, lower `vocabulary.min_count`, or add text."
        raise DsmError(f"The context {context.name!r} found nothing to count. {advice}")
    return selector.prune(counts)


def count_load(
    context: Context, corpus: Corpus, vocabulary: Vocabulary, documents: tuple[int, int]
) -> Counts:
    return context.count([Shard(shard, vocabulary) for shard in corpus.part(*documents).shards()])


def _loads(context: Context, corpus: Corpus) -> list[tuple[int, int]]:
    """Ranges of documents of about equal length, and at least one for each thread of a cluster."""
    if not context.separable:
        return [(0, len(corpus.documents))]
    remote = cluster()
    memory = min(budget().size, remote.memory) if remote else budget().size
    most = min(SHARE_OF_BUDGET * memory / context.bytes_a_token, _MOST_TOKENS)
    number = max(np.ceil(len(corpus) / most), remote.threads if remote else 1)
    return cut(corpus.offsets["document"], int(len(corpus) / number) + 1)


class _ByLoad(OnceEach):
    """Each load's progress is its share of the whole, and merging has a share too."""

    def __init__(self, loads: int) -> None:
        super().__init__(observer())
        self._shares, self._done = loads + (loads > 1), 0

    def passing(self, parts: Iterable[Counts]) -> Iterator[Counts]:
        for part in parts:
            self.advanced(1, 1)
            self._done += 1
            yield part

    def advanced(self, done: float, total: float) -> None:
        self.outer.advanced(min(self._done + done / (total or 1), self._shares), self._shares)
