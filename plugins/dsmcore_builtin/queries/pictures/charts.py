"""Charts of singular values, of agreement with people, and of a word's neighbours in two models."""

from textwrap import fill

import numpy as np
from matplotlib.ticker import MaxNLocator

from dsmcore import Evaluation, Model, Table
from dsmcore.toolkit import COLOURS, GREY, Array, Picture, drawing, label, lexicon_of, lookup, shown
from dsmcore_builtin.queries.comparison.change import names_of
from dsmcore_builtin.queries.pictures.labels import place_labels

_WIDTH = 50


def singular_values(values: Array, shares: Array, title: str) -> Picture:
    numbers, kept = np.arange(1, len(values) + 1), np.cumsum(shares)
    with drawing(9, 3.8, [title]) as picture:
        left, right = picture.subplots(1, 2)
        for axes, heights, name in (left, values, "singular value"), (right, kept, "variance kept so far"):
            axes.plot(numbers, heights, marker="o" if len(values) <= 50 else "", markersize=4)
            axes.set(xlabel="dimension", ylabel=name, ylim=(0, 1.05 * heights.max()))
            axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
            axes.grid(axis="y", color="#e8e8e8")
        right.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        left.set_title(title)
    rows = zip(numbers, values, kept, strict=True)
    picture.table = Table(("dimension", "singular value", "variance kept"), rows, title)
    return picture


def ratings(result: Evaluation, labelled: int) -> Picture:
    """Draw a model's similarities against ratings, and label the first items, which are the worst."""
    items = result["item_scores"]
    points = np.column_stack([items.column("human"), items.column("score")])
    pairs = [f"{a} – {b}" for a, b, *_ in items[:labelled]]
    with drawing(7.5, 5.5, [*pairs, result.title]) as picture:
        axes = picture.add_subplot(title=result.title, ylabel=f"closeness in the model, by {result.metric}")
        figures = f"Spearman {result.spearman:.3f}, Pearson {result.pearson:.3f}"
        axes.set_xlabel(f"human rating\n{figures}, on {result.used:,} of {result.total:,} pairs")
        worst, rest = points[: len(pairs)], points[len(pairs) :]
        alpha = float(np.clip(12 / np.sqrt(len(points)), 0.25, 0.8))
        axes.scatter(rest[:, 0], rest[:, 1], s=14, alpha=alpha, linewidths=0)
        axes.scatter(worst[:, 0], worst[:, 1], s=16, color=COLOURS[1])
        axes.margins(0.08, 0.15)
        place_labels(axes, points, pairs, [COLOURS[1]] * len(pairs))
    picture.table = items
    return picture


def changed_company(models: tuple[Model, Model], word: str, n: int, title: str | None) -> Picture:
    names, title = names_of(*models), f"The company of {word}" if title is None else title
    terms = list(dict.fromkeys(term for model in models for term, _ in model.neighbours(word, n)))
    owned = [(lexicon_of(model), list(map(lookup(model).own, terms))) for model in models]
    scores = np.column_stack([lexicon.similarities([word] * len(own), own) for lexicon, own in owned])
    gains = np.diff(np.where(np.isnan(scores), np.nanmin(scores), scores)).ravel()
    order = np.argsort(gains, kind="stable")
    terms, scores, places = [terms[row] for row in order], scores[order], np.arange(len(terms))
    with drawing(6.5, 1.9 + 0.24 * len(terms), [*terms, *names, word, title]) as picture:
        axes = picture.add_subplot(ylim=(len(terms) - 0.3, -0.7))
        axes.set_title(fill(shown(title), _WIDTH))
        wrapped = [fill(shown(name), _WIDTH) for name in names]
        axes.hlines(places, *scores.T, color=GREY, linewidth=1, zorder=1)
        # The marks differ in fill too, for a page in black and white.
        marks = [
            axes.scatter(own, places, s=36, edgecolors=colour, facecolors=face, linewidths=1.4, zorder=2)
            for own, colour, face in zip(scores.T, COLOURS, ("white", COLOURS[1]), strict=False)
        ]
        side_by_side = sum(map(len, wrapped)) <= _WIDTH
        picture.legend(marks, wrapped, loc="outside lower center", ncols=2 if side_by_side else 1)
        axes.set_yticks(places, list(map(label, terms)))
        axes.tick_params(axis="y", length=0)
        axes.grid(color="#eeeeee")
        axes.set_axisbelow(True)
        metrics = " and ".join(dict.fromkeys(model.metric.name for model in models))
        lone = "\nA word with one mark is missing from the other model." * bool(np.isnan(scores).any())
        axes.set_xlabel(f"similarity to {label(word)} ({metrics}){lone}")
    rows = zip(terms, *np.where(np.isnan(scores), np.array(None), scores).T, strict=True)
    picture.table = Table(("term", *names), rows, title)
    return picture
