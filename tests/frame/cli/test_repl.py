import json
import signal
import sys

import pexpect
import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from dsmcore import DsmError
from dsmcore.cli.repl.completion import Completions
from dsmcore.cli.repl.session import Session, split
from dsmcore.registry.plugins import registry
from dsmcore.toolkit import only_for


def test_quotes_count_only_around_whole_words():
    line = """kwic nation's 'tis "ice cream" C:\\texts """
    assert split(line) == ["kwic", "nation's", "'tis", "ice cream", "C:\\texts"]
    assert split("--metric '{type: minkowski, p: 3}'") == ["--metric", "{type: minkowski, p: 3}"]


@pytest.mark.parametrize(
    "line", ["neighbours {} dog -n 3", "explain {} dog cat", "compare {} plain", "show {}"]
)
def test_answers_are_the_command_lines(dsm, toy, line):
    expected = dsm(*line.format("reduced").split()).stdout
    assert expected
    for opened, named in ("reduced", ""), ("plain", "reduced"):
        assert dsm("repl", opened, input=line.format(named)).stdout == expected


def test_switching_model_and_metric(dsm, toy, toys):
    ask = "distance dog saw --json"
    script = "\r\n".join(
        ["\ufeff# a comment", "", ask, "metric manhattan", ask, "use plain", ask, "quit", ask]
    )
    result = dsm("repl", "reduced", input=script)
    by_manhattan = toy.distance("dog", "saw", metric="manhattan")
    expected = [toy.distance("dog", "saw"), by_manhattan, toys["plain"].distance("dog", "saw")]
    assert (result.exit_code, list(map(json.loads, result.stdout.split()))) == (0, expected)


def test_no_mistake_ends_the_session(dsm, toy, monkeypatch):
    def broken(model):
        return 1 / 0

    monkeypatch.setitem(registry().queries, "broken", broken)
    mistakes = [
        "nope",
        "neighbours",
        'neighbours "dog',
        "use nope",
        "metric nope",
        "broken",
        "remove",
        "repl",
    ]
    result = dsm("repl", "reduced", input="\n".join([*mistakes, "similarity dog dog"]))
    assert (result.exit_code, result.stdout) == (1, "1.0000\n")
    assert sum(line.startswith("Error: ") for line in result.stderr.splitlines()) == len(mistakes)
    assert "Traceback" not in result.stderr


def test_without_a_model(dsm, toy):
    result = dsm("repl", input="neighbours dog\nhelp neighbours\nhelp\nsimilarity plain dog dog")
    assert result.stderr.startswith("Error: No model is open")
    for text in "Usage: neighbours [OPTIONS] WORD", "In the REPL", "1.0000":
        assert text in result.stdout


def test_a_bare_word_or_group_shows_the_way(dsm, toy):
    result = dsm("repl", "reduced", input="dog\nplot")
    assert "`profile dog`" in result.stderr
    assert "singular-values" in result.stdout


def test_words_stay_text(dsm, toy):
    printed = dsm("repl", "reduced", input="neighbours nation's").stdout
    assert all(word in printed for word in ("[bold]", "</script>", "$x$"))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("neig", ["neighbours"]),
        ("help neig", ["neighbours"]),
        ("neighbours H", ["hammer", "hen"]),
        ("similarity dog ha", ["hammer"]),
        ("neighbours -n 3 ha", ["hammer"]),
        ("neighbours dog --me", ["--metric"]),
        ("neighbours dog --metric cos", ["cosine"]),
        ("metric cos", ["cosine"]),
        ("use ", ["plain", "reduced"]),
        ("compare p", ["plain"]),
        ("plot den", ["dendrogram"]),
        ("plot map dog cat ha", ["hammer"]),
        ("plot map dog --method t", ["t-sne"]),
        ("nope d", []),
    ],
)
def test_completion(toy, typed, expected):
    found = Completions(Session(None, "reduced")).get_completions(Document(typed), CompleteEvent())
    assert sorted(completion.text for completion in found) == expected


def test_help_and_tab_offer_what_the_open_model_can_answer(dsm, toy, monkeypatch):
    def offer(name, test):
        @only_for(test)
        def query(model):
            """Refuse."""
            raise DsmError("It needs a plain model.")

        monkeypatch.setitem(registry().queries, name, query)

    for name in "zebra", "plot_zebra":
        offer(name, lambda model: model.name == "plain")
    offer("faulty", lambda model: 1 / 0)
    for model, expected in ("plain", ["zebra"]), ("reduced", []):
        completions = Completions(Session(None, model))
        for typed in "zeb", "help zeb", "plot zeb":
            assert [c.text for c in completions.get_completions(Document(typed), CompleteEvent())] == expected
        printed = dsm("repl", model, input="help\nhelp plot").stdout
        assert (printed.count("zebra"), "faulty" in printed) == (2 * len(expected), True)
    assert "It needs a plain model." in dsm("repl", "reduced", input="zebra").stderr


def test_at_a_terminal(toy, tmp_path, monkeypatch):
    for name, value in {"HOME": tmp_path, "XDG_CONFIG_HOME": tmp_path, "PROMPT_TOOLKIT_NO_CPR": 1}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("TERM", "xterm")
    repl = pexpect.spawn(
        sys.executable,
        ["-m", "dsmcore", "repl", "reduced"],
        encoding="utf-8",
        timeout=120,
        # Tests that a shell runs in the background would hand down that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def answer(keys, expected):
        repl.expect_exact("\x1b[?2004h")  # The editor has taken the terminal.
        repl.send(keys)
        repl.expect(expected)

    answer("half a line\x03", "\n")
    answer("stability dog --resamples 1000000\r", "rebuild")
    repl.sendintr()
    repl.expect("Interrupted")
    answer("similarity dog dog\r", "1.0000")
    answer("\x04", pexpect.EOF)
    repl.close()
    assert repl.exitstatus == 0
    assert "+similarity dog dog" in next(tmp_path.rglob("history")).read_text()


def test_evaluate_follows_the_sessions_metric_and_takes_several_models(dsm, toy, tmp_path):
    (tmp_path / "pairs.csv").write_text("dog,cat,9\ndog,saw,2\naxe,saw,8\ncow,nail,1\n")
    ask = "similarity pairs.csv --json"
    by_manhattan = dsm("evaluate", "reduced", *ask.split(), "--metric", "manhattan").stdout
    assert json.loads(by_manhattan)["metric"] == "manhattan"
    assert dsm("repl", "reduced", input=f"metric manhattan\nevaluate {ask}").stdout == by_manhattan
    both = dsm("evaluate", "reduced,plain", *ask.split()).stdout
    assert both
    assert dsm("repl", "reduced", input=f"evaluate reduced,plain {ask}").stdout == both


def test_a_models_name_that_is_read_as_a_word_gets_a_note(dsm, toy):
    assert "'plain' is read as a word" in dsm("repl", "reduced", input="kwic plain dog").stderr


def test_the_home_folder(monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert split("~/a.png ~ '~/b'") == [str(tmp_path / "a.png"), "~", "~/b"]
