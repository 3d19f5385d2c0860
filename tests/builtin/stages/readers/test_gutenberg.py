"""A Project Gutenberg file gives the book alone."""

import pytest

from dsmcore_builtin.shared.gutenberg import book_text
from support.viewing import terms

BOOK = "A Tale\n\nIt was dark.\n"
MARKS = [
    (
        "*** START OF THE PROJECT GUTENBERG EBOOK A TALE ***",
        "*** END OF THE PROJECT GUTENBERG EBOOK A TALE ***",
    ),
    (
        "***START OF THIS PROJECT GUTENBERG EBOOK A TALE, WITH A\nLONG TITLE***\n\nProduced by some\ntypists",
        "End of Project Gutenberg's A Tale\n\n***END OF THIS PROJECT GUTENBERG EBOOK A TALE***",
    ),
    (
        "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
        "End of The Project Gutenberg Etext",
    ),
]


@pytest.mark.parametrize(("start", "end"), MARKS)
def test_the_book_alone(read, start, end):
    text = f"The Project Gutenberg eBook of A Tale\n\n{start}\n\n{BOOK}\n{end}\n\nThe licence.\n"
    assert book_text(text).strip() == BOOK.strip()
    assert terms(read(text.replace("\n", "\r\n") * 2)) == terms(read(BOOK * 2))
    assert read(text, document="line").documents[0] == f"file.txt:{text.splitlines().index('A Tale') + 1}"


@pytest.mark.parametrize(
    "text",
    [
        "On PROJECT GUTENBERG.\nEnd of Project Gutenberg's first year.\nMore.\n",
        f"{BOOK}End of the Project Gutenberg Etext\n*END THE SMALL PRINT!*\n",
    ],
)
def test_without_a_header_nothing_is_lost(text):
    assert book_text(text) == text
