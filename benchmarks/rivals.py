"""The default build and its steps against peers other than skip-gram. Usage: rivals.py [SHARDS]"""

import sys
from importlib.util import find_spec

import peers
import solver
from builds import header, one_file, ratio, row, timed_build
from common import few, table_row, wiki_spec

WINDOW = {"vocabulary": {"min_count": 10}, "context": {"type": "surface", "window": 5}}


def main(count=10):
    count = few(count, 1)
    header()
    window = timed_build({"corpus": {"paths": [str(one_file(count))], "document": "line"}, **WINDOW})
    theirs = peers.count_vectorizer(one_file(count))
    ratio("`CountVectorizer`, against window counts", theirs, window.seconds, at_least=3)

    ours = timed_build(wiki_spec(count))
    (svd_seconds, _), (theirs, error, agreed) = solver.our_svd(ours.model), solver.arpack(ours.model)
    ratio("`svds`, against the SVD", theirs, svd_seconds, at_least=12)
    row("largest error of a singular value, %", "", 100 * error, at_most=0.1)
    row("top-ten neighbours that agree, %", "", 100 * agreed, at_least=99)

    ratio("CBOW, against the build", peers.train_word2vec(count, skip_gram=False), ours.seconds, at_least=6)
    if find_spec("hyperhyper"):
        theirs = peers.train_hyperhyper(count, len(ours.model))
        ratio("hyperhyper, against the build", theirs, ours.seconds, at_least=10)
    else:
        table_row(["hyperhyper", "not run: install the extra `bench`", "", ""])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
