"""Every preset on the demo corpus, and the other families against their targets. Usage: families.py [SHARDS]

The parsed presets need spaCy's English model. The shards are for the norms.
"""

import itertools
import sys
import tempfile
import time
from pathlib import Path

import dsmcore
from common import STORE, WORK, data, demo, few, report, seconds, table_row, wiki_spec
from dsmcore.model import stored_model
from dsmcore.registry.plugins import registry
from dsmcore.spec.parser import load_spec
from presets import COLUMNS, row

SPEECHES = demo()["corpus"]["paths"][: few(None, 1)]
# The speeches have too few of the other sets' words.
TASKS = {name: COLUMNS[name] for name in ("WS-353", "MEN", "SimLex", "MTurk", "AP", "Google")}
PARSING = ["corpus.format=text", "tokenizer=spacy"]


def built(preset, store, overrides=()):
    start = time.perf_counter()
    model = dsmcore.build(preset, SPEECHES, store=store, overrides=overrides)
    return model, time.perf_counter() - start


def compare(folder):
    """Each build has an empty store, except that the parsed presets share one parse."""
    table_row(["preset", "build (s)", *TASKS, "known"])
    table_row(["---", *["---:"] * (len(TASKS) + 2)])
    times = {}
    for preset in few(registry().presets, ["word2vec", "brown", "ngram"]):
        parsed = load_spec(preset).reader.name != "auto"
        model, times[preset] = built(preset, folder / ("parsed" if parsed else preset), PARSING * parsed)
        table_row([f"`{preset}`", f"{times[preset]:.1f}", *row(model, TASKS)])
    return times


def nltk_trigrams(corpus):
    """It gets the sentences already tokenised."""
    from nltk.lm import KneserNeyInterpolated
    from nltk.lm.preprocessing import padded_everygram_pipeline

    terms, starts = corpus.terms.labels.take(corpus.term_ids), corpus.offsets["sentence"].tolist()
    sentences = [list(filter(None, terms[start:stop])) for start, stop in itertools.pairwise(starts)]
    return seconds(lambda: KneserNeyInterpolated(3).fit(*padded_everygram_pipeline(3, sentences)))


def main(count=10):
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        times = compare(folder := Path(name))
        report(
            "skip-gram's time, in that of 200 Brown classes", times["word2vec"] / times["brown"], at_least=1
        )
        model = dsmcore.load("ngram", folder / "ngram")
        theirs, [*_, learning] = nltk_trigrams(model.corpus), stored_model(model).record["steps"]
        for what, ours in ("training", learning["seconds"]), ("the whole build", times["ngram"]):
            detail = f"{theirs:.1f} s against {ours:.2f} s"
            report(f"nltk.lm's time, in that of {what}", theirs / ours, at_least=20, detail=detail)
    wiki = dsmcore.build(wiki_spec(count), name=f"wiki{count}", store=STORE)
    print(norms := wiki.norms(data("eval/norms/warriner.csv.xz")))
    report("valence, Pearson", norms.scales[0][2], at_least=0.75)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
