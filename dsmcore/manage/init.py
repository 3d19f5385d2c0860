"""A commented spec to start from: a preset written out, for one corpus."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, get_origin, get_type_hints

import attrs
import yaml

from dsmcore._base.runtime import warn
from dsmcore.errors import DsmError
from dsmcore.io.outputs import drafted
from dsmcore.io.sources import find_sources
from dsmcore.pipeline.reading import Read, ReadText, reading_step
from dsmcore.spec.by_suffix import BySuffix
from dsmcore.spec.catalogue import summary
from dsmcore.spec.conversion import describe
from dsmcore.spec.layering import Overrides, layered
from dsmcore.spec.nodes import Node
from dsmcore.spec.parser import parse_spec
from dsmcore.spec.spec import Spec
from dsmcore.spec.writing import plain
from dsmcore.stages.reader import Reader
from dsmcore.store.store import Store

_COMMENTS_AT = 30
_SUFFIXES, _UNFIT = re.compile(r"(\.\w{1,7})+$"), re.compile("[,@]")


def init(
    *corpus: str | os.PathLike[str],
    preset: str = "ppmi-svd",
    output: str | os.PathLike[str] | None = None,
    overrides: Overrides = (),
) -> Path:
    """Write a commented spec for a corpus, and return its path.

    It spells out `preset` with any `overrides`. `output` is by default named after the corpus.
    """
    if not corpus:
        raise DsmError("Name the corpus: files, folders or globs.")
    paths = [Path(os.path.abspath(Path(path).expanduser())) for path in corpus]  # noqa: PTH100 (keeps links)
    named = next(
        (part for part in reversed(paths[0].parts[1:]) if part[0].isalnum() and "*" not in part), "model"
    )
    target = Path(output or f"{_UNFIT.sub('-', _SUFFIXES.sub('', named))}.yaml").expanduser()
    if os.path.lexists(target):
        raise DsmError(f"{target} exists already. Name another file with --output.")
    find_sources(paths, ignore=[Store().root])  # No line of the spec could mend a corpus that is not there.
    faults: list[str] = []
    base = {"extends": preset, "corpus": {"paths": paths}}
    tree = layered(base, overrides, faults)
    spec = parse_spec(tree, faults)
    lines = _lines(*_as_read(spec), tree, preset, target)
    with drafted(target, named=False) as draft:
        draft.write_text("\n".join(lines) + "\n", "utf-8")
    return target


def _as_read(spec: Spec) -> tuple[Spec, Sequence[Reader]]:
    """The spec and its files' readers. It is written even if it fails, as a line of it may be the remedy."""
    readers = [] if isinstance(spec.reader, BySuffix) else [spec.reader]
    try:
        read = reading_step(spec, Store().root)
        assert isinstance(read, Read)
        spec, readers = attrs.evolve(spec, tokenizer=read.spec.tokenizer), read.found.readers
        if isinstance(read, ReadText):
            with read.found.opened() as reading:
                next((document for file in read.files for document in reading.documents(file)), None)
    except DsmError as error:
        warn(f"As it stands, the spec will not build. See its settings under `corpus`. {error}")
    return spec, readers


def _lines(spec: Spec, readers: Sequence[Reader], tree: Node, preset: str, target: Path) -> Iterator[str]:
    folder = target.absolute().parent
    yield f'# The preset {preset}, written out. Build it with: dsm build "{target.name}"'
    yield "# `dsm plugins` lists the stages, and `dsm plugins NAME` all the settings of one."
    yield f"\nname: {_value(spec.name or target.stem, folder)}\n\ncorpus:"
    yield _commented(f"  format: {spec.reader.name}", summary(type(spec.reader)))
    stated = {"paths", *tree.value["corpus"].value}
    lines = (
        line for own in (spec.files, *readers) for line in _settings(own, stated, "  ", folder, others=True)
    )
    yield from {line.partition(":")[0]: line for line in lines}.values()  # Readers share some settings.
    stages: dict[str, Any] = {
        "tokenizer": [spec.tokenizer],
        "term": spec.terms,
        "vocabulary": [spec.vocabulary],
    }
    stages |= {"context": spec.contexts, "learner": [spec.learner], "scalers": spec.scalers}
    for key, own in (stages | {"reducer": spec.reducers, "metric": [spec.metric]}).items():
        if own and own[0] is not None:
            yield f"\n{key}:"
            yield from _stages(own, tree.value.get(key, Node({})), folder)
    yield f"\nseed: {spec.seed}"


def _stages(stages: Sequence[Any], node: Node, folder: Path) -> Iterator[str]:
    listed = isinstance(node.value, list) and bool(node.value)
    for stage, own in zip(stages, node.value if listed else [node], strict=True):
        yield _commented(f"  {'- ' * listed}type: {stage.name}", summary(type(stage)))
        stated = own.value if isinstance(own.value, dict) else ()
        yield from _settings(stage, stated, "  " * (1 + listed), folder)


def _settings(
    owner: Any, stated: Collection[str], indent: str, folder: Path, others: bool = False
) -> Iterator[str]:
    """A line for each stated parameter and, with `others`, a comment for each of the rest."""
    hints = get_type_hints(type(owner))
    for field in attrs.fields(type(owner)):
        if field.name in stated or others:
            mark, value = "" if field.name in stated else "# ", _value(getattr(owner, field.name), folder)
            choices = f" ({describe(hints[field.name])})" * (get_origin(hints[field.name]) is Literal)
            yield _commented(f"{indent}{mark}{field.name}: {value}", field.metadata.get("doc", "") + choices)


def _value(value: Any, folder: Path) -> str:
    def relative(path: Path) -> str:
        with suppress(ValueError):  # On Windows, no path leads from one drive to another.
            path = Path(os.path.relpath(path, folder))
        return path.as_posix()

    text = yaml.safe_dump(
        [plain(value, relative)], default_flow_style=True, allow_unicode=True, width=1 << 30
    )
    return text.strip()[1:-1]


def _commented(line: str, comment: str) -> str:
    return f"{line:<{_COMMENTS_AT}}  # {comment}" if comment else line
