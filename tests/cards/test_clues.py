"""In a game with clues or secret moves, guesses are whole histories."""

import pickle
from random import Random

import pytest
from support import ROOT, game_from

import rulekit

FOX = ROOT / "tests" / "release" / "cards1" / "hidden_move.yaml"
CLUES = """
    decks: {pack: {cards: {card: {for: {colour: 1..3, rank: 1..3}, count: 2}}}}
    state: {Player: {hand: {pile: pack, visible: others}}}
    setup: |
      for p in players: draw(pack, p.hand, count=3)
    turn: |
      let p = first(others)
      choose:
        tell_colour(colour in 1..3): show([n for n in 0..2 where p.hand[n].colour == colour])
        tell_rank(rank in 1..3): show([n for n in 0..2 where p.hand[n].rank == rank])
        swap where len(pack) > 0:
          discard(me.hand, at=-1)
          draw(pack, me.hand)
    end: {when: turn_count == 14}
"""


def played(game, *steps):
    state = game.start(chance="manual")
    for step in steps:
        state.apply(step)
    return state


def fox_after(*path):
    game = rulekit.load(FOX, backend="interpreter")
    first, second, third = path
    return played(game, f"hide {first}", f"sneak {second}", "hunt c4", "hunt c5", f"sneak {third}")


def test_the_hound_guesses_just_where_the_fox_can_be():
    state = fox_after("a1", "b1", "b2")
    assert {state.guess(1, seed).view(None)["p1.at"] for seed in range(40)} == {"a1", "b2", "c1"}


def test_the_way_that_the_fox_really_took_changes_no_guess():
    one, other = fox_after("a1", "b1", "b2"), fox_after("b2", "b1", "c1")
    other.copy().guess(1, 0)
    assert [one.guess(1, seed).view(None) for seed in range(9)] == [
        other.guess(1, seed).view(None) for seed in range(9)
    ]


def test_a_guess_can_be_played_on_stored_and_guessed_again():
    guess = pickle.loads(pickle.dumps(fox_after("a1", "b1", "b2").guess(1, 3)))
    guess.apply("hunt d5")
    assert {guess.guess(1, seed).view(None)["p1.at"] for seed in range(30)} == {"a1", "b2", "c1"}


def test_when_no_history_is_found_a_guess_still_tells_nothing():
    rules = """
        state: {Player: {code: {type: 0..99999, visible: owner}}}
        flow: |
          repeat 5:
            choose secretly dial(digit in 0..9)
            me.code = me.code * 10 + digit
          show(me.code / 2 == 27182)
          as p2: choose wait
    """
    game = game_from(rules)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rulekit.engine.histories._MOST_WORK", 100)
        states = [played(game, *(f"dial {digit}" for digit in code)) for code in ("54364", "54365")]
        one, other = ([state.guess(1, seed).view(None)["p1.code"] for seed in range(5)] for state in states)
    assert one == other and len(set(one)) > 1


def test_every_guess_fits_the_clues():
    state, rng, told = game_from(CLUES).start(seed=1), Random(1), []
    while not state.over:
        action, is_for_p2 = rng.choice(state.actions()), state.player == 0
        state.apply(action)
        if action.verb == "swap" and not is_for_p2:
            told = []
        elif action.verb != "swap" and is_for_p2:
            told.append((1 if action.verb == "tell_colour" else 2, str(action.arguments[0])))
        for seed in range(0 if state.over else 3):
            hands = zip(state.guess(1, seed).view(None)["p2.hand"], state.view(None)["p2.hand"], strict=True)
            for guessed, real in hands:
                assert all((guessed.split("_")[at] == value) == (real.split("_")[at] == value) for at, value in told)


@pytest.mark.parametrize("backend", ["native"])
def test_a_searching_hound_catches_the_fox_more_often(backend):
    game = rulekit.load(FOX, backend=backend)
    wins = [
        rulekit.simulate(game, 30, 1, bots=f"random,{bot}", jobs=1)["seats"][1]["wins"] for bot in ("random", "mcts:60")
    ]
    assert wins[0] + 5 < wins[1]
