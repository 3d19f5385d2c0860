"""A new text as a model's terms, and as one vector."""

import re
from collections.abc import Container, Sequence
from functools import reduce
from itertools import groupby, pairwise
from typing import Literal, TypeAlias, cast

import numpy as np
from attrs import evolve

from dsmcore import Model
from dsmcore.errors import DsmError, UnknownWordError, did_you_mean
from dsmcore.stages import Corpus, Document, Spelling, Term, Tokenizer
from dsmcore.toolkit import Array, check_corpus, dense, lookup, make_stage, stored_model, term_stages
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.terms.stream import Stream

Composition: TypeAlias = Literal["sum", "centroid", "product", "convolution"]
_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_LONGEST_PHRASE = 5
_SMOOTHING = 1e-3


def read_terms(model: Model, text: str | list[str], known: Container[str]) -> tuple[list[str], list[str]]:
    """The text's terms that are among `known`, in order, and its other words."""
    words, terms, unknown, start = split_words(model, text, known), list[str](), list[str](), 0
    longest = _LONGEST_PHRASE if model.spec.get("term") else 1
    while start < len(words):
        for size in range(min(longest, len(words) - start), 0, -1):
            written = " ".join(words[start : start + size])
            if (term := lookup(model).spell(written)) in known or (term := written) in known:
                terms.append(term)
                break
        else:
            unknown += filter(_WORD.search, [words[start]])
        start += size
    return terms, list(dict.fromkeys(unknown))


def split_words(model: Model, text: str | list[str], known: Container[str]) -> list[str]:
    """In a list of tokens, one such as `New York` stays whole if it is a term. The rest is read as text."""
    if isinstance(text, str):
        return split_texts(model, [text], known)[0]
    spell = lookup(model).spell
    runs = groupby(text, lambda token: not token.isalnum() and (spell(token) in known or token in known))
    return [w for whole, run in runs for w in (run if whole else split_words(model, " ".join(run), known))]


def split_texts(model: Model, texts: Sequence[str], known: Container[str]) -> list[list[str]]:
    """Split as the corpus was. A tokenizer that annotates also supplies the lemmas that terms are made of."""
    if not model.spec.get("tokenizer") or not _can_annotate(model):
        return [_split_plainly(model, text, known) for text in texts]
    corpus = tokenized(model, texts)
    terms, bounds = corpus.terms.labels.take(corpus.term_ids), corpus.offsets["document"].tolist()
    return [list(filter(None, terms[start:stop])) for start, stop in pairwise(bounds)]


def tokenized(model: Model, texts: Sequence[str]) -> Corpus:
    """By the model's tokenizer. Its terms may still need `Model.spell`."""
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    return with_terms(model, _tokenizer(model).tokenize(documents))


def with_terms(model: Model, corpus: Corpus, *, annotated: bool = True) -> Corpus:
    """New tokens, with the terms that the model's stages make of them. Bare words stand for their lemmas."""
    corpus = evolve(corpus, spelling=Spelling(**stored_model(model).record["spelling"]))
    for stage in _term_stages(model):
        if annotated or not stage.needs():
            check_corpus([stage], corpus)
            corpus = stage.apply(corpus)
        else:
            corpus = corpus.with_terms(corpus.terms.mapped(stage.spell))
    return corpus


def spelled(model: Model, corpus: Corpus) -> Corpus:
    """After `with_terms`, the work of the stages that it leaves out. The phrases are those of the model."""
    stages = _all_term_stages(model)[len(_term_stages(model)) :]
    for stage in stages:
        corpus = corpus.with_terms(corpus.terms.mapped(stage.spell))
    if not any(stage.name == "phrases" for stage in stages):
        return corpus
    stream, phrases = Stream.of(corpus), [term.split("_") for term in model.terms if "_" in term]
    return stream.joined(stream.matches(stream.terms, phrases)[0])


def _can_annotate(model: Model) -> bool:
    """Whether the tokenizer gives what the terms are made of. A treebank's lemmas came from its files."""
    supplied = _tokenizer(model).supplies()
    needed = {need for stage in _term_stages(model) for need in stage.needs()}
    return supplied is None or needed <= {*supplied, "form", "sentence", "paragraph", "document"}


def _split_plainly(model: Model, text: str, known: Container[str]) -> list[str]:
    words = [
        word for c in text.split() for word in ([c] if lookup(model).spell(c) in known else _WORD.findall(c))
    ]
    return [word if lookup(model).spell(word) in known else _usual_term(model, word) for word in words]


@per_model
def _tokenizer(model: Model) -> Tokenizer:
    """The model's tokenizer, or a pattern that finds the terms of a model whose `words` is not today's."""
    stored = stored_model(model)
    tokenizer = cast(Tokenizer, stored.stages("tokenizer")[0])
    if tokenizer.name != "words" or stored.record["spelling"].get("typography"):
        return tokenizer
    pattern = {"type": "regex", "pattern": rf"{_WORD.pattern}|\S"}
    return cast(Tokenizer, make_stage("tokenizer", model.spec["tokenizer"] | pattern))


@per_model
def _all_term_stages(model: Model) -> list[Term]:
    return term_stages(stored_model(model))


@per_model
def _term_stages(model: Model) -> list[Term]:
    """The last stages act through `Model.spell` where they can, so that none learns anew from a query."""
    stages = list(_all_term_stages(model))
    while stages and not stages[-1].needs() and type(stages[-1]).spell is not Term.spell:
        stages.pop()
    return stages


def _usual_term(model: Model, word: str) -> str:
    """An annotated corpus has no tagger for new text, but knows that `foods` is mostly `food_N`."""
    usual = _usual_terms(model)
    return usual.get(word) or usual.get(word.lower(), word)


@per_model
def _usual_terms(model: Model) -> dict[str, str]:
    if why_no_text(model) or not any(stage.needs() for stage in stored_model(model).stages("term")):
        return {}
    forms, terms = model.corpus.layers["form"], model.corpus.terms
    pairs, counts = np.unique(forms.ids * np.int64(len(terms.labels)) + terms.ids, return_counts=True)
    form_ids, term_ids = np.divmod(pairs[np.argsort(counts, kind="stable")], len(terms.labels))
    return dict(filter(all, zip(forms.labels.take(form_ids), terms.labels.take(term_ids), strict=True)))


def known_terms(model: Model, text: str | list[str], known: Container[str]) -> tuple[list[str], list[str]]:
    """Like `read_terms`, with a note in place of the unknown words. A text with no known word is an error."""
    terms, unknown = read_terms(model, text, known)
    if not terms:
        hint = did_you_mean(unknown[0], model.terms, 3) if unknown else ""
        raise UnknownWordError(f"{model.name!r} has none of the words in {text[:80]!r}.{hint}")
    more = f" and {len(unknown) - 10:,} more" if len(unknown) > 10 else ""
    return terms, [f"Left out, as unknown: {', '.join(unknown[:10])}{more}."] if unknown else []


@per_model
def term_weights(model: Model) -> Array:
    """For each row, a / (a + its relative frequency), as in Arora et al. (2017). Without frequencies, 1."""
    rows = model.space.rows
    frequencies = rows.commonness
    if frequencies is None:
        return np.ones(len(rows))
    return np.asarray(_SMOOTHING / (_SMOOTHING + frequencies / frequencies.sum()))


def compose(model: Model, terms: Sequence[str], method: Composition) -> Array:
    """One vector for the terms. Each method is indifferent to their order."""
    rows = model.terms.positions(terms)
    vectors = (dense(model.vectors[row : row + 1])[0].astype(np.float64) for row in rows)
    with np.errstate(over="ignore", invalid="ignore"):
        if method == "product":
            return np.asarray(reduce(np.multiply, vectors))
        if method == "convolution":
            return np.fft.irfft(reduce(np.multiply, map(np.fft.rfft, vectors)), model.vectors.shape[1])
    if method not in ("sum", "centroid"):
        raise DsmError(f"The method must be sum, centroid, product or convolution, not {method!r}.")
    weights = term_weights(model)[rows]
    return np.asarray(
        (np.ones(len(rows)) if method == "sum" else weights / weights.sum()) @ model.vectors[rows]
    )


def why_no_text(model: Model) -> str | None:
    """Why the model's corpus cannot be read, or None if it can."""
    if "corpus" not in stored_model(model).record["roles"]:
        source = "ready counts" if "counts" in stored_model(model).record["roles"] else "imported vectors"
        return f"{model.name!r} was made from {source}, so it has no text."
    if not (stored_model(model).has("corpus") and stored_model(model).has("vocabulary")):
        return (
            f"The corpus of {model.name!r} is no longer in the store: gc removed it, or a pack left it out. "
            "Build the model again, or get a pack that was made with --corpus."
        )
    return None
