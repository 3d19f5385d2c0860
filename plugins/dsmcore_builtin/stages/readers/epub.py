"""E-books."""

import posixpath
from collections.abc import Mapping
from urllib.parse import unquote
from zipfile import ZipFile

from attrs import frozen

from dsmcore.errors import InputError
from dsmcore.stages import Source
from dsmcore_builtin.shared.documents.files import MAX_PACKED_MARKUP_BYTES, check_size, package
from dsmcore_builtin.shared.documents.html import as_html, page_text, parse_html
from dsmcore_builtin.shared.documents.xml import Element, parse_xml
from dsmcore_builtin.stages.readers.prose import ProseReader

_ENCRYPTION = "META-INF/encryption.xml"


@frozen
class Epub(ProseReader):
    """An EPUB book's chapters in reading order, without its table of contents. Its title is metadata."""

    name = "epub"
    suffixes = (".epub",)
    libraries = "selectolax", "lxml"

    def read(self, source: Source) -> tuple[str, Mapping[str, str]]:
        with package(source.path, "an EPUB book") as book:
            roots = _part(source, book, "META-INF/container.xml").findall(".//{*}rootfile[@full-path]")
            if not roots:
                raise ValueError("it names no list of chapters")
            contents = _part(source, book, place := roots[0].get("full-path"))
            chapters = _chapters(contents, posixpath.dirname(place))
            check_size(source.path, sum(book.getinfo(c).file_size for c in chapters), MAX_PACKED_MARKUP_BYTES)
            _check_not_encrypted(source, book, chapters)
            texts = [page_text(parse_html(as_html(_part(source, book, chapter)))) for chapter in chapters]
        return "\n\n".join(filter(None, texts)), {"title": contents.findtext("{*}metadata//{*}title") or ""}


def _part(source: Source, book: ZipFile, name: str) -> Element:
    check_size(source.path, book.getinfo(name).file_size, MAX_PACKED_MARKUP_BYTES)
    return parse_xml(book.read(name), f"{source.path}/{name}")


def _chapters(contents: Element, folder: str) -> list[str]:
    """The names of the parts to read, each once."""

    def name(item: Element) -> str:
        return posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))

    items = {item.get("id"): item for item in contents.iterfind("{*}manifest/{*}item")}
    spine = [items[entry.get("idref")] for entry in contents.iterfind("{*}spine/{*}itemref")]
    navigation = {name(item) for item in spine if "nav" in item.get("properties", "").split()}
    navigation |= set(map(name, contents.iterfind("{*}guide/{*}reference[@type='toc']")))
    pages = (name(item) for item in spine if not item.get("media-type", "").startswith("image/"))
    return [page for page in dict.fromkeys(pages) if page not in navigation]


def _check_not_encrypted(source: Source, book: ZipFile, chapters: list[str]) -> None:
    """Many open books encrypt only their fonts."""
    if _ENCRYPTION in book.namelist():
        locked = _part(source, book, _ENCRYPTION).iterfind(".//{*}CipherReference")
        if {unquote(part.get("URI", "")) for part in locked} & set(chapters):
            raise InputError(source.path, None, "it is encrypted (DRM). Use a copy that is not.")
