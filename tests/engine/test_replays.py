"""Saving a game, telling it again, trying it under edited rules, and playing it on."""

import json
from pathlib import Path

import pytest
from support import game_from, library

from rulekit.bots.lineup import Lineup
from rulekit.document import bundled_games
from rulekit.engine.replays import Replay, read_replay
from rulekit.engine.rerun import Rerun
from rulekit.engine.rules import Rules
from rulekit.ir.fingerprint import fingerprint


def saved_and_loaded(game, tmp_path):
    *_, state = Lineup(game._rules).steps(2, 0)
    (tmp_path / "saved.json").write_text(Replay.of(state).text(), encoding="utf-8")
    replay = read_replay(tmp_path / "saved.json")
    return state, Rerun(replay, Rules(replay.setting(), "interpreter"))


@pytest.mark.parametrize("name", library())
def test_the_saved_rules_are_the_same_game(name, tmp_path, bundled):
    game = bundled(name)
    state, rerun = saved_and_loaded(game, tmp_path)
    assert not rerun.parted
    assert (rerun.state.log(None), rerun.state.result) == (state.log(None), state.result)
    if "extends" not in bundled_games()[name].read_text(encoding="utf-8"):  # `base()` is saved as a function
        assert len({fingerprint(rules.program) for rules in (game._rules, rerun.rules)}) == 1


def test_odd_text_and_settings_survive_saving(tmp_path):
    rules = """
        params: {goal: 1}
        kinds:
          Färg: {röd: {label: "a: \\"b\\" \\u2028 #c"}, blå: {label: "null"}}
        turn: |
          choose välj(färg in Färg)
          say "{färg} # {goal}"
    """
    game = game_from(rules, goal=2, **{"limits.turns": 9})
    state, rerun = saved_and_loaded(game, tmp_path)
    assert (rerun.state.log(None), rerun.state.result) == (state.log(None), state.result)
    assert (rerun.rules.model.name, state.result.metrics["turns"]) == (game.name, 9)


RACE = """
    params: {goal: 3}
    state:
      Player: {score: 0..99}
    turn: |
      choose take(n in 1..2) where n > 1
      me.score += n
    end:
      when: p2.score >= goal
      rank: me.seat
"""


@pytest.fixture
def saved(command):
    done = command("run", "g.yaml", "--seed", 1, "--save", "saved.json", rules=RACE)
    assert done.status == 0 and done.out.endswith("After 4 turns, p2 wins.\n")
    return done


def test_a_replay_tells_the_same_story_without_the_rules_file(command, saved, backend):
    Path("g.yaml").unlink()
    again = command("replay", "saved.json", "--backend", backend)
    assert again.status == 0
    assert again.out.partition("\n\n")[2] == saved.out.partition("\n\n")[2]


@pytest.mark.parametrize(
    ("old", "new", "step", "reason"),
    [
        ("where n > 1", "where n == 2 - me.score / 2", 3, "`n == 2 - me.score / 2` does not hold (g.yaml:6:32)"),
        ("goal: 3", "goal: 2", 3, "the game is already over"),
        ("me.score += n", "me.score += n\n      next_player = me", 2, "the rules wait for p1"),
        ("0..99", "0..3", 4, "the rules fail before this"),
        ("rank: me.seat", "rank: -me.seat", 4, "in the saved game p2 wins, but now p1 wins"),
        ("goal: 3", "goal: 9", 4, "in the saved game p2 wins, but now play goes on"),
        ("rank: me.seat", "rank: me.seat\n      payoff: {value: me.seat, min: 1, max: 2}", 4, "the payoffs are 1, 2"),
    ],
)
def test_edited_rules_part_at_the_first_step_that_differs(command, saved, old, new, step, reason):
    text = command("replay", "saved.json", "--game", "g.yaml", rules=RACE.replace(old, new))
    assert text.status == 1 and f"step {step} of 4 (" in text.out and reason in text.out
    parted = command("replay", "saved.json", "--game", "g.yaml", "--json").json["parted"]
    assert parted["step"] == step and reason in parted["reason"]


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("choose take", "# A remark.\n      choose take", None),
        (" where n > 1", "", {"step": 0, "reason": "p1 can now also choose `take 1`"}),
        ("+= n", "+= n if me == p2 else 7", {"step": 1, "reason": "`p1.score` is 7, and was 2"}),
    ],
)
def test_an_edit_that_leaves_the_game_playable_is_only_noted(command, saved, old, new, change):
    done = command("replay", "saved.json", "--game", "g.yaml", "--json", rules=RACE.replace(old, new))
    assert (done.status, done.json["parted"], done.json["first_change"]) == (0, None, change)


def test_edited_rules_get_the_settings_of_the_saved_game(command):
    command("run", "g.yaml", "--set", "goal=5", "--set", "end.rank=-me.seat", "--save", "saved.json", rules=RACE)
    assert command("replay", "saved.json", "--game", "g.yaml").status == 0
    assert command("replay", "saved.json", "--set", "goal=3").status == 1


def test_a_replay_shows_a_broken_invariant_at_its_end(command, saved):
    done = command("replay", "saved.json", "--game", "g.yaml", rules=RACE + "    invariants: {low: p1.score < 3}")
    assert done.status == 1 and "the invariant `low` does not hold" in done.err


@pytest.mark.parametrize("steps", [1, 30])
def test_a_saved_game_is_played_on_from_any_step(command, backend, steps):
    command("run", "crazy_eights", "--seed", 1, "--save", "saved.json")
    data = json.loads(Path("saved.json").read_text())
    Path("saved.json").write_text(json.dumps({**data, "steps": data["steps"][:steps], "result": None}))
    done = command("replay", "saved.json", "--bots", "casual", "--save", "on.json", "--json", "--backend", backend)
    assert done.status == 0 and done.json["result"] and done.json["steps"][:steps] == data["steps"][:steps]
    assert command("replay", "on.json", "--json").json["log"] == done.json["log"]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text[:40], "damaged or cut short"),
        (lambda text: "[" * 100_000, "not a replay"),
        (lambda text: "{}", "not a replay"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "Upgrade rulekit"),
        (lambda text: text.replace('"players": 2', '"players": true'), "`players` is missing or damaged"),
        (lambda text: text.replace('"players": 2', '"players": 7'), "is for 2 players"),
        (lambda text: text.replace('"won"', '["won"]'), "`result` is missing or damaged"),
        (lambda text: text.replace('"p2: take', '"take'), "step 2 is not like"),
    ],
)
def test_a_damaged_replay_is_refused(command, saved, damage, complaint):
    Path("saved.json").write_text(damage(Path("saved.json").read_text()))
    done = command("replay", "saved.json")
    assert (done.status, done.out) == (2, "") and complaint in done.err


def test_no_output_takes_the_place_of_an_input(command, saved):
    before = Path("g.yaml").read_text(), Path("saved.json").read_text()
    assert command("run", "g.yaml", "--save", "./g.yaml").status == 2
    assert command("replay", "saved.json", "--html", "saved.json").status == 2
    assert (Path("g.yaml").read_text(), Path("saved.json").read_text()) == before


def test_a_replay_becomes_a_page(command, saved):
    assert command("replay", "saved.json", "--html", "page.html").status == 0
    assert "take 2" in Path("page.html").read_text(encoding="utf-8")
