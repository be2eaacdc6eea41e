"""`games` and `run`, and how a command ends when something is wrong."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from in_process import called
from support import cli, rules_text

from rulekit.document import bundled_games

RULEKIT = [sys.executable, "-m", "rulekit"]


def test_games_lists_all_that_is_bundled(command):
    games = {game["name"]: game for game in command("games", "--json").json["games"]}
    assert list(games) == list(bundled_games())
    assert games["hugo"]["players"] == {"min": 2, "max": 4, "default": 4}
    assert (games["hugo"]["extends"], games["hugo_short"]["extends"]) == (None, "hugo")
    assert all(game["description"] for game in games.values())
    text = command("games").out
    assert all(f"\n{name} " in text for name in games)


def test_a_run_prints_the_seed_that_it_picks(command):
    first = command("run", "pig", "--json").json
    assert first["format"] == 1 and 0 <= first["seed"] < 2**53
    assert command("run", "pig", "--json", "--seed", first["seed"]).json == first


def test_one_game_needs_no_compiler(command, monkeypatch, tmp_path):
    monkeypatch.setenv("RULEKIT_CACHE", str(tmp_path / "cache"))
    done = command("run", "pig", "--bots", "hold_at_20,casual")
    assert (done.status, done.err) == (0, "") and done.out.endswith(" wins.\n")
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("rnu pig", 2, "Did you mean `run`"),
        ("run pgi", 2, "Did you mean `pig`"),
        ("run pig --players 9", 2, "1 to 6 players"),
        ("run pig --set targt=5", 2, "target"),
        ("run pig --set target", 2, "needs a name and a value"),
        ("run pig --seed -1", 2, "--seed"),
        ("run pig --as p3", 2, "The seats are p1, p2"),
        ("run pig --bots smart", 2, "no bot"),
        ("run pig --bots human,random,random", 2, "3 bots"),
        ("run pig --bots human,random --as p2", 2, "own seat"),
        ("run pig --save nowhere/saved.json", 2, "its folder does not exist"),
        ("run pig --bots mcts --backend interpreter", 3, "native code"),
        ("run g.yaml", 1, "g.yaml:2:"),
        ("replay missing.json", 2, "cannot open"),
        ("replay g.yaml", 2, "is not a replay"),
        ("replay g.yaml --seed 1", 2, "--bots"),
    ],
)
def test_each_failure_has_its_status(command, arguments, status, complaint):
    done = command(*arguments.split(), rules="turn: undeclared = 1")
    assert (done.status, done.out) == (status, "") and complaint in done.err


RANKED = """
    state: {Player: {gold: {type: 0..9, start: 2 * self.seat, visible: SEEN}}}
    turn: choose wait
    end:
      when: true
      eligible: me == p2
      rank:
        - me.gold
        - 6 / (me.seat - 1)
"""
RANKING = "Final ranking       p1   p2\nme.gold             2    4\n6 / (me.seat - 1)   -    6\n"


@pytest.mark.parametrize("seen", ["all", "owner"])
def test_the_final_ranking_is_told_but_no_secret_one_to_a_seat(command, backend, seen):
    done = command("run", "g.yaml", "--backend", backend, "--save", "s.json", rules=RANKED.replace("SEEN", seen))
    assert RANKING in done.out and done.out.endswith("p2 wins.\n")
    assert RANKING in command("replay", "s.json").out
    for words in ("run g.yaml --as p1", "replay s.json --as p1", "run g.yaml --bots human"):
        out = command(*words.split(), typed=[""] * 6).out
        assert out.endswith("p2 wins.\n") and (RANKING in out if seen == "all" else "ranking" not in out)


def test_a_fault_in_a_strategy_ends_the_story(command):
    rules = """
        state: {game: {left: {type: 0..1, start: 1}}}
        turn: |
          choose:
            go: left = 0
            stay: pass
        strategies:
          keen: {go: 1 / left}
    """
    done = command("run", "g.yaml", "--bots", "keen", rules=rules)
    assert done.status == 1 and "p1 chooses: go" in done.out and "g.yaml:8:" in done.err


def test_a_games_text_cannot_steer_the_terminal(command):
    rules = """
        name: "[b]\\e[2J"
        limits: {turns: 1}
        kinds:
          Thing: {one: {label: "\\e]0;x\\a\\nTurn 9: p2"}}
        turn: say "{one}"
    """
    done = command("run", "g.yaml", rules=rules)
    assert done.status == 0 and done.out.startswith("[b]")
    assert "\x1b" not in done.out and "\nTurn 9" not in done.out


def test_a_closed_pipe_is_a_quiet_exit_and_the_whole_game_is_saved(tmp_path):
    def piped(*arguments, unbuffered=""):
        reader, writer = os.pipe()
        os.close(reader)
        env = {**os.environ, "PYTHONUNBUFFERED": unbuffered}
        done = subprocess.run(
            [*RULEKIT, *arguments], stdout=writer, stderr=subprocess.PIPE, text=True, cwd=tmp_path, env=env, timeout=300
        )
        os.close(writer)
        return done.returncode, done.stderr

    assert piped("run", "pig") == (0, "")
    for name, unbuffered in (("late.json", ""), ("early.json", "1")):
        assert piped("run", "pig", "--save", name, unbuffered=unbuffered) == (0, f"Wrote {name}.\n")
        assert json.loads((tmp_path / name).read_text())["result"]["outcome"] == "won"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_under_the_output():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*RULEKIT, "run", "pig"], stdout=full, stderr=subprocess.PIPE, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (3, "error: the output: No space left on device\n")


def test_a_file_that_cannot_be_written_whole_keeps_the_old_one(tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "saved.json").write_text("old")
    done = subprocess.run(
        [*RULEKIT, "run", "pig", "--save", "saved.json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        cwd=tmp_path,
        timeout=300,
    )
    assert done.returncode == 3 and done.stdout.endswith(" wins.\n") and "cannot write `saved.json`" in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("saved.json", "old")]


def test_an_ascii_locale_loses_nothing(tmp_path):
    (tmp_path / "g.yaml").write_text(rules_text("name: Räv\nturn: |\n  choose 跳\n  win(me)"), encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    done = cli("run", "g.yaml", "--bots", "human", "--save", "s.json", stdin="跳\n1\n", cwd=tmp_path, env=ascii_only)
    assert done.returncode == 0 and done.stdout.startswith("Räv")
    assert json.loads((tmp_path / "s.json").read_bytes())["steps"] == ["p1: 跳"]
    assert json.loads(cli("replay", "s.json", "--json", cwd=tmp_path, env=ascii_only).stdout)["game"] == "Räv"


def test_ctrl_c_at_the_prompt_keeps_the_game(tmp_path):
    command = [*RULEKIT, "run", "tic_tac_toe", "--bots", "human", "--save", "saved.json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    def listen():  # a shell starts background jobs with Ctrl-C ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, cwd=tmp_path, text=True, preexec_fn=listen, **pipes) as process:
        process.stdin.write("b2\n")
        process.stdin.flush()
        printed = ""
        while not printed.endswith("p2> "):
            printed += process.stdout.read(1) or pytest.fail(printed + process.stderr.read())
        # Python misses a signal that comes between its prompt and its read, so press again, as a person would.
        for _ in range(6):
            process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
                break
        assert process.poll() == 130
        assert "Traceback" not in process.stderr.read()
    assert json.loads(Path(tmp_path, "saved.json").read_text())["steps"] == ["p1: mark b2"]


def test_json_gives_one_document_also_when_the_command_fails(tmp_path):
    (tmp_path / "g.yaml").write_text("rulekit: 1\nturn: tally long += turns\n")
    done = called("simulate", "g.yaml", "--json", cwd=tmp_path)
    (found,) = json.loads(done.stdout)["diagnostics"]
    assert (done.returncode, found["code"], found["line"]) == (1, "E201", 2)
    assert "turn_count" in found["hint"]
    done = called("solve", "pig", "--set", "target=many", "--json")
    assert done.returncode == 2
    assert "whole number" in json.loads(done.stdout)["failure"]
    assert called("solve", "pig", "--set", "target=many").stdout == ""
    done = called("run", "pig", "--bots", "human", "--json")
    assert done.returncode == 2
    assert "--json" in done.stderr and "--json" in json.loads(done.stdout)["failure"]
