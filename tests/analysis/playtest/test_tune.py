"""`rulekit tune`: its goals, its search and the variant that it writes."""

from pathlib import Path

import pytest
from support import game_from

import rulekit
from rulekit.analysis.tune.search import Searcher, loss_of
from rulekit.analysis.tune.variant import variant_text
from rulekit.engine.rules import Rules, Setting

pytestmark = pytest.mark.usefixtures("quick_builds")

# The first seat wins `edge` games in ten, and with 11 the rules have a fault.
EDGE = """
    players: {min: 2, max: 3}
    params: {edge: {default: 9, min: 0, max: 11}}
    dice: {die: 1..10}
    state: {game: {mark: 0..10}}
    turn: |
      mark = edge * turn_count
      win(p1 if roll(die) <= mark else p2)
"""


def test_a_setting_is_found_confirmed_and_written_as_a_variant(command):
    words = "--over", "edge=11,5,9", "--goal", "fair", "--seed", 1, "--json", "-o", "fair.yaml"
    done = command("tune", "g.yaml", *words, rules=EDGE)
    assert done.status == 0 and (done.json["best"], done.json["met"]) == ({"edge": 5}, True)
    assert done.json["confirmed"]["p1"]["sure"] and done.json["games"] == 80_000
    assert [trial["values"] for trial in done.json["trials"] if trial["trouble"]] == [{"edge": 11}]
    assert rulekit.load("fair.yaml").params == {"edge": 5}


def test_goals_that_no_setting_meets_are_said_to_be_missed(command):
    done = command("tune", "g.yaml", "--over", "edge=5,9", "--goal", "p1=80%", "-o", "no.yaml", rules=EDGE)
    assert done.status == 1 and "No setting in these ranges meets the goals. The nearest is edge=9." in done.out
    assert not Path("no.yaml").exists()


@pytest.mark.parametrize(
    ("over", "goal", "said"),
    [
        ("edge=5,9", "trns=3", "Did you mean `turns`?"),
        ("edge=5,9", "turns", "needs a number"),
        ("edge=5,9", "turns=nan", "is not a number"),
        ("edge=5,9", "p1=140%", "is not a share"),
        ("edge=5,9", "fair=me.folk", "no variable"),
        ("edge=5,9", "team=40%", "the players of this game compete"),
        ("egde=5,9", "fair", "Did you mean `edge`?"),
        ("edge=5", "fair", "only one value"),
        ("edge=1..99999", "fair", "at most 1,000 values"),
        ("players", "fair", "cannot be tuned"),
    ],
)
def test_wrong_usage(command, over, goal, said):
    done = command("tune", "g.yaml", "--over", over, "--goal", goal, rules=EDGE)
    assert done.status == 2 and said in done.err


@pytest.mark.parametrize("seed", range(3))
def test_the_search_needs_a_small_part_of_the_grid(seed):
    axes = [list(map(float, range(size))) for size in (40, 8, 6)]
    searcher = Searcher([*axes, 2], seed)
    for _ in range(60):
        goal, start, bonus, switch = point = searcher.ask()
        assert point not in searcher.found
        turns, edge = 2 * (goal + 20) / (3.5 + bonus / 6 + switch), (2 - start) / (goal + 20) ** 0.5
        misses = {"turns": ((turns - 24) / 1.2, 0, 0), "edge": (edge / 0.08, 0, 0)}
        searcher.tell(point, None if start == 7 else misses)
        if loss_of(searcher.found[point]) < 1:
            return
    pytest.fail("60 trials of 3,840 settings found nothing")


def test_a_variant_holds_dotted_paths_and_what_was_fixed(tmp_path):
    rules = Rules(Setting("pig", 3, {"limits.turns": "500"}), "interpreter")
    path = tmp_path / "tuned.yaml"
    path.write_text(variant_text(rules, {"target": 30, "dice.die.faces": "[1, 2, 6]"}, ["turns=9"], path))
    game = rulekit.load(path)
    assert (game.players, game.params["target"], game._rules.model.turn_limit) == (3, 30, 500)
    assert list(game._rules.model.dice[0].weights) == [1, 2, 6]


def test_python_takes_ranges_and_gives_numbers():
    found = rulekit.tune(game_from(EDGE), {"edge": range(5, 10, 4)}, ["p1>0.8"], seed=1)
    assert found["best"] == {"edge": 9} and found["met"]
