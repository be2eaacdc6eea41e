"""A sample of benchmarks/lockstep.py, which checks bundled games move for move against OpenSpiel's."""

import re
import sys

import pytest
from support import ROOT

pytest.importorskip("pyspiel")
sys.path.append(str(ROOT / "benchmarks"))

from lockstep import Difference, play_both
from shared_games import SHARED


@pytest.mark.parametrize("name", ["backgammon", "checkers", "euchre", "holdem", "kalah", "liars_dice"])
def test_a_few_games_agree(name):
    assert play_both(name, 3, backend="interpreter")["choices"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", SHARED)
def test_every_shared_game_agrees(name):
    assert play_both(name, 20, seed=2)["choices"] > 0


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("connect_four", {"columns": 6}, "the options differ"),
        ("nim", {"last_loses": False}, "the winners"),
        ("pig", {"dice.die": "[1, 1, 2, 3, 4, 5, 6]"}, "times as likely"),
        ("kuhn_poker", {"decks.deck.cards.jack.rank": 4}, "the result"),
        ("tic_tac_toe", {"setup": "next_player = p2"}, "the seat to choose"),
        ("tic_tac_toe", {"end.when": "turn_count == 3"}, "the seat to choose"),
    ],
)
def test_a_changed_rule_is_noticed(name, change, complaint):
    with pytest.raises(Difference, match=complaint):
        play_both(name, 50, backend="interpreter", params=change)


def test_the_manual_names_the_games_that_are_checked():
    marked = re.findall(r"^\| `(\w+)` =", (ROOT / "docs/games.md").read_text(encoding="utf-8"), re.MULTILINE)
    answers = (ROOT / "docs/known-answers.md").read_text(encoding="utf-8")
    table = answers[answers.index("| Result compared") : answers.index("The two differ")]
    assert sorted(marked) == sorted(re.findall(r"`(\w+)`", table)) == sorted(SHARED)
