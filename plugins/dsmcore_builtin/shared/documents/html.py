"""The running text of a web page."""

import re
from typing import Any

from dsmcore.errors import require
from dsmcore_builtin.shared.documents.paragraphs import BLOCK, paragraphs, without_blank_lines
from dsmcore_builtin.shared.documents.xml import Element, name_of

_NO_TEXT = """
    script, style, noscript, template, iframe, svg, canvas, audio, video, annotation, button, select,
    textarea, dialog, del, rt, rp, [hidden], [style*="display:none"], [style*="display: none"],
    nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=menu], [role=doc-toc],
    :is(div, ul, ol, table):is(#nav, .nav, .navbar, #navigation, .navigation, #menu, #toc, .toc, .breadcrumb),
    :is(header, footer):not(:is(article, main, section, aside, blockquote, figure) *),
    [role=doc-pagebreak], [epub\\:type~=pagebreak], .pagenum,
    [role=doc-noteref], [epub\\:type~=noteref], [role=doc-backlink], sup a[href*="#"], a[href*="#"] sup
"""
_BLOCKS = """
    address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, figcaption,
    figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, ol, p, pre, section,
    summary, table, td, th, tr, ul
"""
_BREAK = "\ufdd1"
_TWO_BREAKS = re.compile(rf"{_BREAK}\s*{_BREAK}")
_BLANK_LINE = re.compile(r"\n\s*\n")


def parse_html(markup: str | bytes) -> Any:
    """The tree that a browser would make of a page."""
    return require("selectolax.lexbor", "documents").LexborHTMLParser(markup)


def as_html(xhtml: Element) -> str:
    """XHTML as HTML, in which a tag like `<script/>` would otherwise swallow the rest of the page."""
    etree = require("lxml.etree", "documents")
    for element in xhtml.iter(etree.Element):
        element.tag = name_of(element)
    return str(etree.tostring(xhtml, method="html", encoding="unicode"))


def page_text(page: Any) -> str:
    """The text of a parsed page, with a blank line between paragraphs. It changes the page."""
    if (body := page.body) is None:
        return ""
    for node in body.css(_BLOCKS):
        node.insert_before(BLOCK)
        node.insert_after(BLOCK)
    for node in body.css("br"):
        node.insert_before(_BREAK)
    addresses = [link for link in body.css("a[href]") if _shows_its_address(link)]
    for node in [*body.css(_NO_TEXT), *addresses]:
        if node.tag != "body":
            node.decompose(recursive=False)
    for node in body.css("pre:not(pre *)"):
        node.replace_with(_BLANK_LINE.sub(BLOCK, node.text()))
    return paragraphs(without_blank_lines(_TWO_BREAKS.sub(BLOCK, body.text()).replace(_BREAK, "\n")))


def _shows_its_address(link: Any) -> bool:
    address = link.attrs["href"] or ""
    return ":" in address and link.text().strip().rstrip("/") in (
        address.rstrip("/"),
        address.partition(":")[2].strip("/"),
    )
