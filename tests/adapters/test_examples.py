import re
import runpy

import pytest
from support import ROOT


def run(name, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    return capsys.readouterr().out


def percentages(text):
    return [float(number) for number in re.findall(r"([\d.]+)%", text)]


@pytest.mark.slow
def test_the_bot_beats_the_bundled_strategy(capsys):
    assert percentages(run("own_bot", capsys))[0] > 50


def test_the_agent_learns(capsys):
    before, after = percentages(run("learning_agent", capsys))
    assert before < 70 < 85 < after


@pytest.mark.slow
def test_poker_is_solved(capsys):
    assert "12 information sets; the first player expects -0.056." in run("solve_poker", capsys)


def test_a_game_is_told(capsys):
    assert re.fullmatch(r"Dealt:( card_\w+){7}\n.*p2 chooses.*\nOutcome: \w+\n", run("step_by_step", capsys), re.DOTALL)
