"""Contexts against a five-word window on the same tokens, and the Hearst set against BLESS."""

import csv
import sys
from collections import Counter

import Stemmer

import dsmcore
from common import STORE, data, report, seconds, wiki_spec
from dsmcore.data.counting.merging import finish
from dsmcore.data.pairs import Shard
from dsmcore.spec.stages import make_stage

HEARST = {"type": "pattern", "patterns": "hearst", "targets": "pairs"}
RIVALS = {"document": "document", "sentence-wide textual": "textual", "Hearst set": HEARST}


def compare_times(model):
    def time_of(stated):
        context = make_stage("context", stated)
        shards = [Shard(part, model.vocabulary) for part in model.corpus.shards()]
        context.count([Shard(model.corpus.part(0, 2), model.vocabulary)])  # Loads the compiled loops.
        return seconds(lambda: finish(context.count(shards), model.vocabulary), repeats=2)

    window = time_of({"type": "surface", "window": 5})
    for name, stated in RIVALS.items():
        took = time_of(stated)
        report(f"{name} / window", took / window, at_most=3, detail=f"{took:.2f} s against {window:.2f} s")


def judge_pairs(counts):
    """BLESS lists singular nouns and the text has plurals, so both are stemmed."""
    stem = Stemmer.Stemmer("english").stemWord
    with data("eval/relations/bless.csv").open(encoding="utf-8", newline="") as file:
        bless = {(stem(row["word1"]), stem(row["word2"])): row["relation"] for row in csv.DictReader(file)}
    found = {tuple(map(stem, pair.split(" "))) for pair in counts.terms}
    covered = Counter(bless[pair] for pair in found if pair in bless)
    hypernyms, total, listed = covered["hyper"], covered.total(), Counter(bless.values())["hyper"]
    print(f"Hearst set: {counts.sample_size:,.0f} matches of {len(counts.terms):,} different pairs")
    print(
        f"Precision on BLESS: {hypernyms / max(total, 1):.3f}, {hypernyms} of {total} covered "
        f"pairs. BLESS has {listed:,} hypernyms in {len(bless):,} pairs. Covered: {dict(covered)}"
    )


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    spec = wiki_spec(count, context=HEARST, scalers=[], reducer=[])
    hearst = dsmcore.build(spec, name=f"hearst{count}", store=STORE)
    judge_pairs(hearst.counts)
    compare_times(hearst)
