"""Markdown."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Literal

from attrs import frozen

from dsmcore.errors import InputError
from dsmcore.stages import Source, param
from dsmcore.toolkit import read_text
from dsmcore_builtin.shared.documents.html import page_text, parse_html
from dsmcore_builtin.stages.readers.prose import ProseReader

if TYPE_CHECKING:
    from markdown_it.token import Token

_MAX_DEPTH = 100


@frozen
class Markdown(ProseReader):
    """Markdown, with tables and footnotes. The fields of its YAML front matter are metadata."""

    name = "markdown"
    suffixes = ".md", ".markdown"
    libraries = "markdown-it-py", "mdit-py-plugins", "selectolax"

    document: Literal["file", "paragraph", "line"] = param("file", "What makes one document.")

    def read(self, source: Source) -> tuple[str, Mapping[str, str]]:
        from markdown_it import MarkdownIt
        from mdit_py_plugins.footnote import footnote_plugin
        from mdit_py_plugins.front_matter import front_matter_plugin

        parser = MarkdownIt("commonmark", {"maxNesting": _MAX_DEPTH}).enable(["table", "strikethrough"])
        parser.use(front_matter_plugin).use(footnote_plugin)
        text = read_text(source.path, self.encoding)
        tokens = parser.parse(text)
        about = _fields(tokens[0].content) if tokens and tokens[0].type == "front_matter" else {}
        if about is None:  # What looked like front matter is text between two rules.
            tokens = parser.parse(f"\n{text}")
        if any(token.level >= _MAX_DEPTH - 1 for token in tokens):
            raise InputError(source.path, None, f"lists or quotations nest past {_MAX_DEPTH} levels.")
        return "\n\n".join(filter(None, (_block(token).strip() for token in tokens))), about or {}

    def split(self, text: str) -> list[str]:
        return text.split("\n") if self.document == "line" else super().split(text)


def _fields(front_matter: str) -> dict[str, str] | None:
    """The fields that hold a value or a list of values, as typed. None if this is no YAML mapping."""
    import yaml

    try:
        fields = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    if not isinstance(fields, dict):
        return None
    lists = {key: value if isinstance(value, list) else [value] for key, value in fields.items()}
    return {key: "; ".join(v for v in values if isinstance(v, str)) for key, values in lists.items()}


def _block(token: "Token") -> str:
    if token.type == "html_block":
        return page_text(parse_html(token.content))
    if token.type in ("fence", "code_block"):
        return token.content
    return "".join(_inline(token.children or []))


def _inline(tokens: list["Token"]) -> Iterator[str]:
    is_address = False
    for token in tokens:
        if token.type in ("softbreak", "hardbreak") or (
            token.type == "html_inline" and token.content.lower().startswith("<br")
        ):
            yield "\n"
        elif token.type in ("text", "code_inline") and not is_address:
            yield token.content
        is_address = token.type == "link_open" and token.markup == "autolink"
