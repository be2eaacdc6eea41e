"""Guesses use what an open choice gives away of a hand, and no more."""

from itertools import combinations
from random import Random

import pytest
from support import game_from

TRICK = """
    players: 2
    decks: {pack: {cards: {card: {for: {suit: 1..3, rank: 1..2}}}}}
    state:
      game: {led: {type: 0..3, start: 1}, odds: 0..1}
      Player: {hand: {hand: pack, visible: owner}, wish: {type: 0..3, start: 1, visible: owner}}
    functions:
      holds(p, suit): any(c.suit == suit for c in p.hand)
      follows(card): |
        let can = holds(me, led) and led > 0
        if card.suit == led:
          return true
        elif can:
          return false
        return true
    setup: draw(pack, p1.hand, count=3)
    turn: |
      choose:
        play(card in me.hand) where WHERE: discard(me.hand, card)
        rest: pass
      as p2: choose wait
"""
CARDS = [f"card_{suit}_{rank}" for suit in (1, 2, 3) for rank in (1, 2)]
FOLLOWS = "card.suit == led or not any(c.suit == led for c in me.hand)"


def after_playing(game, hand):
    """The state after p1 has played `card_2_1` from beside these cards, if that is allowed."""
    state = game.start(chance="manual")
    for card in ("card_2_1", *hand):
        state.apply(card)
    if "play card_2_1" not in map(str, state.actions()):
        return None
    state.apply("play card_2_1")
    return state


def possible_and_guessed(where, backend="interpreter"):
    game = game_from(TRICK.replace("WHERE", where), backend)
    states = {hand: after_playing(game, hand) for hand in combinations(set(CARDS) - {"card_2_1"}, 2)}
    states = {frozenset(hand): state for hand, state in states.items() if state}
    guesses = [[frozenset(state.guess(1, n).view(None)["p1.hand"]) for n in range(60)] for state in states.values()]
    assert all(some == guesses[0] for some in guesses), "the real hand shows in the guesses"
    return set(states), set(guesses[0])


@pytest.mark.parametrize(
    "where",
    [
        "follows(card)",
        "card.suit == led if holds(me, led) else true",
        "all(c.rank > card.rank for c in me.hand where c.suit != card.suit)",
        "not any(c.suit == s for c in me.hand for s in [led, 0])",
        "6 / led > 0 and not holds(me, led)",
    ],
)
def test_guesses_are_just_the_hands_that_allow_the_choice(where):
    possible, guessed = possible_and_guessed(where)
    assert possible == guessed and len(possible) == 3


def test_a_player_who_did_not_follow_suit_holds_none(backend):
    possible, guessed = possible_and_guessed(FOLLOWS, backend)
    assert possible == guessed and not {"card_1_1", "card_1_2"} & set().union(*guessed)


@pytest.mark.parametrize(
    "where",
    [
        f"{FOLLOWS} or holds(me, 3)",
        f"{FOLLOWS} or count(c.rank == 2 for c in me.hand) == 2",
        "not holds(me, me.wish + 1 - first(me.hand).rank)",
        "not holds(me, led) or 1 / count(c.suit == 1 or c.rank == 2 for c in me.hand) > 5",
        "not holds(p2, led)",
        "holds(me, led)",
        "holds(me, led) == holds(me, 3)",
        "odds == 0 or (6 / odds > 0 and not holds(me, led))",
    ],
)
def test_no_hand_that_allows_the_choice_is_ruled_out(where):
    possible, guessed = possible_and_guessed(where)
    assert possible <= guessed


@pytest.mark.parametrize("name", ["hearts", *(pytest.param(n, marks=pytest.mark.slow) for n in ("spades", "oh_hell"))])
def test_no_guess_of_a_whole_deal_gives_a_player_a_suit_that_they_did_not_follow(bundled, name):
    state, choose, voids, checked = bundled(name, "native").start(1), Random(1).choice, set(), 0
    for step in range(130):
        view, action, seat = state.view(None), choose(state.actions()), state.player
        state.apply(action)
        if action.verb == "play" and view["led"] and view["led"] not in str(action):
            voids.add((f"p{seat + 1}.hand", view["led"]))
        if state.over or len(state.view(None)["p1.hand"]) > len(view["p1.hand"]):
            voids.clear()
        if state.over:
            break
        guess = state.guess(state.player, step)
        assert guess.view(state.player) == state.view(state.player)
        assert not [card for hand, suit in voids for card in guess.view(None)[hand] if suit in card]
        checked += len(voids)
    assert checked > 20
