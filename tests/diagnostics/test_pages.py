"""Every code has a page, and each page's mistake and fix do what it says."""

import random
import re

import pytest
from support import ROOT, game_from

from rulekit import RulesError
from rulekit.checks import check
from rulekit.compiler import Options
from rulekit.diagnostics import Reporter, explain
from rulekit.document import Files, read_document
from rulekit.engine.faults import require_guessable
from rulekit.testing.playing import trouble

# `rulekit test` finds E70x and W750, and its own tests run their pages.
CODES = [code for code in explain.codes() if not code.startswith(("E70", "W750"))]


def test_every_code_has_a_page_and_every_page_a_code():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "rulekit").rglob("*.py"))
    assert set(re.findall(r'"([EW][0-9]{3})"', source)) == set(explain.codes())


def test_the_manual_lists_every_code():
    rows = re.findall(r"^\| [EW][0-9]{3} \|.*", (ROOT / "docs/errors.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(rows) == [f"| {code} | {explain.page(code).title} |" for code in explain.codes()]


def found_in(text):
    return [found.code for found in check("game.yaml", Files.of({"game.yaml": text})).diagnostics]


def fault_in_play(text):
    """The code of the first fault that a bot would meet in some random games."""
    game, chance = game_from(text), random.Random(1)
    try:
        require_guessable(game._rules.program)
        for seed in range(20):
            state = game.start(seed=seed)
            while not (fault := trouble(state, Options())) and not state.over:
                state.apply(chance.choice(state.actions()))
            if fault:
                return fault.code
    except RulesError as error:
        return error.diagnostics[0].code
    return None


def is_written_out(code, part):
    text = (ROOT / f"rulekit/diagnostics/pages/{code}.md").read_text(encoding="utf-8")
    return re.search(rf"## {part}\n.*?^`+(\w*)", text, re.DOTALL | re.MULTILINE)[1] == "yaml"


@pytest.mark.parametrize("code", CODES)
def test_a_page(code):
    page, shows_in_play = explain.page(code), code[1] == "6"
    if shows_in_play and is_written_out(code, "Mistake"):
        assert (fault_in_play(page.mistake), fault_in_play(page.fix)) == (code, None)
    elif is_written_out(code, "Mistake"):
        assert found_in(page.mistake) == ["W801"] * (code == "W811") + [code]
    if is_written_out(code, "Fix"):
        assert found_in(page.fix) == []


@pytest.mark.parametrize("code", ["E070", "E071"])
def test_a_page_about_the_command_line(code):
    def found_with(command):
        game, name, value = re.fullmatch(r"rulekit \w+ (\w+) --set ([^=]+)=(.*)\n", command).groups()
        reporter = Reporter()
        read_document(game, reporter, {name: value})
        return [found.code for found in reporter.diagnostics]

    page = explain.page(code)
    assert (found_with(page.mistake), found_with(page.fix)) == ([code], [])
