"""Questions for a language model."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, only_for
from dsmcore_builtin.queries.families.language_models import (
    language_learner,
    language_model,
    ngrams_of,
    read,
    read_files,
)
from dsmcore_builtin.queries.needs import learned_by
from dsmcore_builtin.queries.options import CountOption, at_least
from dsmcore_builtin.shared.language.ngrams import LanguageModel, Ngrams, Smoothing
from dsmcore_builtin.shared.language.text import START, Stream, Text
from dsmcore_builtin.shared.sums import largest

_Missing = Annotated[Literal["score", "skip"], "Score a word that the model lacks as <unk>, or leave it out."]
_Encoding = Annotated[str | None, "How the file's bytes spell text.  [default: as the corpus's do]"]
_ANY_WORD = " Xq"  # With a capital, as after the end of a sentence.
_MOST_WORDS = 100_000
_RANGE_OF_K = -7, 2  # Powers of ten.


class Probability(Report):
    """How likely a language model finds a text."""

    probability: float
    """The probability of the whole text."""
    log2_probability: float
    """Its logarithm to base 2, which stays exact for a long text."""
    words: Table
    """The probability of each word after those before it."""


@only_for(language_learner)
def probability(model: Model, text: str) -> Probability:
    """Give the probability of a sentence, and of each of its words."""
    stream = _stream(language := language_model(model), read(model, [text]), repr(text[:80]))
    symbols, chances = _scored(language, stream, "score")
    with np.errstate(divide="ignore"):
        parts = {"probability": chances.prod(), "log2_probability": np.log2(chances).sum()}
    words = Table(("term", "probability"), zip(language.symbols.take(symbols), chances, strict=True))
    return Probability(f"Probability under {model.name}", {**parts, "words": words})


@only_for(language_learner)
def next_words(
    model: Model,
    text: str = "",
    *,
    n: CountOption = 10,
    start: Annotated[bool, "The text is the start of a sentence."] = False,
) -> Table:
    """List the likeliest words after some others."""
    at_least(1, n=n)
    language = language_model(model)
    history = _history(model, text, start or not text.strip())
    chances = language.following(history)
    best, after = largest(chances, n), " ".join(language.symbols.take(history))
    rows = zip(language.symbols.take(best), chances[best], strict=True)
    return Table(("term", "probability"), rows, f"After {after or 'nothing'}")


@only_for(language_learner)
def generate(
    model: Model,
    text: str = "",
    *,
    n: Annotated[int, "How many sentences."] = 5,
    longest: Annotated[int, "The most words to draw for one."] = 50,
    seed: Annotated[int, "Decides the draws."] = 0,
) -> Table:
    """Draw sentences from a language model. Each begins with TEXT, if that is given."""
    at_least(1, n=n, longest=longest)
    at_least(0, seed=seed)
    if n * longest > _MOST_WORDS:
        raise DsmError(f"`n` times `longest` must be at most {_MOST_WORDS:,}.")
    language, opening = language_model(model), _history(model, text, True)
    random = np.random.default_rng(seed)

    def sentence() -> str:
        drawn = opening
        for _ in range(longest):
            bounds = language.following(drawn).cumsum()
            if (symbol := np.searchsorted(bounds, random.random() * bounds[-1], "right")) == language.stop:
                break
            drawn = np.append(drawn, symbol)
        return " ".join(language.symbols.take(drawn[language.marks :]))

    return Table(("sentence",), [(sentence(),) for _ in range(n)], f"Drawn from {model.name}")


class Perplexity(Report):
    """How well a language model predicts held-out text."""

    perplexity: float
    """Lower is better. It is infinite if any word is impossible."""
    scored: int
    """How many words and stop marks were scored."""
    missing_words: int
    """How many tokens the model does not know."""
    missing: str
    """The rule that was used for those."""
    impossible: int
    """How many had a probability of 0."""


@only_for(language_learner)
def perplexity(
    model: Model, file: Path, *, missing: _Missing = "score", encoding: _Encoding = None
) -> Perplexity:
    """Measure a language model on held-out text: a file or a folder.

    It is 2 to the mean of −log₂ P, over the words and stop marks. Compare only models with one vocabulary.
    """
    language, stream = language_model(model), _held_out(model, file, encoding)
    chances = _scored(language, stream, missing)[1]
    parts = {
        "perplexity": _perplexity(chances),
        "scored": len(chances),
        "missing_words": np.count_nonzero(stream.symbols == language.unknown),
        "missing": missing,
        "impossible": np.count_nonzero(chances == 0),
    }
    notes = [] if chances.all() else ["A probability of 0 makes the perplexity infinite. Use smoothing."]
    return Perplexity(f"{model.name} on {Path(file).name}", parts, notes)


class Tuning(Report):
    """The best constant for add-k smoothing."""

    k: float
    """The value with the lowest perplexity."""
    perplexity: float
    """The perplexity at that value."""
    perplexity_at_1: float
    """The perplexity of add-one smoothing, for comparison."""


@only_for(learned_by("ngram"))
def tune_k(model: Model, file: Path, *, missing: _Missing = "score", encoding: _Encoding = None) -> Tuning:
    """Find the k at which add-k smoothing has the lowest perplexity on held-out text."""
    from scipy.optimize import minimize_scalar

    counted, stream = ngrams_of(model), _held_out(model, file, encoding)
    trial = Ngrams(counted.words, counted.marks, counted.order, counted.parts, Smoothing("add-k"))

    def measured(power: float) -> float:
        trial.smoothing = Smoothing("add-k", 10**power)
        return _perplexity(_scored(trial, stream, missing)[1])

    k = float(f"{10 ** minimize_scalar(measured, bounds=_RANGE_OF_K, options={'xatol': 1e-3}).x:.3g}")
    parts = {"k": k, "perplexity": measured(np.log10(k)), "perplexity_at_1": measured(0)}
    advice = (
        f"Build with `learner.smoothing` set to add-k and `learner.k` to {k:g}, and report on other text."
    )
    return Tuning(f"Add-k for {model.name} on {Path(file).name}", parts, [advice])


def _held_out(model: Model, file: Path, encoding: str | None) -> Stream:
    return _stream(language_model(model), read_files(model, Path(file).expanduser(), encoding), str(file))


def _stream(language: LanguageModel, text: Text, place: str) -> Stream:
    if not len(text.words):
        raise DsmError(f"There are no words in {place}.")
    return Stream.of(text, language.marks)


def _history(model: Model, text: str, start: bool) -> Array:
    """The symbols that the next word is predicted from: the last sentence or other unit of `text`."""
    language, opened = language_model(model), text.lstrip().startswith(START)
    found = read(model, [text.lstrip().removeprefix(START) + _ANY_WORD])
    words = found.words[found.starts[-2:][0] : len(found.words) - len(read(model, [_ANY_WORD]).words)]
    starts = start or opened or len(found.sizes) > 1
    return np.append(language.start, words) if language.marks and starts else words


def _scored(language: LanguageModel, stream: Stream, missing: str) -> tuple[Array, Array]:
    if missing not in ("score", "skip"):
        raise DsmError(f"`missing` is score or skip, not {missing!r}.")
    known = stream.symbols != language.unknown
    counted = (stream.symbols != language.start) & (known | (missing == "score"))
    if not counted.any():
        raise DsmError("The model has none of these words, so there is nothing to score.")
    return stream.symbols[counted], language.probabilities(stream)[counted]


def _perplexity(chances: Array) -> float:
    with np.errstate(divide="ignore"):
        return float(2 ** -np.log2(chances).mean())
