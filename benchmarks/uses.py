"""Entailment, compounds, fit and attachment against their baselines. Usage: uses.py [SHARDS] [USE]...

Settings were chosen on the tuning halves, and for attachment on the development set. This scores the others.
It takes five minutes, and half an hour more for spaCy to parse two shards with its English model.
"""

import sys

import dsmcore
from common import STORE, TRIAL, WORK, data, few, table_row, wiki_spec

ENTAILMENT = ("HyperLex", "entailment/hyperlex-all.txt"), ("BLESS", "relations/bless.csv")
SLOTS = "dobj", "nsubj", "amod"
SPACY = "corpus.format=text", "tokenizer=spacy"
PPMI = "context.relations=[nsubj, dobj, amod]", "context.min_count=3", "scalers=ppmi"


def wiki(name, count, preset="ppmi-svd", *overrides):
    return dsmcore.build(wiki_spec(count, preset), name=name, store=STORE, overrides=overrides)


def start(*columns):
    print()
    table_row([*columns, "coverage", "score", "baselines, with the lead over each"])
    table_row([*["---"] * len(columns), "---:", "---", "---"])


def span(value, low, high, sign=""):
    return f"{value:{sign}.3f}" + ("" if low is None else f" ({low:.3f} to {high:.3f})")


def show(found, *cells):
    leads = (
        f"{name} {found.score - lead:.3f}: {span(lead, low, high, '+')}"
        for name, lead, low, high, _ in found.baselines or ()
    )
    table_row([*cells, f"{found.coverage:.0%}", span(found.score, found.low, found.high), "; ".join(leads)])


def held_out(model, task, path, **options):
    half = {} if TRIAL else {"half": "held-out"}
    return dsmcore.evaluate(model, task, path, resamples=few(1000, 0), **half, **options)


def entailment(count):
    start("set", "model")
    unreduced = wiki("unreduced", count, "ppmi-svd", "reducer=[]")
    cases = [(metric, unreduced, metric) for metric in few(("weeds", "overlap", "invcl"), ("invcl",))]
    cases.append(("hearst-svd", wiki("hearst", count, "hearst-svd"), None))
    for name, file in few(ENTAILMENT, ENTAILMENT[:1]):
        for label, model, metric in few(cases, cases[:1]):  # The sample has next to no Hearst pattern.
            show(held_out(model, "entailment", data(f"eval/{file}"), metric=metric), name, f"`{label}`")


def compounds(count):
    start("model")
    path = data("eval/compounds/nctti-en.tsv")
    show(held_out(wiki(f"wiki{count}", count), "compounds", path), "`ppmi-svd`")


def attachment(count):
    start("model")
    model, path = wiki(f"wiki{count}", count), data("eval/attachment/test")
    show(dsmcore.evaluate(model, "attachment", path, missing=few("zero", "skip")), "`ppmi-svd`")


def parsed(name, count, *overrides):
    """A trial run reads a treebank, so that it needs no parser."""
    treebank = {
        "extends": "distributional-memory",
        "corpus": {"paths": [str(data("conllu/en_ewt-ud-dev.conllu"))]},
    }
    spec = few(wiki_spec(min(count, 2), "distributional-memory"), treebank)
    return dsmcore.build(spec, name=name, store=STORE, overrides=[*few(SPACY, ()), *overrides])


def fit(count):
    models = {
        "`distributional-memory`": parsed("memory", count),
        "PPMI of three relations": parsed("relations", count, *PPMI),
        "the same, `[cp, sqrt]`": parsed(
            "tensor", count, *PPMI, "reducer=[cp, sqrt]", *few((), ["reducer.0.iterations=2"])
        ),
    }
    start("slot", "model")
    paths = {slot: data(f"eval/fit/{slot}_annotation.txt") for slot in few(SLOTS, SLOTS[1:2])}
    for slot, path in paths.items():
        for name, model in models.items():
            show(held_out(model, "fit", path), slot, name)
    _, unreduced, tensor = models.values()
    start("never seen", "model")
    for slot, path in paths.items():
        items = held_out(unreduced, "fit", path, items=True).item_scores
        unseen = (f"{head}\t{filler}\t{human}\n" for head, _, filler, seen, human, *_ in items if not seen)
        (path := WORK / f"unseen-{slot}.txt").write_text("".join(unseen), "utf-8")
        both = dsmcore.evaluate([tensor, unreduced], "fit", path, resamples=few(1000, 0))
        for found in both.results:
            show(found, f"{slot}, {found.used} items", found.model)
        table_row(["", "tensor less relations", "", span(*both.comparisons[0][3:6], "+"), ""])


def main(shards="10", *uses):
    for use in (entailment, compounds, attachment, fit):
        if use.__name__ in (uses or [use.__name__]):
            use(int(shards))


if __name__ == "__main__":
    main(*sys.argv[1:])
