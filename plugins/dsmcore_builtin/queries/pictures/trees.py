"""Pictures in the order of a clustering: the dendrogram and the heat map."""

from itertools import product

import numpy as np
from matplotlib.axis import Axis
from scipy.cluster import hierarchy

from dsmcore import Table
from dsmcore.toolkit import Picture, drawing, label
from dsmcore_builtin.queries.pictures.chosen import Chosen
from dsmcore_builtin.queries.pictures.points import add_legend, styles
from dsmcore_builtin.shared.clustering import linkage

_ROW_INCHES = 0.19
_MOST_WITH_NUMBERS = 15


def dendrogram(chosen: Chosen, title: str) -> Picture:
    tree, count = linkage(chosen.vectors, chosen.scorer.metric), len(chosen.rows)
    shape = hierarchy.dendrogram(tree, no_plot=True)
    with drawing(7.5, 1.4 + _ROW_INCHES * max(count, 8), [*chosen.terms, *chosen.classes, title]) as picture:
        axes = picture.add_subplot()
        places = (np.transpose(shape["icoord"]) - 5) / 10  # Scipy puts its leaves at 5, 15, 25 and so on.
        axes.plot(np.transpose(shape["dcoord"]), places, color="#444444", lw=1)
        _name_ticks(axes.yaxis, chosen, shape["leaves"] or [])
        axes.set(title=title, ylim=(count - 0.5, -0.5))
        axes.set_xlabel(f"distance by {chosen.scorer.metric.name}, averaged between groups")
        axes.set_xlim(left=0)
        axes.spines["left"].set_visible(False)
        add_legend(picture, chosen.classes)
    names = [*chosen.terms, *range(1, count)]
    merges = ((step, names[int(a)], names[int(b)], d) for step, (a, b, d, _) in enumerate(tree, 1))
    picture.table = Table(("step", "first", "second", "distance"), merges, title)
    return picture


def heat_map(chosen: Chosen, title: str, clustered: bool) -> Picture:
    count, metric = len(chosen.rows), chosen.scorer.metric
    order = list(range(count))
    if clustered:
        order = hierarchy.leaves_list(linkage(chosen.vectors, metric)).tolist()
    similarities = chosen.similarities[np.ix_(order, order)]
    side = 2 + max(_ROW_INCHES * count, 0.45 * min(count, _MOST_WITH_NUMBERS), 2)
    with drawing(side + 1.2 + any(chosen.classes), side, [*chosen.terms, *chosen.classes, title]) as picture:
        axes = picture.add_subplot(title=title)
        others = np.where(np.eye(count), np.nan, similarities)  # The diagonal would use up the colours.
        image = axes.imshow(others, cmap="YlGnBu", interpolation="none")
        picture.colorbar(image, shrink=min(0.7, 5 / side), label=f"similarity by {metric.name}")
        for axis in axes.xaxis, axes.yaxis:
            _name_ticks(axis, chosen, order)
        axes.tick_params("x", rotation=90)
        axes.spines[:].set_visible(False)
        for row, column in np.argwhere(~np.eye(count, dtype=bool)) if count <= _MOST_WITH_NUMBERS else ():
            value = similarities[row, column]
            colour = "white" if np.asarray(image.norm(value)) > 0.55 else "black"
            axes.text(column, row, f"{value:z.2f}", ha="center", va="center", size=8, color=colour)
        add_legend(picture, chosen.classes)
    pairs = zip(product([chosen.terms[i] for i in order], repeat=2), similarities.flat, strict=True)
    picture.table = Table(("a", "b", "similarity"), ((*pair, value) for pair, value in pairs), title)
    return picture


def _name_ticks(axis: Axis, chosen: Chosen, order: list[int]) -> None:
    axis.set_ticks(range(len(order)), [label(chosen.terms[i]) for i in order], size=9)
    axis.set_tick_params(length=0)
    style = styles(chosen.classes)
    for text, i in zip(axis.get_ticklabels(), order, strict=True):
        text.set_color(style[chosen.classes[i]][1])
