"""One text in every format and encoding, TEI beside lxml, and ten times the size. Usage: formats.py"""

import csv
import io
import json
import shutil
import subprocess
import sys
import textwrap
import time
from collections import Counter
from html import escape
from pathlib import Path

import docx
from lxml import etree

import dsmcore
from common import WORK, data, few, report, table_row
from dsmcore.model import stored_model
from dsmcore.stages import Source
from dsmcore.toolkit import make_stage, registry
from dsmcore_builtin.shared.documents.samples import epub_file, pdf_file, zipped

FOLDER = WORK / "formats"
COUNTS = {"context": {"window": 2}, "vocabulary": {"min_count": 1}}
TIMED = ("tei.xml", "tagged.xml", "page.html", "text.md", "word.docx", "book.epub", "print.pdf")[
    : few(None, 1)
]


def novel():
    """The paragraphs of a real novel that has curly quotes, dashes and accents."""
    tree = etree.parse(data("tei/ENG18872_Lyall.xml"))
    return [" ".join("".join(p.itertext()).split()) for p in tree.iterfind(".//{*}body/{*}div/{*}p")][
        : few(None, 20)
    ]


def as_docx(paragraphs):
    document = docx.Document()
    last = document.add_paragraph()  # Adding before it is quick, where appending is not.
    for paragraph in paragraphs:
        last.insert_paragraph_before(paragraph)
    document.save(content := io.BytesIO())
    return content.getvalue()


def as_pdf(paragraphs):
    """Indented paragraphs that run across pages, with a running head and page numbers."""
    lines = [
        (72 + 12 * (number == 0), line)
        for paragraph in paragraphs
        for number, line in enumerate(textwrap.wrap(paragraph, 70, break_on_hyphens=False))
    ]
    pages = [lines[start : start + 50] for start in range(0, len(lines), 50)]
    bodies = ([(x, 740 - 12 * n, line) for n, (x, line) in enumerate(page)] for page in pages)
    return pdf_file([[(72, 800, "A Novel"), *body, (300, 50, str(n))] for n, body in enumerate(bodies, 1)])


def as_csv(paragraphs):
    csv.writer(content := io.StringIO()).writerows([["text"], *([text] for text in paragraphs)])
    return content.getvalue()


def saved(paragraphs):
    """The text in each format. A string is yet to be encoded."""
    plain, blocks = "\n\n".join(paragraphs), [f"<p>{escape(text, False)}</p>\n" for text in paragraphs]
    body = "".join(blocks)
    header = "<teiHeader><fileDesc><titleStmt><title>A Novel</title></titleStmt></fileDesc></teiHeader>"
    return {
        "plain.txt": plain,
        "text.md": plain,
        "tei.xml": f'<?xml version="1.0" encoding="ENCODING"?><TEI>{header}<text>{body}</text></TEI>',
        "page.html": f'<meta charset="ENCODING"><nav>Home</nav><script>go()</script>{body}',
        "rows.csv": as_csv(paragraphs),
        "rows.json": json.dumps([{"text": text} for text in paragraphs], ensure_ascii=False),
        "rows.jsonl": "\n".join(json.dumps({"text": text}, ensure_ascii=False) for text in paragraphs),
        "word.docx": as_docx(paragraphs),
        "book.epub": epub_file(["".join(blocks[start : start + 40]) for start in range(0, len(blocks), 40)]),
        "print.pdf": as_pdf(paragraphs),
        "folder.zip": zipped({"plain.txt": plain}),
    }


def write(name, content, encoding="utf-8"):
    if isinstance(content, str):
        content = content.replace("ENCODING", encoding).encode(encoding)
    (path := FOLDER / name).write_bytes(content)
    return path


def term_counts(path):
    terms = stored_model(dsmcore.build(COUNTS, path, store=FOLDER / "store")).corpus.terms
    return Counter(filter(None, terms.labels.take(terms.ids)))


def same_counts():
    files, wrong = saved(novel()), 0
    expected = term_counts(write("plain.txt", files["plain.txt"]))
    table_row(["file", "encoding", f"tokens of {expected.total():,} that differ"])
    for name, content in files.items():
        for encoding in ("utf-8", "utf-16", "windows-1252") if isinstance(content, str) else ("",):
            found = term_counts(write(name, content, encoding))
            table_row([name, encoding, str((found - expected).total() + (expected - found).total())])
            wrong += found != expected
    report("files whose counts differ", wrong, at_most=0)


def read(source):
    return list(make_stage("reader", registry().formats[source.suffix]).documents(source))


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def tei_beside_lxml():
    """From the file to documents, before tokenising. Each takes the shortest of 15 runs, in turns."""
    reader, totals = make_stage("reader", "tei"), [0, 0]
    table_row(["file", "lxml, ms", "dsmcore, ms", "ratio"])
    for path in sorted(data("tei").glob("*.xml"))[: few(None, 1)]:
        source = Source.of(path)
        runs = [
            (cpu_seconds(etree.parse, path), cpu_seconds(list, reader.documents(source)))
            for _ in range(few(15, 1))
        ]
        peer, own = map(min, zip(*runs, strict=True))
        table_row([path.name, f"{1000 * peer:.1f}", f"{1000 * own:.1f}", f"{own / peer:.1f}"])
        totals = [totals[0] + peer, totals[1] + own]
    report("reading TEI / parsing it with lxml", totals[1] / totals[0], at_most=3)


def as_tagged(paragraphs):
    """A fifth of the text, since tags make a file several times as long."""
    words = (escape(text).split() for text in paragraphs[::5])
    blocks = ("".join(f'<w lemma="{w.lower()}" pos="X">{w}</w>\n' for w in block) for block in words)
    return f"<TEI><text><p>{'</p><p>'.join(blocks)}</p></text></TEI>"


def measure(warm_up, path):
    """Print the CPU seconds and the megabytes that reading takes. It needs a new process, on Linux."""

    def megabytes(key):
        lines = Path("/proc/self/status").read_text().splitlines()
        return next(int(line.split()[1]) / 1000 for line in lines if line.startswith(key))

    read(Source.of(Path(warm_up)))
    source, before = Source.of(Path(path)), megabytes("VmRSS")
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
    first = cpu_seconds(read, source)
    peak = megabytes("VmHWM") - before
    print(min(first, cpu_seconds(read, source)), peak)


def tenfold():
    paragraphs, ratios = novel(), []
    for copies, text in ((0, paragraphs[:5]), (3, 3 * paragraphs), (30, 30 * paragraphs)):
        files = saved(text) | {"tagged.xml": as_tagged(text)}
        for name in TIMED:
            write(f"{copies}-{name}", files[name])
    table_row(["file", "3 novels, s", "30 novels, s", "3 novels, MB", "30 novels, MB"])
    for name in TIMED:
        commands = ([sys.executable, __file__, FOLDER / f"0-{name}", FOLDER / f"{n}-{name}"] for n in (3, 30))
        small, large = ([*map(float, subprocess.check_output(command).split())] for command in commands)
        table_row([name, f"{small[0]:.3f}", f"{large[0]:.3f}", f"{small[1]:.1f}", f"{large[1]:.1f}"])
        ratios.append((large[0] / small[0], large[1] / max(small[1], 0.001)))
    for what, found in zip(("time", "memory"), zip(*ratios, strict=True), strict=True):
        report(f"{what} at ten times the size, worst format", max(found), at_most=15)


def main():
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    tei_beside_lxml()
    same_counts()
    tenfold()
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    measure(*sys.argv[1:]) if len(sys.argv) == 3 else main()
