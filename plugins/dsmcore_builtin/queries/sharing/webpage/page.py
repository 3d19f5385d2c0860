"""The page: a template, with the model's facts and the data filled in."""

from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Result, shared_spec, stored_model, without_folders
from dsmcore_builtin.queries.sharing.webpage.contents import Contents
from dsmcore_builtin.queries.sharing.webpage.packing import packed

MOST_BYTES = 10_000_000
_MOST_TOKENS, _MOST_INPUTS = 2_500_000, 20
_SCRIPTS = (
    "dom",
    "data",
    "address",
    "tables",
    "quotes",
    "search",
    "neighbours",
    "groups",
    "map",
    "gestures",
    "main",
)


def page(
    model: Model, contents: Contents, texts: Mapping[str, str], evaluations: Sequence[Result], quotes: bool
) -> tuple[bytes, float]:
    """The page, and the part of the corpus that it quotes. Quotations give way until it fits `MOST_BYTES`."""
    recipe = shared_spec(stored_model(model))
    if not quotes:  # It names the files.
        del recipe["corpus"]
    markup = {name: escape(text) for name, text in texts.items()} | {
        "evaluations": "".join(f"<div>{each._repr_html_()}</div>" for each in evaluations),
        "recipe": recipe._repr_html_(),
        "provenance": _provenance(model, quotes)._repr_html_(),
        "style": _asset("page.css"),
        "script": "\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
    }
    template, tokens = Template(_asset("page.html")), _MOST_TOKENS
    while True:
        data = contents.data(tokens)
        content = template.substitute(markup | packed(data)).encode("utf-8", "backslashreplace")
        if len(content) <= MOST_BYTES:
            return content, float(data.get("quoted", 0))
        if not data.get("quoted"):
            raise DsmError(f"The report would exceed {MOST_BYTES / 1e6:g} MB. Lower its limit, or n.")
        tokens = int(len(data["text"]["tokens"]) * 0.9 * MOST_BYTES / len(content))


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def _provenance(model: Model, quotes: bool) -> Report:
    """Without `quotes` it has no files and no warnings, which may name a file or cite a line."""
    record = stored_model(model).record
    inputs = record["inputs"] if quotes else []
    more = [f"And {len(inputs) - _MOST_INPUTS:,} more files."] if len(inputs) > _MOST_INPUTS else []
    steps = (
        (
            step["label"],
            step["key"][:12],
            step["seconds"],
            [without_folders(each) for each in step["warnings"] if quotes],
        )
        for step in record["steps"]
    )
    read = ((each["name"], each["bytes"], each["sha256"]) for each in inputs[:_MOST_INPUTS])
    parts = {
        "model": f"{model.name}@{model.version}",
        "id": model.id,
        "built": model.created,
        "libraries": [f"{name} {version}" for name, version in record["versions"].items()],
        "steps": Table(("step", "key", "seconds", "warnings"), steps, "Steps", decimals={"seconds": 1}),
        "files": Table(("file", "bytes", "SHA-256"), read, "Files", more) if inputs else None,
    }
    return Report("", parts)
