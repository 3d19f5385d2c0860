"""A chart of words' rates: lines along a scale such as years, or dots for groups that have no order."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from dsmcore.errors import DsmError
from dsmcore.toolkit import COLOURS, Array, Groups, Picture, drawing, label, shown
from dsmcore_builtin.queries.corpus.rates import Rates
from dsmcore_builtin.shared.tally import FEWEST_DOCUMENTS

_MARKERS, _DASHES = "osD^vP<X>*", ("-", "--", ":", "-.")  # For a page in black and white.
_MOST_NAMED, _MOST_MARKED, _MOST_ROWS = 8, 40, 250
_ARROW_UP, _ARROW_RIGHT = "2", "4"
_HEADROOM = 2
_GRID = "#e8e8e8"
_ON_THE_EDGE: dict[str, Any] = {"clip_on": False, "in_layout": False}
"""For marks that may overlap the frame. The layout would make room for an empty line at the page's corner."""


def rate_chart(words: Mapping[str, Rates], groups: Groups, title: str) -> Picture:
    if groups.places is None and len(groups) > _MOST_ROWS:
        problem = f"{groups.column!r} makes {len(groups):,} groups, and a picture holds {_MOST_ROWS}."
        raise DsmError(f"{problem} Choose some with `where`.")
    rows = len(groups) * (0.12 + 0.11 * len(words))
    height = 1.7 + rows if groups.places is None else 4.2
    with drawing(7, height, [*words, *groups.labels, title, groups.column or ""]) as picture:
        axes = picture.add_subplot(axisbelow=True)
        axes.set_title(fill(shown(title), 60))
        if groups.places is None:
            marks = _dots(axes, list(words.values()), groups)
        else:
            marks = _lines(axes, list(words.values()), groups, groups.places)
        names = list(map(label, words))
        columns = max(1, min(len(names), 80 // (max(map(len, names)) + 8)))
        picture.legend(marks, names, loc="outside lower center", ncols=columns)
    return picture


def _lines(axes: Axes, words: list[Rates], groups: Groups, places: Array) -> list[Artist]:
    marks, top, few = list[Artist](), _top(words), len(groups) <= _MOST_MARKED
    for number, (own, colour) in enumerate(zip(words, COLOURS, strict=False)):
        marks += axes.plot(
            places,
            own.per_million,
            color=colour,
            linestyle=_DASHES[number % len(_DASHES)],
            linewidth=1.6 if few else 1.1,
            marker=_MARKERS[number] if few else "",
            markersize=4.5,
            zorder=3,
            **_ON_THE_EDGE,
        )
        axes.fill_between(places, own.low, own.high, color=colour, alpha=0.15, linewidth=0)
        known = np.pad(~np.isnan(own.low), 1)
        alone = known[1:-1] & ~known[:-2] & ~known[2:]  # A band needs two neighbours.
        axes.vlines(places[alone], own.low[alone], own.high[alone], color=colour, alpha=0.3, linewidth=3)
        beyond = places[own.high > top]
        axes.plot(beyond, np.full(len(beyond), top), _ARROW_UP, color=colour, alpha=0.5, **_ON_THE_EDGE)
    axes.set(xlabel=label(groups.column), ylabel=_scale_name(words), ylim=(0, top))
    axes.yaxis.set_major_formatter("{x:,.10g}")
    room = np.diff(places).min(initial=np.inf) / (np.ptp(places) or 1)
    if len(groups) <= _MOST_NAMED and 75 * room > max(map(len, groups.labels)):
        axes.set_xticks(places, list(map(label, groups.labels)))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(9, integer=True, steps=[1, 2, 2.5, 5, 10]))
        axes.xaxis.set_major_formatter("{x:.10g}")
    axes.grid(axis="y", color=_GRID)
    return marks


def _dots(axes: Axes, words: list[Rates], groups: Groups) -> list[Artist]:
    """The groups go by the first word's rate."""
    order, marks, top = np.argsort(-words[0].per_million, kind="stable"), list[Artist](), _top(words)
    for number, (own, colour) in enumerate(zip(words, COLOURS, strict=False)):
        rows = np.arange(len(groups)) + (number - (len(words) - 1) / 2) / (len(words) + 1)
        axes.hlines(rows, own.low[order], own.high[order], color=colour, linewidth=1.2)
        beyond = rows[own.high[order] > top]
        axes.plot(np.full(len(beyond), top), beyond, _ARROW_RIGHT, color=colour, **_ON_THE_EDGE)
        marks += axes.plot(
            own.per_million[order], rows, _MARKERS[number], color=colour, markersize=4.5, **_ON_THE_EDGE
        )
    axes.set_yticks(np.arange(len(groups)), [label(groups.labels[group]) for group in order])
    axes.set(xlabel=_scale_name(words), xlim=(0, top), ylim=(len(groups) - 0.5, -0.5))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color=_GRID)
    return marks


def _top(words: list[Rates]) -> float:
    """The end of the scale. A very wide interval runs off it with an arrow, so as not to flatten all else."""
    highest = max(np.nan_to_num(own.per_million).max() for own in words)
    widest = max(np.nan_to_num(own.high).max() for own in words)
    return float(1.04 * np.clip(widest, highest, _HEADROOM * highest)) or 1.0


def _scale_name(words: list[Rates]) -> str:
    known = np.isfinite(words[0].low)
    if known.all() or not known.any():
        return "per million tokens" + ", with 95% intervals" * bool(known.any())
    return f"per million tokens, with 95% intervals\nfor groups of {FEWEST_DOCUMENTS} documents or more"
