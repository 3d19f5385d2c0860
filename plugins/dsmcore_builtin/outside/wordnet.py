"""Princeton's WordNet, read by NLTK from the database files."""

import io
import os
import warnings
from functools import cache
from pathlib import Path
from typing import Any

from dsmcore.errors import DsmError, require

_PLACES = "/usr/share/wordnet", "/usr/local/WordNet-3.0/dict", "~/nltk_data/corpora/wordnet"
_LEXICOGRAPHER_FILES = 45
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


def folder() -> Path:
    stated = os.environ.get("WNSEARCHDIR")
    for place in [stated] if stated else _PLACES:
        if ((found := Path(place).expanduser()) / "data.noun").is_file():
            return found
    raise DsmError(
        f"WordNet's database is not in {stated or 'any usual place'}. On Debian or Ubuntu, run: "
        "sudo apt install wordnet-base. Elsewhere, set WNSEARCHDIR to the folder that holds its data.noun."
    )


def database() -> Any:
    return _reader(folder())


@cache
def _reader(root: Path) -> Any:
    nltk = require("nltk", "wordnet")

    class Reader(nltk.corpus.reader.WordNetCorpusReader):  # type: ignore[misc, name-defined]
        def open(self, file: str) -> Any:
            """Debian has no `lexnames`, and nothing here asks for the names in it."""
            if file == "lexnames":
                return io.StringIO(
                    "".join(f"{number} {number} 0\n" for number in range(_LEXICOGRAPHER_FILES))
                )
            return super().open(file)

        def map_wn(self, version: str = "") -> None:
            """Only other languages need this, and it would load NLTK's own copy."""

    nltk.data.path.append(str(root))  # NLTK reads only from the folders that it is told of.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual")
        return Reader(str(root), None)


def senses_of(word: str) -> list[Any]:
    """Those of the word's base forms too, commonest first for each part of speech."""
    return list(dict.fromkeys(database().synsets(word.replace(" ", "_"))))


def parents(sense: Any) -> list[Any]:
    return sorted(sense.hypernyms() + sense.instance_hypernyms())


def ancestors(sense: Any) -> dict[Any, int]:
    """The sense and all above it, each with the fewest steps up to it."""
    steps, level = {sense: 0}, [sense]
    while level:
        level = [(parent, steps[child] + 1) for child in level for parent in parents(child)]
        level = [parent for parent, far in level if parent not in steps and steps.setdefault(parent, far)]
    return steps


def relation(word: str, other: str) -> str:
    """What `other` is to `word`: the first relation that holds between any of their senses."""
    own, theirs = set(senses_of(word)), set(senses_of(other))
    if not (own and theirs):
        return "not in WordNet"

    def linked(*methods: str) -> set[Any]:
        return {found for sense in own for method in methods for found in getattr(sense, method)()}

    def by_lemma(method: str) -> set[Any]:
        return {
            found.synset() for sense in own for lemma in sense.lemmas() for found in getattr(lemma, method)()
        }

    holds = {
        "same word": _base_forms(word) & _base_forms(other),
        "synonym": own & theirs,
        "antonym": by_lemma("antonyms") & theirs,
        "hypernym": {above for sense in own for above in ancestors(sense)} & theirs,
        "hyponym": {above for sense in theirs for above in ancestors(sense)} & own,
        "coordinate": {up for sense in own for up in parents(sense)}
        & {up for sense in theirs for up in parents(sense)},
        "part": linked("part_meronyms", "member_meronyms", "substance_meronyms") & theirs,
        "whole": linked("part_holonyms", "member_holonyms", "substance_holonyms") & theirs,
        "similar": linked("similar_tos") & theirs,
        "derived": (by_lemma("derivationally_related_forms") | by_lemma("pertainyms")) & theirs,
    }
    return next((name for name, shared in holds.items() if shared), "none")


def _base_forms(word: str) -> set[str]:
    return {base for pos in "nvar" if (base := database().morphy(word.lower(), pos))}
