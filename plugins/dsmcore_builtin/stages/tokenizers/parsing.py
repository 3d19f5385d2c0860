"""Tags, lemmas and parses from spaCy."""

import json
import re
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from attrs import evolve, frozen

from dsmcore.errors import DsmError, require
from dsmcore.stages import (
    Corpus,
    Document,
    Labels,
    Layer,
    Spelling,
    Tokenizer,
    content_digest,
    library_versions,
    param,
)
from dsmcore.toolkit import offsets_of, read_text, tracked

_LAYERS = {"form": "ORTH", "lemma": "LEMMA", "pos": "POS", "tag": "TAG", "relation": "DEP"}
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_PASSAGE = re.compile(r".{1,10000}$|.{1,10000}(?:[.!?] |[。！？])|.{1,10000} |.{10000}")
_ONE_AT_A_TIME = threading.Lock()  # A pipeline adds to its vocabulary as it works.
_HELPERS = {  # What spaCy leaves the splitting or the lemmas of a language to.
    "ja": ("SudachiPy", "SudachiDict-core"),
    "ko": ("natto-py",),
    "ru": ("pymorphy3", "pymorphy3-dicts-ru"),
    "th": ("pythainlp",),
    "uk": ("pymorphy3", "pymorphy3-dicts-uk"),
    "vi": ("pyvi",),
    "zh": ("jieba", "spacy-pkuseg"),
}


@frozen
class Spacy(Tokenizer):
    """Splits, tags, lemmatises and parses raw text with a spaCy pipeline, whose content enters the id.

    Tags and relations are the pipeline's own: English ones have `dobj`, and `pobj` under `prep`.
    A paragraph of over 10,000 characters is parsed in pieces, cut after a sentence's stop where possible.
    """

    name = "spacy"
    version = 2
    changes: ClassVar[Mapping[int, str]] = {2: "counts variants such as n't and n’t as one term"}
    offers = "lemma", "pos", "tag", "head", "relation"
    batch_characters = 1 << 16

    model: str = param(
        "en_core_web_sm",
        "An installed pipeline, a pipeline's folder, or `blank:` and a language.",
        locates=True,
    )
    parse: bool = param(True, "Find dependencies too. Tags and lemmas alone take less time.")

    @property
    def spelling(self) -> Spelling:
        return evolve(super().spelling, typography=True)

    def supplies(self) -> Collection[str]:
        return () if self.model.startswith("blank:") else self.offers if self.parse else self.offers[:3]

    def environment(self) -> Mapping[str, str]:
        if self.model.startswith("blank:"):
            language, pipeline = self.model.removeprefix("blank:"), self.model
        else:
            language, pipeline = _installed(self.model)
        return {"pipeline": pipeline} | library_versions("spacy", *_HELPERS.get(language, ()))

    @cached_property
    def _nlp(self) -> Any:
        return _pipeline(self.model, self.parse, self.environment()["pipeline"])

    def tokenize(self, documents: Sequence[Document]) -> Corpus:
        paragraphs = [[list(_passages(text)) for text in _BLANK_LINE.split(d.text)] for d in documents]
        texts = [text for document in paragraphs for paragraph in document for text in paragraph]
        with _ONE_AT_A_TIME:
            nlp = self._nlp
            attributes = [*_LAYERS.values(), "HEAD", "SENT_START", "SPACY"]
            parsed = [doc.to_array(attributes) for doc in tracked(nlp.pipe(texts, batch_size=32), len(texts))]
            *columns, heads, opens, spaces = np.concatenate([np.empty((0, 8), np.uint64), *parsed]).T
            layers = {name: _layer(c, nlp.vocab.strings) for name, c in zip(_LAYERS, columns, strict=True)}
        passages = offsets_of(list(map(len, parsed)))
        starts = passages[offsets_of([len(paragraph) for document in paragraphs for paragraph in document])]
        offsets = {
            "sentence": np.union1d(passages, np.flatnonzero(opens == 1)),
            "paragraph": np.unique(starts),
            "document": starts[offsets_of(list(map(len, paragraphs)))],
        }
        spaces[offsets["paragraph"][1:] - 1] = 1
        layers["relation"] = layers["relation"].mapped(lambda label: "root" if label == "ROOT" else label)
        layers = {name: layer for name, layer in layers.items() if name == "form" or any(layer.labels)}
        distances = heads.astype(np.int64).astype(np.int32) if "relation" in layers else None
        return Corpus(
            layers, offsets, spaces.astype(np.uint8), Labels(d.name for d in documents), heads=distances
        )


def _passages(paragraph: str) -> Iterator[str]:
    """Line ends and runs of blanks become one space, since spaCy would make tokens of them."""
    return (found[0] for found in _PASSAGE.finditer(" ".join(paragraph.split())))


def _layer(hashes: Any, strings: Any) -> Layer:
    distinct, ids = np.unique(hashes, return_inverse=True)
    return Layer(ids.astype(np.int32), Labels(map(strings.__getitem__, distinct.tolist())))


def _installed(model: str) -> tuple[str, str]:
    """A pipeline's language, and its name, version and content.

    This spares a cached build the seconds that importing spaCy takes. As there, a package precedes a folder.
    """
    try:
        package = find_spec(model) if model.isidentifier() and library_versions(model) else None
        folder = Path(package.origin).parent if package and package.origin else Path(model)
        meta = json.loads(read_text(folder / "meta.json"))
        language, name = meta["lang"], "{lang}_{name} {version}".format_map(meta)
    except (DsmError, OSError, ValueError, KeyError) as error:
        require("spacy", "linguistic")
        advice = f"Run: python -m spacy download {model}"
        raise DsmError(f"The spaCy pipeline {model!r} is not installed. {advice}") from error
    return language, f"{name} {content_digest(folder)}"


@lru_cache(maxsize=2)
def _pipeline(model: str, parse: bool, content: str) -> Any:
    """`content` keeps an edited pipeline from being taken for one that is already loaded."""
    spacy = require("spacy", "linguistic")
    try:
        nlp = spacy.load(model, exclude=["ner"] if parse else ["ner", "parser"])
    except (OSError, ImportError, ValueError, AttributeError) as error:
        raise DsmError(f"The spaCy pipeline {model!r} cannot be loaded: {error}") from error
    if not {"parser", "senter", "sentencizer"} & {*nlp.pipe_names}:
        nlp.enable_pipe("senter") if "senter" in nlp.disabled else nlp.add_pipe("sentencizer")
    return nlp
