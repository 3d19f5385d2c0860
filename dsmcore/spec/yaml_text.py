"""Strict YAML: text to a tree of nodes, with no guess at any scalar's type."""

import re
from itertools import count
from pathlib import Path

import yaml

from dsmcore.errors import SpecError
from dsmcore.spec.nodes import Bare, Node, check_size

MAX_CHARACTERS = 10_000_000
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # Ten times faster on a long word list.


def from_yaml(text: str, source: str, folder: Path, faults: list[str], *, numbered: bool = True) -> Node:
    """The tree of `text`. Duplicate keys are added to `faults`; text that is not YAML is an error."""
    numbers = count()

    def place(mark: yaml.Mark | None) -> str:
        return f"{source}, line {mark.line + 1}" if mark and numbered else source

    def build(node: yaml.Node, where: str, path: tuple[str, ...]) -> Node:
        check_size(len(path), numbers, where)
        if isinstance(node, yaml.ScalarNode):
            return Node(node.value if node.style else Bare(node.value), where, folder)
        if isinstance(node, yaml.SequenceNode):
            items = [
                build(item, place(item.start_mark), (*path, str(i))) for i, item in enumerate(node.value)
            ]
            return Node(items, where, folder)
        entries: dict[str, Node] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise SpecError(f"{place(key.start_mark)}: a key must be a plain word.")
            entry = build(value, place(key.start_mark), (*path, key.value))
            if key.value in entries:
                problem = f"this key is given twice (also at {entries[key.value].place}). Keep one."
                faults.append(entry.fault(".".join((*path, key.value)), problem))
            entries[key.value] = entry
        return Node(entries, where, folder)

    if len(text) > MAX_CHARACTERS:
        raise SpecError(f"{source}: a spec is limited to {MAX_CHARACTERS:,} characters. Is this the corpus?")
    try:
        _check_nesting(text, source)
        root = yaml.compose(text, _LOADER)
    except (yaml.YAMLError, UnicodeError) as error:
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        hint = " Indent with spaces, not tabs." if re.search(r"(?m)^ *\t", text) else ""
        where = place(getattr(error, "problem_mark", None))
        raise SpecError(f"{where}: this is not valid YAML: {problem}.{hint}") from error
    return build(root, place(root.start_mark), ()) if root else Node(None, source, folder)


def _check_nesting(text: str, source: str) -> None:
    """Refuse text that is too deep or too large, before PyYAML composes it by recursion."""
    depth, numbers = 0, count()
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.NodeEvent):
            check_size(depth, numbers, source)
