"""A folder or zip is read by its files' suffixes."""

import gzip
import io
import tempfile
import zipfile

import pytest
from attrs import frozen

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.io import zips
from dsmcore.stages import Document, TextReader
from dsmcore.toolkit import CorpusFiles, find_sources, make_stage, read_text, registry
from support.viewing import units

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
TREE = "1\tDogs\tdog\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\tVERB\t_\t_\t0\troot\t_\t_\n\n"
MIXED = {
    "a.TXT": "one two\nthree four\n",
    "b.csv": "year,text\n1900,five six\n",
    "c.jsonl.gz": gzip.compress(b'{"text": "seven eight"}\n'),
    "d.1850": "nine ten",
}
TEXTS = ["one two three four", "five six", "seven eight", "nine ten"]


class Notes(dsmcore.Observer):
    def __init__(self):
        self.said = []

    def noted(self, message):
        self.said.append(message)

    warned = noted


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, own in files.items():
            archive.writestr(name, own)
    return content.getvalue()


@pytest.fixture
def folder(write):
    def save(files):
        for name, content in files.items():
            path = write(f"texts/{name}", content)
        return path.parent

    return save


def test_each_file_goes_to_its_reader_with_the_settings_that_it_has(folder):
    assert units(dsmcore.build({}, folder(MIXED)).corpus, "document") == TEXTS
    model = dsmcore.build(
        {"corpus": {"document": "line", "text": "year"}}, folder(MIXED | {"c.jsonl.gz": b""})
    )
    assert units(model.corpus, "document") == ["one two", "three four", "1900", "nine ten"]
    assert dsmcore.build(model.spec).id == model.id


def test_the_summary_says_what_was_read_and_what_was_not_even_when_cached(folder, dsm):
    others = {"e.png": PICTURE, "f.rtf": "{\\rtf1 a}", "page": "<html>a</html>", "g.csv": "n,m\n1,2\n3,4\n"}
    path = folder(MIXED | others)
    for _ in range(2):
        corpus = dsmcore.build({}, path, observer=(notes := Notes())).corpus
        assert units(corpus, "document") == TEXTS
        assert notes.said[-1] == "Files read: 2 text, 1 csv, 1 jsonl. Not read: e.png, f.rtf, page, g.csv."
        assert "Not read: f.rtf. Save it as .docx or .txt." in notes.said
    printed = dsm("build", "hal", path, "--set", "vocabulary.min_count=1").stdout
    assert "2 text, 1 csv, 1 jsonl" in printed and "e.png, f.rtf, page, g.csv" in printed


@pytest.mark.parametrize(
    ("name", "content", "form"), [("a.txt", "a b", "text"), ("a.conllu", TREE, "conllu")]
)
def test_one_kind_of_file_gives_the_model_of_its_format(folder, name, content, form):
    path = folder({name: content})
    stated, found = dsmcore.build({"corpus": {"format": form}}, path), dsmcore.build({}, path)
    assert (found.id, found.spec) == (stated.id, stated.spec)
    with pytest.warns(DsmWarning, match="Not read: b.png"):
        assert dsmcore.build({}, folder({"b.png": PICTURE})).id == stated.id


def test_a_plugin_s_reader_gets_the_files_with_its_suffix(folder, monkeypatch):
    @frozen
    class Backwards(TextReader):
        name, suffixes = "backwards", (".rev",)

        def documents(self, source):
            yield Document(source.name, read_text(source.path, self.encoding)[::-1])

    monkeypatch.setitem(registry().stages("reader"), "backwards", Backwards)
    monkeypatch.setitem(registry().formats, ".rev", "backwards")
    files = CorpusFiles(make_stage("reader", {}), find_sources([folder({"a.txt": "ab", "b.REV": "cd"})]))
    assert [document.text for document in files.documents()] == ["ab", "dc"]


def test_a_treebank_is_read_without_its_notes(folder):
    with pytest.warns(DsmWarning, match="Not read: NOTES. Most of the corpus is annotated"):
        model = dsmcore.build({"term": "lemma"}, folder({"a.conllu": TREE, "NOTES": "A treebank."}))
    assert set(model.terms) == {"dog", "bark"}
    assert dsmcore.verify(model.name, rebuild=True).sound


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"documnet": "line"}, "Did you mean 'document'"),
        ({"document": "lines"}, "Did you mean 'line'"),
        ({"text": "body"}, "no setting of text files"),
        ({"target": "noun"}, "needs `corpus.format: triples`"),
    ],
)
def test_a_setting_that_no_reader_takes(folder, settings, message):
    with pytest.raises(DsmError, match=message):
        dsmcore.build({"corpus": settings}, folder({"a.txt": "a b"}))


def test_the_advice_for_a_stated_format_works(folder):
    with pytest.raises(DsmError, match=r"b\.csv: .*corpus.format=auto"):
        dsmcore.build({"corpus": {"format": "text"}}, folder(MIXED))
    model = dsmcore.build({"corpus": {"format": "text"}}, folder(MIXED), overrides=["corpus.format=auto"])
    assert units(model.corpus, "document") == TEXTS


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (path := tmp_path / "scratch" / "inner").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(path))
    return path


def test_a_zip_is_read_as_its_folder(write, scratch, tmp_path):
    inner = zipped({"../../x.txt": "the café is open".encode("cp1252")})
    path = write("all.ZIP", zipped({"z/in.zip": inner, **MIXED, "__MACOSX/._a.TXT": PICTURE, ".hidden": "a"}))
    model = dsmcore.build({}, path)
    assert units(model.corpus, "document") == [*TEXTS, "the café is open"]
    assert model.corpus.documents[4] == "all.ZIP/z/in.zip/x.txt"
    assert list(scratch.parent.rglob("*")) == [scratch]
    with pytest.raises(DsmError, match="built from"):
        model.export(path, format="glove")
    dsmcore.pack(model, tmp_path / "m.dsm", corpus=True)
    path.unlink()
    dsmcore.unpack(tmp_path / "m.dsm", store=tmp_path / "there")
    assert dsmcore.verify(model.name, rebuild=True, store=tmp_path / "there").sound


def test_a_corpus_with_a_zip_grows(folder):
    dsmcore.build({}, folder({"a.zip": zipped({"1.txt": "a b", "2.txt": "c d"})}))
    model = dsmcore.build({}, folder({"b.txt": "e f"}), observer=(notes := Notes()))
    assert units(model.corpus, "document") == ["a b", "c d", "e f"]
    assert notes.said[0].startswith("Tokenised 1 of 3")


def encrypted(content):
    flags = content.index(b"PK\1\2") + 8
    return content[:flags] + b"\1" + content[flags + 1 :]


SOUND = zipped({"in/a.txt": "some words " * 50})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SOUND[:-30], r"a\.zip: cannot be unpacked"),
        (SOUND[:45] + b"??" + SOUND[47:], r"a\.zip/in/a\.txt: cannot be unpacked"),
        (encrypted(SOUND), r"a\.zip/in/a\.txt: the zip is encrypted"),
        (zipped({"b.zip": zipped({"c.conllu": TREE + "1\tx\n"})}), r"a\.zip/b\.zip/c\.conllu, line 4"),
        (zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": SOUND})})}), r"c\.zip/d\.zip: .* 3 deep"),
        (zipped({f"{n}.txt": "a" for n in range(11)}), r"a\.zip: .* at most 10 files"),
        (zipped({"a.txt": " " * 10**6}), r"a\.zip: .* 200 times its size"),
    ],
    ids=["cut", "damaged", "encrypted", "bad member", "deep", "many", "large"],
)
def test_a_faulty_zip_is_named(write, scratch, monkeypatch, content, message):
    monkeypatch.setattr(zips, "MAX_MEMBERS", 10)
    monkeypatch.setattr(zips, "ANY_GROWTH_BYTES", 1000)
    with pytest.raises(DsmError, match=message):
        dsmcore.build({}, write("a.zip", content))
    assert not list(scratch.iterdir())


def test_held_out_text_may_be_a_zip(write):
    model = dsmcore.build("ngram", write("a.txt", "one two three. five six one two. " * 9))
    plain = model.perplexity(write("held.txt", "one two three"))
    packed = model.perplexity(write("held.zip", zipped({"a.csv": "text\none two three\n"})))
    assert packed["perplexity"] == plain["perplexity"]


def test_notes_and_metadata_in_the_folder_are_not_counted(write):
    folder = write("letters/a.txt", "one two").parent
    clean = dsmcore.build({}, folder)
    write("letters/metadata.csv", "id,subject\na,On the dogs of the town\n")
    notes = [write(f"letters/{name}", "scanned by us") for name in ("README.md", "LICENSE")]
    with pytest.warns(DsmWarning) as said:
        assert dsmcore.build({}, folder).id == clean.id
    assert [str(own.message).partition(". ")[0] for own in said] == [
        "Not read: LICENSE, README.md",
        "Not read: metadata.csv",
    ]
    assert "scanned" in dsmcore.build({}, notes)


def test_a_merged_cell_holds_for_its_rows_and_its_text_counts_once(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [], ["Speeches"], ["party", "text"], ["Whig", "a b"], [None, "c d"], ["Tory"], [None, "e f"]:
        book.active.append([None, *row])
    for cells in "B2:C2", "B4:B5", "C5:C6":
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(DsmWarning, match="line 6: the text is empty"):
        corpus = dsmcore.build({}, tmp_path / "a.xlsx").corpus
    assert (list(corpus.metadata["party"]), len(corpus)) == (["Whig", "Whig", "Tory", ""], 6)


def test_an_empty_table_does_not_stop_a_folder(folder):
    with pytest.warns(DsmWarning, match="b.csv was not read: the table is empty"):
        assert "two" in dsmcore.build({}, folder({"a.txt": "one two", "b.csv": ""}))
