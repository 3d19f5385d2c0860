"""What the default recipe owes to chance, and how it suits each size, beside the last release's recipe.

It takes about four minutes. What `auto` means was chosen on the first, third, fifth ... item of each set of
ratings. This reports on the others.
"""

import lzma

import numpy as np
from scipy.stats import spearmanr

import dsmcore
import release
from common import SIMILARITY_SETS, STORE, WORK, data, few, report, shards
from dsmcore.io.demo import demo_folder
from dsmcore.toolkit import make_stage
from peers import WORD

FOLDER = WORK / "chance"
SPEC = {"extends": "ppmi-svd", "corpus": {"document": "line"}}
QUERIES, LEAST_PAIRS = 2000, few(20, 3)
ONE_SPEECH_IN = few({"100k": 20, "2M": 1}, {"two speeches": 130})
# Each size's tokens, its number of disjoint samples, and the least lead that it should have.
SIZES = few(
    {
        "100k": (100_000, 10, 0),
        "500k": (500_000, 4, 0),
        "2M": (2_000_000, 2, 0),
        "6.5M": (6_500_000, 3, 0),
        "3 shards": (None, 1, -0.01),
    },
    {"15k": (15_000, 1, 0)},
)
_BUILD = f"""
import dsmcore, pathlib, sys
for path in map(pathlib.Path, sys.argv[2:]):
    dsmcore.build({SPEC} | {{"seed": int(sys.argv[1])}}, path, name=f"{{path.stem}}-{{sys.argv[1]}}")
"""


def written(name, lines):
    FOLDER.mkdir(exist_ok=True)
    (path := FOLDER / f"{name.replace(' ', '-')}.txt").write_text("".join(lines), encoding="utf-8")
    return path


def now(paths, seed=0):
    return [
        dsmcore.build(SPEC | {"seed": seed}, path, name=f"{path.stem}-{seed}", store=STORE) for path in paths
    ]


def released(paths, seed=0):
    release.python("release", "-c", _BUILD, seed, *paths)
    return [dsmcore.load(f"{path.stem}-{seed}", release.FOLDER / "release") for path in paths]


def unit_vectors(model, words):
    vectors = np.asarray(model.vectors)[model.terms.positions(words)]
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)


def shared_words(*models):
    return sorted(set.intersection(*(set(model.terms) for model in models)))


def agreement(first, second, words=None):
    """The share of a word's ten neighbours among `words` that both models give, for words drawn by lot."""
    words = words or shared_words(first, second)
    rows = np.random.default_rng(0).permutation(len(words))[:QUERIES]

    def top_ten(model):
        vectors = unit_vectors(model, words)
        scores = vectors[rows] @ vectors.T
        scores[np.arange(len(rows)), rows] = -np.inf
        return np.argpartition(scores, -10, axis=1)[:, -10:]

    return np.mean(top_ten(first)[:, :, None] == top_ten(second)[:, None, :]) * 10


def report_chance(size, step):
    files = sorted((demo_folder() / "speeches").iterdir())[::step]
    speeches = [" ".join(file.read_text("utf-8").split()) + "\n" for file in files]
    shuffled = [speeches[number] for number in np.random.default_rng(0).permutation(len(speeches))]
    parts = {"all": speeches, "shuffled": shuffled, "even": speeches[::2], "odd": speeches[1::2]}
    paths = [written(f"speeches-{size}-{name}", lines) for name, lines in parts.items()]
    new, old = ([*recipe(paths), *recipe(paths[:1], seed=1)] for recipe in (now, few(released, now)))
    for what, other in ("seeds", 4), ("orders of the documents", 1):
        ours, theirs = (agreement(models[0], models[other]) for models in (new, old))
        report(f"{size}: agreement between {what}", ours, at_least=0.95, detail=f"the release: {theirs:.3f}")
    words = shared_words(*new[2:4], *old[2:4])
    ours, theirs = (agreement(*models[2:4], words) for models in (new, old))
    report(
        f"{size}: agreement between halves",
        ours,
        at_least=round(theirs, 3),
        detail="the release's is the bar",
    )


def articles(files, tokens=None):
    """The first articles, as many as have up to so many tokens."""
    for file in files:
        with lzma.open(file, "rt", encoding="utf-8") as text:
            if tokens is None:
                yield from text
                continue
            so_far = 0
            for line in text:
                if (so_far := so_far + len(WORD.findall(line))) > tokens:
                    break
                yield line


def correlations(models):
    """Spearman's, by model and set. It is NaN where a set has too few pairs that all the models know."""
    known, found = set(shared_words(*models)), np.full((len(models), len(SIMILARITY_SETS)), np.nan)
    for column, path in enumerate(SIMILARITY_SETS.values()):
        items = make_stage("task", "similarity").read(data(path))[1::2]
        pairs = [(a.lower(), b.lower(), rating) for a, b, rating in items]
        pairs = [pair for pair in pairs if known.issuperset(pair[:2])]
        if len(pairs) >= LEAST_PAIRS:
            firsts, seconds, ratings = zip(*pairs, strict=True)
            cosines = ((unit_vectors(own, firsts) * unit_vectors(own, seconds)).sum(axis=1) for own in models)
            found[:, column] = [spearmanr(own, ratings).statistic for own in cosines]
    return found


def samples(size, tokens, count):
    sources = [[shard] for shard in shards(count)] if tokens else [shards(3)]
    return [written(f"wiki-{size}-{number}", articles(own, tokens)) for number, own in enumerate(sources)]


def report_quality(size, tokens, count, least):
    paths = samples(size, tokens, count)
    scores = np.array([correlations(pair) for pair in zip(now(paths), released(paths), strict=True)])
    ours, theirs = np.nanmean(scores, axis=2).T
    leads = dict(zip(SIMILARITY_SETS, (scores[:, 0] - scores[:, 1]).T, strict=True))
    by_set = (f"{name} {np.nanmean(own):+.3f}" for name, own in leads.items() if np.isfinite(own).any())
    detail = (
        f"{ours.mean():.3f} against {theirs.mean():.3f}; by set, {', '.join(by_set)}; "
        f"by sample, {', '.join(f'{lead:+.3f}' for lead in ours - theirs)}"
    )
    report(f"{size}: lead in mean Spearman", np.mean(ours - theirs), at_least=least, detail=detail)


def main():
    for size, step in ONE_SPEECH_IN.items():
        report_chance(size, step)
    for size, settings in SIZES.items():
        report_quality(size, *settings)


if __name__ == "__main__":
    main()
