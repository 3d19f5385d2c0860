"""Files in any usual encoding give the text that was saved."""

import gzip

import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.toolkit import encoding_of, read_text
from support.viewing import terms

FRENCH = "Le garçon a mangé une crème brûlée au café, près de l’hôtel où il était déjà allé.\n"
POLISH = "Wczoraj poszliśmy z przyjaciółmi do kina, a później długo rozmawialiśmy o książkach.\n"
RUSSIAN = "Вчера вечером мы с друзьями пошли в кино, а потом долго говорили о книгах.\n"
JAPANESE = "昨日の夜、友達と映画を見に行って、その後で本について話しました。\n"
pytestmark = pytest.mark.filterwarnings("ignore:.*is not UTF-8")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((FRENCH, name) for name in ("cp1252", "mac-roman", "utf-16", "utf-16-le", "utf-32", "utf-8-sig")),
        (POLISH, "iso8859-2"),
        (POLISH, "cp1250"),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "shift-jis"),
        ("der\nfür\nüber\n", "cp1252"),
        ("C +AGEAYgBj- and ~{<:Ky~} \x1b\x01\x02", "utf-8"),
    ],
)
def test_the_text_that_was_saved(write, text, encoding):
    assert read_text(write("a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.txt.gz", gzip.compress)])
def test_one_accent_at_the_end_of_a_long_file(write, end, name, pack):
    text = "".join(f"plain line {number}\n" for number in range(40_000)) + "the café is open\n"
    path = write(name, pack(text.replace("\n", end).encode("cp1252")))
    with pytest.warns(DsmWarning, match="is not UTF-8, and is read as cp1252"):
        assert read_text(path) == text
    with pytest.raises(DsmError, match=rf"{name}, line 40001: these bytes are not utf-8"):
        read_text(path, "utf-8")


def test_a_stray_byte_does_not_spoil_the_rest_of_a_utf8_file(write):
    with pytest.raises(DsmError, match=r"line 2: these bytes are not utf-8.*mixes encodings"):
        read_text(write("a.txt", FRENCH.encode() + FRENCH.encode("cp1252")))


def test_a_zero_byte_does_not_make_utf8_another_encoding(write):
    with pytest.raises(DsmError, match="line 1: a zero byte: this is not utf-8"):
        read_text(write("a.txt", FRENCH.replace("crème", "\0") + FRENCH * 9))


def test_a_folder_of_several_encodings_gives_the_clean_folder_s_result(write, dsm):
    for name, encoding in {"a": "utf-8", "b": "cp1252", "c": "utf-16"}.items():
        clean, mixed = write(f"clean/{name}.txt", FRENCH), write(f"mixed/{name}.txt", FRENCH.encode(encoding))
    assert terms(dsmcore.build({}, mixed.parent).corpus) == terms(dsmcore.build({}, clean.parent).corpus)
    assert (
        "b.txt (cp1252); c.txt (utf-16)" in dsm("build", write("spec.yaml", "name: m"), mixed.parent).stdout
    )


def test_the_encoding_that_was_taken_enters_the_id(write, monkeypatch):
    path = write("a.txt", FRENCH.encode("cp1252"))
    first = dsmcore.build({}, path)
    monkeypatch.setattr("chardet.detect", lambda *_, **__: {"encoding": "cp1250"})
    second = dsmcore.build({}, path)
    assert (first.id != second.id, "crème" in first, "crčme" in second) == (True, True, True)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_specs_word_lists_and_vectors(write, encoding):
    write("stop.txt", "für\nüber\n".encode(encoding))
    spec = write("spec.yaml", "name: Bär\nvocabulary: {stop_words: stop.txt}\n".encode(encoding))
    model = dsmcore.build(spec, write("a.txt", "ein Haus für Kühe über Bäume"))
    assert (model.name, set(model.terms)) == ("Bär", {"ein", "haus", "kühe", "bäume"})
    vectors = write("v.vec", "2 2\nfür 1 0\nüber 0 1\n".encode(encoding))
    assert list(dsmcore.import_vectors(vectors).terms) == ["für", "über"]


def test_the_words_of_binary_vectors(write):
    one = b"\0\0\x80?"
    path = write("v.bin", b"2 2\n" + b"".join(w.encode("cp1252") + b" " + one * 2 for w in ("für", "über")))
    with pytest.warns(DsmWarning, match="read as cp1252"):
        assert list(dsmcore.import_vectors(path).terms) == ["für", "über"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_similarities_keep_the_file_s_encoding(write, tmp_path, encoding):
    model = dsmcore.import_vectors(write("v.vec", "2 2\nfür 1 0\nüber 1 0\n"))
    model.similarities(
        write("p.csv", "word1,word2\nfür,über\n".encode(encoding)), output=tmp_path / "out.csv"
    )
    assert (tmp_path / "out.csv").read_bytes() == "word1,word2,v,missing\nfür,über,1.000000,\n".encode(
        encoding
    )


def test_what_is_not_text_has_no_encoding():
    assert encoding_of(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR") is None


@pytest.mark.parametrize(
    ("text", "encoding"), [(RUSSIAN, "cp1251"), (POLISH, "cp1250"), (JAPANESE, "shift-jis")]
)
def test_a_long_opening_in_ascii_does_not_decide(write, text, encoding):
    text = "This is a preface by the editor.\n" * 1000 + text * 50
    assert read_text(write("a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize("word", ["café", "naïve", "Brontë", "don’t", "£5", "6½d.", "œuvre"])
def test_one_sign_of_windows_1252_in_a_short_letter(write, word):
    text = f"We walked to the town in the morning, and he said {word} to the people who were waiting there.\n"
    assert read_text(write("a.txt", text.encode("cp1252"))) == text
