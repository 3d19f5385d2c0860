"""Whether intervals and tests hold their level, in seeded simulations. Usage: intervals.py [DESIGN]...

A DESIGN is the start of a name in `DESIGNS`. With none, all are run.

Each run draws a new test set, words and all, and two models that are equally good. The file is not named
coverage.py, since numba would import it in place of the package of that name.
"""

import sys
import tempfile
from functools import cache, partial
from itertools import permutations

import numpy as np
from scipy.special import ndtr, ndtri

from dsmcore.evaluation.item_set import HELD_OUT, TUNING, numbered, sides
from dsmcore.interop.matrices import from_matrix
from dsmcore.model import lexicon_of
from dsmcore.spec.stages import make_stage
from dsmcore_builtin.stages.tasks.analogy import Question
from dsmcore_builtin.stages.tasks.choice import Choices
from dsmcore_builtin.stages.tasks.classify import (
    Labelled,
    _predictions,
    _text_vectors,
    _vector_classifier,
    _word_classifier,
)
from dsmcore_builtin.stages.tasks.entailment import Claim
from dsmcore_builtin.stages.tasks.priming import PrimedPair
from dsmcore_builtin.stages.tasks.relations import Relatum
from dsmcore_builtin.stages.tasks.similarity import RatedPair

task = cache(partial(make_stage, "task"))
WORDS, PAIRS = 300, 10_000


def sources_of(name, items):
    return numbered(list(map(task(name).sources, items)))


def noise(random, links, shared):
    """A standard normal value for each item. The two sources that it `links` explain the share `shared`."""
    effects = random.normal(size=links.max() + 1)[links].sum(axis=1)
    return np.sqrt(shared / 2) * effects + np.sqrt(1 - shared) * random.normal(size=len(links))


def links_among(random, words, count):
    return random.permutation(np.column_stack(np.triu_indices(words, 1)))[:count]


def judged(scorer, sources, truth, first, second):
    """Each result is an interval with the value that it should cover, or a p-value where nothing differs."""
    a, b = (scorer.estimate(observations, sources) for observations in (first, second))
    return {"interval": (a.interval(), truth), "two models": a.less(b).test().p}


def similarity(random, pairs, words, shared):
    links, agreement = links_among(random, words, pairs), random.uniform(0.2, 0.8)
    human = noise(random, links, shared)
    models = (agreement * human + np.sqrt(1 - agreement**2) * noise(random, links, shared) for _ in "ab")
    sources = sources_of("similarity", [RatedPair(f"w{a}", f"w{b}", 0) for a, b in links])
    truth = 6 / np.pi * np.arcsin(agreement / 2)  # Spearman's correlation of two normal variables.
    return judged(task("similarity"), sources, truth, *(np.column_stack([human, model]) for model in models))


def answered(random, name, items, links, shared, accuracy=None):
    accuracy = accuracy or random.uniform(0.1, 0.9)
    right = (noise(random, links, shared) < ndtri(accuracy) for _ in "ab")
    return judged(task(name), sources_of(name, items), accuracy, *right)


def choice(random, targets, each):
    links = np.column_stack([np.arange(targets).repeat(each), targets + np.arange(targets * each)])
    return answered(random, "choice", [Choices(f"w{a}", f"w{b}", ()) for a, b in links], links, 0.8)


def relations(random, concepts):
    items = [Relatum(f"w{n}", "", "") for n in range(concepts)]
    return answered(random, "relations", items, np.arange(2 * concepts).reshape(-1, 2), 0)


def analogy(random, sections, pairs, accuracy=None):
    links = np.concatenate(
        [np.array(list(permutations(range(pairs), 2))) + pairs * n for n in range(sections)]
    )
    items = [Question("", f"a{a}", f"b{a}", f"a{b}", f"b{b}") for a, b in links.tolist()]
    return answered(random, "analogy", items, links, 0.6, accuracy)


def entailment(random, concepts, hypernyms):
    """As in BLESS, each concept has 3 of a few hypernyms, and 27 of many other words."""
    detection, signal = (
        task("entailment").for_file(None, [Claim("", "", n) for n in (0, 1)]),
        random.uniform(0.5, 2),
    )
    true = np.tile(np.arange(30) < 3, concepts)
    broad = [random.choice(hypernyms, 3, replace=False) for _ in range(concepts)]
    others = hypernyms + random.integers(10 * concepts, size=(concepts, 27))
    links = np.column_stack([np.arange(concepts).repeat(30), concepts + np.hstack([broad, others]).ravel()])
    models = (np.column_stack([true, signal * true + noise(random, links, 0.4)]) for _ in "ab")
    recall = (np.arange(1000) + 0.5) / 1000
    truth = np.mean(recall / (recall + 9 * ndtr(ndtri(recall) - signal)))
    sources = sources_of("entailment", [Claim(f"w{a}", f"w{b}", 0) for a, b in links.tolist()])
    return judged(detection, sources, truth, *models)


def sweep(random, pairs, words):
    """The winner of 20 settings that are equally good, but for their luck with each word and pair."""
    links = links_among(random, words, pairs)
    human, half = noise(random, links, 0.4), sides(links, int(random.integers(2**32)))
    settings = [np.column_stack([human, 0.6 * human + 0.8 * noise(random, links, 0.4)]) for _ in range(20)]
    winner = max(settings, key=lambda own: task("similarity").score(own[half == TUNING]))
    estimate = task("similarity").estimate(winner[half == HELD_OUT], links[half == HELD_OUT])
    return {"interval": (estimate.interval(), 6 / np.pi * np.arcsin(0.3))}


@cache
def lexicons(seeds=(1, 2)):
    """Two models. Word 2n primes word 2n + 1, and some words are closer to everything than others are."""

    def lexicon(seed):
        random = np.random.default_rng(seed)
        vectors = random.normal(size=(2 * PAIRS, 20)) + 0.5 * random.normal(size=(PAIRS, 20)).repeat(
            2, axis=0
        )
        vectors[:, 0] += random.exponential(3, 2 * PAIRS)
        model = from_matrix(vectors, [f"w{n}" for n in range(2 * PAIRS)], name=f"m{seed}", store=store().name)
        return lexicon_of(model)

    return tuple(map(lexicon, seeds))


@cache
def store():
    return tempfile.TemporaryDirectory()


@cache
def true_priming():
    items = [PrimedPair(f"w{2 * n}", f"w{2 * n + 1}", str(n // 500), {}) for n in range(PAIRS)]
    return task("priming").run(items, lexicons()[0]).figures["effect_size"]


def priming(random, pairs):
    drawn = random.choice(PAIRS, pairs, replace=False)
    items = [PrimedPair(f"w{2 * n}", f"w{2 * n + 1}", "", {}) for n in drawn]
    observed = (task("priming").run(items, lexicon).observations for lexicon in lexicons())
    return judged(task("priming"), sources_of("priming", items), true_priming(), *observed)


def unprimed(random, targets, each):
    drawn = 2 * random.choice(PAIRS, (targets, 1 + each), replace=False)
    items = [PrimedPair(f"w{prime}", f"w{own[0]}", "", {}) for own in drawn for prime in own[1:]]
    return {"t-test": task("priming").run(items, lexicons()[0]).figures["p"]}


def classify(random, texts, signal):
    """The labels follow both models alike. Without `signal`, the bag of words is as good as they are."""
    drawn, models = random.integers(WORDS, size=(texts, 6)), lexicons((3, 4))
    leaning = np.array([lexicon.model.vectors[:WORDS, 1] for lexicon in models])
    leaning = sum((own - own.mean()) / own.std() for own in leaning)[drawn].sum(axis=1) / np.sqrt(12)
    labels = signal * leaning + random.normal(size=texts) > 0
    items = [Labelled(" ".join(f"w{n}" for n in own), str(y)) for own, y in zip(drawn, labels, strict=True)]
    folds, sources = task("classify")._folds(items, labels), sources_of("classify", items)

    def right(classifier, inputs):  # The task's own `run` would train the baseline once for each model.
        return _predictions(classifier, inputs, labels, folds) == labels

    first, second = (right(_vector_classifier(), _text_vectors(drawn, lexicon)) for lexicon in models)
    found = judged(task("classify"), sources, None, first, second) | {"score": np.mean([first, second])}
    if not signal:
        baseline = right(_word_classifier(), [item.text.split() for item in items])
        found["baseline"] = judged(task("classify"), sources, None, first, baseline)["two models"]
    return found


# The variance factors of correlations and of `classify` were chosen with seed 0, on 12, 65 and 200 pairs and
# on 40 and 300 texts, and that of `entailment` on 300 and 1,500 pairs. Their designs here have other sizes
# and seeds, and so check them independently.
SEEDS = {"similarity": 1, "classify": 1, "entailment": 1}
DESIGNS = {
    "similarity, 15 pairs of 28 words": partial(similarity, pairs=15, words=28, shared=0.4),
    "similarity, 50 pairs of 40 words": partial(similarity, pairs=50, words=40, shared=0.4),
    "similarity, 50 pairs, words have no effect": partial(similarity, pairs=50, words=40, shared=0),
    "similarity, 250 pairs of 120 words": partial(similarity, pairs=250, words=120, shared=0.4),
    "choice, 5 questions": partial(choice, targets=5, each=1),
    "choice, 20 questions": partial(choice, targets=20, each=1),
    "choice, 80 questions": partial(choice, targets=80, each=1),
    "choice, 10 targets with 4 questions each": partial(choice, targets=10, each=4),
    "choice, 100 targets with 5 questions each": partial(choice, targets=100, each=5),
    "relations, 12 concepts": partial(relations, concepts=12),
    "relations, 200 concepts": partial(relations, concepts=200),
    "entailment, 240 pairs with 12 hypernyms": partial(entailment, concepts=8, hypernyms=12),
    "entailment, 1,800 pairs with 25 hypernyms": partial(entailment, concepts=60, hypernyms=25),
    "analogy, 132 questions of 12 pairs": partial(analogy, sections=1, pairs=12),
    "analogy, 4,940 questions of 260 pairs, 6% right": partial(analogy, sections=13, pairs=20, accuracy=0.06),
    "priming, 12 pairs": partial(priming, pairs=12),
    "priming, 150 pairs": partial(priming, pairs=150),
    "priming, no effect, 12 pairs": partial(unprimed, targets=12, each=1),
    "priming, no effect, 50 targets with 3 primes each": partial(unprimed, targets=50, each=3),
    "sweep, 65 pairs of 48 words": partial(sweep, pairs=65, words=48),
    "sweep, 350 pairs of 430 words": partial(sweep, pairs=350, words=430),
    "classify, 60 texts, random labels": partial(classify, texts=60, signal=0),
    "classify, 60 texts": partial(classify, texts=60, signal=3),
    "classify, 240 texts, random labels": partial(classify, texts=240, signal=0),
    "classify, 240 texts": partial(classify, texts=240, signal=3),
}
FEWER_RUNS = {
    "similarity, 250": 300,
    "analogy, 4,940": 200,
    "entailment": 400,
    "priming, 150": 300,
    "priming": 500,
    "sweep, 350": 300,
    "classify, 240 texts, random": 400,
    "classify": 200,
}


def levels(design, runs):
    """The percentage of intervals that cover, and of each test's p-values below 0.05, among those given."""
    random = np.random.default_rng(SEEDS.get(design.partition(",")[0], 0))
    results = [DESIGNS[design](random) for _ in range(runs)]
    usual = np.mean([result.pop("score", 0) for result in results])  # Cross-validation has no other truth.
    found = {}
    for name in results[0]:
        if name == "interval":
            spans = ((span, truth or usual) for span, truth in (result[name] for result in results) if span)
            found[name] = 100 * np.mean([low <= truth <= high for (low, high), truth in spans])
        elif given := [result[name] for result in results if result[name] is not None]:
            found[name] = 100 * np.mean(np.array(given) < 0.05)
    return found


def main(*names):
    from common import few, table_row

    if unknown := [name for name in names if not any(design.startswith(name) for design in DESIGNS)]:
        sys.exit(f"No design starts with {unknown[0]!r}. They are:\n" + "\n".join(DESIGNS))

    table_row(["design", "runs", "95% interval covers", "two models, p < 0.05", "task's own p < 0.05", ""])
    table_row(["---", *["---:"] * 4, "---"])
    for design in (design for design in DESIGNS if design.startswith(names or "")):
        count = next((runs for start, runs in FEWER_RUNS.items() if design.startswith(start)), 1000)
        found = levels(design, few(count, 2))
        met = all(abs(level - (95 if what == "interval" else 5)) <= 3 for what, level in found.items())
        cells = found.get("interval"), found.get("two models"), found.get("t-test", found.get("baseline"))
        shown = ("" if cell is None else f"{cell:.1f}%" for cell in cells)
        table_row([design, f"{count:,}", *shown, "met" if met else "MISSED"])


if __name__ == "__main__":
    main(*sys.argv[1:])
