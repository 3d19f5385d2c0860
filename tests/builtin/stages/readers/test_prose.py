"""HTML, Markdown, Word, EPUB and PDF."""

import textwrap

import pytest

from dsmcore.errors import DsmWarning, InputError, NoTextError
from dsmcore.stages import Source
from dsmcore.toolkit import make_stage, registry
from dsmcore_builtin.shared.documents import files
from dsmcore_builtin.shared.documents.samples import docx_file, epub_file, pdf_file, zipped

PARAGRAPHS = [
    "The café by the harbour opened at six, and the naïve owner’s dog lay at its door until the boats came.",
    "Nobody paid.",
    "By noon the well-known façade was hot, and the fishermen had gone home to sleep through the day.",
]


@pytest.fixture
def read(tmp_path):
    def documents(suffix, content, **settings):
        (path := tmp_path / f"a.{suffix}").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        reader = make_stage("reader", {"type": registry().formats[f".{suffix}"], **settings})
        return list(reader.documents(Source.of(path)))

    return documents


def blocks(documents):
    return [" ".join(block.split()) for document in documents for block in document.text.split("\n\n")]


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(*paragraphs):
    return "".join(f"<w:p>{run(text)}</w:p>" for text in paragraphs)


def printed(paragraphs, indent=0, gap=0):
    lines, height = [], 700
    for paragraph in paragraphs:
        for number, line in enumerate(textwrap.wrap(paragraph, 40, break_on_hyphens=False)):
            lines.append((72 + indent * (number == 0), height := height - 12, line))
        height -= gap
    return lines


MARKED_UP = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
SAVED = {
    "markdown": ("md", "\n\n".join(PARAGRAPHS)),
    "markdown in utf-16": ("md", "\r\n\r\n".join(PARAGRAPHS).encode("utf-16")),
    "html": ("html", MARKED_UP),
    "html in utf-16": ("html", MARKED_UP.encode("utf-16")),
    "html called latin-1": ("htm", f'<meta charset="iso-8859-1">{MARKED_UP}'.encode("cp1252")),
    "html with an old label": ("html", f'<meta charset="iso-8859-1">{MARKED_UP}'),
    "html from a Mac": (
        "html",
        f'<meta http-equiv=Content-Type content="text/html; charset=macintosh">{MARKED_UP}'.encode(
            "mac-roman"
        ),
    ),
    "xhtml": ("xhtml", f"<html><head><script/></head><body>{MARKED_UP}</body></html>"),
    "tei": ("xml", f"<TEI><text>{MARKED_UP}</text></TEI>"),
    "docx": ("docx", docx_file(word(*PARAGRAPHS))),
    "epub": ("epub", epub_file([f"<p>{text}</p>" for text in PARAGRAPHS])),
    "pdf with gaps": ("pdf", pdf_file([printed(PARAGRAPHS, gap=6)])),
    "pdf with indents": ("pdf", pdf_file([printed(PARAGRAPHS, indent=18)])),
}


@pytest.mark.parametrize("kind", SAVED)
def test_one_text_reads_the_same_in_every_format(read, kind):
    assert blocks(read(*SAVED[kind])) == PARAGRAPHS
    documents = read(*SAVED[kind], document="paragraph")
    assert [" ".join(document.text.split()) for document in documents] == PARAGRAPHS


def test_a_page_gives_only_its_text(read):
    documents = read(
        "html",
        """<title>The\n page</title><style>p {}</style>
        <header><nav><ul><li><a href="/">Home</a></ul></nav></header>
        <article><header><h1>One</h1></header><p>t<b>w</b>o<sup><a href="#n">1</a></sup> <del>no</del>
        \n\n<a href="http://x.org/">link</a> <a href="http://x.org/">x.org</a><script>no()</script><!-- no -->
        <p hidden>no<p>a<br>b<br><br>c<table><tr><td>d<td>e</table>
        <pre>f\n\ng</pre></article><footer>no</footer>""",
    )
    assert blocks(documents) == ["One", "two link", "a b", "c", "d", "e", "f", "g"]
    assert documents[0].metadata == {"title": "The page"}
    with pytest.raises(NoTextError):
        read("html", "<script>draw()</script>")


def test_markdown_gives_only_its_text(read):
    documents = read(
        "md",
        "---\ndate: 2001-02-03\ntags: [a, b]\n---\n# One\n\nt**w**o[^1] [link](http://x.org) <http://x.org> "
        "![no](a.png)\n\n- a\n- b\n\n|c|d|\n|-|-|\n\n<div>e<script>no</script></div>\n\n[^1]: note\n",
    )
    assert blocks(documents) == ["One", "two link", "a", "b", "c", "d", "e", "note"]
    assert documents[0].metadata == {"date": "2001-02-03", "tags": "a; b"}
    assert blocks(read("md", "---\nNot a field\n\n---\nmore")) == ["Not a field", "more"]
    assert [document.text for document in read("md", "a\n*b*\n\nc", document="line")] == ["a", "b", "c"]
    with pytest.raises(InputError, match="nest past"):
        read("md", ">" * 200 + " deep")


def test_a_word_file_reads_as_if_its_changes_were_accepted(read):
    box = f"<w:txbxContent>{word('box')}</w:txbxContent>"
    body = (
        f"<w:p>{run('har')}<w:del>{run('no')}</w:del><w:ins>{run('bour')}</w:ins><w:r><w:tab/></w:r>"
        f"<w:r><w:instrText>HYPERLINK no</w:instrText></w:r><w:hyperlink>{run('link')}</w:hyperlink>"
        f"<w:moveFrom>{run('no')}</w:moveFrom><w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r></w:p>"
        f"<w:tbl><w:tr><w:tc>{word('a')}</w:tc><w:tc>{word('b')}</w:tc></w:tr></w:tbl>"
        f"<w:p>{run('wa')}<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>{run('ll')}</w:p>"
    )
    documents = read("docx", docx_file(body, f"<w:footnote>{word('note')}</w:footnote>"))
    assert blocks(documents) == ["harbour link", "a", "b", "box", "wall", "note"]


def test_a_word_files_author_and_running_head_are_left_out(read, tmp_path):
    import docx

    document = docx.Document()
    document.core_properties.author = "jsmith"
    document.sections[0].header.add_paragraph("Running head")
    document.add_paragraph("Ann: Hello.")
    document.add_paragraph("Bob: Goodbye.")
    document.save(tmp_path / "saved.docx")
    (found,) = read("docx", (tmp_path / "saved.docx").read_bytes(), turns="label")
    assert (found.text.split(), found.metadata, len(found.turns)) == (["Hello.", "Goodbye."], {}, 3)


def test_a_pdf_loses_its_running_heads_and_keeps_a_paragraph_across_pages(read):
    bodies = [
        ["The first page has two lines, and", "the second of them ends in a har-"],
        ["bour, after which comes a well-", "known end."],
        ["A new paragraph starts on the last", "page, and ends there too, like so."],
    ]
    pages = [
        [(72, 800, f"A Journal, page {n}"), (72, 700, one), (72, 688, two), (300, 40, str(n))]
        for n, (one, two) in enumerate(bodies, 7)
    ]
    first, second = "\n".join(bodies[0] + bodies[1]), "\n".join(bodies[2])
    assert read("pdf", pdf_file(pages))[0].text == f"{first}\n\n{second}"


def test_pages_with_no_text_are_named(read):
    with pytest.warns(DsmWarning, match=r"a\.pdf has no text on 1 of its 2 pages \(2\)"):
        assert blocks(read("pdf", pdf_file([[(72, 700, "Text.")], []]))) == ["Text."]


LOCKED = '<encryption><CipherReference URI="book/0.xhtml"/></encryption>'
PASSWORD = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/Root".encode()
FAULTY = {
    "scan": ("pdf", pdf_file([[], []]), "no text.*OCR"),
    "locked pdf": ("pdf", SAVED["pdf with gaps"][1].replace(b"/Root", PASSWORD), "encrypted"),
    "cut pdf": ("pdf", SAVED["pdf with gaps"][1][:200], "damaged"),
    "empty pdf": ("pdf", b"", "damaged"),
    "locked docx": ("docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    "cut docx": ("docx", SAVED["docx"][1][:-50], "damaged"),
    "other zip": ("docx", zipped({"a.txt": "a"}), "damaged"),
    "deep docx": ("docx", docx_file("<w:sdt>" * 300 + "</w:sdt>" * 300), "depth"),
    "locked epub": ("epub", epub_file(["a"], {"META-INF/encryption.xml": LOCKED}), "encrypted"),
    "faulty epub": ("epub", epub_file(["<p>a"]), "0.xhtml, line 1"),
    "deep epub": ("epub", epub_file(["<i>" * 300 + "</i>" * 300]), "past a limit"),
    "large docx": ("docx", docx_file(" " * 10**6), "limit of 1 MB"),
    "large epub": ("epub", epub_file([" " * 10**6]), "limit of 1 MB"),
}


@pytest.mark.parametrize("kind", FAULTY)
def test_a_file_that_cannot_be_read_is_named(read, monkeypatch, kind):
    monkeypatch.setattr(files, "MAX_PACKED_MARKUP_BYTES", 10**6)
    suffix, content, problem = FAULTY[kind]
    with pytest.raises(InputError, match=rf"a\.{suffix}.*{problem}"):
        read(suffix, content)
