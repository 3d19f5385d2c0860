"""A full disk and Ctrl-C each give one line."""

import signal
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")


def run(*arguments, before="", **options):
    """`-B`, since a limit on the size of files would cut short the bytecode that Python keeps."""

    def as_in_a_shell():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [
        sys.executable,
        "-B",
        "-c",
        f"from dsmcore.cli.main import main\n{before}\nmain()",
        *map(str, arguments),
    ]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_shell, **options)


def test_a_full_disk(model, tmp_path):
    (out := tmp_path / "out").mkdir()
    lines = [
        "plot singular-values -o a.pdf",
        "plot singular-values -o a.png",
        *(f"export a.{suffix}" for suffix in ("npz", "vec.gz", "mtx")),
        "export a --format projector",
        "pack",
        "demo --copy a",
    ]
    full = "import resource, matplotlib.font_manager; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))"
    errors = run("repl", "m", before=full, input="\n".join(lines), cwd=out).stderr.splitlines()
    assert [line[:19] for line in errors if line != "pack ..."] == ["Error: Cannot write"] * len(lines)
    assert not list(out.iterdir())
    with (out / "printed").open("w") as printed:
        done = run("neighbours", "m", "dog", before=full, stdout=printed)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)


INTERRUPTED_AT = """
import signal, sys, time
from dsmcore.cli.main import dsm

class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

@dsm.result_callback()
def last(_):
    try:
        {}
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None
    for _ in range(500):
        time.sleep(0.01)
"""


@pytest.mark.parametrize("place", ["signal.raise_signal(signal.SIGINT)", "Finalised()"])
def test_an_interrupt_that_a_library_disguises_or_drops(place):
    done = run("list", before=INTERRUPTED_AT.format(place), stdout=subprocess.DEVNULL)
    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")


def test_an_interrupt_as_a_compiled_loop_is_loaded(model, texts):
    before = """
import signal, sys
from llvmlite.binding import ExecutionEngine

find = ExecutionEngine._find_module_ptr
def interrupted(*arguments):
    ExecutionEngine._find_module_ptr = find
    signal.raise_signal(signal.SIGINT)
    return find(*arguments)
ExecutionEngine._find_module_ptr = interrupted
"""
    done = run("build", "ppmi-svd", texts, "--set", "reducer=null", before=before)
    lines = [line for line in done.stderr.splitlines() if line and not line.endswith(("...", "skip this."))]
    assert (done.returncode, lines) == (1, ["Aborted!"])
