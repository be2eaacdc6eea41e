"""Solving and counting small games whose answers can be worked out by hand."""

from dataclasses import fields

import numpy as np
import pytest
from support import game_from

import rulekit
from rulekit.analysis.solve import Unsolvable, count, equations, exploration, solve

SHOP = """
name: Shop
players: 1
state:
  Player: {got: 0..9}
turn: |
  choose:
    buy(price in 1..3): me.got = price
    leave: me.got = 9
  end game
metrics: {got: p1.got}
strategies:
  dear: {buy: "min(price, 2)"}
  broken: {buy: "6 / (price - 2)"}
"""

PIT = """
name: Pit
players: 1
dice: {die: 1..4}
state:
  Player: {fallen: bool}
turn: |
  if not me.fallen:
    let pips = roll(die)
    me.fallen = pips == 1
    if pips > 2:
      win(me)
  else:
    IN_THE_PIT
"""

CLIMB = """
name: Climb
players: 1
state:
  Player: {at: 0..40}
turn: |
  choose:
    climb: me.at += 1
    fall: me.at = 0
  if me.at == 40:
    win(me)
"""


def offer(first, second, more=""):
    """The first player may stop, with these payoffs. If not, the second may stop with 1 each."""
    return game_from(f"""
        name: Offer
        players: 2
        turn: |
          choose:
            stop: end game
            go: pass
        {more}
        end:
          payoff:
            value: ({first} if me == p1 else {second}) if current_player == p1 else 1
            min: -3
            max: 3
        """)


def payoffs(found):
    return pytest.approx([seat["payoff"] for seat in found["seats"]], abs=1e-12)


@pytest.mark.parametrize(("bots", "got"), [("random", 15 / 4), ("casual", (2 + 9) / 2), ("dear", 2.5)])
def test_each_bot_weighs_the_actions_in_its_own_way(backend, bots, got):
    found = solve(game_from(SHOP, backend), bots)
    assert found["metrics"] == pytest.approx({"turns": 1, "actions": 1, "decisions": 1, "got": got})


def test_seats_can_have_different_bots():
    game, games = rulekit.load("pig", params={"target": 20}), 20_000
    exact = solve(game, "casual,hold_at_20")["seats"][0]["win"]
    wins = rulekit.simulate(game, games, seed=1, bots="casual,hold_at_20", jobs=1)["seats"][0]["wins"]
    assert exact < 0.3
    assert abs(wins - exact * games) < 4 * (games * exact * (1 - exact)) ** 0.5


@pytest.mark.parametrize(
    ("name", "params", "strategy"),
    [("pig", {"target": 20}, "strategy hold_at_20"), ("goofspiel", {"rounds": 3}, None), ("hugo", {}, None)],
)
def test_both_back_ends_find_the_same_graph(name, params, strategy):
    native, interpreted = (
        exploration.explore(
            rulekit.load(name, 2, params, backend)._rules, [None, strategy], 6 if name == "hugo" else None
        )
        for backend in ("native", "interpreter")
    )
    assert len(native) > 100
    for field in fields(native):
        assert np.array_equal(getattr(native, field.name), getattr(interpreted, field.name)), field.name


@pytest.mark.parametrize("limits", [{"turns": 1}, {"actions": 1}])
def test_the_limits_of_a_game_are_ignored(limits):
    found = solve(rulekit.load("pig", params={"target": 10, "limits": limits}, backend="interpreter"))
    assert found["seats"][0]["win"] == pytest.approx(0.5483717614, abs=1e-10)


def test_turns_without_a_pause_pass_the_turn_limit_too():
    text = "name: Wait\nplayers: 1\nlimits: {turns: 3}\nstate: {game: {n: 0..9}}\nturn: n += 1\nend: {when: n == 9}"
    found = solve(game_from(text))
    assert (found["states"], found["turns"], found["outcomes"]["no_winner"]) == (1, 9, 1)
    assert count(game_from(text), 1)["finished"] == [1, 0]


@pytest.mark.parametrize("optimal", [False, True])
@pytest.mark.parametrize("in_the_pit", ["choose wait", "pass"])
def test_a_game_that_may_never_end(backend, in_the_pit, optimal):
    found = solve(game_from(PIT.replace("IN_THE_PIT", in_the_pit), backend), optimal=optimal)
    assert found["outcomes"] == pytest.approx({"won": 2 / 3, "shared": 0, "no_winner": 0, "unfinished": 1 / 3})
    assert found["turns"] is None


def test_best_play_stalls_rather_than_lose():
    text = """
        name: Staring
        players: 2
        turn: |
          choose:
            blink: win(first(others))
            stare: pass
        """
    found = solve(game_from(text), optimal=True)
    assert (found["outcomes"]["unfinished"], [0.5, 0.5]) == (1, payoffs(found))


def test_best_play_takes_the_quickest_of_equal_wins():
    found = solve(game_from(CLIMB), optimal=True)
    assert (found["seats"][0]["win"], found["turns"]) == (1, 40)


def test_odds_that_rounding_would_spoil_are_refused():
    with pytest.raises(Unsolvable, match="cannot be computed precisely"):
        solve(game_from(CLIMB.replace("fall:", "fall(way in 1..6):")))


def test_a_lone_player_plays_to_win():
    found = solve(game_from(SHOP + "end: {eligible: me.got == 2}"), optimal=True)
    assert (found["seats"][0]["win"], found["metrics"]["got"]) == (1, 2)


def test_a_lone_player_does_not_stall_for_the_payoff_of_an_unfinished_game():
    text = SHOP.replace("leave: me.got = 9", "leave: end turn") + "end: {payoff: {value: me.got, min: 0, max: 9}}"
    found = solve(game_from(text), optimal=True)
    assert (found["seats"][0]["payoff"], found["turns"]) == (3, 1)


@pytest.mark.parametrize(("first", "second", "paid"), [(2, 3, [2, 3]), (0, 3, [1, 1]), (2, 2, [2, 2]), (0, 0, [1, 1])])
def test_each_player_plays_for_their_own_payoff(first, second, paid):
    game = offer(first, second, "flow: |\n          take_turn(p1)\n          take_turn(p2)")
    assert paid == payoffs(solve(game, optimal=True))


def test_best_play_with_cycles_needs_opponents_or_a_team():
    assert payoffs(solve(offer(2, 2), optimal=True)) == [2, 2]
    with pytest.raises(Unsolvable, match="neither opponents nor a team"):
        solve(offer(2, 3), optimal=True)


def test_a_slow_walk_is_factorised_when_iteration_fails(monkeypatch):
    monkeypatch.setattr(equations, "_ITERATIONS", 2)
    text = """
        name: Walk
        players: 1
        dice: {coin: [-1, 1]}
        state: {game: {at: -1500..1500}}
        turn: at += roll(coin)
        end: {when: abs(at) == 1500}
        """
    assert solve(game_from(text))["turns"] == pytest.approx(1500**2, rel=1e-9)


def test_a_fault_is_reported_at_its_line_with_the_way_there(backend):
    text = """
        name: Jam
        players: 2
        dice: {die: 1..3}
        state: {game: {total: 0..9}}
        turn:
          phases:
            throw: total += roll(die)
            pick: choose go where total < 5
        """
    with pytest.raises(rulekit.RulesError) as caught:
        solve(game_from(text, backend))
    (fault,) = caught.value.diagnostics
    assert (fault.code, fault.line) == ("E605", 9)
    assert "in the phase `pick`, p2 must choose" in fault.message
    assert fault.hint.endswith("The shortest way here is chance: 2; p1: go; chance: 3.")
    assert count(game_from(text, backend), 2)["sequences"] == [1, 3, 3]
    with pytest.raises(rulekit.RulesError):
        count(game_from(text, backend), 3)


def test_a_fault_in_a_strategy_or_in_setup_is_reported(backend):
    with pytest.raises(rulekit.RulesError) as caught:
        solve(game_from(SHOP, backend), "broken")
    assert caught.value.diagnostics[0].line == 14
    with pytest.raises(rulekit.RulesError) as caught:
        solve(game_from(SHOP + "setup: p1.got = 1 / p1.got", backend))
    assert caught.value.diagnostics[0].line == 15


def test_a_fault_that_the_bots_never_reach_is_no_obstacle():
    text = SHOP.replace("me.got = 9", "me.got = 1 / me.got")
    assert solve(game_from(text), "dear")["metrics"]["got"] == 2.5
    with pytest.raises(rulekit.RulesError):
        solve(game_from(text))


def test_the_limit_on_positions_is_exact(backend):
    game = rulekit.load("tic_tac_toe", backend=backend)
    assert sum(count(game, 3, max_positions=334)["positions"]) == 334
    with pytest.raises(Unsolvable, match=r"more than 333 positions within depth 3\. Use `--depth 2`"):
        count(game, 3, max_positions=333)


def test_steps_are_limited_too(monkeypatch):
    monkeypatch.setattr(exploration, "_USUAL_POSITIONS", 1)
    with pytest.raises(Unsolvable, match="more than 400 steps"):
        solve(game_from(CLIMB.replace("fall:", "fall(way in 1..20):")), max_positions=50)


def test_counts_are_exact_beyond_64_bits():
    found = count(game_from(CLIMB.replace("win(me)", "me.at = 0")), 200)
    assert found["sequences"] == [2**depth for depth in range(201)]
    assert found["positions"][-1] == 40


@pytest.mark.parametrize(
    ("name", "players", "asked", "words"),
    [
        ("kuhn_poker", 2, {"optimal": True, "max_positions": 57}, "more than 57 histories.*leave out `--optimal`"),
        ("pig", 3, {"optimal": True}, "one or two players.*`rulekit simulate --bots learned`"),
        ("pig", 2, {"bots": "random,mcts:10"}, "the bot `mcts:10`.*`rulekit simulate`"),
    ],
)
def test_what_has_no_exact_answer_is_refused(name, players, asked, words):
    with pytest.raises(Unsolvable, match=words):
        solve(rulekit.load(name, players), **asked)


def test_a_strategy_hides_a_bot_of_the_same_name():
    assert solve(game_from(SHOP.replace("dear", "casual")), "casual")["metrics"]["got"] == 2.5


def test_a_shuffled_deck_is_no_secret():
    text = """
        name: Red
        players: 1
        decks: {deck: {cards: {red: 2, black: 1}}}
        turn: |
          choose call(colour in deck.cards)
          if discard(deck) != colour:
            end game
          if len(deck) == 0:
            win(me)
        """
    assert solve(game_from(text), optimal=True)["seats"][0]["win"] == pytest.approx(1 / 3)
