"""Words as labelled points, coloured by class."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from dsmcore import Table
from dsmcore.toolkit import COLOURS, Array, Picture, drawing, label
from dsmcore_builtin.queries.pictures.chosen import Chosen
from dsmcore_builtin.queries.pictures.labels import place_labels

_PLAIN = "o", "#222222"


def styles(classes: Sequence[str]) -> dict[str, tuple[str, str]]:
    """A marker and a colour for each class. The marker changes once the colours run out."""
    named = dict.fromkeys(filter(None, classes))
    return {"": _PLAIN} | dict(zip(named, cycle(product("o^sDvP", COLOURS))))


def add_legend(picture: Picture, classes: Sequence[str]) -> None:
    if named := {name: style for name, style in styles(classes).items() if name}:
        handles = [Line2D([], [], marker=m, color=colour, linestyle="") for m, colour in named.values()]
        columns = 1 + len(named) // 31
        legend = picture.legend(handles, ["class"] * len(named), loc="outside right upper", ncols=columns)
        for text, name in zip(legend.get_texts(), named, strict=True):
            text.set_text(label(name))  # Matplotlib would hide a name that begins with an underscore.


@contextmanager
def word_points(
    chosen: Chosen, points: Array, title: str, others: Sequence[str] = ()
) -> Iterator[tuple[Picture, Axes]]:
    """Draw the points, let the caller finish the axes, then label them. `others` is the caller's text."""
    width = float(np.clip(0.95 * np.sqrt(len(points)), 7, 36))
    with drawing(width, 0.68 * width, [*chosen.terms, *chosen.classes, title, *others]) as picture:
        axes, style = picture.add_subplot(), styles(chosen.classes)
        for name, (marker, colour) in style.items():
            members = [each == name for each in chosen.classes]
            axes.scatter(points[members, 0], points[members, 1], s=16, marker=marker, color=colour, zorder=2)
        axes.margins(0.1, 0.07)
        axes.set_title(title)
        if not set(chosen.classes) <= set(chosen.centres):  # A centre in bold names its own class.
            add_legend(picture, chosen.classes)
        rows = zip(chosen.terms, chosen.classes, *points.T, strict=True)
        picture.table = Table(("term", "class", "x", "y"), rows, title)
        yield picture, axes
        place_labels(axes, points, chosen.terms, [style[name][1] for name in chosen.classes], chosen.centres)


def on_axes(chosen: Chosen, points: Array, names: list[str], title: str) -> Picture:
    """Draw the words against two scales, which have these `names`."""
    with word_points(chosen, points.astype(np.float64), title, names) as (picture, axes):
        axes.set(xlabel=label(names[0]), ylabel=label(names[1]))
        axes.margins(0.14)  # Many words may share the origin.
        axes.grid(color="#eeeeee")
        axes.set_axisbelow(True)
    return picture


def without_scales(axes: Axes, caption: str) -> None:
    """Hide the scales of a plane in which only the distances mean anything."""
    axes.set(xticks=[], yticks=[])
    axes.set_aspect("equal", adjustable="datalim")
    axes.spines[:].set_visible(False)
    axes.set_xlabel(caption, loc="left", color="#666666", size=9)
