"""A matplotlib figure that needs no window, and draws every word as it is spelled."""

import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from dsmcore.errors import DsmError
from dsmcore.io.figures.fonts import families_for
from dsmcore.io.inputs import gathering, inputs
from dsmcore.io.outputs import drafted
from dsmcore.results import Table, shown

COLOURS = (
    "#1f6fb2",
    "#d1560f",
    "#17875f",
    "#a8438f",
    "#8a6d00",
    "#5b4fc4",
    "#c22f45",
    "#128c9c",
    "#6b4a2f",
    "#555555",
)
"""The colours of a picture's series, in order."""
GREY = "#8c8c8c"
"""The colour of axes, and of whatever should stand back."""

_IMAGES = ".png", ".svg", ".pdf"
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_LONGEST_LABEL = 40
_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlepad": 10,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "font.size": 10,
    "legend.frameon": False,
}


class Picture(Figure):
    """A matplotlib figure that needs no window, and can `save` itself.

    `table` holds the numbers that were drawn. `writers` adds formats other than images, by suffix.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        FigureCanvasAgg(self)
        self.table = Table((), ())
        self.writers: dict[str, Callable[[Path], object]] = {}
        self._inputs = inputs()

    def save(self, path: str | os.PathLike[str], dpi: int = 150) -> None:
        """Write the picture to a `path` that ends in .png, .svg or .pdf, or its `table` to .csv or .tsv."""
        self.write(path, dpi, named=True)

    def write(self, path: str | os.PathLike[str], dpi: int, *, named: bool) -> None:
        """As `save`, but a path that the user has not `named` must be free."""
        suffix = Path(path).suffix.lower()
        if suffix not in (known := [*_IMAGES, *_SEPARATORS, *self.writers]):
            raise DsmError(f"Cannot tell what to write to {path}. End its name in one of {', '.join(known)}.")
        if suffix in _SEPARATORS and suffix not in self.writers and not self.table.columns:
            raise DsmError(f"This picture has no table of numbers to write to {path}.")
        with gathering(self._inputs), drafted(path, named=named) as draft:
            if suffix in self.writers:
                self.writers[suffix](draft)
            elif suffix in _SEPARATORS:
                draft.write_bytes(self.table.to_csv(_SEPARATORS[suffix]).encode())
            else:  # In memory, since matplotlib cannot close a PDF file that it failed to write.
                self.savefig(image := io.BytesIO(), format=suffix[1:], dpi=dpi)
                draft.write_bytes(image.getvalue())

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """As in matplotlib, but without a warning for each letter that the fonts lack."""
        with _one_font_warning():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


@contextmanager
def drawing(width: float, height: float, words: Iterable[str] = ()) -> Iterator[Picture]:
    """A new picture of so many inches, with fonts for `words`. The user's own settings return afterwards."""
    with rc_context(_STYLE | {"font.family": families_for(map(label, words))}), _one_font_warning():
        yield Picture(figsize=(width, height), layout="constrained")


def label(word: object) -> str:
    """A word on one short line."""
    text = shown(word).replace("\n", "\\n")
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


@contextmanager
def _one_font_warning() -> Iterator[None]:
    """`families_for` has warned once, where matplotlib would for every letter."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield
