"""Labels beside their points, where they cover neither each other nor any point."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from dsmcore.toolkit import GREY, Array, label, warn

# Lengths are in typographic points, and a box is its left, bottom, right and top.
_BESIDE, _WITH_LINE = (3.5,), (9, 14, 20, 28, 38, 50, 64, 82, 104)
_TURNS = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_DIRECTIONS = np.tile(np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]), (len(_BESIDE + _WITH_LINE), 1))
_REACHES = np.repeat(_BESIDE + _WITH_LINE, len(_TURNS))
_STEPS = _DIRECTIONS * _REACHES[:, None]
_PATHS = _STEPS[:, None] * np.linspace(0.2, 0.9, 16)[:, None]
_DOT, _MARGIN, _CLEARLY_FURTHER = 2.4, np.array([1.5, 0.5]), 2


def place_labels(
    axes: Axes, points: Array, words: Sequence[str], colours: Sequence[str], bold: Sequence[str] = ()
) -> None:
    """Label the points, the bold and the crowded first. Call this last: it fixes the figure's layout.

    Points beyond the last word get no label, and are covered only where there is no other room.
    """
    figure = axes.figure.figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    scale = 72 / figure.dpi
    spots = axes.transData.transform(points) * scale
    page = _Page(spots[: len(words)], spots[len(words) :], axes.bbox.get_points() * scale)
    crowding, left_out = (np.linalg.norm(page.spots[:, None] - page.spots, axis=2) < 40).sum(axis=1), []
    for i in sorted(range(len(words)), key=lambda i: (words[i] not in bold, -crowding[i])):
        text = axes.annotate(label(words[i]), points[i], (0, 0), textcoords="offset points", size=9)
        text.set(color=colours[i], weight="bold" if words[i] in bold else "normal", ha="center", va="center")
        if (place := page.claim(i, np.array(text.get_window_extent().size) * scale)) is None:
            text.remove()
            left_out.append(words[i])
            continue
        (right, up), line = place
        text.xyann = right, up
        if line is not None:
            ends = axes.transData.inverted().transform(line / scale)
            axes.plot(*ends.T, color=GREY, linewidth=0.5, zorder=1, scalex=False, scaley=False)
    if left_out:
        warn(f"No room for {len(left_out)} of the labels ({', '.join(left_out[:5])}). Plot fewer words.")


class _Page:
    """Keeps track of where the points, the labels and their lines are."""

    def __init__(self, spots: Array, unlabelled: Array, frame: Array) -> None:
        self.spots, self.frame = spots, frame
        self.labels, self.better_uncovered = np.zeros((0, 4)), _around(unlabelled, _DOT)

    def claim(self, point: int, size: Array) -> tuple[Array, Array | None] | None:
        """A label's offset, and the ends of its line if it needs one. None if there is no room."""
        spot, half = self.spots[point], size / 2 + _MARGIN
        offsets = _STEPS + (_DIRECTIONS * 1.5).clip(-1, 1) * half
        boxes, paths = _around(spot + offsets, half), spot + _PATHS
        others = np.delete(self.spots, point, axis=0)
        free = ((boxes[:, :2] >= self.frame[0]) & (boxes[:, 2:] <= self.frame[1])).all(axis=1)
        free &= ~_touch(boxes, np.vstack([self.labels, _around(others, _DOT)]))
        if not free.any():
            return None
        beside = np.isin(_REACHES, _BESIDE)
        ambiguous = _touch(boxes, _around(others, _BESIDE[0] + _CLEARLY_FURTHER))
        apart = others[abs(others - spot).max(axis=1) > _DOT]
        in_the_way = np.vstack([self.labels, _around(apart, _DOT)])
        crosses = _touch(_around(paths.reshape(-1, 2), 0), in_the_way).reshape(len(boxes), -1).any(axis=1)
        faults = (1 + beside) * ambiguous + (crosses & ~beside) + _touch(boxes, self.better_uncovered)
        best = np.flatnonzero(free)[np.argmin(faults[free])]
        self.labels = np.vstack([self.labels, boxes[best]])
        if beside[best]:
            return offsets[best], None
        self.better_uncovered = np.vstack([self.better_uncovered, _around(paths[best], 0.5)])
        return offsets[best], np.array([spot, spot + _STEPS[best]])


def _around(centres: Array, half: Array | float) -> Array:
    return np.hstack([centres - half, centres + half])


def _touch(boxes: Array, others: Array) -> Array:
    """For each box, whether it overlaps any of the others."""
    near = (others[:, 2:] > boxes[:, :2].min(axis=0)) & (others[:, :2] < boxes[:, 2:].max(axis=0))
    others = others[near.all(axis=1)]
    clashes = (boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])
    return np.asarray(clashes.all(axis=2).any(axis=1))
