"""A corpus that Python holds as strings or as a data frame."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from attrs import evolve, fields_dict, frozen

from dsmcore._base.runtime import observer
from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.errors import DsmError
from dsmcore.pipeline.reading import spelled
from dsmcore.pipeline.selection import Selection, described_choice
from dsmcore.pipeline.steps import CorpusStep, Recipe, ValueOf
from dsmcore.pipeline.tokenizing import Tokenizing
from dsmcore.registry.plugins import registry
from dsmcore.spec.nodes import Node
from dsmcore.spec.spec import Files, Spec
from dsmcore.stages.records import Record, RecordReader


@frozen(eq=False)
class Texts:
    """Columns of equal length, among which is the text. Messages call them `place`."""

    columns: Mapping[str, Sequence[object]]
    place: str

    @classmethod
    def of_strings(cls, texts: Any) -> "Texts":
        if (
            isinstance(texts, str | bytes | Mapping | Set)
            or not isinstance(texts, Iterable)
            or is_frame(texts)
        ):
            advice = "Put one text in a list, and give a data frame as `corpus`."
            raise DsmError(f"`texts` takes strings in order, not a {type(texts).__name__}. {advice}")
        return cls({"text": _values(texts)}, "`texts`")

    @classmethod
    def of_frame(cls, frame: Any) -> "Texts":
        """From pandas or polars, neither of which needs to be installed."""
        frame = frame.collect() if hasattr(type(frame), "collect") else frame
        names = list(map(str, frame.columns))
        if len(set(names)) < len(names):
            raise DsmError(f"The frame has two columns named {max(names, key=names.count)!r}. Rename one.")
        columns = {name: _values(frame[key]) for name, key in zip(names, frame.columns, strict=True)}
        if hasattr(type(frame), "set_index"):  # pandas keeps some columns in the index.
            for level, name in enumerate(frame.index.names):
                labels = frame.index.get_level_values(level)
                if name is not None or labels.inferred_type == "string":
                    columns.setdefault("id" if name is None else str(name), _values(labels))
        return cls(columns, "the frame")

    def records(self) -> Iterator[Record]:
        rows = zip(*self.columns.values(), strict=True)
        return enumerate((dict(zip(self.columns, row, strict=True)) for row in rows), 1)


def is_frame(corpus: object) -> bool:
    return hasattr(type(corpus), "columns") and not isinstance(corpus, Texts)


def _values(column: Any) -> list[object]:
    """pandas has several marks for a missing value. Each becomes None."""
    if hasattr(column, "isna"):
        return [None if missing else value for value, missing in zip(column, column.isna(), strict=True)]
    return list(column.to_list() if hasattr(column, "to_list") else column)


def for_texts(tree: Node) -> Node:
    """A spec's tree, with a reader of records in place of what it says about files."""
    corpus = tree.value.get("corpus", Node({}))
    stated = corpus.value if isinstance(corpus.value, dict) else {}
    usable = {*fields_dict(Files), *(field.name for field in RecordReader.__attrs_attrs__)} - {"paths"}
    if aside := sorted(stated.keys() - usable - {"paths", "format"}):
        observer().noted(f"`corpus.{aside[0]}` is about files, so it has no effect on texts in memory.")
    kept = {key: node for key, node in stated.items() if key in usable}
    kept["format"] = Node(registry().formats[".jsonl"])
    return tree.holding({**tree.value, "corpus": corpus.holding(kept)})


@frozen(eq=False)
class ReadGivenTexts(CorpusStep):
    """Tokenises texts that are in memory. Their content and metadata enter its key."""

    spec: Spec
    documents: Sequence[Document]
    place: str
    label = "read"

    @classmethod
    def of(cls, spec: Spec, texts: Texts) -> "ReadGivenTexts":
        assert isinstance(spec.reader, RecordReader)
        reader = spec.reader if len(texts.columns) != 1 else evolve(spec.reader, text=tuple(texts.columns))
        return cls(spec, list(reader.documents_of(texts.records(), "", texts.place, "row")), texts.place)

    def describe(self, recipe: Recipe) -> Mapping[str, Any]:
        assert self.spec.tokenizer
        digest = hashlib.sha256()
        for document in self.documents:
            digest.update(ascii([document.name, document.turns or document.text, document.metadata]).encode())
        choice = described_choice(self.spec.files, recipe)
        return recipe.stages(self.spec.reader, self.spec.tokenizer) | choice | {"texts": digest.hexdigest()}

    def run(self, value_of: ValueOf) -> Corpus:
        assert self.spec.tokenizer
        tokenizing = Tokenizing(self.spec.tokenizer, None, sum(len(own.text) for own in self.documents))
        selection = Selection(self.spec.files, [])
        documents = [selection.named_document(document.name, document) for document in self.documents]
        corpus = tokenizing.corpus(selection.documents(lambda: documents))
        # Provenance lets a later build reuse a corpus's files, and this one has none.
        return spelled(evolve(corpus, provenance={}), self.spec, self.place)
