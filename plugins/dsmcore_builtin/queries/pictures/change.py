"""A word's neighbours in two models, each with its similarity in both."""

from textwrap import fill

import numpy as np

from dsmcore import Model, Table
from dsmcore.toolkit import COLOURS, GREY, Picture, drawing, label, lexicon_of, shown
from dsmcore_builtin.queries.comparison.common_words import names_of

_WIDTH = 50


def changed_company(models: tuple[Model, Model], word: str, n: int, title: str | None) -> Picture:
    names, title = names_of(*models), f"The company of {word}" if title is None else title
    terms = list(dict.fromkeys(term for model in models for term, _ in model.neighbours(word, n)))
    scores = np.column_stack([lexicon_of(m).similarities([word] * len(terms), terms) for m in models])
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
        picture.legend(
            marks, wrapped, loc="outside lower center", ncols=1 if sum(map(len, wrapped)) > _WIDTH else 2
        )
        axes.set_yticks(places, list(map(label, terms)))
        axes.tick_params(axis="y", length=0)
        axes.grid(color="#eeeeee")
        axes.set_axisbelow(True)
        metrics = " and ".join(dict.fromkeys(model.metric.name for model in models))
        lone = "\nA word with one mark is missing from the other model." * bool(np.isnan(scores).any())
        axes.set_xlabel(f"similarity to {label(word)} ({metrics}){lone}")
    rows = (
        (term, *(None if np.isnan(s) else s for s in pair)) for term, pair in zip(terms, scores, strict=True)
    )
    picture.table = Table(("term", *names), rows, title)
    return picture
