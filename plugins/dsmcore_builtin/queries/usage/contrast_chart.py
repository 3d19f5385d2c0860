"""A chart of effects with their intervals, a word to a row, beside what each group leans toward."""

from collections.abc import Sequence
from textwrap import fill, wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from dsmcore import Table
from dsmcore.toolkit import COLOURS, GREY, Picture, drawing, label, shown
from dsmcore_builtin.shared.usage.difference import LEVEL

_LEANS = "leans_"
_MOST_GROUPS = 3
_WIDTH, _ROW, _MARGINS = 7, 0.36, 2.15
_LETTERS_ACROSS = 56


def contrast_chart(table: Table, title: str, caption: str) -> Picture:
    """Draw `contrast`'s table of words, with a column `leans_GROUP` for each group."""
    rows = table.to_json()
    sides = [name for name in table.columns if name.startswith(_LEANS) and any(table.column(name))]
    sides = sides if len(sides) <= _MOST_GROUPS else []
    leaning = [word for side in sides for words in table.column(side) for word in words]
    texts = [*title.split(), *caption.split(), *table.column("term"), *sides, *leaning]
    title = fill(shown(title), 60)
    with drawing(_WIDTH, _MARGINS + _ROW * len(rows) + 0.2 * title.count("\n"), texts) as picture:
        picture.suptitle(title, x=0.015, ha="left", weight="bold")
        widths = [1, *(1.4 / len(sides) for _ in sides)]
        effects, *others = picture.subplots(1, len(widths), squeeze=False, width_ratios=widths)[0]
        clear, meaning = _clear(rows)
        _effects(effects, rows, clear, meaning)
        for axes, side in zip(others, sides, strict=True):
            _leanings(
                axes, side.removeprefix(_LEANS), table.column(side), clear, _LETTERS_ACROSS // len(sides)
            )
        for axes in effects, *others:
            axes.set_ylim(len(rows) - 0.5, -0.5)
            for row in range(0, len(rows), 2):
                axes.axhspan(row - 0.5, row + 0.5, color="#f4f4f4", linewidth=0, zorder=0)
        marks, names = effects.get_legend_handles_labels()
        below: dict[str, Any] = {
            "loc": "outside lower center",
            "ncols": 3,
            "fontsize": 9,
            "title_fontsize": 9,
        }
        picture.legend(marks, names, title=fill(shown(caption), 95), **below)
    return picture


def _clear(rows: Sequence[dict[str, Any]]) -> tuple[list[bool], tuple[str, str]]:
    """Which words pass the test, and what it is to pass and to fail."""
    if "exceeds" in rows[0]:
        return [row["exceeds"] for row in rows], ("clearly beyond the drift", "not clearly beyond it")
    passed = [row["q"] is not None and row["q"] < LEVEL for row in rows]
    return passed, (f"differs, at q < {LEVEL}", "no clear difference")


def _effects(axes: Axes, rows: Sequence[dict[str, Any]], clear: list[bool], meaning: tuple[str, str]) -> None:
    effect, low, high, drift = np.array(
        [[row[name] for row in rows] for name in ("effect", "low", "high", "drift")], float
    )
    at, known, colour = np.arange(len(rows)), np.isfinite(effect), COLOURS[0]
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.hlines(at[known], low[known], high[known], color=colour, linewidth=1.4)
    for chosen, face, name in zip(
        (known & clear, known & ~np.array(clear)), (colour, "white"), meaning, strict=True
    ):
        if chosen.any():
            axes.plot(effect[chosen], at[chosen], "o", color=colour, mfc=face, ms=5.5, label=name, zorder=3)
    if np.isfinite(drift).any():
        axes.plot(drift, at, "|", color="#444444", markersize=10, label="drift of a typical word")
    for row in at[~known]:
        axes.annotate(
            "too few uses", (0, row), (5, 0), textcoords="offset points", va="center", size=8, c=GREY
        )
    axes.set_yticks(at, [label(row["term"]) for row in rows])
    axes.set_xlabel("difference in use")
    axes.set_xlim(min(axes.get_xlim()[0], -0.02) if known.any() else -0.02, None if known.any() else 1)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _leanings(axes: Axes, group: str, words: Sequence[list[str]], clear: list[bool], letters: int) -> None:
    """A group's words for each row, on two lines at most. They are grey where the test has not passed."""
    axes.set_title(fill(label(group), letters - 4) + "\nleans toward", fontsize=9, pad=5)
    axes.set_axis_off()
    for row, (own, passed) in enumerate(zip(words, clear, strict=True)):
        lines = wrap(", ".join(map(label, own)), letters, break_on_hyphens=False)[:2]
        text = "\n".join(lines).removesuffix(",")
        axes.text(0.02, row, text, size=7.5, va="center", color="black" if passed else GREY, in_layout=False)
