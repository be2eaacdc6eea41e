"""Follows each page of the manual from top to bottom, in an empty folder.

A `yaml` block whose first line is `# NAME.yaml` is saved under that name, as is such a `csv` block. A `diff` block
edits the first rules that the page saved.

Each `rulekit` line of an `sh` block is run, and must exit with 0 or as its comment says. One that asks for moves is
told `b2` twice and then to quit, and a table is asked for its page. A `text` block right after it must be in its
output. Bots train only for a moment here, so their figures may differ. A `python` block is run as a script, after those
before it.
"""

import re
import shlex
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from in_process import called
from support import ROOT, game_from

import rulekit
from rulekit.diagnostics import notices

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW_PAGES = ("adapters.md", "bots.md", "fabulantis.md", "hugo.md", "playtesting.md", "reports.md", "simulating.md")
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def edit(path, diff):
    lines = diff.splitlines()
    old, new = ("".join(f"{line[1:]}\n" for line in lines if line[0] != sign) for sign in "+-")
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1, old
    path.write_text(text.replace(old, new), encoding="utf-8")


def open_table(words, folder):
    command = [sys.executable, "-m", "rulekit", *words, "--no-open"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = ""
            while "Ctrl-C" not in said and (line := server.stdout.readline()):
                said += line
            with build_opener(ProxyHandler({})).open(re.search(r"http://127\S+", said)[0], timeout=60) as page:
                assert b"<html" in page.read()
        finally:
            server.kill()
    return said


def run_commands(script, folder):
    outputs = []
    for line in re.findall("^rulekit .*", script.replace("\\\n", ""), re.MULTILINE):
        words = shlex.split(line, comments=True)[1:]
        if words[0] == "play":
            outputs.append(open_table(words, folder))
            continue
        done, status = (
            called(*words, cwd=folder, stdin="b2\nb2\nquit\n"),
            re.search(r"# exits with (\d+)|# finds a mistake", line),
        )
        assert done.returncode == (int(status[1] or 1) if status else 0), f"{line}\n{done.stdout}{done.stderr}"
        outputs.append(done.stdout + done.stderr)
    return "".join(outputs)


def assert_shown(expected, output, script):
    if re.search("playtest|tune|train|learned|rulekit play ", script):
        expected, output = (re.sub(r"http\S+|[-+]?[0-9][0-9.,]*", "N", text) for text in (expected, output))
    rest = " ".join(output.split())
    for line in (" ".join(line.split()) for line in expected.splitlines() if line.strip() not in ("", "...")):
        assert line in rest, f"{line}\n{output}"
        rest = rest.partition(line)[2]


@pytest.mark.parametrize(
    "page", [pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.name in SLOW_PAGES)) for page in PAGES]
)
def test_commands_and_scripts_do_what_the_page_says(page, tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "_given", set())
    if page.name == "tutorial.md":  # its findings need a bot that has learnt the game
        monkeypatch.setenv("RULEKIT_EFFORT", "0.15")
    saved, scripts, output, script = [], [], "", ""
    for language, text in blocks(page):
        if language == "text" and output:
            assert_shown(text, output, script)
        output = run_commands(text, tmp_path) if language == "sh" else ""
        script = text
        if language == "yaml" and (name := re.match(r"# ([\w.]+\.yaml)\n", text)):
            saved.append(tmp_path / name[1])
            saved[-1].write_text(text, encoding="utf-8")
        elif language == "csv" and (name := re.match(r"# ([\w.]+\.csv)\n", text)):
            (tmp_path / name[1]).write_text(text, encoding="utf-8")
        elif language == "diff" and saved:
            edit(saved[0], text)
        elif language == "python":
            scripts.append(text)
    if scripts:
        (tmp_path / "page.py").write_text("\n".join(scripts), encoding="utf-8")
        done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("text", [text for _, text in blocks(ROOT / "docs" / "recipes.md")], ids=lambda text: "")
def test_a_recipe_has_no_warning_and_its_games_end(text, tmp_path):
    (tmp_path / "recipe.yaml").write_text(text, encoding="utf-8")
    assert rulekit.validate(tmp_path / "recipe.yaml") == []
    game = game_from(text)
    outcomes = rulekit.simulate(game, 50, seed=1, jobs=1)["outcomes"]
    assert outcomes["error"] == outcomes["unfinished"] == 0
    assert game._rules.program.unguessable is None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub("`[^`\n]*`", "", prose)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], anchor
