"""Paired differences: their sums, their intervals, and what is called a change."""

import csv
import io
from statistics import fmean, stdev

import numpy as np
import pytest
from scipy import stats
from support import game_from

from rulekit.analysis.compare.changes import sentences_of
from rulekit.analysis.compare.comparison import Comparison, difference
from rulekit.analysis.compare.paired_rows import PairedRowWriter
from rulekit.analysis.compare.pairing import Paired
from rulekit.analysis.simulate.simulation import Run
from rulekit.analysis.solve import solve

RACE = """
    players: {min: 2, max: 3, default: 2}
    params: {target: 8, idle_roll: false, fragile: false}
    dice: {die: 1..4}
    state: {Player: {score: 0..20}}
    turn: |
      if idle_roll:
        let unused = roll(die)
      choose:
        walk: me.score += 1
        run:
          let pips = roll(die)
          if pips == 4:
            tally sprints
          if fragile and pips == 3 and me.score == 0:
            me.score -= 4
          me.score += pips
    end:
      when: me.score >= target
      rank: me.score
      payoff: {value: me.score, min: 0, max: 20}
    metrics:
      total: sum(p.score for p in players)
      overshoot: max(p.score for p in players) - target
    strategies:
      runner: {run: 1}
"""
VARIANTS = {"base": {}, "longer": {"target": 9}, "idle": {"idle_roll": True}}
SEEDS = 400


@pytest.fixture(scope="module")
def race():
    return {name: game_from(RACE, "native", **params) for name, params in VARIANTS.items()}


def compare(games, count, seed=1, jobs=1, **more):
    comparison = Comparison([Run(game, count, seed, jobs=jobs, **more) for game in games], "abcd"[: len(games)])
    for _ in comparison.play():
        pass
    return comparison.document()


def by_metric(document):
    return {found["metric"]: found for found in document["differences"]}


def exact(game):
    solved = solve(game)
    return {"win_rate.p1": solved["seats"][0]["win"], "payoff.p2": solved["seats"][1]["payoff"], **solved["metrics"]}


@pytest.mark.slow
def test_intervals_cover_the_exact_values_95_times_in_100(race):
    base, longer = exact(race["base"]), exact(race["longer"])
    covered = {(name, what): 0 for name in base for what in ("value", "difference")}
    for seed in range(SEEDS):
        document = compare([race["base"], race["longer"]], 300, seed)
        run, differences = document["runs"][0], by_metric(document)
        own = {"win_rate.p1": run["seats"][0]["win_rate"], "payoff.p2": run["seats"][1]["payoff"], **run["metrics"]}
        for name, value in base.items():
            covered[name, "value"] += own[name]["low"] <= value <= own[name]["high"]
            covered[name, "difference"] += differences[name]["low"] <= longer[name] - value <= differences[name]["high"]
    # With 400 seeds, a true 95% has a standard error of 1.1 points.
    assert all(0.915 <= count / SEEDS <= 0.985 for count in covered.values()), covered
    assert 0.935 <= fmean(covered.values()) / SEEDS <= 0.965


@pytest.mark.parametrize("games", [12, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_a_change_that_does_not_affect_play_is_seldom_called_significant(race, games):
    """An idle roll changes every game, but not the odds of anything."""
    documents = [compare([race["base"], race["idle"]], games, seed) for seed in range(SEEDS)]
    assert all(by_metric(document)["turns"]["verdict"] != "identical" for document in documents)
    alarms = sum(any(found["significant"] for found in document["differences"]) for document in documents)
    assert alarms / SEEDS <= 0.06


def test_a_real_change_is_found_and_the_same_rules_are_identical(race):
    document = compare([race["base"], race["longer"], race["base"]], 2000)
    longer, same = sentences_of(document)
    assert any(sentence.startswith("`turns` rises from") for sentence in longer)
    assert same == ["Nothing changes: all that both measure is the same in every game (2,000 played)."]
    assert {found["verdict"] for found in document["differences"] if found["run"] == 2} == {"identical"}


def test_the_games_that_are_asked_for_mostly_settle_it(race):
    settled = []
    for seed in range(40):
        for name, found in by_metric(compare([race["base"], race["idle"]], 200, seed)).items():
            if name == "turns" and found["verdict"] == "unclear" and found["low"] < 0 < found["high"]:
                again = by_metric(compare([race["base"], race["idle"]], found["games_needed"], seed))
                settled.append(again[name]["verdict"] != "unclear")
    assert len(settled) > 30 and fmean(settled) > 0.7


def test_differences_match_the_rows_whatever_the_jobs(race):
    games, file = [race["base"], race["longer"]], io.StringIO()
    comparison = Comparison([Run(game, 3000, 1, jobs=3) for game in games], ["=a", "b"])
    writer = PairedRowWriter(comparison.runs, comparison.labels, file)
    for rows in comparison.play():
        writer.add(rows)
    rows = list(csv.DictReader(io.StringIO(file.getvalue())))
    assert [(row["run"], row["index"]) for row in rows[:3]] == [("'=a", "0"), ("b", "0"), ("'=a", "1")]
    document = comparison.document()
    test = stats.ttest_rel(*([int(row["total"]) for row in rows[side::2]] for side in (1, 0)))
    found = by_metric(document)["total"]
    assert (found["low"], found["high"]) == pytest.approx(tuple(test.confidence_interval()))
    assert document["differences"] == compare(games, 3000)["differences"]


def test_rotated_bots_are_compared_as_the_runs_count_them():
    games = [game_from(RACE, players=3, target=target) for target in (4, 8)]
    document = compare(games, 200, bots="runner,random,random", rotate=True)
    for side, run in zip(("first", "other"), document["runs"], strict=True):
        for place, bot in enumerate(run["by_bot"], 1):
            assert by_metric(document)[f"win_rate.bot{place}"][side] == pytest.approx(bot["win_rate"]["value"])
            assert by_metric(document)[f"payoff.bot{place}"][side] == pytest.approx(bot["payoff"]["mean"])


def test_what_only_one_side_has_is_listed_and_not_compared():
    document = compare([game_from(RACE), game_from(RACE.replace("sprints", "dashes"), players=3)], 20)
    alone = {(found["metric"], found["only_in"]) for found in document["unmatched"]}
    assert alone == {("sprints", 0), ("dashes", 1), ("win_rate.p3", 1), ("payoff.p3", 1)}
    assert not {name for name, _ in alone} & by_metric(document).keys()
    assert "Only `a` has `sprints`." in sentences_of(document)[0]


def test_games_with_a_fault_count_as_an_outcome_and_not_as_zeros():
    found = by_metric(compare([game_from(RACE), game_from(RACE, fragile=True)], 300))
    assert found["outcomes.error"]["verdict"] == "changed" and found["turns"]["verdict"] == "identical"


def test_one_game_gives_no_interval_and_no_verdict():
    document = compare([game_from(RACE), game_from(RACE, target=12)], 1)
    assert (by_metric(document)["turns"]["low"], by_metric(document)["turns"]["verdict"]) == (None, "unclear")
    assert sentences_of(document)[0][0] == "Nothing is shown to change."


def test_sums_of_the_largest_numbers_do_not_overflow():
    first = np.array([-(2**31), 2**31 - 1] * 50, np.int64)
    found = difference("metric", Paired().plus(first, first[::-1]))
    assert found["high"] == pytest.approx(stats.t.ppf(0.975, 99) * stdev((first[::-1] - first).tolist()) / 10)
