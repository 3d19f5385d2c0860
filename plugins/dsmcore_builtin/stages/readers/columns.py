"""What the readers of a token a line share: gathering columns and marks into a corpus."""

from array import array
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from dsmcore.errors import InputError
from dsmcore.stages import Corpus, Labels, Layer, Source
from dsmcore.toolkit import Array, metadata_columns, warn

_ROWS_IN_HAND = 1 << 15
_UNANNOTATED = "", "_"


class TokenColumns:
    """Takes a file's tokens and marks in order. A column named "" is not kept."""

    def __init__(self, source: Source, names: Sequence[str]) -> None:
        self.source, self.names = source, names
        self.marks: dict[str, list[int]] = {"sentence": [], "paragraph": [], "turn": []}
        self.unspaced: list[int] = []
        self.paragraphs_in_sentences: list[int] = []
        self._lines = array("q")
        self._rows: list[Sequence[str]] = []
        self._batches: list[dict[str, Layer]] = []
        self._documents: list[tuple[int, str, Mapping[str, str]]] = []

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, line: int, cells: Sequence[str]) -> None:
        self._lines.append(line)
        self._rows.append(cells)
        if len(self._rows) == _ROWS_IN_HAND:
            self._encode()

    def mark(self, unit: str) -> None:
        """The next token starts a new unit."""
        self.marks[unit].append(len(self))

    def document(self, name: str, metadata: Mapping[str, str]) -> None:
        self._documents.append((len(self), name, metadata))

    def layers(self) -> dict[str, Layer]:
        self._encode()
        return {name: Layer.join([batch[name] for batch in self._batches]) for name in self.names if name}

    def corpus(self, layers: Mapping[str, Layer], unknown_lemmas: Collection[str] = ()) -> Corpus:
        """The finished corpus. A blank column is no layer, and a token with no lemma has its form as one."""
        if not self._documents or self._documents[0][0]:
            self._documents.insert(0, (0, self.source.name, {}))
        starts, names, metadata = zip(*self._documents, strict=True)
        offsets = self._offsets(np.array([*starts, len(self)]))
        form = layers["form"]
        self.refuse(form.where(lambda label: not label), "this token has no word form.")
        filled = {name: layer for name, layer in layers.items() if set(layer.labels) - set(_UNANNOTATED)}
        kept = {
            name: layer.mapped(lambda label: "" if label == "_" else label) for name, layer in filled.items()
        }
        kept["form"] = form
        if "lemma" in kept:
            kept["lemma"] = kept["lemma"].replaced(
                kept["lemma"].where({"", *unknown_lemmas}.__contains__), form
            )
        if "tag" in kept:
            kept.setdefault("pos", kept["tag"])
        heads = self._heads(kept.pop("head"), offsets["sentence"]) if "head" in kept else None
        spaces = np.ones(len(self), np.uint8)
        spaces[self.unspaced] = 0
        spaces[offsets["paragraph"][1:] - 1] = 1
        return Corpus(kept, offsets, spaces, Labels(names), metadata_columns(metadata), heads)

    def _encode(self) -> None:
        columns = list(zip(*self._rows, strict=True)) or [()] * len(self.names)
        self._batches.append(
            {n: Layer.of(cells).mapped(str.strip) for n, cells in zip(self.names, columns, strict=True) if n}
        )
        self._rows = []

    def _offsets(self, documents: Array) -> dict[str, Array]:
        """Where each unit starts. Any mark ends a sentence, but turns and paragraphs may hold each other."""
        marks = {unit: np.union1d(documents, np.array(found, np.int64)) for unit, found in self.marks.items()}
        sentences = np.unique(np.concatenate(list(marks.values())))
        turns = {"turn": marks["turn"]} if self.marks["turn"] else {}
        paragraphs = np.union1d(marks["paragraph"], np.array(self.paragraphs_in_sentences, np.int64))
        return {"sentence": sentences, "paragraph": paragraphs, **turns, "document": documents}

    def _heads(self, column: Layer, sentences: Array) -> Array:
        """From the head's number in its sentence to the distance to it."""
        numbers = [
            int(label) if label.isdecimal() and len(label) < 10 else -bool(label) for label in column.labels
        ]
        head, sizes, tokens = np.array(numbers)[column.ids], np.diff(sentences), np.arange(len(self))
        problem = "the head must be 0, or the number of a word of this sentence."
        self.refuse((head < 0) | (head > np.repeat(sizes, sizes)), problem)
        parents = above = np.where(head > 0, np.repeat(sentences[:-1], sizes) + head - 1, tokens)
        for _ in range(int(sizes.max()).bit_length()):
            above = above[above]
        self.refuse(head[above] > 0, "following the heads from this word leads in a circle, not to a root.")
        if len(unparsed := np.flatnonzero(column.where(lambda label: not label))):
            place = f"{self.source.path}, line {self._lines[unparsed[0]]}"
            warn(f"{place}: no head is given ({len(unparsed):,} such words). They are left unattached.")
        return np.asarray(parents - tokens, np.int32)

    def refuse(self, faulty: Array, problem: str) -> None:
        """Fail at the line of the first token that is `faulty`, if any is."""
        if faulty.any():
            raise InputError(self.source.path, self._lines[faulty.argmax()], problem)


def cells_of(line: str, count: int) -> list[str]:
    """A line's cells between tabs or, if an editor has turned those into spaces, between blanks."""
    cells = line.removesuffix("\n").split("\t")
    if len(cells) > count and not "".join(cells[count:]).strip():
        return cells[:count]
    return line.split() if len(cells) == 1 < count else cells
