"""What each parameter of a sweep does to the score."""

import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from dsmcore.errors import InputError
from dsmcore.io.decoding import read_lines
from dsmcore.io.figures.picture import GREY, Picture, drawing, label
from dsmcore.io.inputs import sparing_inputs
from dsmcore.results import Table, jsonable

_COLUMNS = "parameter", "value", "tuning", "held_out"
_ACROSS = 3


@sparing_inputs
def plot_sweep(sweep: Mapping[str, Any] | str | os.PathLike[str]) -> Picture:
    """Return a picture of a sweep's scores, with a panel for each parameter, strongest first.

    `sweep` is what `sweep` returned, or a file from `dsm sweep --json`.
    """
    effects, ranking = _tables(jsonable(sweep)) if isinstance(sweep, Mapping) else _read(Path(sweep))
    names = list(dict.fromkeys(effects.column("parameter")))
    across, down = min(len(names), _ACROSS), math.ceil(len(names) / _ACROSS)
    with drawing(max(6, 3.2 * across), 1 + 3 * down, [*names, *map(str, effects.column("value"))]) as picture:
        for number, name in enumerate(names, 1):
            axes = picture.add_subplot(down, across, number, sharey=picture.axes[0] if number > 1 else None)
            _panel(axes, name, [row[1:] for row in effects if row[0] == name], ranking)
        picture.supylabel("score", size=10)
        picture.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, fontsize=9)
    picture.table = effects
    return picture


def _panel(axes: Axes, name: str, means: list[tuple[Any, ...]], ranking: list[dict[str, Any]]) -> None:
    values, tuning, held_out = zip(*means, strict=True)
    places = [values.index(setting[name]) for setting in ranking]
    scores = [setting["tuning"] for setting in ranking]
    axes.scatter(places, scores, s=10, color=GREY, alpha=0.5, label="one setting, tuning half")
    line = "-" if all(isinstance(value, int | float) for value in values) else ""
    axes.plot(tuning, marker="o", linestyle=line, label="mean, tuning half")
    axes.plot(held_out, marker="s", linestyle=line, label="mean, held-out half")
    ticks = [label(str(value)) for value in values]
    crowded = max(map(len, ticks)) * len(ticks) > 30
    axes.set_xticks(range(len(ticks)), ticks, rotation=35 * crowded, ha="right" if crowded else "center")
    axes.set_xlim(-0.4, len(ticks) - 0.6)
    axes.set_title(label(name), size=10)
    axes.grid(axis="y", color="#eeeeee")


def _tables(result: Any) -> tuple[Table, list[dict[str, Any]]]:
    effects = Table(_COLUMNS, ([row[name] for name in _COLUMNS] for row in result["effects"]), "Effects")
    needed = "tuning", effects[0][0], *effects.column("parameter")
    return effects, [{name: setting[name] for name in needed} for setting in result["ranking"]]


def _read(path: Path) -> tuple[Table, list[dict[str, Any]]]:
    try:
        return _tables(json.loads("".join(line for _, line in read_lines(path))))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        advice = "Write one with `dsm sweep SPEC --json > FILE`."
        raise InputError(path, None, f"this is not the result of a sweep. {advice}") from error
