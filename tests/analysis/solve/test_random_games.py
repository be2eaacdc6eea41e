"""Small random graphs, full of cycles and ties, against dense algebra and a search of every pair of policies."""

from itertools import product

import numpy as np
import pytest

from rulekit.analysis.solve import best_play as best
from rulekit.analysis.solve import equations
from rulekit.analysis.solve.chain import frequencies
from rulekit.analysis.solve.graph import Graph, quietly

# The effects are: nothing; a new turn; and then an ending for each of these gains.
GAINS = np.array([0, 0, -1, -0.5, 0, 0.25, 1])


def random_graph(seed):
    """The last position is the end. A step to each next position makes them all reachable."""
    random = np.random.default_rng(seed)
    size = int(random.integers(2, 9))
    sizes = np.append(random.integers(1, 4, size), 0)
    targets = random.integers(0, size + 2, sizes.sum()).clip(0, size)
    targets[(np.cumsum(sizes) - sizes)[: size - 1]] = np.arange(1, size)
    players = np.append(random.integers(0, 3, size), 0)
    weights = np.where(np.repeat(players, sizes) == 0, random.integers(1, 4, len(targets)), 1)
    effects = np.where(targets == size, random.integers(2, 7, len(targets)), random.integers(0, 2, len(targets)))
    rows = np.zeros((len(GAINS), 5), int)
    rows[1, 2] = 1
    return Graph(players, sizes, targets, np.zeros_like(targets), weights, effects, rows)


def gain(graph, taken):
    """What the first 2^20 steps gain, when only these steps are taken."""
    size, weights = len(graph), graph.weights * taken
    chances = weights / np.bincount(graph.sources, weights)[graph.sources]
    matrix = np.zeros((size + 1, size + 1))
    np.add.at(matrix, (graph.sources, graph.targets), chances)
    np.add.at(matrix, (graph.sources, size), chances * GAINS[graph.effects])
    matrix[size, size] = 1
    return np.linalg.matrix_power(matrix, 2**20)[0, size]


def policies(graph, player):
    own = np.flatnonzero(graph.players == player)
    for picks in product(*(range(graph.starts[one], graph.starts[one + 1]) for one in own)):
        yield np.isin(np.arange(len(graph.targets)), picks)


@pytest.mark.parametrize("way", ["usual", "in turn", "by iteration"])
@pytest.mark.slow
def test_best_play_has_the_value_of_the_game(way, monkeypatch):
    if way == "in turn":
        monkeypatch.setattr(best, "_ROUNDS_TOGETHER", 0)
    if way == "by iteration":
        monkeypatch.setattr(equations, "_SMALL_CYCLE", 0)
        monkeypatch.setattr(equations, "_MOST_FACTORISED", 0)
    for seed in range(150):
        graph = random_graph(seed)
        by_chance = graph.players[graph.sources] == 0
        value = max(
            min(gain(graph, by_chance | first | second) for second in policies(graph, 2))
            for first in policies(graph, 1)
        )
        played, promised = best.best_play(graph, best.Aims(GAINS[None], (0, 0), (1, -1)), quietly)
        times, _ = frequencies(played, played.weights.astype(float), quietly)
        assert [promised[0], times @ GAINS] == pytest.approx([value, value], abs=1e-9), seed


@pytest.mark.parametrize("small_cycle", [0, 2000])
def test_random_play_ends_or_goes_on_for_ever(small_cycle, monkeypatch):
    monkeypatch.setattr(equations, "_SMALL_CYCLE", small_cycle)
    trapped = 0
    for seed in range(150):
        graph = random_graph(seed)
        times, endless = frequencies(graph, graph.weights.astype(float), quietly)
        assert times @ GAINS == pytest.approx(gain(graph, True), abs=1e-9), seed
        assert times[2:].sum() + (endless or 0) == pytest.approx(1, abs=1e-12), seed
        trapped += endless is not None
    assert trapped > 10
