"""Tensors written in C, seat-relative ones, histories, and the batched environment."""

import pickle
import random
from functools import cache

import numpy as np
import pytest
from support import ROOT, game_from, library

import rulekit
from rulekit.adapters import batched
from rulekit.adapters.common import rewards
from rulekit.adapters.history import History
from rulekit.adapters.writer import Writer
from rulekit.engine.access import rules_of

EVERY_SHAPE = (ROOT / "tests/adapters/test_tensors.py").read_text().split('"""')[1]
COPIES = """
    players: 2
    limits: {turns: 12}
    decks:
      army: {state: {damage: 0..9}, cards: {soldier: {count: 9, health: 2}, giant: {count: 3, health: 4}}}
    state:
      Player: {board: {hand: army}, hand: {hand: army, visible: others}}
    turn: |
      draw(army, me.hand)
      move(me.hand, me.board)
      choose hit(target in [c for p in players for c in p.board])
      target.damage += 1
      choose again(times in 0..1)
      if target.damage + times >= target.health:
        discard(target.zone, target)
"""
PASSING = """
    players: 3
    state:
      game: {holder: Player, trail: {list: Player, max: 3}}
      Player: {owes: {type: 0..3, per: Player}, code: {type: 0..3, visible: owner}}
    flow: |
      as FIRST:
        for p in players:
          take_turn(p)
    turn: |
      choose throw(far in 1..2)
      holder = players[far]
      trail = trail + [holder]
      me.owes[holder] += far
      me.code = far
"""


@cache
def native(name):
    return rulekit.load(name, backend="native")


def compare(game, steps=60):
    choose = random.Random(1).choice
    for relative in (False, True):
        writer, state = Writer(rules_of(game), relative), game.start(chance="manual")
        for step in range(steps):
            for seat in range(game.players):
                seen = writer.observe(state, seat)
                assert np.array_equal(seen["observation"], writer.encoder.encode(state.view(seat))), (step, seat)
                assert set(np.flatnonzero(seen["action_mask"])) == set(state.actions() * (state.player == seat))
            if state.over:
                state = game.start(chance="manual")
                continue
            state.apply(choose(state.actions()))
            while state.player is None and not state.over and choose(range(8)):
                state.apply(choose(state.actions()))


@pytest.mark.parametrize("name", library())
def test_native_code_writes_the_tensor_of_the_view(name):
    compare(native(name))


@pytest.mark.parametrize("text", [EVERY_SHAPE, COPIES], ids=["shapes", "copies"])
def test_native_code_writes_every_shape(text, monkeypatch):
    monkeypatch.setenv("RULEKIT_CFLAGS", "-O0")
    compare(game_from(text, "native"), 200)


def test_a_relative_tensor_is_the_same_from_every_seat():
    seen = []
    for first in range(3):
        game = game_from(PASSING.replace("FIRST", f"p{first + 1}"))
        state, writer, history = game.start(), Writer(rules_of(game), True), History(rules_of(game), 3, True)
        state.apply("throw 2")
        state.apply("throw 1")
        tensor = writer.observe(state, first)["observation"]
        assert tensor[:3].tolist() == [seat == first for seat in range(3)]
        seen.append([*tensor[3:], *history.encode(state, first)])
    assert seen[0] == seen[1] == seen[2]


@pytest.mark.parametrize("name", ["kuhn_poker", pytest.param("leduc_poker", marks=pytest.mark.slow)])
def test_information_state_tensors_are_equal_exactly_where_knowledge_is(name):
    openspiel = pytest.importorskip("rulekit.adapters.openspiel")
    waiting, pairs = [openspiel.load(native(name)).new_initial_state()], set()
    while waiting:
        state = waiting.pop()
        waiting += [state.child(action) for action in state.legal_actions()]
        for seat in range(2) if state.current_player() >= 0 else ():
            pairs.add((state.information_state_string(seat), tuple(state.information_state_tensor(seat))))
    assert len(pairs) == len({text for text, _ in pairs}) == len({tensor for _, tensor in pairs}) > 12


def test_pettingzoo_takes_the_options_and_can_be_pickled():
    pettingzoo = pytest.importorskip("rulekit.adapters.pettingzoo")
    table = pettingzoo.env(native("kuhn_poker"), seat_relative=True, history=4)
    table.reset(seed=1)
    table.step(np.int64(1))
    seen = table.observe("player_1")
    assert table.observation_space("player_1").contains(seen)
    assert np.array_equal(pickle.loads(pickle.dumps(table)).observe("player_1")["observation"], seen["observation"])


@pytest.mark.parametrize("name", ["kuhn_poker", "connect_four", "goofspiel"])
def test_a_batch_plays_the_games_that_states_do(name):
    game, rng = native(name), np.random.default_rng(1)
    batch, writer = batched.env(game, 5, seat_relative=True), Writer(rules_of(game), True)
    step, states, ended = batch.reset(seed=3), [game.start(3, index=index) for index in range(5)], 0
    for _ in range(40):
        for state, *told in zip(states, step.observations, step.masks, step.players, strict=True):
            expected = [*writer.observe(state, state.player).values(), state.player]
            assert all(map(np.array_equal, told, expected))
        actions = (rng.random(step.masks.shape) + step.masks).argmax(1)
        step = batch.step(actions)
        for place, state in enumerate(states):
            state.apply(actions[place])
            assert step.rewards[place] == pytest.approx(rewards(game, state))
            assert (step.terminated[place], step.truncated[place]) == (state.over, False)
            if state.over:
                states[place], ended = game.start(3, index=int(batch.indices[place])), ended + 1
    assert ended >= 5 and len(set(batch.indices)) == 5


def test_a_batch_refuses_bad_actions_and_tells_limits_and_faults():
    text = "limits: {turns: 3}\nstate: {game: {x: 0..3}}\nturn: |\n  choose add(n in 0..2) where n != 1\n  x += n\n"
    batch = batched.env(game_from(text, "native"), 2)
    with pytest.raises(ValueError, match="reset"):
        batch.step([0, 0])
    batch.reset(1)
    for actions in ([0], [0.0, 0.0], [[0, 0]]):
        with pytest.raises(ValueError, match="2 whole numbers"):
            batch.step(actions)
    for action in (1, -1, 2**32):
        with pytest.raises(rulekit.IllegalAction, match="place 1"):
            batch.step([2, action])
    assert [batch.step([0, 0]).truncated.all() for _ in range(3)] == [False, False, True]
    batch.step([0, 2])
    with pytest.raises(rulekit.RulesError, match="`x`"):
        batch.step([0, 2])
    assert batch.reset().masks.tolist() == [[1, 0, 1]] * 2
