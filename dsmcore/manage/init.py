"""A commented spec to start from: a preset written out, for one corpus."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, get_origin, get_type_hints

import attrs
import yaml

from dsmcore._base.runtime import observer, warn
from dsmcore.errors import DsmError
from dsmcore.io.outputs import drafted
from dsmcore.io.sources import find_sources, in_any_case
from dsmcore.registry.plugins import registry
from dsmcore.spec.catalogue import summary
from dsmcore.spec.conversion import describe
from dsmcore.spec.layering import Overrides, layered
from dsmcore.spec.nodes import Node
from dsmcore.spec.parser import parse_spec
from dsmcore.spec.spec import Spec
from dsmcore.spec.writing import plain
from dsmcore.stages.reader import TextReader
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
    faults: list[str] = []
    base = {"extends": preset, "corpus": _corpus(paths, target.resolve())}
    tree = layered(base, overrides, faults)
    spec = parse_spec(tree, faults)
    _try_reading(spec)
    lines = _lines(spec, tree, preset, target)
    with drafted(target, named=False) as draft:
        draft.write_text("\n".join(lines) + "\n", "utf-8")
    return target


def _try_reading(spec: Spec) -> None:
    """The spec is written all the same, since a line of it is likely to be the remedy."""
    if isinstance(spec.reader, TextReader):
        try:
            next(spec.reader.documents(find_sources(spec.files.paths, ignore=[Store().root])[0]), None)
        except DsmError as error:
            warn(f"As it stands, the spec will not build. See its settings under `corpus`. {error}")


def _corpus(paths: list[Path], spec: Path) -> dict[str, Any]:
    """The format of the commonest suffix. A glob leaves out a folder's other files, and the spec itself."""
    sources, formats = find_sources(paths, ignore=[Store().root]), registry().formats
    suffixes = Counter(source.suffix for source in sources)
    suffix = max(suffixes, key=lambda own: (own in formats, suffixes[own], own))
    corpus: dict[str, Any] = {"format": formats[suffix]} if suffix in formats else {}
    others = [source for source in sources if source.suffix != suffix] if suffix in formats else []
    if others:
        more = f" and {len(others) - 5:,} more" * (len(others) > 5)
        left_out = ", ".join(source.name for source in others[:5])
        observer().noted(f"The spec reads the {suffix} files, and leaves out {left_out}{more}.")
    if others or (suffix in formats and any(spec.is_relative_to(path.resolve()) for path in paths)):
        kept = {source.path for source in sources if source.suffix == suffix}
        paths = [pattern for path in paths for pattern in _narrowed(path, kept, suffix)]
    return {"paths": paths, **corpus}


def _narrowed(path: Path, kept: set[Path], suffix: str) -> list[Path]:
    if not path.is_dir():
        files = [source.path for source in find_sources([path])]
        return [path] if kept.issuperset(files) else [file for file in files if file in kept]
    names = (file.name for file in kept if file.is_relative_to(path))
    endings = {name[name.lower().rindex(suffix) :].lower() for name in names}
    # Windows saves .TXT beside .txt, and the spec should name the same files on every system.
    cased = any(not file.name.endswith(tuple(endings)) for file in kept)
    return [path / "**" / f"*{in_any_case(ending) if cased else ending}" for ending in sorted(endings)]


def _lines(spec: Spec, tree: Node, preset: str, target: Path) -> Iterator[str]:
    folder = target.absolute().parent
    yield f'# The preset {preset}, written out. Build it with: dsm build "{target.name}"'
    yield "# `dsm plugins` lists the stages, and `dsm plugins NAME` all the settings of one."
    yield f"\nname: {_value(spec.name or target.stem, folder)}\n\ncorpus:"
    yield _commented(f"  format: {spec.reader.name}", summary(type(spec.reader)))
    stated = {*tree.value["corpus"].value, "encoding"}
    for settings in spec.files, spec.reader:
        yield from _settings(settings, stated, "  ", folder, others=True)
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
