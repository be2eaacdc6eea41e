"""What is shipped, and how rulekit meets shells, hooks and missing extras."""

import json
import os
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from support import ROOT, cli

from rulekit.diagnostics import extras
from rulekit.diagnostics.shell import shell_line


def python(*arguments, cwd=None):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, timeout=300)


def test_the_wheel_holds_every_file_that_is_read_at_run_time(tmp_path):
    done = python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    assert done.returncode == 0, done.stdout + done.stderr
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert shipped == {
        (home / path.relative_to(ROOT)).as_posix()
        for folder, home in (("rulekit", Path()), ("games", Path("rulekit")), ("schemas", Path("rulekit")))
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {"rulekit/py.typed", "rulekit/games/hugo.yaml", "rulekit/backends/native/runtime/core.h"} <= shipped


def advice(extra):
    return f"needs the extra `{extra}`: {extras.how_to_install(extra)}."


@pytest.mark.parametrize(("extra", "module"), [("pettingzoo", "pettingzoo"), ("openspiel", "pyspiel")])
def test_an_adapter_says_how_to_get_its_extra(extra, module):
    done = python("-c", f"import sys; sys.modules['{module}'] = None; import rulekit.adapters.{extra}")
    assert done.stderr.endswith(f"adapter {advice(extra)}\n")


def test_the_editor_server_says_how_to_get_its_extra():
    done = python("-c", "import sys; sys.modules['lsprotocol'] = None; from rulekit.cli import main; main()", "lsp")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (3, "", 1)
    assert done.stderr == f"error: the editor server {advice('lsp')}\n"


def test_a_cluster_says_how_to_get_its_extra():
    start = "import sys; sys.modules['distributed'] = None; from rulekit.cli import main; main()"
    done = python("-c", start, "simulate", "pig", "--cluster", "127.0.0.1:1")
    assert (done.returncode, done.stdout, done.stderr) == (3, "", f"error: a cluster {advice('dask')}\n")


def test_the_editor_server_ends_when_its_editor_goes():
    done = cli("lsp", "--stdio")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("rulekit sim", "simulate"), ("rulekit run tic", "tic_tac_toe"), ("rulekit validate --str", "--strict")],
)
def test_bash_completes(typed, offered, tmp_path):
    script = f"""
        eval "$(_RULEKIT_COMPLETE=source_bash rulekit)"
        COMP_WORDS=({typed}); COMP_CWORD={typed.count(" ")}
        _rulekit_completion rulekit; echo "${{COMPREPLY[@]}}"
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True)
    assert done.stdout.decode().split() == [offered], done.stderr


def test_the_hook_checks_rules_and_passes_over_other_yaml(tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    entry = shlex.split(hook["entry"])[1:]
    files = {
        "ci.yaml": "jobs:\n  rulekit: {run: make}\n",
        "values.yaml": "rulekit:\n  image: x\n",
        "broken.yaml": "{[",
        "good.test.yaml": "a test:\n  players: 2\n",
        "good.yaml": "rulekit: 1\nextends: pig\n",
        "bad.yaml": "rulekit: 1\nplayers: 2\nturn: win(mee)\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for count, status, said in ((4, 0, ""), (5, 0, "good.yaml: ok"), (6, 1, "bad.yaml: 1 error")):
        done = python(*entry, "--strict", *[*files][:count], cwd=tmp_path)
        assert (done.returncode, done.stderr, done.stdout.rstrip().rpartition("\n")[2]) == (status, "", said)


BROKEN = "rulekit: 1\nturn: win(mee)\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.yaml", BROKEN.encode("utf-16")),
        ("g.yaml", BROKEN.encode("utf-16-be")),
        ("g.yaml", BROKEN.replace("\n", "\r").encode()),
        ("g.yaml", b"{turn: win(mee), rulekit: 1}"),
        ("g.yaml", b"{turn: [}, rulekit: 1}"),
        ("g.yaml", b"  rulekit: 1\n  turn: win(mee)"),
        ("g.json", b'{\n\t"rulekit": 1,\n\t"turn": "win(mee)"\n}'),
    ],
)
def test_the_hook_knows_rules_however_they_are_saved(name, content, tmp_path, monkeypatch):
    from rulekit.adapters import hook

    assert re.search(yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]["files"], name)
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    (tmp_path / "package.json").write_text('{"dependencies": {"rulekit": "1"}}')
    monkeypatch.setattr(subprocess, "call", lambda words: words[5:])
    assert hook.main([str(tmp_path / name), str(tmp_path / "package.json")]) == [str(tmp_path / name)]


@pytest.mark.parametrize(
    ("changed", "checked"),
    [
        ("data/Cards.XLSX", ["game.yaml", "variant.yaml"]),
        ("data/part.yaml", ["game.yaml", "variant.yaml"]),
        ("variant.yaml", ["variant.yaml"]),
        ("notes.csv", 0),
    ],
)
def test_the_hook_checks_the_games_that_are_built_on_a_changed_file(changed, checked, tmp_path, monkeypatch):
    from rulekit.adapters import hook

    files = {
        "data/Cards.XLSX": "",
        "data/part.yaml": "rulekit: 1\ndecks: {units: {cards: Cards.XLSX#Units}}\n",
        "game.yaml": "rulekit: 1\ninclude: [data/part.yaml]\n",
        "variant.yaml": "rulekit: 1\nextends: game.yaml\n",
        "other.yaml": "rulekit: 1\nextends: old_game.yaml\n",
        "notes.csv": "",
    }
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for name, text in files.items():
        Path(name).write_text(text)
    for words in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *words], check=True)
    monkeypatch.setattr(subprocess, "call", lambda words: words[5:])
    assert re.search(yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]["files"], changed)
    assert hook.main([changed]) == checked


@pytest.mark.parametrize(
    ("mark", "installer", "start"),
    [
        ("uv-receipt.toml", "uv", "uv tool install --force SOURCE[cc,lsp]"),
        ("pipx_metadata.json", "pip", "pipx install --force SOURCE[cc,lsp]"),
        ("pyvenv.cfg", "uv", "uv pip install --python PYTHON SOURCE[lsp]"),
        ("pyvenv.cfg", "pip", "PYTHON -m pip install SOURCE[lsp]"),
    ],
)
def test_the_hint_for_an_extra_fits_the_installation(mark, installer, start, tmp_path, monkeypatch):
    (tmp_path / mark).touch()
    records = {"INSTALLER": f"{installer}\n", "direct_url.json": json.dumps({"url": tmp_path.as_uri()})}
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(extras, "_record", records.get)
    monkeypatch.setattr(extras, "_is_installed", lambda module: module == "ziglang")
    words = [word.replace("SOURCE", str(tmp_path)).replace("PYTHON", sys.executable) for word in start.split()]
    assert extras.how_to_install("lsp") == f"run `{shell_line(words)}`"


@pytest.mark.parametrize(("methods", "status"), [(["shutdown", "exit"], 0), (["exit"], 1)])
def test_the_editor_server_says_whether_it_was_shut_down(methods, status):
    messages = [{"id": 1, "method": "initialize", "params": {"capabilities": {}, "processId": None}}]
    messages += [{"method": method} | ({"id": 2} if method == "shutdown" else {}) for method in methods]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    typed = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    done = subprocess.run([sys.executable, "-m", "rulekit", "lsp"], input=typed, capture_output=True, timeout=300)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.parametrize(("status", "wanted"), [(0, ["."]), (3, [".", ".[cc]"])])
def test_make_run_fetches_a_compiler_if_none_can_build(status, wanted, tmp_path):
    programs = tmp_path / ".venv/run/bin"
    programs.mkdir(parents=True)
    (tmp_path / "pyproject.toml").touch()
    for name, body in {"pip": 'echo "$4" >> asked', "rulekit": f"exit {status}"}.items():
        (programs / name).write_text(f"#!/bin/sh\n{body}\n")
        (programs / name).chmod(0o755)
    subprocess.run(["make", "-f", ROOT / "Makefile", "PYTHON=true", ".venv/run/installed"], cwd=tmp_path, check=True)
    assert (tmp_path / "asked").read_text().split() == wanted
