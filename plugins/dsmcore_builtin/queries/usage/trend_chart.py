"""A chart of words through the periods: panels over one line of time, with the nearest words below."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from dsmcore.toolkit import COLOURS, GREY, Array, Groups, Picture, drawing, label, shown, warn
from dsmcore_builtin.queries.usage.courses import Course

_MARKERS, _DASHES = "osD^vP", ("-", "--", "-.", ":")  # For a page in black and white.
_WIDTH, _PANEL, _MARGINS = 7, 1.7, 1.1
_POINTS_ACROSS = 72 * (_WIDTH - 0.9)
_LARGEST_WORDS, _SMALLEST_WORDS, _LEADING = 9, 6, 1.35
_MOST_MARKED = 40
_HEADROOM = 2
_ARROW_UP, _ARROW_DOWN = "21"


class _Panel(NamedTuple):
    heading: str
    lines: Mapping[str, Array]
    """For each name, the rows of the value and of its interval's two ends."""
    has_key: bool = False
    first_colour: int = 0
    drift: Array | None = None


def trend_chart(courses: Sequence[Course], groups: Groups, title: str, caption: str) -> Picture:
    panels = _panels(courses, groups)
    places = np.arange(len(groups), dtype=float) if groups.places is None else groups.places
    company = [courses[0].company(period) for period in range(len(groups))] if len(courses) == 1 else []
    texts = [
        *title.split(),
        *caption.split(),
        str(groups.column),
        *groups.labels,
        *(word for own in company for word, _ in own),
    ]
    texts += [text for panel in panels for text in (*panel.heading.split(), *panel.lines)]
    with drawing(_WIDTH, 1, texts) as picture:
        ends = _ends(places)
        size = _size_to_fit([[word for word, _ in own] for own in company], places, ends)
        if any(company) and not size:
            warn("The nearest words have no room in the picture. Make fewer periods, or see `trend`.")
        strip = [max(map(len, company)) * size * _LEADING / 72] if size else []
        picture.set_figheight(_MARGINS + _PANEL * len(panels) + sum(strip) + 0.45 * len(strip))
        heights = [_PANEL - 0.45] * len(panels) + strip
        every = picture.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
        picture.suptitle(fill(shown(title), 60), x=0.015, ha="left", weight="bold")
        for axes, panel in zip(every, panels, strict=False):
            _draw(axes, panel, places, joined=groups.places is not None)
        _time(every[len(panels) - 1], groups, places, ends)
        if strip:
            _words(every[-1], company, places, size)
        if any((np.isfinite(own.rate[0]) & np.isnan(own.rate[1])).any() for own in courses):
            caption += " A hollow point has too few for an interval."
        picture.supxlabel(fill(shown(caption), 105), x=0.015, ha="left", size=8.5)
    return picture


def _panels(courses: Sequence[Course], groups: Groups) -> list[_Panel]:
    """One word has its closeness to all the others in one panel. Several have a panel for each of those."""
    one, alone = courses[0], len(courses) == 1
    starts = {groups.labels[own.first] for own in courses if own.first is not None}
    start = label(next(iter(starts))) if len(starts) == 1 else "each word's first period"
    panels = [_Panel("Uses per million tokens", {own.term: own.rate for own in courses}, has_key=not alone)]
    if starts:
        distances = {own.term: own.distance for own in courses}
        panels.append(
            _Panel(f"Distance from the use in {start}", distances, drift=one.drift if alone else None)
        )
    if alone and len(one.toward) > 1:
        return [*panels, _Panel("Closeness to other words", one.toward, has_key=True, first_colour=1)]
    closeness = ((aim, {own.term: own.toward[aim] for own in courses}) for aim in one.toward)
    return panels + [_Panel(f"Closeness to {label(aim)}", lines) for aim, lines in closeness]


def _draw(axes: Axes, panel: _Panel, places: Array, *, joined: bool) -> None:
    bottom, top = _scale(np.array(list(panel.lines.values())))
    marks = []
    for number, figures in enumerate(panel.lines.values()):
        at = places if joined else places + (number - (len(panel.lines) - 1) / 2) / 9
        colour = COLOURS[panel.first_colour + number]
        marks.append(_line(axes, at, figures, number, colour, joined=joined))
        for beyond, end, arrow in (
            (figures[2] > top, top, _ARROW_UP),
            (figures[1] < bottom, bottom, _ARROW_DOWN),
        ):
            axes.scatter(at[beyond], [end] * beyond.sum(), marker=arrow, c=colour, lw=0.8, clip_on=False)
    if panel.has_key:
        _key(axes, marks, list(map(label, panel.lines)))
    if panel.drift is not None and (known := np.isfinite(panel.drift)).any():
        usual = axes.plot(places[known], panel.drift[known], ".:" if joined else "x", color="#666666", ms=4)
        _key(axes, usual, ["drift of a typical word"])
        top = max(top, 1.05 * np.nanmax(panel.drift))
    axes.set_title(panel.heading, fontsize=10, weight="normal", pad=6)
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.set(ylim=(bottom, top), axisbelow=True)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axes.yaxis.set_major_formatter(lambda value, _: f"{round(value, 9):z,.10g}".replace("-", "−"))
    axes.grid(axis="y", color="#e8e8e8")


def _line(axes: Axes, at: Array, figures: Array, number: int, colour: str, *, joined: bool) -> Line2D:
    """Values in a band. One that has no interval is hollow, and stands apart."""
    values, low, high = figures
    known = np.isfinite(low)
    beside = np.pad(known, 1)
    lone = known & ~(joined & (beside[:-2] | beside[2:]))  # A band needs two neighbours.
    if joined:
        axes.fill_between(at, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.vlines(at[lone], low[lone], high[lone], color=colour, alpha=0.3, linewidth=3)
    style: dict[str, Any] = {
        "color": colour,
        "marker": _MARKERS[number],
        "ms": 4,
        "clip_on": False,
        "zorder": 3,
    }
    axes.plot(at, np.where(known, np.nan, values), linestyle="", markerfacecolor="white", **style)
    style["markevery"] = lone.tolist() if joined and len(at) > _MOST_MARKED else None
    dashes = _DASHES[number % len(_DASHES)] if joined else ""
    return axes.plot(at, np.where(known, values, np.nan), linestyle=dashes, linewidth=1.4, **style)[0]


def _key(axes: Axes, marks: Sequence[Line2D], names: Sequence[str]) -> None:
    """A legend to the right of the panel's heading."""
    columns = max(1, min(len(names), 54 // (max(map(len, names)) + 8)))
    axes.legend(
        marks, names, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncols=columns, fontsize=9
    )


def _scale(figures: Array) -> tuple[float, float]:
    """The ends of a scale. A very wide interval runs off it with an arrow, so as not to flatten all else."""
    values, bounds = np.nan_to_num(figures[:, 0]), np.nan_to_num(figures)
    least, most = min(values.min(), 0), max(values.max(), 0)
    room = (_HEADROOM - 1) * (most - least)
    bottom, top = min(max(bounds.min(), least - room / 2), 0), max(min(bounds.max(), most + room), 0)
    return float(1.04 * bottom), float(top + 0.04 * (top - bottom) if top > bottom else 1)


def _ends(places: Array) -> tuple[float, float]:
    """The ends of the line of time, half a usual step beyond the outer periods."""
    half = float(np.median(np.diff(places))) / 2
    return places[0] - half, places[-1] + half


def _time(axes: Axes, groups: Groups, places: Array, ends: tuple[float, float]) -> None:
    """Name the periods if there is room, and otherwise mark round numbers."""
    axes.set(xlim=ends, xlabel=label(groups.column))
    axes.tick_params(labelbottom=True)
    size = _size_to_fit([[name] for name in groups.labels], places, ends)
    if size >= _LARGEST_WORDS - 1 or groups.places is None:
        axes.set_xticks(places, list(map(label, groups.labels)))
        axes.tick_params("x", labelsize=size or _SMALLEST_WORDS + 1, labelrotation=0 if size else 90)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 2.5, 5, 10]))
        axes.xaxis.set_major_formatter("{x:.10g}")


def _size_to_fit(columns: Sequence[Sequence[str]], places: Array, ends: tuple[float, float]) -> float:
    """The size of type at which columns of words under the periods keep apart. 0 if that is too small."""
    if not any(columns):
        return 0
    font, at = FontProperties(size=100), places[[bool(column) for column in columns]]
    widths = [
        max(text_to_path.get_text_width_height_descent(label(word), font, False)[0] for word in column) / 100
        for column in filter(None, columns)
    ]
    gaps = np.diff([ends[0], *at, ends[1]]) / (ends[1] - ends[0]) * _POINTS_ACROSS
    gaps[[0, -1]] += 8  # The outer words may reach into the margins.
    size = float(np.min(gaps / (np.convolve(widths, [0.5, 0.5]) * 1.05 + 0.5)))
    return min(size, _LARGEST_WORDS) if size >= _SMALLEST_WORDS else 0


def _words(axes: Axes, company: Sequence[Sequence[tuple[str, bool]]], places: Array, size: float) -> None:
    unclear = not all(clear for own in company for _, clear in own)
    heading = "Nearest words" + " (in grey if that may be chance)" * unclear
    axes.set_title(heading, fontsize=10, weight="normal", pad=6)
    axes.set_axis_off()
    axes.set_ylim(max(map(len, company)) - 0.5, -0.5)
    for place, own in zip(places, company, strict=True):
        for row, (word, clear) in enumerate(own):
            colour = "black" if clear else GREY
            axes.text(place, row, label(word), size=size, color=colour, ha="center", va="center")
