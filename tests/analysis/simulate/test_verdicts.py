"""Runs on which a report once gave a confident wrong answer."""

import csv
import io
import json
from collections import Counter
from itertools import permutations
from math import factorial

import pytest
from pages import finished, text_of
from support import game_from

import rulekit
from rulekit.analysis.compare.comparison import Comparison
from rulekit.analysis.simulate.simulation import Run
from rulekit.bots.seating import bots_by_seat
from rulekit.report.simulation import simulation_page

HARE_AND_TORTOISE = """
    dice: {coin: 1..2}
    state: {game: {fate: 1..2}}
    limits: {turns: 40}
    setup: fate = roll(coin)
    turn: |
      if fate == 1 and turn_count == 10: win(p1)
      if fate == 2 and turn_count >= 30 and random(1..10) == 1: win(p2)
"""
ALL_WIN = """
    turn: win(players)
    end:
      payoff: {value: 1 if me in winners else 0, min: 0, max: 1}
"""
PAY = """
    dice: {d: 1..1000}
    state: {Player: {gold: 0..1000}}
    turn: me.gold = %s
    end: {when: true}
    metrics:
      gold: sum(p.gold for p in players)
"""
# Whoever sits after the bot `kind` wins, so a seat's rate depends on the order round the table.
KINGMAKER = """
    players: 3
    flow: |
      for p in players:
        as p:
          choose:
            give: win(players[p.seat % 3])
            keep: pass
            grab: win(p)
    strategies:
      kind: {give: 1}
      idle: {keep: 1}
      greedy: {grab: 1}
"""
FACTIONS = """
    kinds: {Faction: [ant, bee]}
    state: {Player: {faction: Faction}}
    setup: |
      for p in players:
        p.faction = random(Faction)
    turn: end game
    end: {rank: me.faction == bee}
"""


def test_unfinished_games_leave_the_seats_open():
    text = text_of(simulation_page(finished(game_from(HARE_AND_TORTOISE), 2000), "again"))
    assert "cannot tell whether the seats are even" in text and "has an advantage" not in text


def test_a_team_gets_its_own_rate(command):
    done = command("simulate", "g.yaml", "-n", 50, "--backend", "interpreter", "--html", "p.html", rules=ALL_WIN)
    assert "The team wins 100.00% of games" in done.out and " 0.00%" not in done.out
    with open("p.html", encoding="utf-8") as page:
        assert "The team wins 100.0% of games." in text_of(page.read())


def test_a_game_of_draws_is_no_team():
    assert rulekit.simulate(game_from("turn: end game\nend: {rank: 0}"), 5)["team"] is None


@pytest.mark.parametrize("games", [1000, 10_000])
def test_a_lottery_is_not_told_from_a_wage_with_the_same_mean(games):
    wage, lottery = (game_from(PAY % pay, "native") for pay in ("1", "1000 if roll(d) == 1 else 0"))
    verdicts = []
    for seed in range(200):
        comparison = Comparison([Run(game, games, seed, jobs=1) for game in (wage, lottery)], "ab")
        for _ in comparison.play():
            pass
        verdicts += [one["verdict"] for one in comparison.document()["differences"] if one["metric"] == "gold"]
    assert len(verdicts) == 200 and verdicts.count("changed") <= 10


@pytest.mark.parametrize("players", range(1, 7))
def test_rotation_plays_every_order_in_blocks(players):
    seatings = [bots_by_seat(players, game) for game in range(factorial(players))]
    assert seatings[0] == tuple(range(players)) and sorted(seatings) == sorted(permutations(range(players)))
    for first in range(0, len(seatings), players):
        assert all(len(set(seat)) == players for seat in zip(*seatings[first : first + players], strict=True))


def test_a_few_blocks_stir_a_large_table():
    last = Counter(bots_by_seat(12, 12 * block)[-1] for block in range(2200))
    assert len(last) == 11 and min(last.values()) > 140


def test_the_order_in_which_bots_are_named_changes_no_rate(backend):
    game = game_from(KINGMAKER, backend)
    runs = [rulekit.simulate(game, 6, 1, bots=bots, rotate=True) for bots in permutations(("kind", "idle", "greedy"))]
    assert len({json.dumps([run["seats"], sorted(run["by_bot"], key=lambda one: one["bot"])]) for run in runs}) == 1


def test_players_are_grouped_by_a_value(command, backend):
    words = "simulate", "g.yaml", "-n", 2000, "--seed", 1, "--backend", backend, "--by", "me.faction"
    found = command(*words, "--json", "--csv", "rows.csv", rules=FACTIONS).json
    assert [group["name"] for group in found["groups"]] == ["ant", "bee"] and "p1.by" not in found["metrics"]
    for group, exact in zip(found["groups"], (0.25, 0.75), strict=True):
        assert group["share"]["low"] < exact < group["share"]["high"] < exact + 0.04
    with open("rows.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(io.StringIO(file.read())))
    assert sum(row[seat] == "ant" for row in rows for seat in ("p1.by", "p2.by")) == found["groups"][0]["players"]


@pytest.mark.parametrize(("by", "said"), [("me.factoin", "Did you mean `faction`?"), ("", "a value is missing")])
def test_a_slip_in_by_is_wrong_usage(command, by, said):
    done = command("simulate", "g.yaml", "--by", by, rules=FACTIONS)
    assert done.status == 2 and said in done.err


def test_a_run_says_what_its_play_can_show(command):
    said = [
        command("simulate", "pig", "-n", 5, "--backend", "interpreter", "--bots", bots).out
        for bots in ("random", "hold_at_20")
    ]
    assert said[0].splitlines()[-1].startswith("Random play shows that the rules run, but not")
    assert said[1].splitlines()[-1].startswith("These figures hold for these bots")
