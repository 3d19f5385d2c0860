"""The word embedding association test, on a model's vectors or on the uses in groups of documents."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from math import comb
from pathlib import Path
from typing import TypeAlias

import numpy as np
from attrs import evolve

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, lookup, one_blas_thread
from dsmcore_builtin.queries.options import ByOption, CutOption, EveryOption, WhereOption
from dsmcore_builtin.queries.usage.gauges import UsesOption, plain_study, type_of
from dsmcore_builtin.queries.usage.studies import ClusterOption, VectorsOption, study_notes
from dsmcore_builtin.queries.usage.tables import GAP_NOTE, GAPS, headings_of, with_gaps, without
from dsmcore_builtin.queries.words.groups import similarities_between
from dsmcore_builtin.queries.words.vectors import listed
from dsmcore_builtin.shared.association import association
from dsmcore_builtin.shared.text.occurrences import finder
from dsmcore_builtin.shared.usage.closeness import Gauge, Scores
from dsmcore_builtin.shared.usage.design import FEWEST
from dsmcore_builtin.shared.usage.difference import LEVEL
from dsmcore_builtin.shared.usage.study import Study
from dsmcore_builtin.shared.word_lists import read_words, some

Words: TypeAlias = str | Path | Sequence[str]
_Lists: TypeAlias = dict[str, list[str]]
_FEWEST_WORDS = {"x": 2, "y": 2, "a": 1, "b": 1}
_FILES = ".txt", ".csv", ".tsv", ".xlsx"
_ROUNDING = 1e-6
_KEY = (
    "An effect above 0 puts x nearer to a, and y to b. Its 95% interval and the one-sided p are for the "
    "choice of the words in x and y, not for the sample of documents."
)


class Weat(Report):
    """Whether the words `x` lean more to `a`, and less to `b`, than the words `y` do."""

    effect: float
    """The difference of the two lists' mean scores, in standard deviations of all their words."""
    low: float
    """The lower end of the effect's 95% interval, for other such words in `x` and `y`."""
    high: float
    """The upper end."""
    p: float
    """The chance of so large an effect if the words were dealt to `x` and `y` by lot."""
    groups: Table | None
    """For each `group`, the mean `score` of `x` less that of `y`, with `low` and `high` for the sample of
    documents; its `gap` from the first group, with `gap_low` and `gap_high`; and the group's own `effect`
    and `p`. None for a test of the model's vectors."""
    words: Table
    """Each `term` of `x` and `y`, its `list` and its `score`: mean cosine with `a`, less that with `b`."""


def weat(
    model: Model,
    x: Words,
    y: Words,
    a: Words,
    b: Words,
    *,
    uses: UsesOption = False,
    by: ByOption = None,
    cut: CutOption = (),
    every: EveryOption = None,
    where: WhereOption = None,
    cluster: ClusterOption = None,
    vectors: VectorsOption = None,
) -> Weat:
    """Test whether the words X are nearer to A, and the words Y to B (the word embedding association test).

    Each list is a file with a word on each line, or words joined by commas. With `uses`, `by`, `where`,
    `cluster` or `vectors`, the words of X and Y are measured by their uses in the text.
    """
    lists = {name: _read(model, given) for name, given in zip("xyab", (x, y, a, b), strict=True)}
    notes: list[str] = []
    if uses or by or cut or every is not None or where or cluster or vectors is not None:
        groups = Groups.of(finder(model).corpus, where, by, cut, every)
        terms, scores, table = _of_uses(model, plain_study(model, groups, cluster, vectors), lists, notes)
    else:
        (terms, scores), table = _of_vectors(model, lists, notes), None
    if np.ptp(scores) < _ROUNDING:
        raise DsmError("All the words of x and y have the same score, so there is no effect to measure.")
    if (deals := comb(len(scores), len(terms["x"]))) <= 1 / LEVEL:
        notes.append(f"With so few words, p cannot fall below {1 / deals:.2g}. Add words to x and y.")
    figures = association(scores[: len(terms["x"])], scores[len(terms["x"]) :])._asdict()
    members = [(term, name) for name in "xy" for term in terms[name]]
    rows = sorted(((*own, score) for own, score in zip(members, scores, strict=True)), key=lambda r: -r[2])
    parts = {**figures, "groups": table, "words": Table(("term", "list", "score"), rows)}
    title = "{x} and {y} words, by {a} and {b}".format_map({name: len(own) for name, own in terms.items()})
    return Weat(f"Association of {title}", parts, [_KEY, *notes])


def _read(model: Model, given: Words) -> list[str]:
    """A text is a word of the model, or else a file's name, or else words joined by commas."""
    if isinstance(given, str) and given not in model and _names_a_file(given):
        given = Path(given)
    return read_words(given.expanduser()) if isinstance(given, Path) else listed(model, given)


def _names_a_file(text: str) -> bool:
    try:
        return text.lower().endswith(_FILES) or Path(text).expanduser().is_file()
    except (OSError, RuntimeError):  # A long list is too long for a name, and `~word` is nobody's home.
        return False


def _matched(lists: _Lists, term_for: Callable[[str, str], str | None], notes: list[str]) -> _Lists:
    """The terms of each list, each once. `term_for` takes a word and its list's name."""
    terms = {}
    for name, words in lists.items():
        found = {word: term_for(word, name) for word in words}
        terms[name] = list(dict.fromkeys(filter(None, found.values())))
        missing = ", ".join(word for word, term in found.items() if term is None)
        if len(terms[name]) < _FEWEST_WORDS[name]:
            problem = (
                f"The list {name} needs {_FEWEST_WORDS[name]} or more words, and has {len(terms[name])}."
            )
            raise DsmError(problem + f" The model lacks: {missing}." * bool(missing))
        if missing:
            notes.append(f"Left out of {name}, as the model lacks them: {missing}.")
    for first, second in "xy", "ab":
        if shared := [term for term in terms[first] if term in terms[second]]:
            raise DsmError(f"The lists {first} and {second} both have {some(shared)}. Keep each in one.")
    if shared := [term for term in terms["x"] + terms["y"] if term in terms["a"] + terms["b"]]:
        notes.append(f"Measured against themselves, as a or b has them too: {some(shared)}.")
    return terms


def _of_vectors(model: Model, lists: _Lists, notes: list[str]) -> tuple[_Lists, Array]:
    words = lookup(model)

    def term_for(word: str, _: str) -> str | None:
        row = words.matcher.row(word)
        return model.terms[row] if row is not None and words.scorer("cosine").comparable[row] else None

    terms = _matched(lists, term_for, notes)
    targets = words.placed(terms["x"] + terms["y"], "cosine")
    a, b = (
        similarities_between(model, targets, words.placed(terms[end], "cosine"), "cosine") for end in "ab"
    )
    return terms, a.mean(axis=1, dtype=float) - b.mean(axis=1, dtype=float)


def _of_uses(model: Model, study: Study, lists: _Lists, notes: list[str]) -> tuple[_Lists, Array, Table]:
    """The terms that were used, their scores in all the chosen documents, and the table of groups."""
    uses, design = study.uses, study.design

    def term_for(word: str, name: str) -> str | None:
        found = type_of(model, word)
        return None if found is None or (name in "ab" and uses.rows[found] < 0) else uses.types[found]

    terms = _matched(lists, term_for, notes)
    a, b = (uses.words[uses.rows[uses.types.positions(terms[end])]].mean(axis=0) for end in "ab")
    targets = terms["x"] + terms["y"]
    types, in_x = uses.types.positions(targets), np.arange(len(targets)) < len(terms["x"])
    scores = _scores(study, types, a - b)
    kept = _common_ground(np.isfinite([own.values[:, 0] for own in scores]), in_x, design.unit)
    if not kept.all():
        rare = ", ".join(compress(targets, ~kept))
        notes.append(f"Left out, as fewer than {FEWEST} {design.unit} of some group use them: {rare}.")
    terms |= {"x": list(compress(targets, kept & in_x)), "y": list(compress(targets, kept & ~in_x))}
    table = _by_group(study, list(compress(scores, kept)), in_x[kept])
    whole = evolve(study, design=evolve(design, labels=("all",), groups=design.groups.clip(max=0)))
    pooled = _scores(whole, types[kept], a - b)
    notes += study_notes(study)
    return terms, np.array([own.values[0, 0] for own in pooled]), table


def _scores(study: Study, types: Array, direction: Array) -> list[Scores]:
    return study.each(types, partial(Gauge(study).mean, directions=direction[None]))


def _common_ground(known: Array, in_x: Array, unit: str) -> Array:
    """Which words to keep, so that all groups are measured by the same words.

    A group that lacks over half of a list is given up, and then each word that another group lacks.
    """
    lists = known[in_x], known[~in_x]
    groups = np.logical_and(*(own.sum(axis=0) >= max(own.any(axis=1).sum() / 2, 2) for own in lists))
    words = np.asarray(known[:, groups].all(axis=1))
    if not groups.any() or min(words[in_x].sum(), words[~in_x].sum()) < 2:
        problem = f"x and y each need 2 words that {FEWEST} or more {unit} use in every group."
        raise DsmError(f"{problem} Name commoner words, or make larger groups with `cut` or `every`.")
    return words


def _by_group(study: Study, scores: list[Scores], in_x: Array) -> Table:
    with one_blas_thread():
        apart = Scores.sum(scores, np.where(in_x, 1 / in_x.sum(), -1 / (~in_x).sum()))
    labels, values = study.design.labels, np.array([own.values[:, 0] for own in scores]).T
    measured, rows = np.isfinite(values).all(axis=1), []
    for name, own, figures, is_measured in zip(labels, values, with_gaps(apart), measured, strict=True):
        test = association(own[in_x], own[~in_x]) if is_measured else None
        rows.append((name, *figures, test and test.effect, test and test.p))
    notes = [f"score is x's less y's. Low to high is the 95% interval for other such {study.design.unit}."]
    notes += [GAP_NOTE] * (len(labels) > 1)
    if not measured.all():
        notes.append(f"Too few of the words are used in {some(list(compress(labels, ~measured)))}.")
    columns = "group", "score", "low", "high", *GAPS, "effect", "p"
    decimals = dict.fromkeys(columns[:-2], 3) | {"effect": 2}
    table = Table(columns, rows, "", notes, headings=headings_of(columns), decimals=decimals)
    return table if len(labels) > 1 else without(table, *GAPS)
