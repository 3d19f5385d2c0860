"""Web pages."""

import codecs
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from dsmcore.stages import Source
from dsmcore.toolkit import encoding_of, read_text
from dsmcore_builtin.shared.documents.files import MAX_MARKUP_BYTES, read_bytes
from dsmcore_builtin.shared.documents.html import as_html, page_text, parse_html
from dsmcore_builtin.shared.documents.xml import read_xml
from dsmcore_builtin.stages.readers.prose import ProseReader

_HEAD_BYTES = 1 << 14
_AS_BROWSERS_READ = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "gb2312": "gb18030", "shift_jis": "cp932"}


@frozen
class Html(ProseReader):
    """A web page without its scripts, navigation, header and footer, and with its title as metadata."""

    name = "html"
    suffixes = ".html", ".htm", ".xhtml"
    libraries = "selectolax", "lxml"

    def read(self, source: Source) -> tuple[str, Mapping[str, str]]:
        if source.suffix == ".xhtml":
            page = parse_html(as_html(read_xml(source.path, self.encoding)))
        else:
            declared = _declared_encoding(source.path)
            page = parse_html(read_text(source.path, self.encoding or declared))
        title = page.css_first("head > title")
        return page_text(page), {"title": title.text() if title else ""}


def _declared_encoding(path: Path) -> str | None:
    """What a `<meta>` names. Unicode shows in the bytes themselves, even if an editor left an old label."""
    head = read_bytes(path, MAX_MARKUP_BYTES)[:_HEAD_BYTES]
    if (encoding_of(path) or "").startswith("utf"):
        return None
    for meta in parse_html(head.decode("latin-1")).css('meta[charset], meta[content*="charset=" i]'):
        label = meta.attrs.get("charset") or (meta.attrs.get("content") or "").rpartition("=")[2]
        with suppress(LookupError, ValueError):
            name = codecs.lookup(label.strip("\"'; ")).name
            b"a".decode(name, "ignore")  # Some codecs, such as base64, are not for text.
            return None if name.startswith(("utf", "ascii")) else _AS_BROWSERS_READ.get(name, name)
    return None
