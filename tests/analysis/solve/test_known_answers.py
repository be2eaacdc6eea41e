"""The quick figures of docs/known-answers.md, from the bundled games. benchmarks/known_answers.py has the slow ones."""

from collections import Counter
from functools import cache
from math import hypot, sqrt

import numpy as np
import pytest
from scipy.optimize import linprog

import rulekit
from rulekit.analysis.solve import count, solve
from rulekit.analysis.solve.exploration import explore


def exactly(value):
    return pytest.approx(value, rel=1e-12, abs=1e-13)


def to_places(value, places):
    return pytest.approx(value, abs=0.5 * 10**-places)


def after(state, action):
    child = state.copy()
    child.apply(action)
    return child


def tree(state):
    yield state
    for action in state.actions():
        yield from tree(after(state, action))


def census(game):
    """The nodes of a game's tree by kind, and each seat's number of information sets."""
    kinds, known = Counter(), [set() for _ in range(game.players)]
    for state in tree(game.start(chance="manual")):
        kinds["end" if state.over else "chance" if state.player is None else "choice"] += 1
        if state.player is not None:
            known[state.player].add(state.knowledge(state.player))
    return kinds, [len(sets) for sets in known]


def value_under_best_play(game):
    """The first seat's value in a zero-sum game with secrets, by the linear program of the sequence form."""
    numbers, rules, payoffs = [{None: 0}, {None: 0}], [{}, {}], Counter()

    def walk(state, chance, last):
        seat = state.player
        if state.over:
            payoffs[last] += chance * state.result.payoffs[0]
        for outcome, share in state.chances():
            walk(after(state, outcome), chance * share, last)
        if seat is not None:
            known = state.knowledge(seat)
            onward = [numbers[seat].setdefault((known, action), len(numbers[seat])) for action in state.actions()]
            rules[seat][known] = last[seat], onward
            for action, number in zip(state.actions(), onward, strict=True):
                walk(after(state, action), chance, (last[0], number) if seat else (number, last[1]))

    def plans(seat):
        """The empty sequence has the weight 1, and each other one shares its weight among those that extend it."""
        matrix = np.eye(len(rules[seat]) + 1, 1) @ np.eye(1, len(numbers[seat]))
        for row, (before, onward) in enumerate(rules[seat].values(), 1):
            matrix[row, before], matrix[row, onward] = -1, 1
        return matrix

    walk(game.start(chance="manual"), 1, (0, 0))
    first, second = plans(0), plans(1)
    table = np.array([[payoffs[mine, theirs] for mine in numbers[0].values()] for theirs in numbers[1].values()])
    # The unknowns are the first seat's plan, then what it is sure of at each of the other's information sets.
    return -linprog(
        -np.eye(1, first.shape[1] + len(second), first.shape[1]),
        A_ub=np.hstack([-table, second.T]),
        b_ub=np.zeros(len(table)),
        A_eq=np.hstack([first, np.zeros((len(first), len(second)))]),
        b_eq=np.eye(1, len(first)),
        bounds=[(0, None)] * first.shape[1] + [(None, None)] * len(second),
    ).fun


def agrees(mean, sd, games, outside, error):
    """Whether a sample lies within four combined standard errors of another."""
    return abs(mean - outside) < 4 * hypot(sd / sqrt(games), error)


def share_agrees(hits, games, outside, error):
    return agrees(hits / games, sqrt(outside * (1 - outside)), games, outside, error)


def test_tic_tac_toe_counts():
    found = count(rulekit.load("tic_tac_toe"), 9)
    assert found["sequences"] == [1, 9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]
    assert found["positions"] == [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]
    assert (sum(found["finished"]), sum(found["sequences"]), sum(found["positions"])) == (255_168, 549_946, 5478)


def test_tic_tac_toe_games_by_result():
    graph = explore(rulekit.load("tic_tac_toe")._rules)

    @cache
    def games(position, winners):
        steps = range(graph.starts[position], graph.starts[position + 1])
        onward = (games(int(graph.targets[step]), int(graph.effect_rows[graph.effects[step], 1])) for step in steps)
        return sum(onward, Counter()) if steps else Counter([winners])

    assert games(0, 0) == {0b01: 131_184, 0b10: 77_904, 0: 46_080}
    assert (graph.sizes == 0).sum() == 958


def test_tic_tac_toe_at_random():
    plies = {f"won_on_{ply}": f"len(winners) == 1 and turn_count == {ply}" for ply in range(5, 10)}
    found = solve(rulekit.load("tic_tac_toe", params={"metrics": plies}))
    assert [seat["win"] for seat in found["seats"]] == exactly([737 / 1260, 363 / 1260])
    assert found["outcomes"]["no_winner"] == exactly(160 / 1260)
    assert [1260 * found["metrics"][f"won_on_{ply}"] for ply in range(5, 10)] == exactly([120, 111, 333, 252, 284])
    assert found["turns"] == exactly(3203 / 420)


def test_connect_four_counts():
    found = count(rulekit.load("connect_four"), 8)
    assert found["sequences"] == [1, 7, 49, 343, 2401, 16807, 117649, 823536, 5673234]
    assert found["positions"] == [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275]


def test_connect_four_at_random():
    games = 100_000
    found = rulekit.simulate("connect_four", games, seed=1, jobs=1)
    plies = found["metrics"]["actions"]
    assert agrees(plies["mean"], plies["sd"], games, 21.33, 0.02)
    assert share_agrees(found["seats"][0]["wins"], games, 0.5575, 0.0016)
    assert share_agrees(found["outcomes"]["no_winner"], games, 0.0025, 0.0002)


@pytest.mark.parametrize(
    ("target", "best", "at_random"), [(10, 0.7094243226, 0.5483717614), (20, 0.6155585498, 0.5308147893)]
)
def test_short_pig(target, best, at_random):
    game = rulekit.load("pig", params={"target": target})
    assert solve(game, optimal=True)["seats"][0]["win"] == to_places(best, 10)
    assert solve(game)["seats"][0]["win"] == to_places(at_random, 10)


def test_pig_with_both_holding_at_20():
    assert solve(rulekit.load("pig"), "hold_at_20")["seats"][0]["win"] == to_places(0.5346983262, 10)


def chutes(changes=None):
    return rulekit.load("chutes_and_ladders", players=1, params=changes, backend="interpreter")


def test_chutes_and_ladders_alone():
    above = 225837582538403273407117496273279920181931269186581786048583
    below = 5757472998140039232950575874628786131130999406013041613400
    assert solve(chutes())["turns"] == exactly(above / below)
    # A turn is two steps: the choice to roll, and the die.
    assert [bool(games) for games in count(chutes(), 14)["finished"]].index(True) == 2 * 7
    graph = explore(chutes()._rules)
    assert ((graph.players == 1) | (graph.sizes == 0)).sum() == 82


def test_chutes_and_ladders_on_other_boards():
    assert solve(chutes({"boards.road.spaces.79.ladder": "road_81"}))["turns"] == to_places(41.948742, 6)
    moved = {"boards.road.spaces.47.chute": "none", "boards.road.spaces.48.chute": "road_26"}
    assert solve(chutes(moved))["turns"] == to_places(39.598366, 6)


def test_chutes_and_ladders_for_two():
    found = solve(rulekit.load("chutes_and_ladders", players=2))
    assert found["seats"][0]["win"] == to_places(0.5079115939, 10)
    assert found["turns"] == to_places(52.154002, 6)


def test_kuhn_poker():
    game = rulekit.load("kuhn_poker", backend="interpreter")
    assert census(game) == ({"chance": 4, "choice": 24, "end": 30}, [6, 6])
    assert [seat["payoff"] for seat in solve(game)["seats"]] == exactly([1 / 8, -1 / 8])
    assert value_under_best_play(game) == to_places(-1 / 18, 9)


@pytest.mark.parametrize(("open_bids", "sets"), [(True, 322), (False, 162)])
def test_goofspiel_information_sets(open_bids, sets):
    game = rulekit.load("goofspiel", params={"descending": True, "open_bids": open_bids}, backend="interpreter")
    assert census(game) == ({"choice": 501, "end": 576}, [sets // 2] * 2)
    assert value_under_best_play(game) == to_places(0, 9)


@pytest.mark.parametrize("descending", [False, True])
def test_goofspiel_at_random(descending):
    found = solve(rulekit.load("goofspiel", params={"descending": descending}, backend="interpreter"))
    assert [seat["win"] for seat in found["seats"]] == exactly([29 / 72] * 2)
    assert found["outcomes"]["shared"] == exactly(7 / 36)


def test_crazy_eights_at_random():
    games = 100_000
    found = rulekit.simulate("crazy_eights", games, seed=1, jobs=1)
    actions = found["metrics"]["actions"]
    assert agrees(actions["mean"], actions["sd"], games, 85.96, 0.04)
    assert share_agrees(found["seats"][0]["wins"], games, 0.0685, 0.0008)
    assert share_agrees(found["seats"][1]["wins"], games, 0.0675, 0.0008)
    assert share_agrees(found["outcomes"]["no_winner"], games, 0.8640, 0.0011)


def first_rolls(marked):
    """For each roll of Can't Stop with markers in these columns: how many of 1,296 it stands for, and the actions."""
    setup = "\n  ".join(["|", "pass", *(f"marker[column_{total}] = 1" for total in marked)])
    start = rulekit.load("cant_stop", params={"setup": setup}, backend="interpreter").start(chance="manual")
    for roll, chance in start.chances():
        state = after(start, roll)
        yield round(1296 * chance), [str(action) for action in state.actions()] if state.player == 0 else []


@pytest.mark.parametrize(
    ("marked", "safe"), [((2, 3, 12), 568), ((2, 3, 4), 676), ((2, 7, 12), 1012), ((2, 7, 8), 1154), ((6, 7, 8), 1192)]
)
def test_cant_stop_busts(marked, safe):
    assert sum(rolls for rolls, actions in first_rolls(marked) if actions) == safe


def test_cant_stop_columns():
    found = Counter()
    for rolls, actions in first_rolls(()):
        found.update(dict.fromkeys(actions, rolls))
    rising = [171, 302, 461, 580, 727]
    assert [found[f"climb column_{total}"] for total in range(2, 13)] == [*rising, 834, *reversed(rising)]
