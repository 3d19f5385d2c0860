"""Small Word, EPUB and PDF files, for the conformance kit to read. They need no library to write."""

from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_SCHEMAS = "http://schemas.openxmlformats.org"
_WORD = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:mc="{_SCHEMAS}/markup-compatibility/2006"'
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


def zipped(parts: Mapping[str, str | bytes]) -> bytes:
    """A zip of these files, by name."""
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(ZipInfo(name), part, ZIP_DEFLATED)
    return content.getvalue()


def docx_file(body: str, footnotes: str = "") -> bytes:
    """A Word file from the XML of its body and of its footnotes."""

    def link(kind: str, target: str) -> str:
        return (
            f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="r1" '
            f'Type="{_SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>'
        )

    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{_WORD_TYPE}"/></Types>',
            "_rels/.rels": link("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": link("footnotes", "footnotes.xml"),
            "word/document.xml": f"<w:document {_WORD}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {_WORD}>{footnotes}</w:footnotes>",
        }
    )


def epub_file(chapters: Sequence[str], more: Mapping[str, str | bytes] | None = None) -> bytes:
    """A book from the XHTML of each chapter's body, with `more` parts by name."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
            "book/all.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"book/{n}.xhtml": page.format(chapter) for n, chapter in enumerate(chapters)},
            **(more or {}),
        }
    )


def pdf_file(pages: Sequence[Iterable[tuple[float, float, str]]]) -> bytes:
    """A PDF in 10-point Courier, from the left edge, height and Windows-1252 text of each page's lines."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        drawn = "".join(
            f"BT/F 10 Tf {x} {y} Td<{text.encode('cp1252').hex()}>Tj ET\n" for x, y, text in lines
        )
        page = f"/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{font}/Contents {len(objects) + 2} 0 R"
        objects += f"<</Type/Page{page}>>", f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream"
    content, places = bytearray(b"%PDF-1.4\n%\xff\xff\xff\xff\n"), []
    for number, body in enumerate(objects, 1):
        places.append(f"{len(content):010} 00000 n \n")
        content += f"{number} 0 obj\n{body}\nendobj\n".encode()
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(places)}"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF\n"
    return bytes(content) + (table + trailer).encode()
