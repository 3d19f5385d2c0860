"""Writes the files that follow from the code: the queries' type stub, the API reference and the catalogue.

Run it with `make docs`. Signatures and docstrings are read from the source, because what `inspect` makes of
them differs between versions of Python.
"""

import ast
import inspect
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import groupby, pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import dsmcore
from dsmcore import toolkit
from dsmcore.model.queries import OTHER_SPELLINGS
from dsmcore.registry.plugins import KINDS, registry
from dsmcore.spec import catalogue
from dsmcore.stages import MetricLike
from dsmcore_builtin.queries import queries_named

ROOT = Path(__file__).parents[1]
MODULES = "dsmcore", "dsmcore.errors", "dsmcore.stages", "dsmcore.toolkit", "dsmcore.conformance"
HOOKS = "dsmcore.registry.hooks"
SUBJECTS = {
    "pipeline": "Building",
    "model": "Models",
    "results": "Results",
    "evaluation": "Evaluation",
    "manage": "The store",
    "interop": "Other libraries",
    "stages": "Stages",
    "data": "Corpora, counts and spaces",
    "io": "Files, tables and figures",
    "spec": "Specs",
    "registry": "Plugins",
    "_base": "Arrays, progress and threads",
}
"""A heading for the names from each package, in the order of the page."""
QUERY_SUBJECTS = {
    "words": "Words",
    "evidence": "Evidence",
    "texts": "Phrases and documents",
    "comparison": "Comparing",
    "families": "Families of models",
    "pictures": "Pictures",
    "sharing": "Sharing",
}


# Reading the source


class Definition(NamedTuple):
    """A function, class, field or constant as the source has it."""

    name: str
    module: str
    node: ast.stmt
    doc: str

    @property
    def members(self) -> list["Definition"]:
        """A class's public methods and fields, but for those that leave their description to a base class."""
        if not isinstance(self.node, ast.ClassDef):
            return []
        bases = getattr(import_module(self.module), self.name).__mro__[1:]
        inherited = {name for base in bases for name in (*vars(base), *inspect.get_annotations(base))}
        own = (each for each in _defined(self.node.body, self.module).values() if each.name[0] != "_")
        return [each for each in own if each.doc or each.name not in inherited]


def _defined(body: Sequence[ast.stmt], module: str) -> dict[str, Definition]:
    """What some statements define. Of a name's several definitions, the one with a docstring counts."""
    found: dict[str, Definition] = {}
    for node, after in pairwise([*body, None]):
        match node, after:
            case ast.If(body=then, orelse=otherwise), _:
                new = [*_defined(then, module).values(), *_defined(otherwise, module).values()]
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name), _:
                new = [Definition(name, module, node, ast.get_docstring(node) or "")]
            case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]), _:
                new = [Definition(name, module, node, _text_of(after) or _help_of(node.value))]
            case ast.Assign(targets=[ast.Tuple(elts=names)]), _:
                new = [Definition(ast.unparse(name), module, node, _text_of(after)) for name in names]
            case _:
                new = []
        found |= {each.name: each for each in new if each.doc or each.name not in found}
    return found


def _text_of(node: ast.AST | None) -> str:
    match node:
        case ast.Expr(value=ast.Constant(value=str(text))) | ast.Constant(value=str(text)):
            return inspect.cleandoc(text)
    return ""


def _help_of(value: ast.expr | None) -> str:
    """The help text of a stage's parameter, which serves as its docstring."""
    match value:
        case ast.Call(func=ast.Name(id="param"), args=[_, text, *_]):
            return _text_of(text)
    return ""


@cache
def _source(module: str) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(import_module(module))).body


def definition(module: str, name: str) -> Definition | None:
    """Follow a name through the imports to where the project defines it."""
    if own := _defined(_source(module), module).get(name):
        return own
    stub = Path(f"{inspect.getfile(import_module(module))}i")
    statements = ast.parse(stub.read_text("utf-8")).body if stub.exists() else _source(module)
    for node in (inner for statement in statements for inner in ast.walk(statement)):
        if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
            return definition(node.module, name) if node.module.startswith("dsmcore") else None
    return None


@cache
def public(module: str) -> list[Definition]:
    """The public names of one of `MODULES`, or the hooks."""
    if names := getattr(import_module(module), "__all__", None):
        return [definition(module, name) for name in names]
    prefix = "dsm_" if module == HOOKS else ""
    defined = _defined(_source(module), module).values()
    return [each for each in defined if each.name.startswith(prefix) and not each.name.startswith("_")]


# The stub


class Stub:
    """The built-in queries as methods, with the imports and result classes that their types need."""

    def __init__(self) -> None:
        self.imports: set[tuple[str, str]] = set()
        self.classes: dict[type, str] = {}
        self.queries = {query.__name__: query for query in queries_named(None)}
        self.signatures = {name: self._signature(query) for name, query in self.queries.items()}

    def text(self) -> str:
        methods = [
            f"    def {name}({', '.join(['self', *parameters])}) -> {result}:\n"
            + _docstring(_definition_of(self.queries[name]).doc, 8)
            for name, (parameters, result) in self.signatures.items()
        ]
        spellings = [f"    {other} = {name}" for other, name in OTHER_SPELLINGS.items()]
        head = '"""The built-in queries, for editors and type checkers. `make docs` writes this file."""'
        parts = [head, "# ruff: noqa: E501\n# fmt: off", *self._import_blocks(), *self.classes.values()]
        return "\n\n".join([*parts, "\n".join(["class Queries:", *methods, *spellings])]) + "\n"

    def _import_blocks(self) -> Iterator[str]:
        for standard in True, False:
            own = sorted(
                i for i in self.imports if (i[0].split(".")[0] in sys.stdlib_module_names) is standard
            )
            yield "\n".join(
                f"from {module} import {', '.join(name for _, name in names)}"
                for module, names in groupby(own, lambda each: each[0])
            )

    def _signature(self, query: Callable[..., Any]) -> tuple[list[str], str]:
        hints, written = get_type_hints(query, localns={"Picture": toolkit.Picture}), []
        for each in list(inspect.signature(query).parameters.values())[1:]:
            if each.kind is each.KEYWORD_ONLY and not any(part.startswith("*") for part in written):
                written.append("*")
            stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
            default = "" if each.default is each.empty else f" = {_literal(each.default)}"
            written.append(f"{stars}{each.name}: {self._type(hints[each.name])}{default}")
        return written, self._type(hints["return"])

    def _type(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint == MetricLike:
            return self._imported("dsmcore.stages.metric", "MetricLike")
        if hint == toolkit.Array:
            return self._imported("dsmcore._base.arrays", "Array")
        if hint is Path:  # The command line makes paths and opens models, but a caller may give their names.
            return f"str | {self._imported('pathlib', 'Path')}"
        if hint is dsmcore.Model:
            return f"{self._imported(hint.__module__, 'Model')} | str"
        if origin is Annotated:
            return self._type(arguments[0])
        if origin is Literal:
            return f"{self._imported('typing', 'Literal')}[{', '.join(map(_literal, arguments))}]"
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(" | ".join(map(self._type, arguments)).split(" | ")))
        if origin:
            return f"{self._type(origin)}[{', '.join(map(self._type, arguments))}]"
        if hint in (NoneType, ...):
            return "..." if hint is ... else "None"
        if hint.__module__.startswith("dsmcore_builtin"):
            self._declare(hint)
        elif hint.__module__ != "builtins":
            self._imported(hint.__module__, hint.__name__)
        return hint.__name__

    def _imported(self, module: str, name: str) -> str:
        self.imports.add((module, name))
        return name

    def _declare(self, cls: type) -> None:
        """Copy a result class, since the frame may not import from a plugin."""
        if cls in self.classes:
            return
        source, hints = _definition_of(cls), get_type_hints(cls)
        base = self._imported("typing", "NamedTuple") if issubclass(cls, tuple) else self._type(cls.__base__)
        lines = [f"class {cls.__name__}({base}):", _docstring(source.doc, 4)]
        for field in (member for member in source.members if member.name in hints):
            hides_method = "  # type: ignore[assignment]" * hasattr(cls.__base__, field.name)
            lines.append(f"    {field.name}: {self._type(hints[field.name])}{hides_method}")
            lines.append(_docstring(field.doc, 4))
        if rows := vars(cls).get("__iter__"):
            lines.append(f"    def __iter__(self) -> {self._type(get_type_hints(rows)['return'])}: ...")
        self.classes[cls] = "\n".join(filter(None, lines))


def _definition_of(thing: Any) -> Definition:
    return definition(thing.__module__, thing.__name__)


def _literal(value: object) -> str:
    return repr(value).replace("'", '"')


def _docstring(text: str, indent: int) -> str:
    lines = (f'"""{text}\n"""' if "\n" in text else f'"""{text}"""').splitlines() if text else []
    return "\n".join((" " * indent + line).rstrip() for line in lines)


# The reference


def reference(stub: Stub) -> str:
    """Every public name, by module and then by subject."""
    sections = {"dsmcore": _module("dsmcore"), "Queries": _queries(stub)}
    sections |= {module: _module(module) for module in MODULES[1:]} | {"Hooks": _module(HOOKS)}
    links = " · ".join(f"[{name}](#{name.lower().replace('.', '')})" for name in sections)
    blocks = [
        "# Python API",
        "Every public name, with what it takes and returns. `make docs` writes this page.",
    ]
    blocks += [links, *(block for name, body in sections.items() for block in (f"## {name}", *body))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _module(module: str) -> Iterator[str]:
    names, shown = public(module), {each.name for name in MODULES for each in public(name)}
    if module == "dsmcore":
        errors = [each.name for each in names if each.module == "dsmcore.errors"]
        yield f"{', '.join(f'`{name}`' for name in errors)} are described under [errors](#dsmcoreerrors)."
        names = [each for each in names if each.name not in errors]
    subjects = {each.name: SUBJECTS.get(each.module.split(".")[1], "Others") for each in names}
    for subject in *SUBJECTS.values(), "Others":
        own = [each for each in names if subjects[each.name] == subject]
        if own and len(own) < len(names):
            yield f"### {subject}"
        for each in own:
            yield from _entry(each)
            for result in returned(each):
                yield from () if result.name in shown else _entry(result)
                shown.add(result.name)


def returned(entry: Definition) -> Iterator[Definition]:
    """The reports and parts of a model that a function, or a class's methods, return."""
    for each in entry, *entry.members:
        annotation = getattr(each.node, "returns", None)
        for name in re.findall(r"\w+", _code(annotation)) if annotation else ():
            found = definition(each.module, name)
            is_class = found and isinstance(found.node, ast.ClassDef)
            if is_class and (_is_report(found) or found.module.startswith("dsmcore.model.")):
                yield found


def _is_report(entry: Definition) -> bool:
    return "Report" in map(_code, entry.node.bases)


def _entry(entry: Definition) -> Iterator[str]:
    yield from (f"#### `{entry.name}`", f"```python\n{_declaration(entry)}\n```", entry.doc)
    yield "\n".join(_item(_declaration(member), member.doc) for member in entry.members)


def _item(code: str, doc: str) -> str:
    return f"- `{code}`" + f": {' '.join(doc.split())}" * bool(doc)


def _declaration(entry: Definition) -> str:
    match node := entry.node:
        case ast.FunctionDef() if any("property" in ast.unparse(each) for each in node.decorator_list):
            return f"{entry.name}: {_code(node.returns)}"
        case ast.FunctionDef():
            return f"{entry.name}({_parameters(node)})" + (
                f" -> {_code(node.returns)}" if node.returns else ""
            )
        case ast.ClassDef():
            bases = ", ".join(map(_code, node.bases))
            maker = _defined(node.body, entry.module).get("__init__")
            made = maker and not (_is_report(entry) or entry.module.startswith("dsmcore.model."))
            call = f"\n{entry.name}({_parameters(maker.node)})" if made else ""
            return f"class {entry.name}" + f"({bases})" * bool(bases) + call
        case ast.AnnAssign() if _code(node.annotation) == "TypeAlias":
            return f"{entry.name} = {_code(node.value)}"
        case ast.AnnAssign():
            return f"{entry.name}: {_code(node.annotation)}"
    return entry.name


def _parameters(function: ast.FunctionDef) -> str:
    written = ast.unparse(function.args).replace("'", '"').replace("=", " = ")
    first, _, rest = written.partition(", ")
    return rest if first in ("self", "cls") else written


def _code(node: ast.expr) -> str:
    return _text_of(node) or ast.unparse(node).replace("'", '"')


def _queries(stub: Stub) -> Iterator[str]:
    spellings = ", ".join(f"`{other}` is `{name}`" for other, name in OTHER_SPELLINGS.items())
    yield f"Each is a method of `Model`, and a command with hyphens for its underscores. {spellings}."
    for folder, subject in QUERY_SUBJECTS.items():
        yield f"### {subject}"
        for name, query in stub.queries.items():
            if query.__module__.split(".")[2] == folder:
                parameters, result = stub.signatures[name]
                yield from (
                    f"#### `{name}`",
                    f"```python\nmodel.{name}({', '.join(parameters)}) -> {result}\n```",
                )
                yield from (_definition_of(query).doc, "\n".join(_options(query)))
    yield "### What queries return"
    for cls in stub.classes:
        yield from _entry(_definition_of(cls))


def _options(query: Callable[..., Any]) -> Iterator[str]:
    for name, hint in get_type_hints(query, localns={"Picture": Any}, include_extras=True).items():
        if get_origin(hint) is Annotated:
            yield _item(name, get_args(hint)[1])


def stages() -> str:
    every = [stage for kind in KINDS for _, stage in sorted(registry().stages(kind).items())]
    return catalogue.markdown([stage for stage in every if registry().origin(stage).is_built_in])


def generated() -> dict[str, str]:
    """The text of each file, by its path in the project."""
    stub = Stub()
    return {
        "dsmcore/model/built_in_queries.pyi": stub.text(),
        "docs/api.md": reference(stub),
        "docs/stages.md": stages(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        (ROOT / path).write_text(text, "utf-8", newline="\n")
