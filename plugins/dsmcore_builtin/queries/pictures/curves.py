"""Pictures of a whole model: its singular values, and its agreement with people."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from dsmcore import Evaluation, Table
from dsmcore.toolkit import COLOURS, Array, Picture, drawing
from dsmcore_builtin.queries.pictures.labels import place_labels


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
        axes.scatter(
            points[len(pairs) :, 0],
            points[len(pairs) :, 1],
            s=14,
            alpha=float(np.clip(12 / np.sqrt(len(points)), 0.25, 0.8)),
            linewidths=0,
        )
        axes.scatter(points[: len(pairs), 0], points[: len(pairs), 1], s=16, color=COLOURS[1])
        axes.margins(0.08, 0.15)
        place_labels(axes, points, pairs, [COLOURS[1]] * len(pairs))
    picture.table = items
    return picture
