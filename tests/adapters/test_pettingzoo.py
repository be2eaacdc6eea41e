import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from support import game_from

import rulekit
from rulekit.adapters.pettingzoo import env

COUNTING = """
    players: 2
    limits: {turns: 3}
    turn: |
      choose wait()
"""


def play(table, seed):
    """Plays at random, and gives all that each agent was told."""
    rng, told = random.Random(seed), []
    for agent in table.agent_iter():
        seen, reward, terminated, truncated, info = table.last()
        told.append((agent, seen["observation"].tolist(), reward, terminated, truncated, info))
        table.step(None if terminated or truncated else rng.choice(np.flatnonzero(seen["action_mask"])))
    return told


# PettingZoo excuses its own games from these three by name.
@pytest.mark.filterwarnings(
    "error::UserWarning",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:Action mask numpy array is all zeros",
)
def test_a_bundled_game_passes_the_tests_of_pettingzoo(bundled):
    api_test(env(bundled), num_cycles=100)
    seed_test(lambda: env(bundled), num_cycles=30)


def test_a_name_takes_players_and_params(load):
    table = env("pig", players=3, params={"target": 10})
    assert (table.possible_agents, table.game.params) == (["player_0", "player_1", "player_2"], {"target": 10})
    table.reset(seed=1)
    assert sorted(reward for _, _, reward, *_ in play(table, 1)[-3:]) == [-0.5, -0.5, 1]
    with pytest.raises(ValueError, match="already"):
        env(load("pig"), players=3)


def test_a_payoff_of_the_rules_is_paid_as_it_is(load):
    table = env(load("kuhn_poker"))
    table.reset(seed=2)
    table.step("bet")
    table.step("bet")
    assert tuple(table.rewards.values()) == table.game_state.result.payoffs == (2, -2)


def test_a_game_at_its_limit_is_truncated():
    table = env(game_from(COUNTING))
    table.reset()
    assert [told[2:5] for told in play(table, 0)[-2:]] == [(0, False, True)] * 2


def test_resets_go_through_the_games_of_a_run(load):
    table = env(load("hearts"))
    for index, seed in [(0, 5), (1, None), (2, None), (0, 5)]:
        table.reset(seed=seed)
        assert table.game_state.view(None) == table.game.start(5, index=index).view(None)


@pytest.mark.parametrize("action", [0, 9, -1, None, 1.5, "mark nowhere"])
def test_an_illegal_action_changes_nothing(load, action):
    table = env(load("tic_tac_toe"))
    table.reset()
    table.step(np.int32(0))
    with pytest.raises(rulekit.IllegalAction):
        table.step(action)
    assert (table.agent_selection, len(table.game_state.history)) == ("player_1", 1)


def test_misuse_is_explained(load):
    with pytest.raises(AttributeError, match=r"reset\(\)"):
        env(load("pig")).step(0)
    with pytest.raises(ValueError, match="render_mode"):
        env(load("pig"), render_mode="rgb_array")
    with pytest.raises(ValueError, match="nobody ever chooses"):
        env(game_from("players: 2\nturn: win(me)"))


def test_rendering_shows_the_table_and_the_actions(load, capsys):
    render_test(lambda render_mode=None: env(load("tic_tac_toe"), render_mode=render_mode))
    assert "p1 to choose: mark a1 (0)" in capsys.readouterr().out


def test_another_players_card_shows_nowhere(load):
    by_own_card = {}
    for seed in range(30):
        table = env(load("kuhn_poker"), render_mode="ansi")
        table.reset(seed=seed)
        view, told = table.game_state.view(None), [table.render()]
        for action in ("pass", "bet", None):
            told.append(repr((table.observe("player_0"), table.infos, table.rewards)))
            if action:
                table.step(action)
        by_own_card.setdefault(view["p1.hand"], {})[view["p2.hand"]] = tuple(told)
    assert [(len(games), len(set(games.values()))) for games in by_own_card.values()] == [(2, 1)] * 3
    assert len({told for games in by_own_card.values() for told in games.values()}) == 3


def test_an_environment_goes_on_alike_in_a_new_process(load):
    table = env(load("crazy_eights"))
    table.reset(seed=3)
    table.step(table.game_state.actions()[0])
    script = (
        "import pickle, sys; table = pickle.load(sys.stdin.buffer); print(table.last()[0]['observation'].tolist());"
        "table.reset(); print(table.last()[0]['observation'].tolist())"
    )
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(table), capture_output=True, check=True)
    expected = [str(table.last()[0]["observation"].tolist())]
    table.reset()
    assert done.stdout.decode().splitlines() == [*expected, str(table.last()[0]["observation"].tolist())]


def test_copies_of_a_new_environment_deal_games_of_their_own():
    fresh = env(rulekit.load("hearts", backend="interpreter"))
    hands = set()
    for table in (fresh, pickle.loads(pickle.dumps(fresh)), pickle.loads(pickle.dumps(fresh))):
        table.reset()
        hands.add(str(table.game_state))
    assert len(hands) == 3
