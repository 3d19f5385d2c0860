"""Labels beside their points, where they cover neither each other nor any point."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from dsmcore.figures.picture import GREY, label
from dsmcore.runtime import warn
from dsmcore.values.arrays import Array

# In typographic points. A label beyond the first two rings gets a line to its point.
_RINGS = 4.5, 7, 12, 18, 26, 36, 48, 62
_TURNS = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_DIRECTIONS = np.tile(np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]), (len(_RINGS), 1))
_REACHES = np.repeat(_RINGS, len(_TURNS))
_DOT, _MARGIN = 2.5, np.array([1.5, 0.5])


def place_labels(
    axes: Axes, points: Array, words: Sequence[str], colours: Sequence[str] = (), bold: Sequence[str] = ()
) -> None:
    """Label the points, the bold and the crowded first. Call this last: it fixes the figure's layout."""
    figure = axes.get_figure(root=True)
    assert figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    scale = 72 / figure.dpi
    spots, frame = axes.transData.transform(points) * scale, axes.bbox.get_points() * scale
    taken, left_out = np.hstack([spots - _DOT, spots + _DOT]), []
    crowding = (np.linalg.norm(spots[:, None] - spots, axis=2) < 40).sum(axis=1)
    for i in sorted(range(len(words)), key=lambda i: (words[i] not in bold, -crowding[i])):
        style = {
            "color": colours[i] if colours else "black",
            "weight": "bold" if words[i] in bold else "normal",
        }
        text = axes.annotate(
            label(words[i]), points[i], (0, 0), textcoords="offset points", ha="center", va="center", size=9
        )
        text.update(style)
        half = np.array(text.get_window_extent().size) * scale / 2 + _MARGIN
        offsets = _DIRECTIONS * _REACHES[:, None] + (_DIRECTIONS * 1.5).clip(-1, 1) * half
        boxes = np.hstack([spots[i] + offsets - half, spots[i] + offsets + half])
        if (best := _first_free(boxes, taken, frame)) is None:
            text.remove()
            left_out.append(words[i])
            continue
        text.xyann, taken = offsets[best], np.vstack([taken, boxes[best]])
        if _REACHES[best] > _RINGS[1]:
            ends = axes.transData.inverted().transform(
                np.array([spots[i], spots[i] + _DIRECTIONS[best] * _REACHES[best]]) / scale
            )
            axes.plot(*ends.T, color=GREY, linewidth=0.5, zorder=1, scalex=False, scaley=False)
    if left_out:
        warn(f"{len(left_out)} labels found no room, among them {', '.join(left_out[:5])}. Plot fewer words.")


def _first_free(boxes: Array, taken: Array, frame: Array) -> int | None:
    """Boxes are rows of left, bottom, right and top."""
    inside = ((boxes[:, :2] >= frame[0]) & (boxes[:, 2:] <= frame[1])).all(axis=1)
    clashes = (boxes[:, None, :2] < taken[:, 2:]) & (boxes[:, None, 2:] > taken[:, :2])
    free = np.flatnonzero(inside & ~clashes.all(axis=2).any(axis=1))
    return int(free[0]) if len(free) else None
