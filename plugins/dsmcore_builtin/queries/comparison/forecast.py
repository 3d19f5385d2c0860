"""What a fresh corpus of the same size and kind would say about a word.

Two halves of a corpus share no document, so each is a fresh corpus to the other, but at half the size.
The step from halves to the whole is taken to equal the step from quarters to halves. One word shows that
step too noisily, so it is measured on several words of about the same frequency.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from attrs import frozen
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from dsmcore.stages import Scorer
from dsmcore.toolkit import Array
from dsmcore_builtin.queries.comparison.splits import Agreement

_PEERS = 16
_PRIOR_SPLITS = 2  # A few splits can miss a term's noise, so the typical noise counts as this many more.
_NEARLY = 1e-3  # How close to 0 or 1 a share is taken to be, to give it a finite probit.


@frozen(eq=False)
class Forecast:
    """What a fresh corpus would give: the share of neighbours `kept`, and figures for each term."""

    kept: float
    low: Array
    high: Array
    stays: Array
    present: Array


def forecast(
    own: Scorer,
    splits: Iterable[tuple[int, Iterable[Scorer]]],
    word: str,
    neighbours: Sequence[str],
    others: Sequence[str],
    level: float,
    documents: int,
) -> Forecast:
    """Forecast the neighbours, then the others. A split is its number of parts, 2 or 4, and their models."""
    terms, n = own.space.terms, len(neighbours)
    followed, row = terms.positions([*neighbours, *others]), terms.positions([word])
    words = np.argsort(np.abs(np.arange(len(terms)) - row), kind="stable")[:_PEERS]  # Rows go by frequency.
    halves, quarters = (Agreement(terms, words, followed, n) for _ in range(2))
    for count, parts in splits:
        (halves if count == 2 else quarters).add(parts)
    scores = own.paired(own.space.matrix[row.repeat(len(followed))], own.space.matrix[followed])
    similarities = own.metric.similarity(scores)
    is_neighbour = np.isin(followed, followed[:n])
    low, high = _intervals(similarities, halves, quarters, is_neighbour, n, level, documents)
    step = _probit(_mean(halves.kept)) - _probit(_mean(quarters.kept))
    kept = float(ndtr(_probit(np.nan_to_num(halves.kept[0])) + np.nan_to_num(step)))
    present = np.isfinite(halves.scores).mean(axis=(0, 1))
    return Forecast(kept, low, high, _stays(np.array(halves.near), is_neighbour, n, kept), present)


def _intervals(
    own: Array,
    halves: Agreement,
    quarters: Agreement,
    is_neighbour: Array,
    n: int,
    level: float,
    documents: int,
) -> tuple[Array, Array]:
    """Each term's interval. A neighbour is near partly by luck, so it alone is expected to fall."""
    scores, shrinking = np.array(halves.scores, np.float64), np.sqrt(_ratio(halves.noise, quarters.noise))
    gaps = scores[:, 0] - scores[:, 1]
    squares, splits = np.nansum(gaps**2, axis=0), np.isfinite(gaps).sum(axis=0)

    def noise(typical: float) -> Array:
        return np.asarray(np.sqrt((squares + _PRIOR_SPLITS * typical) / (splits + _PRIOR_SPLITS)))

    reach = stdtrit(splits + _PRIOR_SPLITS, (1 + level) / 2) * noise(halves.noise[0]) * shrinking
    among = noise(_mean(gaps[:, :n] ** 2))
    weights = among / among[:n].mean() if among[:n].mean() > 0 else np.ones(len(own))
    fall = weights * halves.fall[0] * _ratio(halves.fall, quarters.fall)
    below, above = _around_fall(fall, weights * halves.spread[0] * shrinking, level, documents - 1)
    ends = own + np.where(is_neighbour, [below, above], [-reach, reach])
    low, high = np.where(splits > 0, ends.clip(*_bounds(np.append(scores, own))), np.nan)
    return np.minimum(low, own), high


def _around_fall(fall: Array, spread: Array, level: float, freedom: int) -> tuple[Array, Array]:
    """The ends of a t interval for a move, with its tails made uneven if that is needed to reach 0."""
    rising = stdtr(freedom, -fall / np.maximum(spread, np.finfo(np.float32).tiny))
    lower_tail = 1 - level - np.minimum((1 - level) / 2, rising)
    above = spread * stdtrit(freedom, (1 + level) / 2) - fall
    return spread * stdtrit(freedom, lower_tail) - fall, np.maximum(above, 0)


def _bounds(scores: Array) -> tuple[float, float]:
    """The limits that the scores keep to. Most similarities run from -1 or 0 up to 1."""
    floors, ceilings = np.array([0, -1, -np.inf]), np.array([1, np.inf])
    least, most = np.nanmin(scores), np.nanmax(scores)
    floor, ceiling = floors[floors <= least + _NEARLY][0], ceilings[ceilings >= most - _NEARLY][0]
    return min(floor, least), max(ceiling, most)


def _stays(near: Array, is_neighbour: Array, n: int, kept: float) -> Array:
    """Each term's chance of staying. The halves flatter the neighbours, so `kept` sets the level."""
    # A fresh corpus differs from the model by its own noise and the model's: twice the variance of a half.
    firmness = _probit((near.sum(axis=0) + 0.5) / (len(near) + 1)) / np.sqrt(2)
    shift = brentq(lambda by: ndtr(firmness[:n] + by).mean() - kept, -20, 20)
    return np.where(is_neighbour | near.any(axis=0), ndtr(firmness + shift), 0.0)


def _ratio(of_halves: Array, of_quarters: Array) -> float:
    """By what factor twice the text shrinks an error. It is 1 where the parts do not show it."""
    both = np.isfinite(of_halves + of_quarters)
    now, before = of_halves[both].sum(), of_quarters[both].sum()
    return float(now / before) if now < before else 1.0


def _mean(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if known.size else np.nan


def _probit(share: Array | float) -> Array:
    return np.asarray(ndtri(np.clip(share, _NEARLY, 1 - _NEARLY)))
