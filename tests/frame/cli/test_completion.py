import os
import shutil
import subprocess
import sysconfig

import pytest
from click.shell_completion import ShellComplete

import dsmcore
from dsmcore.cli.main import dsm as root


@pytest.fixture(autouse=True)
def pets():
    dsmcore.from_matrix([[1.0, 0], [0, 1], [1, 1]], ["dog", "dove", "cat"], name="pets")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("neighbou", ["neighbours"]),
        ("neighbours p", ["pets"]),
        ("neighbours pets do", ["dog", "dove"]),
        ("neighbours nothing do", []),
        ("neighbours pets dog --metric eu", ["euclidean"]),
        ("plot map pets dog c", ["cat"]),
        ("build ls", ["lsa"]),
        ("build lsa te", ["file"]),
        ("evaluate pets sim", ["similarity"]),
    ],
)
def test_what_a_shell_is_offered(line, expected):
    *before, start = line.split()
    found = ShellComplete(root, {}, "dsm", "_DSM_COMPLETE").get_completions(before, start)
    assert [item.value if item.type == "plain" else item.type for item in found] == expected


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_the_script_works_in_bash():
    script = 'eval "$(dsm completion bash)"; COMP_WORDS=(dsm kwic pets ca); COMP_CWORD=3; _dsm_completion dsm'
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command = ["bash", "-c", script + "; echo ${COMPREPLY[@]}"]
    assert subprocess.check_output(command, env=os.environ | {"PATH": path}, text=True) == "cat\n"
