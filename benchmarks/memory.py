"""Builds of one text in several layouts, and under a memory budget. Usage: memory.py [SHARDS]"""

import os
import sys

from builds import capped, header, one_file, peak, ratio, row, small_files, timed_build
from common import few, table_row, wiki_spec


def layouts(count):
    """The same text as one file of lines, as one document, and as a file for each article."""
    corpora = {
        "one file": {"paths": [str(one_file(count))], "document": "line"},
        "one document": {"paths": [str(one_file(count))]},
        "small files": {"paths": [str(small_files(count))]},
    }
    for name, corpus in [*corpora.items()][few(0, -1) :]:
        peak(name, timed_build(wiki_spec(count) | {"corpus": corpus}), 3)


def budgets(count, preset):
    def compare(what, build):
        peak(what, build, 2**30 / 1e9)
        ratio(f"{what}, against no budget", build.seconds, free.seconds, at_most=2.5)
        differing = sum(build.digests.get(key) != digest for key, digest in digests.items())
        row(f"{what}: steps with other bytes", "", differing, at_most=0)

    free = timed_build(spec := wiki_spec(count, preset))
    digests = free.digests  # Read now, since the next build empties the store.
    compare(f"{preset}, `--memory 1G`", timed_build(spec, "--memory", "1G"))
    if "DSM_BENCH_CGROUP" not in os.environ:
        return table_row(["a cap of 1 GiB", "not run: set DSM_BENCH_CGROUP", "", ""])
    with capped(2**30) as group:
        return compare(f"{preset}, a cap of 1 GiB and no flag", timed_build(spec, group=group))


def main(count=10):
    count = few(count, 1)
    header()
    layouts(count)
    for preset in few(["ppmi-svd", "ppmi-svd-refined"], ["ppmi-svd"]):
        budgets(count, preset)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
