"""What an output may replace, and what it may not."""

import json
import os
import stat
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest

import dsmcore
from dsmcore.errors import DsmError, DsmWarning
from dsmcore.model import stored_model
from support.shelf import SPEC, WORDS, build, snapshot, write_texts

WRITERS = [
    "export m {}",
    "export m {} --format triples",
    "export m {} --format matrix-market",
    "thesaurus m -o {}",
    "distances m dog cat -o {}",
    "batch-neighbours m dog -o {}",
    "similarities m pairs.csv -o {}",
    "report m -o {}",
    "pack m {}",
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pairs.csv").write_text("word1,word2,score\ndog,cat,3\nfox,hen,1\nowl,hen,2\n")


@pytest.fixture
def refused(dsm, tmp_path):
    """Runs a line that must fail and change no file, and gives its message."""

    def files():
        return {path: state for path, state in snapshot(tmp_path).items() if "sweeps" not in path.parts}

    def run(line):
        before, result = files(), dsm(*line.split())
        assert (result.exit_code, files()) == (1, before), result.output
        return result.stderr

    return run


@pytest.fixture
def full(dsm, texts):
    """A model with every kind of input file."""
    Path("meta.csv").write_text("file,year\na.txt,1\nb.txt,2\nc.txt,3\n")
    Path("stop.txt").write_text("the\n")
    Path("base.txt").write_text(json.dumps(SPEC))
    Path("m.yaml").write_text(
        "# Mine\nextends: base.txt\ncorpus: {paths: texts, metadata: meta.csv}\n"
        "vocabulary: {stop_words: stop.txt}\n"
    )
    return dsmcore.build("m.yaml")


@pytest.mark.parametrize("line", WRITERS)
def test_no_command_replaces_what_the_model_was_built_from(refused, full, line):
    Path("link").symlink_to("texts/a.txt")
    os.link("texts/b.txt", "hard")
    for name in (
        "texts/a.txt",
        "texts/../texts/c.txt",
        "link",
        "hard",
        "meta.csv",
        "stop.txt",
        "m.yaml",
        "base.txt",
    ):
        assert "built from" in refused(line.format(name))
    assert "part of the store" in refused(
        line.format(stored_model(full).store.objects.path(full.id) / "more.txt")
    )


@pytest.mark.parametrize("line", WRITERS)
def test_a_named_file_is_replaced_through_its_link_and_keeps_its_mode(dsm, model, line):
    Path("real").write_text("old")
    Path("real").chmod(0o600)
    Path("link").symlink_to("real")
    assert dsm(*line.format("link").split()).exit_code == 0
    assert Path("link").is_symlink() and Path("real").read_bytes() != b"old"
    assert stat.S_IMODE(Path("real").stat().st_mode) == 0o600


def test_a_new_file_gets_the_usual_mode(model):
    model.export("new.vec")
    assert Path("new.vec").stat().st_mode == Path("pairs.csv").stat().st_mode


def test_edited_moved_and_renamed_files_are_recognised(refused, full):
    for name in "texts/a.txt", "stop.txt":
        Path(name).write_text("edited")
        assert "built from" in refused(f"export m {name}")
    Path("texts").rename("moved")
    Path("meta.csv").rename("table.csv")
    for name in "moved/a.txt", "moved/b.txt", "table.csv":
        assert "built from" in refused(f"export m {name}")
    Path("a.txt").write_text("only a namesake")
    assert full.export("a.txt")


def test_an_export_that_equals_the_imported_file_can_be_repeated(model):
    model.export("x.vec")
    copy = dsmcore.import_vectors("x.vec", name="copy")
    assert copy.export("y.vec") == copy.export("y.vec")
    assert model.export("x.vec")


def test_the_commands_other_inputs_are_spared(refused, model, tmp_path):
    other = build(write_texts(tmp_path / "more", 140), name="other")
    Path("words.txt").write_text("dog\ncat\nfox\n")
    Path("words.svg").symlink_to("words.txt")
    Path("more.png").symlink_to("more/a.txt")
    for line in (
        "similarities m pairs.csv --also other -o more/a.txt",
        "plot change m other dog -o more.png",
        "report m --evaluate similarity pairs.csv -o pairs.csv",
        "distances m --file words.txt -o words.txt",
        "plot heatmap m --file words.txt -o words.svg",
    ):
        assert "would replace" in refused(line)
    for call in (
        lambda: model.similarities("pairs.csv", also=[other], output="more/a.txt"),
        lambda: model.plot_heatmap(file="words.txt").save("words.svg"),
        lambda: other.plot_singular_values().save("more.png"),
        lambda: dsmcore.pack(other, "more/a.txt"),
    ):
        with pytest.raises(DsmError, match="would replace"):
            call()


def test_a_sweep_spares_its_inputs_and_replaces_its_earlier_winner(texts):
    pairs = combinations(WORDS, 2)
    Path("rated.txt").write_text("".join(f"{a}\t{b}\t{n}\n" for n, (a, b) in enumerate(pairs)), "utf-8")
    Path("base.yaml").write_text(json.dumps(SPEC))
    spec = {"extends": "base.yaml", "sweep": {"context": {"window": [1, 2]}}}
    result = dsmcore.sweep(spec, texts, evaluate={"similarity": "rated.txt"})
    for name in "base.yaml", "rated.txt", "texts/a.txt":
        with pytest.raises(DsmError, match="would replace"):
            result.save(name)
    result.save("best.yaml")
    result.save("best.yaml")


def test_each_line_of_the_repl_has_its_own_inputs(dsm, model):
    Path("words.txt").write_text("dog\ncat\n")
    result = dsm("repl", "m", input="distances --file words.txt\nexport words.txt\nexport texts/a.txt\n")
    assert result.stderr.count("Error") == 1 and "texts/a.txt, which 'm' is built from" in result.stderr


@pytest.mark.parametrize(
    ("line", "default", "naming"),
    [
        ("thesaurus m", "m-thesaurus.csv", "-o"),
        ("report m", "m.html", "-o"),
        ("plot singular-values m", "singular-values.png", "-o"),
        ("pack m", "m.dsm", ""),
    ],
)
def test_a_default_name_replaces_nothing(dsm, refused, model, line, default, naming):
    Path(default).write_text("mine")
    assert "exists already" in refused(line)
    assert dsm(*f"{line} {naming} {default}".split()).exit_code == 0
    assert Path(default).read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("line", "side"),
    [
        ("export m x.mtx", "x.rows.txt"),
        ("export m x.mtx.gz", "x.columns.txt"),
        ("export m . --format projector", "metadata.tsv"),
        ("export m . --format projector", "projector_config.pbtxt"),
    ],
)
def test_only_an_earlier_exports_side_files_are_replaced(dsm, refused, model, line, side):
    Path(side).write_text("mine")
    assert "did not name" in refused(line)
    Path(side).unlink()
    assert dsm(*line.split(), "--limit", 3).exit_code == dsm(*line.split()).exit_code == 0
    Path(side).write_text(Path(side).read_text("utf-8").upper(), "utf-8")
    assert "did not name" in refused(line)


def test_an_output_in_the_corpus_must_be_named(refused, texts, monkeypatch, recwarn):
    narrow, whole = build(texts / "*.txt", name="narrow"), build(texts)
    for name in "texts/out.vec", "out.txt":
        narrow.export(name)
    assert not [each for each in recwarn if "corpus" in str(each.message)]
    for model, name in (whole, "texts/out.vec"), (narrow, "texts/out.txt"):
        with pytest.warns(DsmWarning, match="the next build will read it"):
            model.export(name)
    monkeypatch.chdir(texts)
    assert "would become part of the corpus" in refused("thesaurus m")


def test_a_pipe_is_written_into(refused, model):
    model.export("plain.vec")
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    model.export("pipe")
    assert Path("pipe").is_fifo() and os.read(reader, 1 << 16) == Path("plain.vec").read_bytes()
    os.close(reader)
    assert "several files" in refused("export m pipe --format matrix-market")


def test_standard_output_gets_the_file_alone_after_what_it_holds(model):
    model.export("plain.vec")
    Path("log").write_text("before\n")
    with Path("log").open("a") as log:
        subprocess.run(
            [sys.executable, "-m", "dsmcore", "export", "m", "/dev/stdout"], stdout=log, check=True
        )
    assert Path("log").read_bytes() == b"before\n" + Path("plain.vec").read_bytes()
