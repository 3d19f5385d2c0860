"""The reader of a spec that names no `format`."""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from dsmcore.data.document import Document
from dsmcore.errors import NoTextError, SpecError
from dsmcore.io.kinds import why_not_text
from dsmcore.io.sources import Source
from dsmcore.registry.plugins import registry
from dsmcore.spec.conversion import instance, setting, unknown_key
from dsmcore.spec.nodes import Node, from_data
from dsmcore.stages.reader import AnnotatedReader, TextReader

PLAIN = "text"
"""The format of files whose suffix no reader claims."""


@attrs.frozen
class BySuffix(TextReader):
    """Reads each file in the format that its suffix stands for."""

    name = "auto"

    settings: Mapping[str, Any] = attrs.field(factory=dict, metadata={"holds_settings": True})
    """What the spec states for readers. Each takes those that it has."""
    spells_tokens: bool = attrs.field(default=False, metadata={"unwritten": True})
    """Whether the spec states a tokenizer, whose spelling then holds for ready tokens too."""
    _readers: dict[str, Any] = attrs.field(
        factory=dict, init=False, eq=False, repr=False, metadata={"unwritten": True}
    )

    @classmethod
    def parse(
        cls, node: Node, path: str, also: tuple[str, ...], *, spells_tokens: bool = False
    ) -> "BySuffix":
        """From a mapping, in which some reader must accept each key but those in `also`."""
        settings, faults = {}, list[str]()
        for key in (key for key in node.value if key not in also):
            try:
                settings[key] = _accepted(key, node.value[key], f"{path}.{key}", also)
            except SpecError as error:
                faults += error.faults
        if faults:
            raise SpecError(*faults)
        return cls(encoding=settings.pop("encoding", None), settings=settings, spells_tokens=spells_tokens)

    @property
    def plain(self) -> TextReader:
        """The reader of plain text."""
        reader: TextReader = self._reader(PLAIN)
        return reader

    def reader_for(self, source: Source) -> TextReader | AnnotatedReader:
        """The reader of one file. Raises `NoTextError` if there is none."""
        name = PLAIN if self.settings.get("any_suffix") else registry().formats.get(source.suffix)
        if name is None and (reason := why_not_text(source, self.encoding)):
            raise NoTextError(source.path, None, reason)
        if name and name not in self._readers and name not in _candidates():
            raise NoTextError(source.path, None, f"It holds numbers. Read it with `corpus.format: {name}`.")
        reader: TextReader | AnnotatedReader = self._reader(name or PLAIN)
        return reader

    def documents(self, source: Source) -> Iterator[Document]:
        if not isinstance(reader := self.reader_for(source), TextReader):
            raise NoTextError(source.path, None, "It holds ready tokens, not raw text.")
        return reader.documents(source)

    def _reader(self, name: str) -> Any:
        if name not in self._readers:
            cls = registry().stage("reader", name)
            own = {key: value for key, value in self.settings.items() if key in attrs.fields_dict(cls)}
            node = from_data({**own, "encoding": self.encoding}, f"for the corpus's {name} files")
            self._readers[name] = instance(cls, node, "corpus")
        return self._readers[name]


def is_by_suffix(node: Node, key: str) -> bool:
    """Whether a mapping leaves the format, under `key`, to the files."""
    return key not in node.value or node.value[key].is_null or str(node.value[key].value).lower() == "auto"


def _candidates() -> dict[str, Any]:
    """The readers that a suffix can choose, with that of plain text first."""
    readers = sorted(registry().stages("reader").items(), key=lambda item: item[0] != PLAIN)
    return {name: r for name, r in readers if issubclass(r, TextReader | AnnotatedReader) and r.suffixes}


def _accepted(key: str, node: Node, path: str, also: tuple[str, ...]) -> Any:
    readers, refusals = _candidates().values(), []
    for reader in (reader for reader in readers if key in attrs.fields_dict(reader)):
        try:
            return setting(reader, key, node, path)
        except SpecError as error:
            refusals.append(error)
    if refusals:
        raise refusals[0]
    if owners := [name for name, r in registry().stages("reader").items() if key in attrs.fields_dict(r)]:
        raise SpecError(node.fault(path, f"this key needs `corpus.format: {' or '.join(owners)}`."))
    known = dict.fromkeys([*also, *(name for reader in readers for name in attrs.fields_dict(reader))])
    raise SpecError(node.fault(path, unknown_key(key, list(known))))
