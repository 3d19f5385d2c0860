"""Parsing XML without reading anything but the file, and taking its text by a stylesheet."""

import re
from functools import cache
from html.entities import html5
from pathlib import Path
from typing import Any, TypeAlias

from dsmcore.errors import InputError, require
from dsmcore.toolkit import encoding_of, read_text
from dsmcore_builtin.shared.documents.files import MAX_MARKUP_BYTES, read_bytes

Element: TypeAlias = Any
"""An element of lxml, which is imported only when a file needs it."""

_PREDEFINED = {"lt;", "gt;", "amp;", "quot;", "apos;"}
_DECLARES_OTHER_ENCODING = re.compile(
    rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf|us-ascii)""", re.IGNORECASE
)
_ADVICE = {
    r"depth|amplification|too long|limit exceeded|entity (reference )?loop": (
        "it is past a limit of XML: 256 levels of nesting, 10 MB of text between two tags, "
        "or entities that swell it more than fivefold."
    ),
    r"entity '.*' not defined": (
        "{reason}. Nothing outside the file is loaded: write the text in the entity's place, "
        "or declare it in the file's DOCTYPE."
    ),
    r"encoding": "{reason}. The file is damaged, mixes encodings or declares a wrong one. Save it as UTF-8.",
    r"": "this is not well-formed XML: {reason}.",
}


def read_xml(path: Path, encoding: str | None) -> Element:
    """The root of an XML file. Unicode shows in its bytes, and its declaration names any other encoding."""
    content = read_bytes(path, MAX_MARKUP_BYTES)
    if not encoding:
        try:
            return parse_xml(content, path, "utf-8")  # Asking first would take half as long as parsing.
        except InputError:
            if encoding_of(path) == "utf-8":
                raise
        if _DECLARES_OTHER_ENCODING.match(content):
            return parse_xml(content, path)
    return parse_xml(read_text(path, encoding).encode(), path, "utf-8")


def parse_xml(content: bytes, place: object, encoding: str | None = None) -> Element:
    """The root of this XML, with its own entities resolved. An error names `place`."""
    etree = require("lxml.etree", "documents")
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=True,
        no_network=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_standard_entities())
    try:
        return etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        reason = re.sub(r"\s*, line \d+, column \d+$", "", error.msg or "it is empty").strip()[:200]
        advice = next(advice for sign, advice in _ADVICE.items() if re.search(sign, reason, re.IGNORECASE))
        above = content.count(b"\n", 0, len(content) - len(content.lstrip()))
        raise InputError(place, (error.lineno or 1) + above, advice.format(reason=reason)) from error


@cache
def _standard_entities() -> object:
    """Stands in for any outside DTD, which is never opened. It declares the usual names, like `&eacute;`."""
    etree = require("lxml.etree", "documents")
    declarations = "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(c)};" for c in text)}">'
        for name, text in html5.items()
        if name.endswith(";") and name not in _PREDEFINED
    )

    class StandardEntities(etree.Resolver):  # type: ignore[misc,name-defined]
        def resolve(self, url: str, public_id: str, context: object) -> object:
            return self.resolve_string(declarations, context)

    return StandardEntities()


@cache
def stylesheet(name: str, namespace: str = "") -> Any:
    """The XSLT of this name in this folder. Its prefix `t:` stands for `namespace`, which may be none."""
    etree = require("lxml.etree", "documents")
    text = Path(__file__).with_name(f"{name}.xsl").read_text("utf-8")
    sheet = etree.fromstring(_prefixed(text, namespace))
    bound = etree.Element(sheet.tag, sheet.attrib, {**sheet.nsmap, **({"t": namespace} if namespace else {})})
    bound.extend(sheet)
    return etree.XSLT(bound, access_control=etree.XSLTAccessControl.DENY_ALL)


def find(element: Element, path: str) -> list[Any]:
    """What an XPath finds from `element`. Its prefix `t:` stands for the element's own namespace."""
    return list(_xpath(path, namespace_of(element))(element))


def namespace_of(element: Element) -> str:
    """The namespace of an element, or "" if it has none."""
    return str(element.tag.rpartition("}")[0][1:])


def name_of(element: Element) -> str:
    """The name of an element, without its namespace."""
    return str(element.tag.rpartition("}")[2])


@cache
def _xpath(path: str, namespace: str) -> Any:
    etree = require("lxml.etree", "documents")
    namespaces = {"t": namespace} if namespace else None
    return etree.XPath(_prefixed(path, namespace), namespaces=namespaces, regexp=False, smart_strings=False)


def _prefixed(text: str, namespace: str) -> str:
    return text if namespace else re.sub(r"\bt:", "", text)
