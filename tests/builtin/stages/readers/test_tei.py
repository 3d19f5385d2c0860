"""TEI and other XML."""

import gzip
import socket

import pytest

import dsmcore
from dsmcore.errors import DsmWarning, InputError, NoTextError
from dsmcore.model import stored_model
from dsmcore.stages import Source
from dsmcore_builtin.shared.documents import xml
from dsmcore_builtin.stages.readers.tei import Tei

NAMESPACE = 'xmlns="http://www.tei-c.org/ns/1.0"'
HEADER = """<teiHeader><fileDesc>
  <titleStmt><title>The Play</title>
  <author><forename>Ann</forename><surname>Lee</surname><idno>Q1</idno></author>
  </titleStmt><publicationStmt><date when="2020"/></publicationStmt>
  <sourceDesc><bibl type="digitalSource"><date>2001</date></bibl><bibl><date>1790</date></bibl></sourceDesc>
  </fileDesc>
  <listPerson><person xml:id="a"><persName>The Abbot</persName></person></listPerson></teiHeader>"""
PLAY = """<head>Act</head>
  <sp who="#a"><speaker>ABBOT.</speaker><p>Come <stage>aside</stage> in.</p></sp>
  <sp><speaker>Maid.</speaker><l>No</l><l>never</l></sp><sp who="#a"><p>Go.</p></sp>"""
TAGGED = """<u who="#a"><s><w lemma="dog" pos="NNS">Do<hi>gs</hi></w>
  <w lemma="bark" pos="VBP">bark</w><pc>.</pc></s>
  <s><w lemma="New York" msd="UPosTag=PROPN" ana="#NP">New York</w></s></u>
  <u who="#b"><w lemma="dog" pos="NN">dog</w> <w pos="VBZ">barks</w></u>"""
COUNTS = {"context": {"window": 2}, "vocabulary": {"min_count": 1}}


def tei(body, header=""):
    return f"<TEI {NAMESPACE}>{header}<text><body>{body}</body></text></TEI>"


@pytest.fixture
def read(tmp_path):
    def documents(content, name="a.xml", **settings):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(Tei(**settings).documents(Source.of(path)))

    return documents


def blocks(document):
    return [" ".join(block.split()) for block in document.text.split("\n\n")]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<head>One</head><p>t<hi>w</hi>o\n\n  three</p><p>four</p>", ["One", "two three", "four"]),
        ("<lg><l>one</l><l>two</l></lg><list><item>a</item><item>b</item></list>", ["one two", "a", "b"]),
        ("<p>a <choice>\n<sic>teh</sic>\n<corr>the</corr>\n</choice>n</p>", ["a then"]),
        ("<p><choice><unclear>a</unclear><unclear>o</unclear></choice>x</p>", ["ax"]),
        ("<p><app><rdg>cat</rdg><lem>dog</lem></app> <app><rdg>a</rdg><rdg>b</rdg></app></p>", ["dog a"]),
        ("<p>c<subst> <del>u</del> <add>a</add> </subst>t<!-- no --></p>", ["cat"]),
        ('<p>har\n <lb break="no"/>bour<lb/>wall har<pb/>bour</p>', ["harbour wall harbour"]),
        ('<p>a<note>mine</note> b<note resp="#ed">theirs</note></p><p>c</p>', ["a b", "c", "mine"]),
        ("<p><w>one</w><w>two</w><pc>.</pc></p>", ["one two."]),
        ('<p>only a <w lemma="word">words</w> or two</p>', ["only a words or two"]),
    ],
)
def test_only_the_text_is_read(read, body, expected):
    assert blocks(read(tei(body, HEADER))[0]) == expected
    assert blocks(read(tei(body, HEADER).replace(NAMESPACE, ""))[0]) == expected


def test_a_line_end_stays_after_a_hyphen_even_across_a_page(read):
    assert read(tei("<p>har-<lb/>\n<pb/><fw>12 Title</fw>\n  bour</p>"))[0].text == "har-\nbour"


def test_metadata_is_the_works(read):
    assert read(tei(PLAY, HEADER))[0].metadata == {"title": "The Play", "author": "Ann Lee", "date": "1790"}


def test_speakers_are_turns_and_can_be_documents(read):
    turns = read(tei(PLAY, HEADER))[0].turns
    assert [" ".join(turn.split()) for turn in turns] == ["Act", "Come aside in.", "No never", "Go."]
    found = [(d.name, d.metadata["speaker"], blocks(d)) for d in read(tei(PLAY, HEADER), document="speaker")]
    assert found == [("a.xml:a", "The Abbot", ["Come in.", "Go."]), ("a.xml:Maid", "Maid", ["No never"])]
    assert [d.metadata["speaker"] for d in read(tei(PLAY), document="turn")] == ["a", "Maid", "a"]
    assert len(read(tei(PLAY), document="paragraph")) == 4
    with pytest.raises(NoTextError, match="no speakers"):
        read(tei("<p>prose</p>"), document="speaker")


def test_each_work_of_a_corpus_is_a_document(read):
    first, second = read(f"<teiCorpus {NAMESPACE}>{HEADER}{tei('a')}{tei('b', HEADER)}</teiCorpus>")
    assert (first.name, first.text, first.metadata) == ("a.xml:1", "a", {})
    assert (second.name, second.text, second.metadata["date"]) == ("a.xml:2", "b", "1790")


def test_other_xml_has_blocks_and_inline_elements(read):
    content = "<news><title>One</title><story>t<x>w</x>o</story><story><b>th</b><i>ree</i></story></news>"
    assert blocks(read(content)[0]) == ["One", "two", "three"]
    assert blocks(read("<a>x <b><c>one</c><d>two</d></b></a>")[0]) == ["x", "one", "two"]
    with pytest.raises(InputError, match="format: vertical"):
        read("<text>\n" + "dogs\tNNS\tdog\n" * 5 + "</text>")


def built(folder, **more):
    return stored_model(dsmcore.build({**COUNTS, "corpus": {"paths": [str(folder)], **more}})).corpus


def labels(corpus, layer):
    return list(corpus.layers[layer].labels.take(corpus.layers[layer].ids))


@pytest.mark.parametrize("document", ["file", "speaker"])
def test_tagged_words_keep_their_tokens_lemmas_and_tags(tmp_path, document):
    (path := tmp_path / "a.xml").write_text(tei(TAGGED))
    corpus = built(path, format="tei", document=document)
    assert corpus.text(0, 6).strip() == "Dogs bark. New York dog barks"
    assert labels(corpus, "lemma") == ["dog", "bark", ".", "New York", "dog", "barks"]
    assert labels(corpus, "pos") == ["NNS", "VBP", "", "PROPN", "NN", "VBZ"]
    assert corpus.offsets["sentence"].tolist() == [0, 3, 4, 6]
    assert corpus.offsets["turn"].tolist() == [0, 4, 6]


def test_a_build_does_not_depend_on_the_files_that_an_earlier_one_had(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.xml").write_text(tei(TAGGED))
    (folder / "b.xml").write_text(tei("<p>dogs bark</p>"))
    with pytest.warns(DsmWarning, match="such as b.xml, have no 'lemma'"):
        mixed = built(folder, format="tei")
    assert mixed.offsets["turn"].tolist() == [0, 4, 6, 8]
    (folder / "a.xml").write_text(tei(PLAY))
    assert built(folder, format="tei").has("turn")
    (folder / "a.xml").unlink()
    assert not built(folder, format="tei").has("turn")
    (folder / "b.xml").write_text(tei(TAGGED))
    assert built(folder, format="tei").has("lemma")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252", "iso-8859-15"])
def test_the_declared_encoding_is_honoured(read, encoding):
    content = f'<?xml version="1.0" encoding="{encoding}"?>{tei("café œuf")}'.encode(encoding)
    assert read(content)[0].text == "café œuf"
    assert read(gzip.compress(content), "a.xml.gz")[0].text == "café œuf"


@pytest.mark.filterwarnings("ignore:.*is not UTF-8")
@pytest.mark.parametrize(
    ("declared", "saved"), [("utf-8", "cp1252"), ("utf-8", "utf-16"), ("latin1", "utf-8")]
)
def test_a_file_saved_again_under_its_old_declaration(read, declared, saved):
    text = "The owner’s café opened at six, and “déjà vu” was all that she said."
    content = f'<?xml version="1.0" encoding="{declared}"?>{tei(text)}'.encode(saved)
    assert read(content)[0].text == read(content, encoding=saved)[0].text == text


def test_own_and_standard_entities_are_read_and_the_dtd_is_not(read, tmp_path):
    (dtd := tmp_path / "tei.dtd").write_text('<!ENTITY eacute "WRONG"><!ENTITY outside "WRONG">')
    doctype = f'<!DOCTYPE TEI SYSTEM "{dtd.as_uri()}" [<!ENTITY me "the editor">]>'
    assert read(doctype + tei("&me; caf&eacute; &amp; &LT;"))[0].text == "the editor café & <"
    with pytest.raises(InputError, match="Nothing outside the file"):
        read(doctype + tei("a &outside;"))


@pytest.mark.filterwarnings("ignore:.*includes other files")
@pytest.mark.parametrize(
    ("doctype", "body"),
    [
        ('<!DOCTYPE TEI [<!ENTITY x SYSTEM "{}">]>', "&x;"),
        ('<!DOCTYPE TEI [<!ENTITY % x SYSTEM "{}">%x;]>', ""),
        ('<!DOCTYPE TEI SYSTEM "{}">', ""),
        ("", '<include xmlns="http://www.w3.org/2001/XInclude" parse="text" href="{}"/>'),
    ],
)
def test_nothing_outside_the_file_is_loaded(read, tmp_path, doctype, body):
    (other := tmp_path / "other.txt").write_text("outside")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for address in (other.as_uri(), f"http://127.0.0.1:{server.getsockname()[1]}/x"):
            content = (doctype + tei(f"word {body}")).format(address)
            if "ENTITY" in doctype:
                with pytest.raises(InputError, match="Nothing outside the file"):
                    read(content)
            else:
                assert read(content)[0].text == "word"
        with pytest.raises(BlockingIOError):
            server.accept()


def test_limits_and_damage(read, monkeypatch):
    swelling = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for content in (
        tei("<hi>" * 300 + "</hi>" * 300),
        f'<!DOCTYPE a [<!ENTITY e0 "ha">{swelling}]><a>&e9;</a>',
    ):
        with pytest.raises(InputError, match="past a limit"):
            read(content)
    assert read(tei("<div>" * 250 + "deep" + "</div>" * 250))[0].text == "deep"
    with pytest.raises(InputError, match=r"a\.xml, line 3: this is not well-formed"):
        read("\n" + tei("\n<p>a</q>"))
    monkeypatch.setattr(xml, "MAX_MARKUP_BYTES", 10**6)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(gzip.compress(tei("a " * 10**6).encode()), "a.xml.gz")


def test_real_editions(data):
    def documents(name, **settings):
        return list(Tei(**settings).documents(Source.of(data / "tei" / name)))

    (novel,) = documents("ENG18872_Lyall.xml")
    assert novel.metadata["date"] == "1887"
    assert len(novel.text.split()) == pytest.approx(14_002, rel=0.01)  # As its header says.
    turns = documents("lessing-emilia-galotti.xml", document="turn")
    assert (len(turns), turns[0].metadata["date"], turns[0].metadata["speaker"]) == (835, "1772", "Der Prinz")
    speakers = documents("KPZONOJFSPD-Redna-021-1998-11-25-ana.xml", document="speaker")
    assert sum(len(speaker.tokens) for speaker in speakers) == 882 + 132  # Its <w> and <pc>.


def test_a_long_text_with_no_speakers_is_one_turn_beside_a_play(tmp_path, monkeypatch):
    monkeypatch.setattr("dsmcore.data.document.PIECE_CHARACTERS", 20)
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.xml").write_text(tei("<p>one two three</p>" * 5))
    (folder / "b.xml").write_text(tei("<u>four five</u><u>six</u>"))
    assert built(folder).offsets["turn"].tolist() == [0, 15, 17, 18]


def test_a_word_broken_at_an_indented_line_is_joined(tmp_path):
    (path := tmp_path / "a.xml").write_text(tei("<p>harbour har-<lb/>\n     bour har-\n     bour</p>"))
    terms = built(path).terms
    assert list(filter(None, terms.labels.take(terms.ids))) == ["harbour"] * 3
