"""Picks by lot: fair, the same in every way of playing, and with few conditions tested."""

from collections import Counter
from itertools import permutations

import pytest
from corpus.agreement import Comparison
from scipy.stats import chisquare
from support import game_from

import rulekit
from rulekit.backends import random
from rulekit.backends.machine import ERROR, row_of
from rulekit.backends.native import Native
from rulekit.backends.native.emit.module import Build
from rulekit.bots.lineup import Lineup
from rulekit.compiler.link import steps
from rulekit.ir import lots

pytestmark = pytest.mark.usefixtures("quick_builds")

# Some turns have no option, some a single one, and most have many.
RULES = """
    players: 2
    dice: {die: 1..6}
    state: {game: {n: int, top: 0..40}}
    functions:
      halves(m int) -> int: 0 if m < 2 else 1 + halves(m / 2)
    turn: |
      top = [0, 1, 2, 20, 40, 40][roll(die) - 1]
      choose:
        bid(k in 1..40) where halves(k * 1000) != 12 and k <= top: n += k
        wait where top == 20: n += 100
      else: n += 1000
    end: {when: turn_count == 12}
    metrics: {total: n}
"""
# With two arguments, the candidates must be listed.
LISTED = (
    RULES.replace("k in 1..40)", "j in 0..3, i in 1..10)")
    .replace("halves(k * 1000) != 12 and k <= top", "10 * j + i <= top and sum(halves(i * r) for r in 990..999) != 100")
    .replace("n += k", "n += i * j")
)
WAYS = {"draws": RULES, "lots": LISTED}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_playing_gives_the_same_games(way):
    game = game_from(WAYS[way], "native")
    rules = game._rules
    (drawn,) = rules.backend.by_lot.values()
    assert len(drawn) == (41 if way == "draws" else 0)
    Comparison(rules).play(20)
    stepped = [row_of(rules.program, list(Lineup(rules).steps(1, index))[-1]._machine) for index in range(5)]
    assert list(rules.backend.play_random(1, 0, 5, rows=True).rows) == [n for row in stepped for n in row]
    mixed = [rulekit.simulate(one, 20, 1, bots="random,casual") for one in (game, game_from(WAYS[way]))]
    assert mixed[0]["metrics"] == mixed[1]["metrics"]


@pytest.mark.parametrize("options", [[0, 1], range(7), range(0, 4096, 64), [3, 4, 5, 900, 901, 70_000]], ids=len)
def test_each_option_is_as_likely_as_any_other(options):
    streams = random.streams(5, 0, 1)
    picks = Counter(random.pick(streams, 1, options, range(0)) for _ in range(6_000))
    assert len(picks) == len(options) and chisquare(list(picks.values())).pvalue > 0.01


def test_draws_give_each_order_as_often_as_any_other():
    streams = random.streams(5, 0, 1)
    orders = Counter(tuple(lots.shuffled(random.below(streams, 1, 2**61), range(3, 7))) for _ in range(6_000))
    assert set(orders) == set(permutations(range(3, 7))) and chisquare(list(orders.values())).pvalue > 0.01


def work(text):
    native = Native(game_from(text)._rules.program, Build(checked=True))
    totals = native.play_random(1, 0, 50, rows=True)
    assert native.claims()[1] == []
    native.play_random(1, 0, 50)
    return native.claims()[0], totals


@pytest.mark.parametrize("way", WAYS)
def test_most_conditions_are_not_tested(way, monkeypatch):
    by_lot, _ = work(WAYS[way])
    monkeypatch.setattr(steps, "_COSTLY", float("nan"))
    assert by_lot < 0.7 * work(WAYS[way])[0]


def test_waiting_saves_tests_and_changes_no_game(monkeypatch, tmp_path):
    waiting = work(LISTED)
    monkeypatch.setattr(lots, "_MOST_WAITING", 0)
    monkeypatch.setenv("RULEKIT_CACHE", str(tmp_path))
    at_once = work(LISTED)
    assert waiting[1] == at_once[1] and waiting[0] < 0.9 * at_once[0]


def test_a_fault_in_a_condition_is_met_alike_on_both_back_ends_and_is_worded():
    game = game_from(RULES.replace("halves(k * 1000)", "halves(1000 / (k - 7))"), "native")
    batches = [backend.play_random(1, 0, 30, rows=True) for backend in (game._rules.backend, game._rules.interpreter)]
    assert batches[0] == batches[1] and batches[0].outcomes[ERROR] > 20
    assert "E602" in str(rulekit.simulate(game, 30, 1))
