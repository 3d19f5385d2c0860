"""The Markdown table of the count presets for plain text, on every task that has data."""

import sys
import tempfile
import time
from pathlib import Path

from common import SIMILARITY_SETS, WORK, data, few, table_row, wiki_spec
from dsmcore import DsmError, build
from dsmcore.evaluation.evaluate import evaluate
from dsmcore.registry.plugins import registry
from dsmcore.spec.parser import load_spec
from dsmcore.stages.reader import TextReader

COLUMNS = {
    **{name: ("similarity", path, "spearman") for name, path in SIMILARITY_SETS.items()},
    "AP": ("categories", "eval/categories/ap.csv", "purity"),
    "Battig": ("categories", "eval/categories/battig.csv", "purity"),
    "ESSLLI": ("categories", "wordspace/ESSLLI08_Nouns.tsv", "global_score"),
    "SPP": ("priming", "eval/priming/spp-related.csv", "effect_size"),
    "Google": ("analogy", "eval/analogy/google-analogies.csv", "accuracy"),
    "MSR": ("analogy", "eval/analogy/msr.csv", "accuracy"),
    "BLESS": ("{type: relations, wanted: coord}", "eval/relations/bless.csv", "accuracy"),
    "Choice": ("choice", None, "accuracy"),
    "SemCor": ("{type: classify, text: sentence, label: sense}", "wordspace/SemCorWSD.tsv", "accuracy"),
}
LEGEND = """
Each build starts from an empty store.
Similarity sets: Spearman. AP, Battig: purity. ESSLLI: global score. SPP: effect size. Google, MSR: 3CosAdd
among the 30,000 commonest words. BLESS: the share of concepts whose nearest word is a coordinate.
Choice: questions generated from BLESS, a coordinate against three random words. SemCor: the sense of a
sentence's target word. Items with a missing word are skipped; `known` is the mean coverage."""


def counts_plain_text(preset):
    """The other families are slow at this size. `families.py` has them."""
    spec = load_spec(preset)
    if spec.learner or any(hasattr(reducer, "topics") for reducer in spec.reducers):
        return False
    stages = (*spec.terms, *spec.contexts)
    annotations = {need for stage in stages for need in stage.needs()} - {"sentence", "paragraph", "document"}
    return isinstance(spec.reader, TextReader) and not annotations


def choice_questions(folder):
    """The TOEFL items may not be passed on, so BLESS stands in."""
    relata = {}
    for concept, word, relation in (
        registry().stage("task", "relations")().read(data("eval/relations/bless.csv"))
    ):
        relata.setdefault((concept, relation), []).append(word)
    lines = [
        "\t".join([concept, word, *relata[concept, "random"][3 * n : 3 * n + 3]])
        for (concept, relation), words in relata.items()
        if relation == "coord"
        for n, word in enumerate(words[:5])
    ]
    path = Path(folder) / "choice.tsv"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def row(model, columns, questions=None):
    cells, coverages = [], []
    for name, (task, path, figure) in columns.items():
        start = time.perf_counter()
        try:
            result = evaluate(model, task, data(path) if path else questions, resamples=0)
        except DsmError as error:
            print(f"{model.name} on {name}: {error}", file=sys.stderr)
            cells.append("-")
            continue
        print(f"{model.name} on {name}: {time.perf_counter() - start:.1f} s", file=sys.stderr)
        cells.append(f"{result[figure]:.0f}" if figure == "global_score" else f"{result[figure]:.2f}")
        coverages.append(result.coverage)
    return [*cells, f"{sum(coverages) / len(coverages):.0%}" if coverages else "-"]


def main(count="1", *presets):
    table_row(["preset", "build (s)", *COLUMNS, "known"])
    table_row(["---", *["---:"] * (len(COLUMNS) + 2)])
    for preset in presets or filter(counts_plain_text, few(registry().presets, ["ppmi-svd"])):
        with tempfile.TemporaryDirectory(dir=WORK) as folder:  # An empty store, so no build helps the next.
            start = time.perf_counter()
            model = build(wiki_spec(int(count), preset), name=preset, store=Path(folder) / "store")
            built = time.perf_counter() - start
            table_row([f"`{preset}`", f"{built:.1f}", *row(model, COLUMNS, choice_questions(folder))])
    print(LEGEND)


if __name__ == "__main__":
    main(*sys.argv[1:])
