"""What an earlier build has tokenised is taken from its corpus, so nothing is stored twice."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from attrs import field, frozen

from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.io.sources import Source
from dsmcore.store.files import DamageError, canonical_digest
from dsmcore.store.objects import KEY, Objects, StoredObject

FINGERPRINT_BYTES = 16


@frozen
class Known(Document):
    """Stands for a document of the earlier corpus, whose text was not read again."""

    number: int = field(kw_only=True)


class Fingerprint:
    """Stands for all of a document but its name, which changes when lines or folders are added."""

    def __init__(self, document: Document) -> None:
        about = ascii([list(map(len, document.turns)), sorted(document.metadata.items())])
        # A document of ready tokens has no text, but must not pass for an empty one.
        self._digest = hashlib.sha256(about.encode() + b"tokens" * (document.tokens is not None))
        for text in document.turns or [document.text]:
            self.passing(text)

    def passing(self, text: str) -> str:
        """Takes in more of a long document's text, on its way to the tokenizer."""
        self._digest.update(text.encode(errors="surrogatepass"))
        return text

    def __bytes__(self) -> bytes:
        return self._digest.digest()[:FINGERPRINT_BYTES]


class Earlier:
    """A stored corpus that the same reader and tokenizer made."""

    def __init__(self, stored: StoredObject) -> None:
        self.corpus: Corpus = stored.value("corpus")
        self._fingerprints: bytes = self.corpus.provenance["fingerprints"].tobytes()
        self._files: dict[tuple[str, ...], range] = {}
        # Metadata, turns and warnings come of reading, so a corpus that has any spares only the tokenising.
        must_read = self.corpus.metadata or self.corpus.has("turn") or stored.manifest["warnings"]
        if "files" in self.corpus.provenance and not must_read:
            starts = self.corpus.provenance["files"].tolist()
            files = map(tuple, stored.manifest["recipe"]["files"])
            self._files = dict(zip(files, map(range, starts, starts[1:]), strict=True))

    @classmethod
    def closest(cls, objects: Objects, recipe: Mapping[str, Any]) -> "Earlier | None":
        """The sound one that shares the most files with `recipe`, by content and then by name."""
        names, digests = map(set, zip(*recipe["files"], strict=True))

        def shared(stored: StoredObject) -> tuple[int, int, int]:
            files = stored.manifest["recipe"]["files"]
            same = sum(digest in digests for _, digest in files), sum(name in names for name, _ in files)
            return *same, stored.listed["provenance-fingerprints.npy"]["bytes"]

        for stored in sorted(_alike(objects, recipe), key=shared, reverse=True):
            with suppress(DamageError):  # It may also have been collected as garbage just now.
                if any(shared(stored)[:2]):
                    stored.check_digests()
                    return cls(stored)
        return None

    def documents(self, source: Source) -> list[Known] | None:
        """Those of a file that need not even be read."""
        numbers = self._files.get((source.name, source.digest))
        return None if numbers is None else [Known(self.corpus.documents[n], "", number=n) for n in numbers]

    def fingerprint(self, number: int) -> bytes:
        return self._fingerprints[number * FINGERPRINT_BYTES : (number + 1) * FINGERPRINT_BYTES]

    def find(self, wanted: bytes) -> int | None:
        return self._numbers.get(wanted)

    @cached_property
    def _numbers(self) -> dict[bytes, int]:
        return {self.fingerprint(number): number for number in range(len(self.corpus.documents))}

    @cached_property
    def sizes(self) -> Sequence[int]:
        """The tokens of each document."""
        starts = self.corpus.offsets["document"]
        return list((starts[1:] - starts[:-1]).tolist())


def _alike(objects: Objects, recipe: Mapping[str, Any]) -> Iterator[StoredObject]:
    for path in sorted(objects.folder.glob("*/provenance-fingerprints.npy")):
        with suppress(DamageError):
            stored = objects.open(path.parent.name) if KEY.fullmatch(path.parent.name) else None
            if stored and canonical_digest(stored.manifest["recipe"]["stages"]) == canonical_digest(
                recipe["stages"]
            ):
                yield stored
