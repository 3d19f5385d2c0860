"""Are `contrast`'s test and interval valid, and is it quick? Usage: contrast.py [validity] [planted] [speed]

All three parts run unless some are named. They take about five minutes, half a minute and two
minutes. `validity` reads an even sample of the 5,000 commonest words, and `validity=5000` all of them.
"""

import csv
import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import dsmcore
from common import STORE, WORK, data, debates_spec, demo, few, report, table_row
from dsmcore.toolkit import Groups, one_blas_thread
from dsmcore_builtin.shared.usage.design import Control, Design
from dsmcore_builtin.shared.usage.difference import chance_of, difference
from dsmcore_builtin.shared.usage.study import Study, by_document, sound_fit
from dsmcore_builtin.shared.usage.tails import false_discovery_rates

DRAWS, WORDS, COMMONEST, SIDES = few(20, 1), few(450, 6), few(5000, 60), ("a", "b")
SHARES, PAIRS, TRIALS = (0, 0.1, 0.25, 0.5, 1), few(25, 1), few(12, 1)
USES = (20, 20), (100, 100), (500, 500), (12, 300)
RANKING = WORK / "contrast-ranking.csv"


def plain_study(model):
    documents = np.arange(len(model.corpus.documents))
    return Study.of_model(model, Design(SIDES, documents % 2, documents))


def dealings(corpus, cluster, random):
    """Ways to label documents so that no word's use depends on the label, by name."""
    documents, year = np.arange(len(corpus.documents)), Control.of(corpus, "year")
    clusters = Groups.of(corpus, by=cluster).of_document
    # A jump is the hardest case for a control that is a curve.
    chances = np.where(year.values < np.median(year.values), 0.2, 0.8)
    return {
        "documents": lambda: Design(SIDES, random.integers(2, size=len(documents)), documents),
        cluster: lambda: Design(SIDES, random.integers(2, size=clusters.max() + 1)[clusters], clusters),
        "a label that follows the year": lambda: Design(
            SIDES, (random.random(len(documents)) < chances).astype(int), documents, (year,)
        ),
    }


def validity(model, cluster, words):
    plain, ways = plain_study(model), dealings(model.corpus, cluster, np.random.default_rng(1))
    studies = [Study.of(deal(), plain.uses) for deal in ways.values() for _ in range(DRAWS)]

    def chances(usage):
        summed = by_document(usage.documents, usage.vectors)
        fits = ((study, sound_fit(study.design, *summed)) for study in studies)
        return [chance_of(study.beyond_shift(fit)) if fit else np.nan for study, fit in fits]

    found = np.array(plain.each(np.arange(words) * COMMONEST // words, chances))
    for way, own in zip(ways, np.split(found, len(ways), axis=1), strict=True):
        name = f"{model.name}, {way}"
        for third, part in zip(("common", "middling", "rare"), np.array_split(own, 3), strict=True):
            within(f"{name}: p < 0.05 among {third} words", np.mean(part[part >= 0] < 0.05), 0.03, 0.07)
        clean = sum(false_discovery_rates(draw[draw >= 0]).min() >= 0.05 for draw in own.T)
        tail = f"p < 0.001 in {np.mean(own[own >= 0] < 0.001):.2%} of {np.sum(own >= 0):,} tests"
        report(f"{name}: draws of {DRAWS} with no q < 0.05", clean, at_least=18, detail=tail)


def planted(model):
    """Rename a second word's uses to the target in one group, and draw both groups' documents by lot."""
    study, random = plain_study(model), np.random.default_rng(2)
    found = np.zeros((PAIRS, len(SHARES), len(USES), TRIALS, 2))
    places = study.positions(random.choice(np.arange(*few((500, 2000), (50, 200))), 2 * PAIRS, replace=False))
    for pair, (target, second) in enumerate(zip(places[::2], places[1::2], strict=True)):
        count = min(len(target), len(second))
        target, second = (random.permutation(own.astype(int))[:count] for own in (target, second))
        before = population(study, target)
        for row, share in enumerate(SHARES):
            renamed = round(share * count)
            after = population(study, np.r_[target[renamed:], second[:renamed]])
            truth = true_effect(study, before, after)
            for column, trial in np.ndindex(len(USES), TRIALS):
                result = sampled_difference(study, (before, after), USES[column], random)
                covered = result and result.interval[0] <= truth <= result.interval[1]
                found[pair, row, column, trial] = (covered, result.p < 0.05) if result else np.nan
    rates = np.nanmean(found, axis=(0, 3))
    table_row(["share replaced", *(f"{a} and {b} uses: power, coverage" for a, b in USES)])
    table_row(["---"] * (len(USES) + 1))
    for share, row in zip(SHARES, rates, strict=True):
        table_row([f"{share:.0%}", *(f"{power:.0%}, {covered:.0%}" for covered, power in row)])
    for (a, b), covered in zip(USES, rates[1:, :, 0].mean(axis=0), strict=True):
        within(f"coverage of planted change, {a} and {b} uses", covered, 0.92, 0.98)


def population(study, positions):
    positions = np.sort(positions)
    return by_document(study.uses.documents(positions), study.uses.at(positions))[1:]


def true_effect(study, *populations):
    """The effect by its definition, on all the documents."""
    a, b = (np.average(means, 0, counts / (counts + 9)) - study.centre for counts, means in populations)
    return (a - b) @ (a - b) / (a @ a + b @ b + study.floor)


def sampled_difference(study, populations, uses, random):
    drawn = [
        random.integers(len(counts), size=round(size / counts.mean()))
        for (counts, _), size in zip(populations, uses, strict=True)
    ]
    counts, means = (
        np.concatenate([own[part][rows] for own, rows in zip(populations, drawn, strict=True)])
        for part in (0, 1)
    )
    documents = np.arange(len(counts))
    fit = sound_fit(
        Design(SIDES, (documents >= len(drawn[0])).astype(int), documents), documents, counts, means
    )
    return fit and difference(fit.less(np.tile(study.centre, (2, 1))), study.floor)


def speed():
    """Whole commands, in a store of their own so that the build has nothing to reuse."""
    with TemporaryDirectory() as store:
        files = sorted(data("debates").glob("speeches-*.csv.xz"))
        build = run("build", "ppmi-svd", *files, "--name", "debates", "--store", store)
        options = "--by", "year", "--cut", "1990", "--cluster", "country", "--store", store
        one = run("contrast", "debates", "sovereignty", *options)
        every = run("contrast", "debates", *options, "--limit", str(COMMONEST), "-o", RANKING)
    report("one word, in builds", one.seconds / build.seconds, at_most=0.1, detail=f"{one} against {build}")
    report("5,000 words, in builds", every.seconds / build.seconds, at_most=5, detail=str(every))
    report("5,000 words, peak GB", every.gigabytes, at_most=3)
    with RANKING.open(encoding="utf-8") as file:
        ranks = np.argsort(np.argsort([-int(row["count"]) for row in csv.DictReader(file)], kind="stable"))
    thirds = np.bincount(ranks[:100] * 3 // len(ranks), minlength=3).tolist()
    rho = np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]
    print(f"ranking against frequency: Spearman {rho:.2f}; common, middling, rare of the first 100: {thirds}")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU)"


def run(*arguments):
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "dsmcore", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"dsm {arguments[0]} failed.")
    peak = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def within(what, value, low, high):
    print(
        f"{what}: {value:.3f} (from {low} to {high}: {'met' if low <= value <= high else 'MISSED'})",
        flush=True,
    )


def main(*arguments):
    named = dict(each.partition("=")[::2] for each in arguments if not each.isdigit())
    parts = named or dict.fromkeys(("validity", "planted", "speed"))
    if parts.keys() - {"speed"}:
        debates = dsmcore.build(debates_spec(), name="debates", store=STORE)
    if "validity" in parts:
        words = int(parts["validity"] or WORDS)
        validity(dsmcore.build(demo(), name="demo", store=STORE), "president_id", words)
        validity(debates, "country", words)
    if "planted" in parts:
        with one_blas_thread():
            planted(debates)
    if "speed" in parts:
        speed()


if __name__ == "__main__":
    main(*sys.argv[1:])
