"""Outputs spare a designer's files, a failure is never hidden, and a command that is stopped leaves nothing behind."""

import os
import stat
import subprocess
import sys
import time

import pytest
from support import rules_text

import rulekit

RULEKIT = [sys.executable, "-m", "rulekit"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs the signals, devices and permissions of POSIX")
RULES = "rulekit: 1\nextends: pig\n"
SCENARIOS = "a test:\n  steps:\n    - expect: false\n"
OUTPUTS = [
    "run tic_tac_toe --save",
    "simulate tic_tac_toe -n 2 --backend interpreter --csv",
    "simulate tic_tac_toe -n 2 --backend interpreter --html",
    "compare tic_tac_toe tic_tac_toe -n 2 --backend interpreter --csv",
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.yaml", RULES.encode()),
        ("mine.txt", RULES.encode("utf-16")),
        ("mine.json", b'{"extends": "pig", "rulekit": 1}'),
        ("draft.YML", b"turn: [half written"),
        ("mine.test.yaml", SCENARIOS.encode()),
        ("scenarios", SCENARIOS.encode()),
        ("cards.csv", b"Name;Qty\r\nTroll;3\r\n"),
        ("cards.xlsx", b"PK\x03\x04"),
    ],
)
def test_no_output_replaces_a_designers_file(name, content, command, tmp_path):
    (tmp_path / name).write_bytes(content)
    for words in OUTPUTS:
        done = command(*words.split(), name)
        assert (done.status, done.out, (tmp_path / name).read_bytes()) == (2, "", content)
        assert f"cannot write `{name}`: it is" in done.err


@pytest.mark.parametrize("name", ["out.yaml", "out.csv"])
def test_an_empty_file_and_earlier_output_are_replaced(name, command, tmp_path):
    (tmp_path / name).touch()
    seen = set()
    for words in [*OUTPUTS, OUTPUTS[1].replace("-n 2", "-n 3")]:
        assert command(*words.split(), name).status == 0
        seen.add((tmp_path / name).read_bytes())
    assert len(seen) == len(OUTPUTS) + 1


def test_training_from_python_replaces_no_rules_either(tmp_path):
    (mine := tmp_path / "mine.yaml").write_text("rulekit: 1\n")
    with pytest.raises(FileExistsError, match="a rules file"):
        rulekit.train("pig", mine)
    assert mine.read_text() == "rulekit: 1\n"


@posix
def test_a_private_file_stays_private(command, tmp_path):
    (tmp_path / "game.json").touch(0o600)
    assert command("run", "tic_tac_toe", "--save", "game.json").status == 0
    status = (tmp_path / "game.json").stat()
    assert status.st_size and stat.S_IMODE(status.st_mode) == 0o600


@posix
@pytest.mark.parametrize("stream", ["/dev/stdout", "/dev/fd/{}"])
def test_a_stream_that_the_shell_sends_to_a_file_is_added_to(stream, tmp_path):
    (log := tmp_path / "log.txt").write_text("earlier\n")
    with log.open("a") as file:
        words = [*RULEKIT, *OUTPUTS[1].split(), stream.format(file.fileno())]
        subprocess.run(words, stdout=file, pass_fds=[file.fileno()], check=True, timeout=300)
    assert log.read_text().startswith("earlier\nindex,outcome,winners") and "Win" in log.read_text()


@pytest.mark.parametrize("words", ["validate bad.yaml", "test g.yaml -n 0 --backend interpreter", "run faulty.yaml"])
def test_a_closed_pipe_hides_no_failure(words, tmp_path):
    faulty = "rulekit: 1\nstate: {game: {x: 0..1}}\nturn: x += 1"
    for name, text in {"bad": "rulekit: 1\nx: 1", "g": RULES, "g.test": SCENARIOS, "faulty": faulty}.items():
        (tmp_path / f"{name}.yaml").write_text(text)
    reader, writer = os.pipe()
    os.close(reader)
    env = {**os.environ, "PYTHONUNBUFFERED": "1" * words.startswith("test")}
    done = subprocess.run([*RULEKIT, *words.split()], stdout=writer, stderr=writer, cwd=tmp_path, env=env, timeout=300)
    os.close(writer)
    assert done.returncode == 1


def wait_for(found):
    deadline = time.monotonic() + 120
    while not found():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@posix
def test_a_terminated_command_leaves_no_compiler_and_no_part_file(tmp_path):
    # The pipe stays open for as long as the compiler's own child lives.
    os.mkfifo(tmp_path / "alive")
    alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    (tmp_path / "cc").write_text(
        f"#!/bin/sh\nsleep 100 > '{tmp_path}/alive' &\nsleep 0.1; touch '{tmp_path}/began'; wait"
    )
    (tmp_path / "cc").chmod(0o755)
    (tmp_path / "out.csv").write_text("earlier")
    env = {**os.environ, "CC": str(tmp_path / "cc"), "RULEKIT_CACHE": str(tmp_path / "cache")}
    with subprocess.Popen([*RULEKIT, "simulate", "pig", "--csv", "out.csv"], cwd=tmp_path, env=env) as process:
        wait_for((tmp_path / "began").exists)
        process.terminate()
    assert process.returncode == 143
    assert {path.name for path in tmp_path.rglob("*")} == {"alive", "began", "cache", "cc", "out.csv"}
    assert (tmp_path / "out.csv").read_text() == "earlier"
    import select

    assert select.select([alive], [], [], 20)[0] and os.read(alive, 1) == b""
    os.close(alive)


def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path):
    (tmp_path / "g.yaml").write_text(f"{RULES}name: Räv 跳", encoding="utf-8")
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*RULEKIT, "show", "g.yaml"], cwd=tmp_path, env=env, capture_output=True, timeout=300)
    assert "name: Räv 跳".encode() in done.stdout


@pytest.mark.parametrize("words", ["run g.yaml", "simulate g.yaml -n 2", "sweep g.yaml --over target=1,2 -n 2"])
def test_a_command_that_plays_says_in_one_line_that_there_are_warnings(words, command):
    sound = "extends: pig\nparams: {target: 2}\n"
    done = command(*words.split(), "--backend", "interpreter", rules=f"{sound}kinds: {{Pawn: {{red: {{sped: 1}}}}}}")
    (line,) = done.err.splitlines()
    assert done.status == 0 and "`rulekit validate g.yaml`" in line and "g.yaml:4:22: nothing reads" in line
    assert command(*words.split(), "--backend", "interpreter", rules=rules_text(sound)).err == ""


@pytest.mark.parametrize("words", [[], ["simulate"]])
def test_help_shows_no_value_for_a_flag(words, command):
    done = command(*words, "--help")
    assert "--help" in done.out and "bool" not in done.out.lower()
