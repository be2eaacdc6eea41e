"""The build cache, and machines whose compiler is missing, broken or stuck."""

import ctypes
import json
import os
import stat
import subprocess
import sys
import time

import pytest
from support import cli, game_from

import rulekit
from rulekit.backends.native import NativeUnavailable
from rulekit.backends.native.build import cache, toolchain
from rulekit.backends.native.emit import module
from rulekit.diagnostics import notices
from rulekit.ir.fingerprint import fingerprint

SOURCE = '__attribute__((visibility("default"))) int answer(void) { return 42; }'
GAME = "players: 2\nturn: choose wait\nend: {when: turn_count == 3}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(notices, "_given", set())
    return tmp_path / "cache"


def answer(path):
    return ctypes.CDLL(str(path)).answer()


def compiler_script(tmp_path, monkeypatch, body):
    script = tmp_path / "my cc"
    script.write_text(f"#!/bin/sh\n{body}\n")
    script.chmod(0o755)
    monkeypatch.setenv("CC", f"'{script}'")


def test_a_library_is_built_once_in_a_private_folder(folder, monkeypatch):
    path = cache.library_for(SOURCE)
    monkeypatch.setattr(toolchain.Compiler, "build", lambda *_: pytest.fail("built again"))
    assert cache.library_for(SOURCE) == path
    assert (answer(path), stat.S_IMODE(folder.stat().st_mode), list(folder.iterdir())) == (42, 0o700, [path])


def test_rules_that_were_built_before_are_not_optimised_or_written_again(monkeypatch):
    def play(text):
        game = game_from(text, "native")
        return [rulekit.simulate(game, 3, 1, bots=bots)["metrics"]["turns"]["mean"] for bots in ("random", "casual")]

    # These two have parts with the same source, and each must reach its own rules.
    assert [play(text) for text in (GAME, GAME.replace("3", "4"), GAME)] == [[3, 3], [4, 4], [3, 3]]
    for writer in ("source", "parts_source"):
        monkeypatch.setattr(module, writer, lambda *_: pytest.fail("written again"))
    assert play("# Only words have changed.\n" + GAME.replace("wait", "rest")) == [3, 3]


def test_each_change_of_meaning_changes_the_fingerprint():
    rules = """
        players: 2
        dice: {die: [1, 2, 2]}
        state: {game: {x: 0..9, y: {type: 0..9, start: 1}}}
        turn: |
          let a = roll(die)
          let b = roll(die)
          choose go(n in 1..3) where n > a
          x = min(x + a - b + [4, 6, 7][n - 1], 9)
        end: {when: x > y}
    """
    edits = [
        "2, 2]/1, 2]",
        "start: 1/start: 2",
        "n > a/n > b",
        "n > a/n >= a",
        "a - b/b - a",
        "6, 7/5, 7",
        "x > y/y > x",
    ]
    texts = [rules, *(rules.replace(*edit.split("/")) for edit in edits)]
    assert len({fingerprint(game_from(text)._rules.program) for text in texts * 2}) == len(texts)


def test_source_flags_and_processor_are_in_the_key(monkeypatch):
    paths = [cache.library_for(SOURCE), cache.library_for(SOURCE.replace("42", "43"))]
    monkeypatch.setenv("RULEKIT_CFLAGS", "-O1")
    paths.append(cache.library_for(SOURCE))
    monkeypatch.setattr(toolchain, "_processor_flags", lambda: ("-DANOTHER_PROCESSOR",))
    paths.append(cache.library_for(SOURCE))
    assert len({path.name.partition("-")[0] for path in paths}) == 4


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 3], lambda data: b"", lambda data: data[::-1]])
def test_a_damaged_library_is_built_again(damage, folder):
    path = cache.library_for(SOURCE)
    path.write_bytes(damage(path.read_bytes()))
    assert answer(cache.library_for(SOURCE)) == 42
    assert len(list(folder.iterdir())) == 1


def test_several_processes_fill_one_cache(folder):
    load = "import ctypes; from rulekit.backends.native.build.cache import library_for"
    command = [sys.executable, "-c", f"{load}; print(ctypes.CDLL(str(library_for({SOURCE!r}))).answer())"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [process.communicate()[0] for process in processes] == ["42\n"] * 3
    assert {path.suffix for path in folder.iterdir()} == {".so"}


@pytest.mark.parametrize(("mode", "why"), [(0o500, "is read-only"), (0o777, "can be changed by other users")])
def test_a_private_folder_stands_in_with_one_notice(mode, why, folder, capsys):
    folder.mkdir()
    folder.chmod(mode)
    paths = [cache.library_for(SOURCE), cache.library_for(SOURCE + "\n")]
    assert list(map(answer, paths)) == [42, 42]
    assert stat.S_IMODE(paths[0].parent.stat().st_mode) == 0o700
    assert not list(folder.iterdir())
    (line,) = capsys.readouterr().err.splitlines()
    assert why in line and "RULEKIT_CACHE" in line


def test_a_file_in_place_of_the_folder_is_left_alone(folder, capsys):
    folder.write_text("mine")
    assert answer(cache.library_for(SOURCE)) == 42
    assert folder.read_text() == "mine"
    assert "cannot be made" in capsys.readouterr().err


def test_old_libraries_make_room(folder, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_FILES", 1)
    old, recent = cache.library_for(SOURCE), cache.library_for(SOURCE + "\n")
    (folder / "notes.so").write_text("mine")
    for path in (old, folder / "notes.so"):
        os.utime(path, (0, 0))
    new = cache.library_for(SOURCE + "\n\n")
    assert set(folder.iterdir()) == {recent, new, folder / "notes.so"}


@pytest.fixture(params=["missing", "failing", "stuck", "writing nonsense"])
def trouble(request, tmp_path, monkeypatch):
    """Makes the compiler useless, and gives what the message must say."""
    if request.param == "missing":
        monkeypatch.delenv("CC", raising=False)
        monkeypatch.setenv("PATH", "")
        monkeypatch.setattr(toolchain, "find_spec", lambda _: None)
        return "No C compiler was found"
    body, words = {
        "failing": ("echo 'error: no stdint.h'; exit 1", "error: no stdint.h"),
        "stuck": ("sleep 60", "did not finish"),
        "writing nonsense": ('while [ "$1" != -o ]; do shift; done; echo nonsense > "$2"', "cannot be loaded"),
    }[request.param]
    compiler_script(tmp_path, monkeypatch, body)
    if request.param == "stuck":
        monkeypatch.setenv("RULEKIT_CC_TIMEOUT", "0.2")
    return words


def test_auto_falls_back_with_one_notice(trouble, capsys):
    began, game = time.monotonic(), game_from(GAME, "auto")
    runs = [rulekit.simulate(one, 5, 1) for one in (game, game, game_from(GAME, "auto"))]
    assert [(run["run"]["backend"], run["metrics"]["turns"]["mean"]) for run in runs] == [("interpreter", 3)] * 3
    assert len(game.start(seed=1).actions()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert trouble in line and "[cc]" in line
    assert time.monotonic() - began < 50


def test_native_fails_and_says_why(trouble):
    with pytest.raises(NativeUnavailable, match=trouble):
        rulekit.simulate(game_from(GAME, "native"), 5, 1)


@pytest.mark.parametrize("value", ["soon", "-1", "nan"])
def test_a_wrong_timeout_is_named(value, monkeypatch):
    monkeypatch.setenv("RULEKIT_CC_TIMEOUT", value)
    with pytest.raises(NativeUnavailable, match="RULEKIT_CC_TIMEOUT"):
        cache.library_for(SOURCE)


def test_wrong_flags_are_named(monkeypatch):
    monkeypatch.setenv("RULEKIT_CFLAGS", "'-O1")
    with pytest.raises(NativeUnavailable, match="RULEKIT_CFLAGS"):
        cache.library_for(SOURCE)


def test_the_command_runs_without_a_compiler():
    arguments, env = ("simulate", "pig", "-n", 20, "--json"), {"CC": "no-such-compiler"}
    done = cli(*arguments, env=env)
    assert (done.returncode, json.loads(done.stdout)["run"]["backend"]) == (0, "interpreter")
    assert done.stderr.count("For native speed") == 1
    refused = cli(*arguments, "--backend", "native", env=env)
    assert refused.returncode == 3 and "no-such-compiler" in refused.stderr
