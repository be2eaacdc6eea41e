"""The programs that rulekit is measured against: the baselines in `baselines/`, and OpenSpiel."""

import atexit
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from rulekit.backends.native.build.toolchain import find_compiler

BASELINES = Path(__file__).parent / "baselines"
OPENSPIEL = {
    "tic_tac_toe": "tic_tac_toe",
    "connect_four": "connect_four",
    "pig": "pig",
    "crazy_eights": "crazy_eights(players=2)",
}


@cache
def c_program(name):
    """The command of a baseline in C, built with `-O2` by the compiler that rulekit uses."""
    folder = tempfile.mkdtemp(prefix="rulekit-baseline-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    program = str(Path(folder, name))
    subprocess.run([*find_compiler().command, "-O2", "-o", program, BASELINES / f"{name}.c", "-lm"], check=True)
    return [program]


def python_program(name):
    return [sys.executable, BASELINES / f"{name}.py"]


def run_baseline(command, games, seed, players=4, params=None):
    """The JSON that a baseline prints: wins, the mean and sd of each metric, and games a CPU second."""
    options = ["--players", players, "--games", games, "--seed", seed]
    for name, value in (params or {}).items():
        options += ["--set", f"{name}={str(value).lower()}"]
    return json.loads(subprocess.run([*command, *map(str, options)], check=True, capture_output=True).stdout)


@cache
def _openspiel_game(name):
    """By a key of `OPENSPIEL`, or as `pyspiel` spells it."""
    import pyspiel

    return pyspiel.load_game(OPENSPIEL.get(name, name))


def _roll(state, rng):
    while state.is_chance_node():
        outcomes, weights = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(rng.choices(outcomes, weights)[0])
    return state


def openspiel_statistics(name, games, seed):
    """Random games stepped from Python, summed up like those of a baseline. The first seat is whoever moves first."""
    rng, wins, lengths = random.Random(seed), [0, 0], []
    for _ in range(games):
        state = _roll(_openspiel_game(name).new_initial_state(), rng)
        first, length = state.current_player(), 0
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
            length += 1
            _roll(state, rng)
        lengths.append(length)
        for player, payoff in enumerate(state.returns()):
            # In Crazy Eights, whoever goes out has no penalty.
            wins[player != first] += payoff == 0 if name == "crazy_eights" else payoff > 0
    return {
        "games": games,
        "wins": wins,
        "mean_actions": statistics.fmean(lengths),
        "sd_actions": statistics.pstdev(lengths),
    }


def can_be_timed(name):
    """OpenSpiel's search, and so its loop, takes no game that pays rewards before its end."""
    import pyspiel

    return _openspiel_game(name).get_type().reward_model == pyspiel.GameType.RewardModel.TERMINAL


def openspiel_rate(name, seconds, seed):
    """Random games a CPU second in OpenSpiel's C++ loop.

    `pyspiel` offers that loop only inside a search, so this is a search of one simulation with many playouts. A search
    cannot start at chance, so an opening deal is made first and is not timed, which favours OpenSpiel.
    """
    import pyspiel

    game, rng = _openspiel_game(name), random.Random(seed)
    playouts, played, spent = 4, 0, 0.0
    while spent < seconds:
        state = _roll(game.new_initial_state(), rng)
        evaluator = pyspiel.RandomRolloutEvaluator(playouts, rng.getrandbits(31))
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 0, False)
        began = time.process_time()
        bot.mcts_search(state)
        taken = time.process_time() - began
        # A short search would mostly time its own setting up.
        if taken < seconds / 20:
            playouts *= 2
        else:
            played, spent = played + playouts, spent + taken
    return played / spent
