"""The default and the refined build, from raw text, against skip-gram. Usage: speed.py [SHARDS]

The targets are for ten shards.
"""

import sys

import peers
import solver
from builds import header, one_file, peak, ratio, timed_build
from common import REFINED, STORE, TRIAL, few, wiki_spec


def main(count=10):
    count = few(count, 2)
    header()
    if not TRIAL:
        timed_build(wiki_spec(1, "ppmi-svd-refined"))  # Compiles the kernels, as happens once on a machine.
    skip_gram = peers.train_word2vec(count, skip_gram=True)
    ours = timed_build(wiki_spec(count), name=f"wiki{count}", store=STORE)
    peak("the default", ours, 2)
    alone = timed_build(wiki_spec(count), "--threads", "1")
    ratio("one thread, against all", alone.seconds, ours.seconds, at_least=1.75)
    refined = timed_build(wiki_spec(count, "ppmi-svd-refined"), name=f"refined{count}", store=REFINED)
    peak("the refined recipe", refined, 3)
    ratio("skip-gram, against the default", skip_gram, ours.seconds, at_least=40)
    ratio("skip-gram, against the refined recipe", skip_gram, refined.seconds, at_least=10)
    solver.print_limits(ours.model, one_file(count).stat().st_size, solver.our_svd(ours.model)[1])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
