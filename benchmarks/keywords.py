"""Keywords and rates on the UN debates: their time, and their errors. It takes about a minute and a half."""

from tempfile import TemporaryDirectory

import numpy as np

import dsmcore
from common import STORE, WORK, debates_spec, few, report, seconds
from dsmcore_builtin.queries.corpus.rates import rates
from dsmcore_builtin.queries.corpus.tallies import whole_tally

DRAWS = few(20, 1)
SPLITS = {"year": "1990.."}, {"year": 2020}, {"country": "ISR"}


def some(model, documents):
    return {"document": model.corpus.documents.take(documents)}


def report_time(spec):
    """Each query opens the model anew, so that it counts the whole corpus, and gives every word."""
    with TemporaryDirectory(dir=WORK) as empty:
        build = seconds(lambda: dsmcore.build(spec, name="debates", store=empty))
        times = [seconds(lambda w=where: dsmcore.load("debates", empty).keywords(w, n=0)) for where in SPLITS]
    detail = f"{max(times):.1f} s against {build:.1f} s"
    report("slowest keywords / build", max(times) / build, at_most=0.2, detail=detail)


def report_false_keywords(model, chance):
    everything = len(model.corpus.documents)
    for sizes in (everything // 2, everything - everything // 2), (5, few(1000, 100)), (10, 10):
        clean = by_tokens = 0
        for _ in range(DRAWS):
            first, second, _ = np.split(chance.permutation(everything), np.cumsum(sizes))
            table = model.keywords(some(model, first), some(model, second), n=0)
            clean += min(table.column("q")) >= 0.05
            by_tokens += sum(value > 15.13 for value in table.column("log_likelihood"))
        what = f"draws of {DRAWS} with no keyword, {sizes[0]:,} random documents against {sizes[1]:,}"
        report(what, clean, at_least=18, detail=f"G² at p < 0.0001 finds {by_tokens / DRAWS:,.0f} a draw")


def report_coverage(model, chance):
    """Groups are drawn from the corpus, whose own rate is then the true one."""
    whole = whole_tally(model)
    words = whole.of_terms(np.geomspace(1, *few((10_000, 200), (1000, 5))).astype(int))
    for size in 3, 10, 100:
        covered = []
        for counts in words.cells.T.toarray():
            drawn, true = chance.integers(len(counts), size=20 * size), 1e6 * counts.sum() / whole.tokens
            found = rates(counts[drawn], whole.lengths[drawn], np.arange(len(drawn)) // size, 20)
            covered.append((found.low <= true) & (true <= found.high))
        report(f"coverage of a rate's 95% interval, {size} documents", np.mean(covered), at_least=0.93)


def main():
    spec = debates_spec()
    # These need only the text, so they take a model that is quick to build.
    text = spec | {"vocabulary": {"max_size": 100}, "reducer": None}
    model, chance = dsmcore.build(text, name="debates-text", store=STORE), np.random.default_rng(0)
    report_false_keywords(model, chance)
    report_coverage(model, chance)
    report_time(spec)


if __name__ == "__main__":
    main()
