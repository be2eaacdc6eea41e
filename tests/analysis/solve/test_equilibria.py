"""Equilibria of games with secrets, the bot that plays them, and counting sequences alone."""

from collections import defaultdict

import pytest
from support import game_from

import rulekit
from rulekit.analysis.solve import Unsolvable, count, exploration, solve
from rulekit.analysis.solve.solution import best_player
from rulekit.bots.learning.matches import Arena
from rulekit.bots.learning.net import Payoffs
from rulekit.bots.policies import Policy
from rulekit.engine.access import rules_of

# Matching on 1 pays 1 and on 2 pays 3. By hand: both pick 1 three times in four, and the value is 3 / 4.
PENNIES = """
    players: 2
    state: {Player: {coin: {type: 0..2, visible: owner}}}
    turn: |
      choose secretly hide(side in 1..2)
      me.coin = side
    end:
      when: turn_count == 2
      payoff: {value: (1 if me == p1 else -1) * (2 * p1.coin - 1 if p1.coin == p2.coin else 0), min: -3, max: 3, sum: 0}
"""


def best_reply(worlds, seat, plays):
    """The most that a seat can get against fixed play. `worlds` are states with their chances."""
    total, groups = 0.0, defaultdict(list)
    while worlds:
        state, chance = worlds.pop()
        if state.over:
            total += chance * state.result.payoffs[seat]
        elif state.player == seat:
            groups[state.knowledge(seat)].append((state, chance))
        else:
            steps = state.chances() or plays[state.knowledge(state.player)]
            worlds += [(after(state, step), chance * share) for step, share in steps if share]
    for group in groups.values():
        replies = group[0][0].actions()
        total += max(best_reply([(after(one, reply), p) for one, p in group], seat, plays) for reply in replies)
    return total


def after(state, step):
    twin = state.copy()
    twin.apply(step)
    return twin


def test_kuhn_poker_solves_to_its_known_value_and_cannot_be_exploited(bundled, backend):
    game = bundled("kuhn_poker", backend)
    found = solve(game, optimal=True)
    assert [seat["payoff"] for seat in found["seats"]] == pytest.approx([-1 / 18, 1 / 18], abs=1e-9)
    plays = {one["knowledge"]: [tuple(option.values()) for option in one["actions"]] for one in found["equilibrium"]}
    assert len(plays) == 12
    replies = [best_reply([(game.start(chance="manual"), 1.0)], seat, plays) for seat in range(2)]
    assert replies == pytest.approx([-1 / 18, 1 / 18], abs=1e-9)


def test_a_secret_choice_is_mixed():
    found = solve(game_from(PENNIES), optimal=True)
    assert found["seats"][0]["payoff"] == pytest.approx(0.75)
    assert [one["actions"][0]["chance"] for one in found["equilibrium"]] == pytest.approx([0.75, 0.75])


def test_players_who_are_not_opponents_are_refused():
    with pytest.raises(Unsolvable, match="not opponents"):
        solve(game_from(PENNIES.replace("(1 if me == p1 else -1) * ", "").replace(", sum: 0", "")), optimal=True)


def test_a_lone_player_cannot_use_a_secret():
    text = """
        players: 1
        decks: {pack: {cards: {left: {count: 2}, right: {count: 1}}}}
        state: {game: {prize: {hand: pack, visible: nobody}}}
        setup: draw(pack, prize)
        turn: |
          choose open(door in pack.cards)
          win([p for p in players where door in prize])
    """
    assert solve(game_from(text), optimal=True)["seats"][0]["win"] == pytest.approx(2 / 3)


def test_learned_plays_the_equilibrium(bundled, tmp_path):
    game, path = bundled("kuhn_poker", "native"), tmp_path / "kuhn.bot"
    assert rulekit.train(game, path, effort=0.002, seed=1)["plays"] == "equilibrium"
    payoff = rulekit.simulate(game, 400_000, 1, bots=path)["seats"][0]["payoff"]
    assert payoff["mean"] == pytest.approx(-1 / 18, abs=0.008)
    native, stepped = (rulekit.simulate(one, 60, 1, bots=path)["seats"] for one in (game, bundled("kuhn_poker")))
    assert native == stepped


def test_the_best_player_gets_what_solve_promises():
    game = rulekit.load("pig", params={"target": 12}, backend="native")
    rules, best = rules_of(game), Policy("agent", agent=best_player(rules_of(game)))
    match = Arena(rules, rules.backend, Payoffs(0.5, 0.5, 0, True), 1).match(best, best, 40_000, 60)
    assert match.shares.values[::2].mean() == pytest.approx(solve(game, optimal=True)["seats"][0]["win"], abs=0.015)


@pytest.mark.parametrize(("name", "depth"), [("tic_tac_toe", 5), ("kuhn_poker", 6), ("pig", 0)])
def test_sequences_alone_are_those_that_positions_give(bundled, backend, name, depth):
    game = bundled(name, backend)
    assert count(game, depth, sequences_only=True) == count(game, depth) | {"positions": None}


def test_sequences_are_counted_alone_where_positions_do_not_fit(bundled, monkeypatch):
    monkeypatch.setattr(exploration, "_USUAL_POSITIONS", 100)
    game = bundled("connect_four", "native")
    found = count(game, 7)
    assert (found["sequences"][-1], found["positions"]) == (823_536, None)
    with pytest.raises(Unsolvable, match="--sequences-only"):
        count(game, 14)


def test_a_fault_among_the_sequences_has_its_shortest_way(backend):
    text = "players: 1\nstate: {game: {x: 0..3}}\nturn: |\n  choose add(n in [1, 3])\n  x += n\n"
    with pytest.raises(rulekit.RulesError) as raised:
        count(game_from(text, backend), 5, sequences_only=True)
    assert raised.value.diagnostics[0].hint.endswith("p1: add 1; p1: add 3.")
