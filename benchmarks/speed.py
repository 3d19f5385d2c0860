"""The default build, from raw text to stored model, against its peers. Usage: speed.py [SHARDS]

The targets are for ten shards.
"""

import os
import sys
from importlib.util import find_spec

import peers
import solver
from builds import capped, one_file, small_files, timed_build
from common import STORE, TRIAL, few, table_row, verdict, wiki_spec

WINDOW = {"vocabulary": {"min_count": 10}, "context": {"type": "surface", "window": 5}}


def row(what, measured, value, **target):
    table_row([what, measured, f"{value:.3g}", verdict(value, **target)])


def ratio(what, above, below, **target):
    row(what, f"{above:,.1f} s against {below:,.1f} s", above / below, **target)


def peak(what, build, at_most):
    row(f"{what}: peak memory, GB", f"in {build.seconds:.1f} s", build.gigabytes, at_most=at_most)


def layouts(count):
    """The same text as one file of lines, as one document, and as a file for each article."""
    corpora = {
        "one file": {"paths": [str(one_file(count))], "document": "line"},
        "one document": {"paths": [str(one_file(count))]},
        "small files": {"paths": [str(small_files(count))]},
    }
    for name, corpus in [*corpora.items()][few(0, -1) :]:
        peak(name, build := timed_build(wiki_spec(count) | {"corpus": corpus}), 3)
        yield name, build.seconds


def budgets(count, free):
    def compare(what, build):
        peak(what, build, 2**30 / 1e9)
        ratio(f"{what}, against no budget", build.seconds, free.seconds, at_most=2.5)
        row(
            f"{what}: steps with other bytes",
            "",
            sum(build.digests.get(k) != d for k, d in free.digests.items()),
            at_most=0,
        )

    compare("`--memory 1G`", timed_build(wiki_spec(count), "--memory", "1G"))
    if "DSM_BENCH_CGROUP" not in os.environ:
        return table_row(["a cap of 1 GiB", "not run: set DSM_BENCH_CGROUP", "", ""])
    with capped(2**30) as group:
        return compare("a cap of 1 GiB, no flag", timed_build(wiki_spec(count), group=group))


def main(count=10):
    count = few(count, 2)
    table_row(["what", "measured", "figure", "target"])
    table_row(["---", "---", "---:", "---"])
    if not TRIAL:
        timed_build(wiki_spec(1))  # Compiles the kernels, which happens once on a machine.
    small = timed_build(wiki_spec(1))
    ours = timed_build(wiki_spec(count), name=f"wiki{count}", store=STORE)
    peak("the shards", ours, 3)
    ratio(f"{count} shards, against one", ours.seconds, small.seconds, at_most=12)
    alone = timed_build(wiki_spec(count), "--threads", "1")
    ratio("one thread, against all", alone.seconds, ours.seconds, at_least=1.7)
    others = dict(layouts(count))
    budgets(count, ours)

    window = timed_build({"corpus": {"paths": [str(one_file(count))], "document": "line"}, **WINDOW})
    ratio(
        "`CountVectorizer`, against window counts",
        peers.count_vectorizer(one_file(count)),
        window.seconds,
        at_least=3,
    )
    (svd_seconds, operations), (theirs, error, agreed) = solver.our_svd(ours.model), solver.arpack(ours.model)
    ratio("`svds`, against the SVD", theirs, svd_seconds, at_least=12)
    row("largest error of a singular value, %", "", 100 * error, at_most=0.1)
    row("top-ten neighbours that agree, %", "", 100 * agreed, at_least=99)

    ratio("CBOW, against the build", peers.train_word2vec(count, skip_gram=False), ours.seconds, at_least=6)
    skip_gram = peers.train_word2vec(count, skip_gram=True)
    for name, took in {"the build": ours.seconds, **others}.items():
        ratio(f"skip-gram, against {name}", skip_gram, took, at_least=25)
    if find_spec("hyperhyper"):
        theirs = peers.train_hyperhyper(count, len(ours.model))
        ratio("hyperhyper, against the build", theirs, ours.seconds, at_least=10)
    else:
        table_row(["hyperhyper", "not run: install the extra `bench`", "", ""])
    solver.print_limits(ours.model, one_file(count).stat().st_size, operations)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
