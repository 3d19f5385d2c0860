"""Does `weat` give the published effects, and do the intervals of `trend` and `axis` cover the truth?

Usage: association.py. It takes about two minutes on one core, once the debates are built.
"""

import json

import numpy as np
from attrs import evolve

import dsmcore
from common import STORE, data, debates_spec, few, report, table_row
from dsmcore.toolkit import Groups, one_blas_thread
from dsmcore_builtin.queries.usage.courses import rate_at
from dsmcore_builtin.shared.usage.closeness import Gauge
from dsmcore_builtin.shared.usage.design import Design
from dsmcore_builtin.shared.usage.periods import periods_of
from dsmcore_builtin.shared.usage.study import MOST_USES, Study

PUBLISHED = {
    "flowers insects pleasant_5 unpleasant_5a": 1.54,
    "instruments weapons pleasant_5 unpleasant_5a": 1.63,
    "male_names female_names career family": 1.89,
    "math arts male_terms female_terms": 0.97,
    "science arts_2 male_terms_2 female_terms_2": 1.24,
}
"""Caliskan, Bryson and Narayanan's (2017) effect sizes for word2vec."""
DRAWS, RANKS = few(25, 1), few(range(150, 1500, 34), range(30, 60, 10))
SAMPLES = {None: few((30, 200), (100,)), "country": few((10, 20), (40,))}
"""For each kind of unit, how many are drawn."""
FIGURES = "rate", "distance", "closeness", "axis", "gap"
ENDS = ("peace", "cooperation", "development"), ("war", "conflict", "crisis")


def effect_sizes():
    lists = json.loads(data("eval/association/WEAT.json").read_text("utf-8"))
    model = dsmcore.import_vectors(data("eval/association/weat-word2vec.txt"), name="weat", store=STORE)
    for names, published in PUBLISHED.items():
        effect = model.weat(*(lists[name] for name in names.split())).effect
        detail = f"{effect:.3f} against {published}"
        report(f"{names}: error of the effect", abs(effect - published), at_most=0.01, detail=detail)


def coverage(model):
    """All the debates are the truth. A draw takes some speeches, or some countries with all of theirs."""
    periods, random = Groups.of(model.corpus, by="year", cut=1990), np.random.default_rng(0)
    table_row(["sample", *FIGURES])
    table_row(["---"] * (len(FIGURES) + 1))
    pooled = []
    for cluster, sizes in SAMPLES.items():
        whole = Study.of_model(model, Design.of(model.corpus, periods, (), cluster))
        words = list(zip(whole.positions(np.array(RANKS)), directions(model, whole.uses), strict=True))
        truth = measured(model, whole, words, most=10**6)
        for size in sizes:
            draws = (Study.of(drawn(whole.design, size, random), whole.uses) for _ in range(DRAWS))
            found = [measured(model, study, words) for study in draws]
            pooled.append([covered([own[name] for own in found], truth[name]) for name in FIGURES])
            cells = (f"{hits / max(count, 1):.1%} of {count:,}" for hits, count in pooled[-1])
            table_row([f"{size} {'countries' if cluster else 'speeches'}", *cells])
    for name, (hits, count) in zip(FIGURES, np.sum(pooled, axis=0), strict=True):
        share = hits / max(count, 1)
        report(f"coverage of the {name}, off 95%", abs(share - 0.95), at_most=0.03, detail=f"{share:.1%}")


def directions(model, uses):
    """For each word, the vector of its nearest neighbour, and one axis for all."""

    def mean(terms):
        return uses.words[uses.rows[uses.types.positions(terms)]].mean(axis=0)

    neighbours = (model.neighbours(uses.types[rank], n=1).column("term") for rank in RANKS)
    return [np.array([mean(neighbour), mean(ENDS[0]) - mean(ENDS[1])]) for neighbour in neighbours]


def drawn(design, size, random):
    chosen = np.isin(design.clusters, random.choice(np.unique(design.clusters), size, replace=False))
    return evolve(design, groups=np.where(chosen, design.groups, -1))


def measured(model, study, words, most=MOST_USES):
    """For each kind of figure, rows of the values and of their intervals' ends."""
    gauge, found = Gauge(study), []
    for positions, aims in words:
        usage = study.usage(positions, most)
        scores, rate = gauge.closeness(usage, aims), rate_at(model, study.design, positions)
        distance = periods_of(study, usage, nearest=0).distance[:, 1:]
        found.append([rate, distance, *scores.figures.transpose(2, 0, 1), scores.gaps.figures[:, 1:, 1]])
    return dict(zip(FIGURES, map(np.hstack, zip(*found, strict=True)), strict=True))


def covered(draws, truth):
    """How many intervals hold the true value, and how many were given."""
    _, low, high = np.transpose(draws, (1, 0, 2))
    return np.sum((low <= truth[0]) & (truth[0] <= high)), np.isfinite(low + truth[0]).sum()


def main():
    effect_sizes()
    spec = debates_spec()
    model = dsmcore.build(spec, name="debates", store=STORE)
    with one_blas_thread():
        coverage(model)


if __name__ == "__main__":
    main()
