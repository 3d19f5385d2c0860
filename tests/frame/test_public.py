"""`public.txt` is the promise: a line may be added, but never changed or removed.

`python tests/frame/test_public.py` adds what is new.
"""

import inspect
from pathlib import Path
from types import FunctionType
from typing import get_args, get_type_hints

import attrs
import click

import dsmcore
from dsmcore import conformance, stages
from dsmcore.cli.main import by_task, dsm
from dsmcore.registry import hooks
from dsmcore.registry.plugins import KINDS, registry
from dsmcore.spec.parser import KEYS
from dsmcore.spec.spec import Files
from dsmcore.spec.writing import default_of

PINNED = Path(__file__).with_name("public.txt")


def of_function(name, function):
    yield name
    for place, each in enumerate(
        p for p in inspect.signature(function).parameters.values() if p.name != "self"
    ):
        where = "" if each.kind is each.KEYWORD_ONLY else f"{place}: "
        yield f"{name}({where}{each.replace(annotation=each.empty)})"


def of_module(module):
    for short in module.__all__:
        name, member = f"{module.__name__}.{short}", getattr(module, short)
        if isinstance(member, FunctionType):
            yield from of_function(name, member)
            continue
        yield name
        owners = [o for o in getattr(member, "__mro__", ()) if o.__module__.startswith("dsmcore.")]
        for owner in owners[:1] if module is stages else owners:
            for key, value in vars(owner).items():
                if isinstance(value, FunctionType) and not key.startswith("_"):
                    yield from of_function(f"{name}.{key}", value)
                elif not key.startswith("_"):
                    yield f"{name}.{key}"


def of_command(name, command):
    yield name
    for place, argument in enumerate(p for p in command.params if isinstance(p, click.Argument)):
        yield f"{name} {place}: {argument.name}"
    for option in (p for p in command.params if isinstance(p, click.Option)):
        yield from (f"{name} {flag}" for flag in option.opts + option.secondary_opts)
    if isinstance(command, click.Group):
        for inner in command.list_commands(context := click.Context(command)):
            yield from of_command(f"{name} {inner}", command.get_command(context, inner))


def of_settings(name, cls):
    def inner(path, annotation):
        if isinstance(annotation, str):
            yield f"{path} takes {annotation}"
        elif attrs.has(annotation):
            yield from of_settings(path, annotation)
        for argument in get_args(annotation):
            yield from inner(path, argument)

    yield name
    for field in attrs.fields(cls):
        yield f"{name}.{field.name}" + ("" if field.default is attrs.NOTHING else f" = {default_of(field)}")
        yield from inner(f"{name}.{field.name}", get_type_hints(cls)[field.name])


def surface():
    for module in dsmcore, stages, conformance:
        yield from of_module(module)
    for name, hook in vars(hooks).items():
        yield from of_function(f"hook {name}", hook) if name.startswith("dsm_") else ()
    for name, query in registry().queries.items():
        yield from of_function(f"query {name}", query)
    yield from of_command("dsm", dsm)
    yield from (f"spec {key}" for key in KEYS)
    yield from of_settings("spec corpus", Files)
    for kind in KINDS:
        for name, stage in registry().stages(kind).items():
            yield from of_settings(f"{kind} {name}", stage) if registry().origin(stage).is_built_in else ()
    yield from (f"preset {name}" for name in registry().presets)


def pinned():
    return set(PINNED.read_text("utf-8").splitlines())


def test_nothing_that_was_promised_has_changed():
    assert sorted(pinned() - set(surface())) == []


def test_nothing_is_public_by_accident():
    assert sorted(set(surface()) - pinned()) == [], (
        "Make it private, or run: python tests/frame/test_public.py"
    )


def test_every_command_is_under_a_task():
    assert "Other" not in by_task(dsm.list_commands(click.Context(dsm)))


if __name__ == "__main__":
    PINNED.write_text("\n".join(sorted({*surface(), *pinned()})) + "\n", "utf-8")
