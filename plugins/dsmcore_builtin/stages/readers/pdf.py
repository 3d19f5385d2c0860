"""PDF files that have a text layer."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from ctypes import c_double
from itertools import chain
from threading import Lock
from typing import Any

from attrs import frozen

from dsmcore.errors import InputError, require
from dsmcore.stages import Source
from dsmcore.toolkit import warn
from dsmcore_builtin.shared.documents.files import MAX_DOCUMENT_BYTES, read_bytes
from dsmcore_builtin.shared.documents.layout import Line, flowed, without_running_heads
from dsmcore_builtin.stages.readers.prose import ProseReader

_ONE_AT_A_TIME = Lock()  # PDFium must not run in two threads.
_LINE = re.compile(r"\S[^\r\n\ufffe\x02]*[\ufffe\x02]?")  # PDFium writes these for a hyphen that ends a line.
_NOTE_NUMBER = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[^\W\d][.,;:!?”’)]))\d{1,3}\b")
_NO_LETTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd]")
_OCR = "Run it through text recognition (OCR)"
_STAMP_CHARACTERS = 200


@frozen
class Pdf(ProseReader):
    """The text of a PDF file, without running heads and page numbers. Its layout tells where paragraphs end.

    The file's properties are left out, since their author is often the name of a user's account.
    """

    name = "pdf"
    suffixes = (".pdf",)
    libraries = ("pypdfium2",)

    def read(self, source: Source) -> tuple[str, Mapping[str, str]]:
        pages, scanned = _pages(source)
        text = flowed(list(chain.from_iterable(without_running_heads(pages))))
        if not text:
            problem = f"it has no text, so it may be a scan. {_OCR}, or take it out of the corpus."
            raise InputError(source.path, None, problem)
        text, unreadable = _NO_LETTER.subn(" ", text)
        if 10 * unreadable > len(text):
            problem = f"its fonts do not say which letters they show. {_OCR}, or take it out of the corpus."
            raise InputError(source.path, None, problem)
        if scanned:
            listed = ", ".join(map(str, scanned[:10])) + ", ..." * (len(scanned) > 10)
            share = f"{len(scanned):,} of its {len(pages):,} pages ({listed})"
            warn(f"{source.name} has no text on {share}. Scanned pages need text recognition (OCR).")
        return text, {}


def _pages(source: Source) -> tuple[list[list[Line]], list[int]]:
    """The lines of each page, and the numbers of the pages that have no text."""
    pdfium = require("pypdfium2", "documents")
    content, pages = read_bytes(source.path, MAX_DOCUMENT_BYTES), []
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(content)) as document:
            for page in document:
                with closing(page):
                    lines = list(_lines(page.get_textpage(), pdfium.raw))
                    pages.append([] if _is_stamped_scan(page, lines, pdfium.raw) else lines)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(source.path, None, "it is encrypted. Save it with no password.") from error
        raise InputError(source.path, None, "it is damaged, or not a PDF file. Save it again.") from error
    return pages, [number for number, lines in enumerate(pages, 1) if not lines]


def _is_stamped_scan(page: Any, lines: list[Line], raw: Any) -> bool:
    """Whether a picture fills the page, and the only text is a line or two that a library stamped on it."""
    if not 0 < len(lines) <= 2 or sum(len(line.text) for line in lines) > _STAMP_CHARACTERS:
        return False
    boxes = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = math.prod(page.get_size())
    return any((right - left) * (top - bottom) > 0.7 * area for left, bottom, right, top in boxes)


def _lines(page: Any, raw: Any) -> Iterator[Line]:
    text = page.get_text_range(errors="replace")
    is_wide = len(text.encode("utf-16-le")) > 2 * len(text)

    def place(position: int) -> tuple[float, float, float]:
        """How far along and how high a letter stands, in the direction of its writing, and its size."""
        units = len(text[:position].encode("utf-16-le")) // 2 if is_wide else position
        index = raw.FPDFText_GetCharIndexFromTextIndex(page, units)
        x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        raw.FPDFText_GetMatrix(page, index, matrix)
        turn = complex(matrix.a, matrix.b) or 1
        origin = complex(x.value, y.value) * abs(turn) / turn
        size = raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
        return origin.real, origin.imag, abs(size) or 1

    for found in _LINE.finditer(text):
        start, words = found.start(), found[0].rstrip()
        letters = [start + match.start() for match in re.finditer(r"(?<!\S)\S", words)]
        (first, *_), (last, *_) = place(start), place(start + len(words) - 1)
        _, height, size = place(letters[len(letters) // 2])
        for number in reversed(list(_NOTE_NUMBER.finditer(words))):
            if place(start + number.start())[1] > height + 0.2 * size:
                words = words[: number.start()] + words[number.end() :]
        words = words.replace("\ufffe", "-").replace("\x02", "-")
        yield Line(words, min(first, last), max(first, last), height, size)
