"""`public.txt` is the promise to users: what it names stays, and takes what it took.

A line is a name, then in brackets what is given by position, then what is given by name. Defaults are left
out, since one that gives a wrong result must be free to change.
`python tests/frame/test_public.py` adds what is new, and keeps the line of anything that was lost.
"""

import ast
import inspect
import re
from pathlib import Path
from types import FunctionType
from typing import NamedTuple, get_args, get_type_hints

import attrs
import click
import pytest

import dsmcore
import dsmcore_builtin
from dsmcore import conformance, errors, stages, toolkit
from dsmcore.cli.main import dsm
from dsmcore.registry import hooks
from dsmcore.registry.plugins import KINDS, registry
from dsmcore.spec.parser import KEYS
from dsmcore.spec.spec import Files

PINNED = Path(__file__).with_name("public.txt")
ROOT = Path(__file__).parents[2]


class Entry(NamedTuple):
    name: str
    placed: tuple = ()
    named: tuple = ()

    @classmethod
    def parse(cls, line):
        name, placed, named = re.fullmatch(r"([^(]+)(?:\((.*?)\))?(.*)", line).groups("")
        return cls(name, tuple(placed.replace(",", "").split()), tuple(named.split()))

    def keeps(self, old):
        return self.placed[: len(old.placed)] == old.placed and set(old.named) <= set(self.named)

    def __str__(self):
        call = f"({', '.join(self.placed)})" if self.placed or self.named else ""
        return " ".join([self.name + call, *self.named])


def of_function(name, function, skip=0):
    given = [p for p in inspect.signature(function).parameters.values() if p.name != "self"][skip:]
    written = {p: str(p.replace(annotation=p.empty, default=p.empty)) for p in given}
    named = [p for p in given if p.kind in (p.KEYWORD_ONLY, p.VAR_KEYWORD)]
    return Entry(name, tuple(written[p] for p in given if p not in named), tuple(map(written.get, named)))


def of_object(name, value):
    return of_function(name, value) if isinstance(value, FunctionType) else Entry(name)


def of_command(name, command):
    arguments = tuple(p.name for p in command.params if isinstance(p, click.Argument))
    options = (p for p in command.params if isinstance(p, click.Option))
    yield Entry(name, arguments, tuple(flag for p in options for flag in p.opts + p.secondary_opts))
    if isinstance(command, click.Group):
        for inner in command.list_commands(context := click.Context(command)):
            yield from of_command(f"{name} {inner}", command.get_command(context, inner))


def settings(annotation, path=""):
    """A class's parameters, those within them, and the words that they take."""
    if isinstance(annotation, str):
        yield f"{path}={annotation}"
    elif attrs.has(annotation):
        for field in attrs.fields(annotation):
            yield (inner := f"{path}.{field.name}".lstrip("."))
            yield from settings(get_type_hints(annotation)[field.name], inner)
    for argument in get_args(annotation):
        yield from settings(argument, path)


def exported():
    for module in dsmcore, stages, toolkit, conformance:
        yield from ((f"{module.__name__}.{name}", getattr(module, name)) for name in module.__all__)
    for name, value in vars(errors).items():
        if getattr(value, "__module__", "") == errors.__name__ and name not in dsmcore.__all__:
            yield f"{errors.__name__}.{name}", value


def surface():
    """All that is public because it is exported or registered."""
    yield from (of_object(name, value) for name, value in exported())
    yield from (of_function(f"hook {n}", hook) for n, hook in vars(hooks).items() if n.startswith("dsm_"))
    for name, query in registry().queries.items():
        yield of_function(f"query {name}", query, skip=1)
    yield from of_command("dsm", dsm)
    yield Entry("spec", named=tuple(KEYS))
    yield Entry("spec corpus", named=tuple(settings(Files)))
    for kind in KINDS:
        for name, stage in registry().stages(kind).items():
            if registry().origin(stage).is_built_in:
                yield Entry(f"{kind} {name}", named=(*dict.fromkeys(settings(stage)), *stage.retired))
    yield from (Entry(f"preset {name}") for name in registry().presets)


def members():
    """The methods and fields of the public classes and of the queries' results."""
    classes = {name: value for name, value in exported() if isinstance(value, type)}
    for name, query in registry().queries.items():
        result = inspect.signature(query).return_annotation
        if isinstance(result, type) and issubclass(result, dsmcore.Report):
            classes[f"query {name}"] = result
    for name, cls in classes.items():
        for owner in (each for each in cls.__mro__ if each.__module__.startswith("dsmcore")):
            if owner is not cls and owner in classes.values():
                break
            for key in {*vars(owner), *inspect.get_annotations(owner)} - {*registry().queries, "neighbors"}:
                if not key.startswith("_"):
                    yield of_object(f"{name}.{key}", vars(owner).get(key))


def documented(entries):
    """The members of models and results, and others that are abstract or that the written docs name."""
    pages = ROOT / "README.md", *(ROOT / "docs").rglob("*.md"), *(ROOT / "plugins/example").rglob("*.py")
    text = "\n".join(page.read_text("utf-8") for page in pages if page.name not in ("api.md", "stages.md"))
    words = set(re.findall(r"(?:[\w)\]`]\.|`|def )(\w+)", text))
    words |= {name for _, value in exported() for name in getattr(value, "__abstractmethods__", ())}
    for_plugins = stages.__name__, toolkit.__name__
    return [e for e in entries if not e.name.startswith(for_plugins) or e.name.rpartition(".")[2] in words]


def pinned():
    return [Entry.parse(line) for line in PINNED.read_text("utf-8").splitlines()]


def lost(current):
    by_name = {entry.name: entry for entry in current}
    return [old for old in pinned() if old.name not in by_name or not by_name[old.name].keeps(old)]


def test_nothing_that_was_promised_is_lost():
    assert list(map(str, lost([*surface(), *members()]))) == []


def test_nothing_is_public_by_accident():
    new = sorted(map(str, set(surface()) - set(pinned())))
    assert new == [], "Make it private, or run: python tests/frame/test_public.py"


@pytest.mark.parametrize(
    ("line", "kept"),
    [("f(a, b, c) y x z", True), ("f(b, a) x y", False), ("f(a) b x y", False), ("f(a, b) x", False)],
)
def test_a_call_may_only_grow(line, kept):
    assert Entry.parse(line).keeps(Entry.parse("f(a, b) x y")) is kept


def test_a_built_in_uses_each_name_of_the_toolkit():
    files = Path(dsmcore_builtin.__file__).parent.rglob("*.py")
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    imports = (n for n in nodes if isinstance(n, ast.ImportFrom) and n.module == toolkit.__name__)
    assert sorted(set(toolkit.__all__) - {alias.name for node in imports for alias in node.names}) == []


if __name__ == "__main__":
    whole, parts, promised = list(surface()), list(members()), {entry.name for entry in pinned()}
    entries = [*whole, *documented(parts), *(entry for entry in parts if entry.name in promised)]
    by_name = {entry.name: entry for entry in (*entries, *lost([*whole, *parts]))}
    PINNED.write_text("".join(f"{by_name[name]}\n" for name in sorted(by_name)), "utf-8", newline="\n")
