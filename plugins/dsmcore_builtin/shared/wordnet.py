"""Princeton's WordNet, read by NLTK from the database files."""

import io
import os
import warnings
import zipfile
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from dsmcore.errors import DsmError, require
from dsmcore.stages import library_versions
from dsmcore.toolkit import digest_of

_PLACES = "/usr/share/wordnet", "/usr/local/WordNet-3.0/dict"
_IN_ZIP = "wordnet/"
_FILES = [
    name for pos in ("noun", "verb", "adj", "adv") for name in (f"data.{pos}", f"index.{pos}", f"{pos}.exc")
]
_LEXICOGRAPHER_FILES = 45
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


def folder() -> Path:
    """The folder of the database, or the zip file that `nltk.download` leaves in its place."""
    stated = os.environ.get("WNSEARCHDIR")
    for place in [Path(stated).expanduser()] if stated else _usual_places():
        for found in place, place / "wordnet.zip":
            if all((_files(found) / name).is_file() for name in _FILES):
                return found
    raise DsmError(
        f"WordNet's database is not in {stated or 'any usual place'}. On Debian or Ubuntu, run: "
        "sudo apt install wordnet-base. Elsewhere, run: python -m nltk.downloader wordnet. "
        "WNSEARCHDIR, if it is set, must name the folder that holds its data.noun or wordnet.zip."
    )


def _usual_places() -> Iterator[Path]:
    yield from map(Path, _PLACES)
    for data in require("nltk", "wordnet").data.path:
        yield from (Path(data, "corpora", "wordnet"), Path(data, "corpora"))


def _files(root: Path) -> Path | zipfile.Path:
    return zipfile.Path(root, _IN_ZIP) if zipfile.is_zipfile(root) else root


def environment() -> dict[str, str]:
    """The database's content, and NLTK, which has the rules that find a word's base forms."""
    files = _files(folder())
    return {"database": digest_of((files / name).read_bytes() for name in _FILES)} | library_versions("nltk")


def database() -> Any:
    return _reader(os.environ.get("WNSEARCHDIR"))


def refresh() -> None:
    """Forget the open database if its files have moved or changed since the last call."""
    _forget_others(folder(), environment()["database"])


@lru_cache(maxsize=1)
def _forget_others(root: Path, digest: str) -> None:
    _reader.cache_clear()


@cache
def _reader(stated: str | None) -> Any:
    root = folder()
    nltk = require("nltk", "wordnet")

    class Reader(nltk.corpus.reader.WordNetCorpusReader):  # type: ignore[misc, name-defined]
        def open(self, file: str) -> Any:
            """Open a file of the database. `lexnames`, which Debian lacks and nothing needs, is made up."""
            if file == "lexnames":
                return io.StringIO("".join(f"{n} {n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
            return super().open(file)

        def map_wn(self, version: str = "") -> None:
            """Do nothing. Only other languages need the map, and it would load NLTK's own copy."""

    nltk.data.path.append(str(root))  # NLTK reads only from the folders that it is told of.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual")
        return Reader(str(root) if root.is_dir() else nltk.data.ZipFilePathPointer(str(root), _IN_ZIP), None)


def senses_of(word: str) -> list[Any]:
    """The senses of a word and of its base forms, commonest first for each part of speech."""
    return list(dict.fromkeys(database().synsets(word.replace(" ", "_"))))


def parents(sense: Any) -> list[Any]:
    return sorted(sense.hypernyms() + sense.instance_hypernyms())


def ancestors(sense: Any) -> dict[Any, int]:
    """The sense and all above it, each with the fewest steps up to it."""
    steps, queue = {sense: 0}, [sense]
    for child in queue:
        new = [parent for parent in parents(child) if parent not in steps]
        steps |= dict.fromkeys(new, steps[child] + 1)
        queue += new
    return steps


def relation(word: str, other: str) -> str:
    """What `other` is to `word`: the first relation that holds between any of their senses."""
    own, theirs = set(senses_of(word)), set(senses_of(other))
    if not (own and theirs):
        return "not in WordNet"

    def linked(*methods: str) -> set[Any]:
        return {found for sense in own for method in methods for found in getattr(sense, method)()}

    def by_lemma(method: str) -> set[Any]:
        lemmas = (lemma for sense in own for lemma in sense.lemmas())
        return {found.synset() for lemma in lemmas for found in getattr(lemma, method)()}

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
