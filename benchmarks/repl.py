"""A running REPL against gensim's `most_similar` on the same vectors."""

import contextlib
import io
import sys
from statistics import median

import dsmcore
from common import STORE, few, report, seconds, wiki_spec
from dsmcore.cli.repl.session import Session
from dsmcore.model import stored_model

PAIRS = [
    *[("dog", "cat"), ("king", "queen"), ("river", "lake"), ("music", "song"), ("war", "battle")],
    *[("doctor", "nurse"), ("car", "truck"), ("red", "blue"), ("paris", "london"), ("buy", "sell")],
    *[("violin", "cello"), ("city", "town"), ("wheat", "barley"), ("large", "small"), ("film", "movie")],
]


def measure(model):
    session, peer = Session(stored_model(model).store, model.name), model.to_gensim()

    def typed(line):
        with contextlib.redirect_stdout(io.StringIO()):
            assert session.run(line), line

    def timings(a, b):
        """The peer and the REPL take turns, so that both meet the same machine."""
        works = (
            lambda: peer.most_similar(a),
            lambda: typed(f"neighbours {a}"),
            lambda: session.model.neighbours(a),
        )
        return *(seconds(work, 5) for work in works), seconds(lambda: typed(f"explain {a} {b}"))

    gensim, line, *_ = timings("house", "building")
    print(f"Among the first ten queries, before the sketch: {line / gensim:.2f} times gensim's time")
    gensim, line, call, explain = map(
        median, zip(*(timings(*pair) for pair in few(PAIRS, [("city", "town")])), strict=True)
    )
    for what, taken, limit in (
        ("`neighbours`, printed", line, 1),
        ("neighbours, not printed", call, 1),
        ("`explain` with lines, printed", explain, 30),
    ):
        detail = f"{1000 * taken:.1f} ms against {1000 * gensim:.1f}"
        report(f"REPL {what}, over gensim's most_similar", taken / gensim, at_most=limit, detail=detail)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 10
    measure(dsmcore.build(wiki_spec(count), name=f"wiki{count}", store=STORE))
