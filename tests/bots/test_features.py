"""What the net is given of a game: nothing that its seat does not know, and no game that breaks it."""

import ctypes
import random

import numpy as np
import pytest
from cards.comparison import Comparison
from cards.programs import RulesFile
from support import game_from, library

import rulekit
from rulekit.bots.agents import Mind, native_of
from rulekit.bots.learning import training
from rulekit.bots.learning.library import learner
from rulekit.bots.learning.net import features_of
from rulekit.engine.access import machine_of, rules_of


def reader(game):
    """Gives a function from a state to the cells of the seat that must choose."""
    rules = rules_of(game)
    net = training.train(rules, training.LEAST_EFFORT, ranked=False).net
    mind, size = Mind(rules, native_of(rules, "learned"), net), features_of(rules).size
    cells = ctypes.CFUNCTYPE(ctypes.POINTER(ctypes.c_int32 * size), ctypes.c_void_p)(("rk_cells", learner()))

    def read(state):
        mind.payoffs(state)
        return tuple(cells(mind.address).contents)

    return read


def named(game, cells, name):
    (block,) = (block for block in features_of(rules_of(game)).blocks if block.name == name)
    return np.array(cells)[block.cells].tolist()


def assert_no_leak(game, games, steps):
    """Many short games meet in few states of knowledge. Gives how many met with another position."""
    read, choose, seen, met = reader(game), random.Random(1).choice, {}, 0
    for index in range(games):
        state = game.start(1, index=index)
        for _ in range(steps):
            if state.over:
                break
            cells, position = seen.setdefault(state.knowledge(state.player), (read(state), str(state)))
            assert cells == read(state), state.log(None)
            met += position != str(state)
            state.apply(choose(state.actions()))
    return met


SECRETS = """
    players: 2
    dice: {die: 1..2}
    decks: {pack: {cards: {ace: 2, king: 2}}}
    state:
      game: {heap: {pile: pack}, vault: {type: 0..2, visible: nobody}}
      Player:
        hand: {hand: pack, visible: owner}
        cup: {list: 1..2, max: 1, visible: owner}
    turn: |
      draw(pack, me.hand)
      me.cup = roll(die, count=1, secretly=true)
      choose secretly hide(n in 1..2)
      vault = n
      show(first(me.hand), to=me)
      as first(others):
        choose wait(way in 1..1)
      shuffle(heap, me.hand)
      me.cup = [n]
    end: {when: turn_count == 3}
"""


def test_equal_knowledge_gives_equal_cells():
    assert assert_no_leak(game_from(SECRETS, "native"), 60, 6) > 60


class FeatureComparison(Comparison):
    """The card oracle, with the cells among all that a seat gets."""

    def __init__(self, file):
        super().__init__(file, "native")
        self.read = reader(self.game)

    def _all_for(self, state, seat):
        return [*super()._all_for(state, seat), self.read(state) if state.player == seat else None]


@pytest.mark.parametrize("seed", [30, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12))])
def test_the_card_oracle_finds_no_leak(seed):
    assert FeatureComparison(RulesFile(seed)).run().situations


def test_it_remembers_the_cards_of_its_own_face_down_deck(bundled):
    game = bundled("orchard", "native")
    read, choose, state = reader(game), random.Random(1).choice, game.start(1)
    while not state.over:
        (stock,) = (slots for slots in rules_of(game).program.variables if slots.name == "stock")
        counts = np.reshape(machine_of(state).read(stock.counts), (2, -1))
        assert named(game, read(state), "Player.stock")[0] == counts[state.player].tolist()
        state.apply(choose(state.actions()))


@pytest.mark.slow
@pytest.mark.parametrize("name", library())
def test_every_bundled_game_can_be_learnt_and_played(bundled, name):
    game = bundled(name, "native")
    bot = training.train(rules_of(game), 0.004, ranked=False)
    assert rulekit.simulate(game, 2, 1, bots=bot)["outcomes"]["error"] == 0
