"""Extending rated scales, such as valence, to a model's whole vocabulary."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError, InputError
from dsmcore.toolkit import MISSING, Array, Columns, Row, dense, lookup, only_for, tracked, warn
from dsmcore_builtin.queries.needs import is_dense
from dsmcore_builtin.queries.options import EncodingOption, at_least
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.shared.arguments import as_list
from dsmcore_builtin.shared.sums import ratio
from dsmcore_builtin.shared.totals import ends_in_total

_FEWEST, _EXAMPLES, _COMMON = 20, 6, 10_000
_MOST = 20_000  # The kernel of so many words takes 1.6 GB.
_WORDS = "word", "term", "description", "lemma", "stimulus"
_WARRINER = {"valence": "V.Mean.Sum", "arousal": "A.Mean.Sum", "dominance": "D.Mean.Sum"}


class Norms(Report):
    """Rated scales, learned from some words and estimated for all."""

    rated_words: int
    """How many words the file rates."""
    scales: Table
    """How well each scale is predicted, with examples from both ends."""
    estimates: Table
    """A row for every word of the model. It is too long to be shown with the rest."""


@only_for(is_dense)
def norms(
    model: Model,
    file: Path,
    *,
    scale: Annotated[list[str] | None, "A column of ratings, by name or number. By default, all."] = None,
    output: Annotated[Path | None, "Write every word's estimates to this CSV file."] = None,
    folds: Annotated[int, "The folds of the cross-validation."] = 10,
    seed: Annotated[int, "Decides the folds."] = 0,
    encoding: EncodingOption = None,
) -> Norms:
    """Learn rated scales, such as valence, from a table of words, and estimate them for every word."""
    from dsmcore_builtin.shared.correlation import pearson, spearman

    at_least(2, folds=folds)
    at_least(0, seed=seed)
    if model.space.is_sparse:
        advice = "Use a dense model, such as the preset `ppmi-svd`."
        raise DsmError(f"{model.name!r} has sparse vectors. {advice}")
    check_output(output)
    words, columns = read_ratings(Path(file), as_list(scale), encoding)
    rated = _by_row(model, words, columns)
    held_out, estimates = _learned(model, rated, folds, seed)

    def row(name: str) -> tuple[Any, ...]:
        known = ~np.isnan(rated[name])
        pair = rated[name][known], held_out[name][known]
        unrated = np.flatnonzero(~known[:_COMMON])
        ranked = list(model.terms.take(unrated[np.argsort(estimates[name][unrated], kind="stable")]))
        ends = ranked[:_EXAMPLES], ranked[::-1][:_EXAMPLES]
        return name, known.sum(), pearson(*pair), spearman(*pair), *ends

    scales = Table(("scale", "words", "pearson", "spearman", "lowest", "highest"), map(row, rated))
    notes = [f"Correlations are of {folds}-fold cross-validation. The examples are common, unrated words."]
    if max(scales.column("words")) > _MOST:
        notes.append(f"A scale is learned from at most {_MOST:,} words, drawn by the seed.")
    report = Norms(f"Norms from {Path(file).name}", {"rated_words": len(words), "scales": scales}, notes)
    given = {f"{name}_rated": np.where(np.isnan(own), np.array(None), own) for name, own in rated.items()}
    table = {"word": model.terms, **{name: own.round(4) for name, own in estimates.items()}, **given}
    report.estimates = written(Table(list(table), zip(*table.values(), strict=True)), output)
    return report


def _by_row(model: Model, words: Sequence[str], columns: dict[str, Array]) -> dict[str, Array]:
    """Each term's rating, or NaN. Words that share a term share their mean, so no fold gives another away."""
    found = map(lookup(model).matcher.row, words)
    rows, rated = np.array([-1 if row is None else row for row in found]), {}
    for name, ratings in columns.items():
        known = (rows >= 0) & ~np.isnan(ratings)
        times = np.bincount(rows[known], minlength=len(model))
        sums = np.bincount(rows[known], ratings[known], len(model))
        rated[name] = np.where(times > 0, ratio(sums, times), np.nan)
        if np.count_nonzero(times) < _FEWEST:
            has = f"{model.name!r} has {np.count_nonzero(times):,} of the words rated on {name!r}"
            raise DsmError(f"{has}. It takes at least {_FEWEST}.")
        if np.ptp(ratings[known]) == 0:
            advice = "Choose other columns as `scale` (--scale)."
            raise DsmError(f"All the ratings under {name!r} are equal. {advice}")
    return rated


def _learned(
    model: Model, rated: dict[str, Array], folds: int, seed: int
) -> tuple[dict[str, Array], dict[str, Array]]:
    """For each scale: the estimates made without a word's own fold, and those from all the ratings."""
    from dsmcore_builtin.shared.linalg.regression import KernelRegression

    alike, held_out, estimates = defaultdict[bytes, list[str]](list), dict[str, Array](), dict[str, Array]()
    for name, ratings in rated.items():
        alike[np.isnan(ratings).tobytes()].append(name)
    vectors = dense(model.vectors)  # `norms` has refused sparse ones.
    for names in alike.values():
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(rated[names[0]])))[:_MOST]
        ratings = np.column_stack([rated[name][rows] for name in names])
        regression, fold_of = KernelRegression(vectors[rows], ratings), np.arange(len(rows)) % folds
        every = regression.estimates(vectors)
        guesses = every.copy()  # A word past the sample is held out already.
        for fold in tracked(np.unique(fold_of), folds):
            guesses[rows[fold_of == fold]] = regression.held_out(fold_of == fold)
        held_out |= dict(zip(names, guesses.T, strict=True))
        estimates |= dict(zip(names, every.T, strict=True))
    return held_out, {name: estimates[name] for name in rated}


def read_ratings(
    path: Path, scales: Sequence[str], encoding: str | None
) -> tuple[list[str], dict[str, Array]]:
    """The words, and for each scale their ratings, which are NaN where the file has none."""
    table = Columns(path, encoding, 2, _WORDS)
    sheet, words = table.sheet, table.cells(table.claim(table.named(*_WORDS), "the words"))
    known = {name: column for name, own in _WARRINER.items() if (column := sheet.find(own)) is not None}
    chosen = {name: known[name.lower()] if name.lower() in known else sheet.column(name) for name in scales}
    chosen = chosen or known or {table.name(column): column for column in table.free(numeric=True)}
    if not chosen:
        raise InputError(path, None, "there is no column of ratings.")

    def rating(row: Row, column: int) -> float:
        return np.nan if row.cells[column].lower() in MISSING else sheet.number(row, column)

    ratings = np.column_stack([[rating(row, column) for row in table.rows] for column in chosen.values()])
    if ends_in_total(words, ratings):
        warn(f"{path}: the row {words[-1]!r} is the sum of the others, and is left out.")
        words, ratings = words[:-1], ratings[:-1]
    return words, dict(zip(chosen, ratings.T, strict=True))
