"""Steps a second with a tensor and a mask: PettingZoo and the batched environment, against OpenSpiel's own game.

python benchmarks/environments.py

All three replay the same random games of Connect Four, so that picking the actions costs none of them anything.
"""

import random
import time

import numpy as np
import pyspiel

import rulekit
from rulekit.adapters import batched, pettingzoo

GAMES, SIZE, ROUNDS = 512, 256, 7


def random_games(game):
    choose, games = random.Random(1).choice, []
    for _ in range(GAMES):
        state = game.start()
        while not state.over:
            state.apply(choose(state.actions()))
        games.append([int(action) for action in state.history])
    return games


def in_openspiel(peer, games):
    for actions in games:
        state = peer.new_initial_state()
        for action in actions:
            state.observation_tensor(), state.legal_actions_mask(), state.is_terminal()
            state.apply_action(action)
        state.returns()
    return sum(map(len, games))


def in_pettingzoo(table, games):
    for actions in games:
        table.reset()
        for action in actions:
            table.last()
            table.step(action)
        table.last()
    return sum(map(len, games))


def in_a_batch(batch, columns):
    batch.reset(1)
    for actions in columns:
        batch.step(actions)
    return columns.size


def main():
    game = rulekit.load("connect_four", backend="native")
    games = random_games(game)
    rows = [[action for turn in range(30) for action in games[(place + turn) % GAMES]][:200] for place in range(SIZE)]
    runs = {
        "OpenSpiel": (in_openspiel, pyspiel.load_game("connect_four"), games),
        "PettingZoo": (in_pettingzoo, pettingzoo.env(game), games),
        f"batch of {SIZE}": (in_a_batch, batched.env(game, SIZE), np.array(rows).T.copy()),
    }
    best = dict.fromkeys(runs, 0.0)
    for _ in range(ROUNDS):
        for name, (run, *arguments) in runs.items():
            began = time.process_time()
            best[name] = max(best[name], run(*arguments) / (time.process_time() - began))
    for name, rate in best.items():
        print(f"{name:14}{rate:12,.0f} steps a second{rate / best['OpenSpiel']:7.1f} times OpenSpiel's")


if __name__ == "__main__":
    main()
