import copy
import gc
import pickle
import random
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import (
    cfr,
    expected_game_score,
    exploitability,
    get_all_states,
    ismcts,
    mcts,
    minimax,
)
from support import game_from, library

import rulekit
from rulekit.adapters import openspiel


def random_steps(state, rng):
    """Plays on at random, and yields at every choice."""
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        state.apply_action(rng.choice(state.legal_actions()))


@pytest.mark.parametrize("name", library())
def test_a_bundled_game_passes_the_test_of_openspiel(name):
    # The test is slow, so long games are cut short here. benchmarks/adapters.py plays them to the end.
    game = rulekit.load(name, params={"limits.actions": 45}, backend="interpreter")
    pyspiel.random_sim_test(openspiel.load(game), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize(
    "rules",
    [
        "players: 1\nturn: |\n  choose wait()\n  win(me)",
        "players: 3\nlimits: {actions: 5}\nturn: choose wait()",
        "players: 2\ndice: {die: 1..2}\nturn: |\n  if roll(die) == 1:\n    win(me)",
        "players: 2\nturn: choose wait()\nend: {when: true, payoff: {value: me.seat, min: 0, max: 2}}",
        "players: 2\nturn: choose wait()\nend: {when: true, payoff: {value: 2, min: 2, max: 2, sum: 4}}",
    ],
    ids=["alone", "unfinished", "no choice", "general sum", "constant sum"],
)
def test_an_odd_game_passes_too(rules):
    pyspiel.random_sim_test(openspiel.load(game_from(rules)), num_sims=3, serialize=True, verbose=False)


def solved(game, iterations):
    solver = cfr.CFRPlusSolver(game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]
    return len(policy.state_lookup), value, exploitability.nash_conv(game, policy)


def test_cfr_solves_kuhn_poker(load):
    sets, value, gap = solved(openspiel.load(load("kuhn_poker")), 100)
    assert (sets, value) == (12, pytest.approx(-1 / 18, abs=1e-3))
    assert gap < 0.01


@pytest.mark.slow
def test_cfr_finds_goofspiel_fair():
    _, value, gap = solved(openspiel.load(rulekit.load("goofspiel", params={"rounds": 3}, backend="interpreter")), 12)
    assert value == pytest.approx(0, abs=0.01)
    assert gap < 0.05


@pytest.mark.parametrize(
    ("name", "theirs", "games"),
    [("tic_tac_toe", "tic_tac_toe", 60), ("connect_four", "connect_four", 30), ("pig", "pig(horizon=100000)", 8)],
)
def test_a_classic_agrees_with_openspiels_move_by_move(load, name, theirs, games):
    rng, pair = random.Random(1), (openspiel.load(load(name)), pyspiel.load_game(theirs))
    for _ in range(games):
        ours, other = (game.new_initial_state() for game in pair)
        while not other.is_terminal():
            # OpenSpiel's Pig numbers `roll` before `hold`.
            swap = name == "pig" and not other.is_chance_node()
            assert ours.current_player() == other.current_player()
            assert sorted(action ^ swap for action in ours.legal_actions()) == other.legal_actions()
            if other.is_chance_node():
                assert ours.chance_outcomes() == other.chance_outcomes()
            action = rng.choice(other.legal_actions())
            ours.apply_action(action ^ swap)
            other.apply_action(action)
        assert ours.is_terminal()
        assert ours.returns() == other.returns()


def test_searches_for_open_games_work(load):
    game = openspiel.load(load("tic_tac_toe"))
    state = game.new_initial_state()
    for action in (0, 3, 1, 4):
        state.apply_action(action)
    assert minimax.alpha_beta_search(game, state) == (1, 2)
    rng = np.random.RandomState(1)
    assert mcts.MCTSBot(game, 2, 50, mcts.RandomRolloutEvaluator(1, rng), random_state=rng).step(state) == 2


def test_texts_tell_states_apart(load):
    ours, theirs = openspiel.load(load("kuhn_poker")), pyspiel.load_game("kuhn_poker")
    found = [get_all_states.get_all_states(game, include_terminals=False, to_string=str) for game in (ours, theirs)]
    assert len(found[0]) == len(found[1])


@pytest.mark.parametrize("name", ["kuhn_poker", "goofspiel", "crazy_eights", "hugo", "smugglers"])
@pytest.mark.slow
def test_a_resampled_state_looks_the_same_to_its_player(load, name):
    rng, differed = random.Random(1), False
    steps = random_steps(openspiel.load(load(name)).new_initial_state(), rng)
    for _, state in zip(range(25), steps, strict=False):
        seat = state.current_player()
        twin = state.resample_from_infostate(seat, rng.random)
        for each in (twin, twin.clone(), twin.resample_from_infostate(seat, rng.random)):
            assert each.information_state_string(seat) == state.information_state_string(seat)
            assert each.observation_tensor(seat) == state.observation_tensor(seat)
            assert each.observation_string(seat) == state.observation_string(seat)
            assert each.legal_actions() == state.legal_actions()
            differed |= str(each) != str(state)
    assert differed


def test_play_from_a_resampled_state_reaches_real_information_states(load):
    game, rng = openspiel.load(load("kuhn_poker")), random.Random(1)
    state = next(random_steps(game.new_initial_state(), rng))
    twin = state.resample_from_infostate(0, rng.random)
    for each in (state, twin):
        each.apply_action(each.string_to_action("pass"))
        each.apply_action(each.string_to_action("bet"))
    assert twin.information_state_string(0) == state.information_state_string(0)
    assert game.deserialize_state(twin.serialize()).information_state_string(0) == state.information_state_string(0)


def test_ismcts_calls_with_the_king_and_folds_the_jack(load):
    game, rng = openspiel.load(load("kuhn_poker")), np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 40, random_state=rng)
    for card, best in (("king", "bet"), ("jack", "pass")):
        state = game.new_initial_state()
        for text in ("queen", card, "bet"):
            state.apply_action(state.string_to_action(text))
        assert state.action_to_string(bot.step(state)) == best


def test_the_environment_for_learners_works(load):
    table = rl_environment.Environment(openspiel.load(load("kuhn_poker")))
    step = table.reset()
    while not step.last():
        step = table.step([table.get_state.string_to_action("bet")])
    assert sorted(step.rewards) == [-2, 2]


def test_an_observer_that_would_show_too_much_is_refused(load):
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    assert observation.make_observation(openspiel.load(load("kuhn_poker")), public) is None


def test_openspiel_writes_a_playthrough(load):
    from open_spiel.python.algorithms import generate_playthrough

    name = openspiel.load(load("kuhn_poker")).get_type().short_name
    assert "IsTerminal() = True" in generate_playthrough.playthrough(name, None, seed=1)


@pytest.mark.parametrize(("name", "length"), [("tic_tac_toe", 9), ("kuhn_poker", 3), ("pig", 100_000)])
def test_a_small_game_states_its_true_length(load, name, length):
    assert openspiel.load(load(name)).max_game_length() == length


def test_an_illegal_action_changes_nothing(load):
    state = openspiel.load(load("tic_tac_toe")).new_initial_state()
    gc.collect()
    state.apply_action(0)
    with pytest.raises(rulekit.IllegalAction):
        state.apply_action(0)
    for each in (state, copy.deepcopy(state), copy.copy(state)):
        assert (each.history(), each.returns()) == ([0], [0, 0])


def test_each_setting_has_a_name_of_its_own():
    settings = [{}, {"players": 2}, {"players": 3}, {"params": {"target": 9}}, {"params": {"dice.die": "1..4"}}]
    names = [str(openspiel.load("pig", **setting)) for setting in settings]
    assert names[0] == names[1]
    assert len(set(names)) == 4
    assert pyspiel.load_game(names[2]).num_players() == 3


@pytest.mark.slow
def test_games_and_states_travel_to_a_new_process():
    game = openspiel.load(rulekit.load("goofspiel", params={"rounds": 5}, backend="interpreter"))
    state = game.new_initial_state()
    for _ in range(4):
        state.apply_action(state.legal_actions()[-1])
    script = """
import pickle, sys, pyspiel
game, state, text = pickle.load(sys.stdin.buffer)
for each in (state, pyspiel.deserialize_game_and_state(text)[1]):
    each.apply_action(each.legal_actions()[0])
    print(repr((str(game), each.history(), str(each), each.information_state_string(1), each.observation_tensor(1))))
"""
    parcel = pickle.dumps((game, state, pyspiel.serialize_game_and_state(game, state)))
    done = subprocess.run([sys.executable, "-c", script], input=parcel, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    state.apply_action(state.legal_actions()[0])
    here = (str(game), state.history(), str(state), state.information_state_string(1), state.observation_tensor(1))
    assert done.stdout.decode().splitlines() == [repr(here)] * 2
