"""Files that hold no text to count, though no reader claims them and their bytes may look like text."""

import re

from dsmcore.io.decoding import open_bytes
from dsmcore.io.sources import Source

UNREAD_SUFFIXES = {
    suffix: advice
    for suffixes, advice in {
        ".doc .rtf .odt .pages .wpd": "Save it as .docx or .txt.",
        ".tar .tgz .7z .rar": "Unpack it, or make a .zip of its files.",
        ".yaml .yml": "It holds settings. If it is text after all, rename it to .txt.",
        ".svg .ps .eps .css .js .ipynb .dtd .xsd .xsl .xslt .rng .rnc": "It holds code or a picture.",
    }.items()
    for suffix in suffixes.split()
}
"""The suffixes of files that are not plain text and have no built-in reader, each with advice."""

_MARKED_UP = re.compile(rb"(\xef\xbb\xbf)?\s*(\{\\rtf|%PDF-|%!PS|<\?xml|<!doctype html|<html)", re.I)


def why_not_text(source: Source, encoding: str | None) -> str | None:
    """Why a file that no reader claims cannot be read as plain text, or None if it can."""
    if source.suffix in UNREAD_SUFFIXES:
        return UNREAD_SUFFIXES[source.suffix]
    with open_bytes(source.path) as file:
        opening = file.read(1000)
    if _MARKED_UP.match(opening):
        return "It is not plain text. Give it the suffix of its format."
    # A stated encoding may be one that is not detected, but only a wide one has zero bytes.
    stated = encoding and b"\0" not in opening
    return None if stated or source.encoding() else "It is not text."
