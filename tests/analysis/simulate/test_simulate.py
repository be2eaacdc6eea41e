"""The statistics of a run, by seat and by bot, and its CSV."""

import csv
import io
import json
import subprocess
import sys
import tracemalloc
from collections import Counter
from functools import cache
from statistics import fmean, stdev

import pytest
from in_process import called
from support import game_from, rules_text

import rulekit
from rulekit.analysis.simulate import simulation
from rulekit.analysis.simulate.rows import RowWriter, safe_cell
from rulekit.analysis.simulate.simulation import Run
from rulekit.analysis.workers import processes

# The seats are alike, and a game can end in each of the five ways.
LOTTERY = """
    name: Lottery
    players: 3
    limits: {turns: 6}
    params: {faulty: {default: false}}
    dice: {die: 1..6}
    state:
      game: {fate: 0..6}
      Player: {score: 0..9}
    setup: fate = roll(die)
    turn: |
      choose add(n in 0..2)
      me.score = roll(die) + n
      if faulty and fate == 3 and n == 0:
        me.score += 9
    end:
      when: turn_count == 3 and fate != 1
      eligible: fate != 2
      rank: me.score
      payoff: {value: me.score - 5, min: -5, max: 4}
    metrics:
      index: -fate
    strategies:
      greedy: {add: n}
"""


@cache
def lottery(backend="native", faulty=False):
    return game_from(LOTTERY, backend, faulty=faulty)


def outside_run(document):
    return {key: value for key, value in document.items() if key != "run"}


def test_p13_ties_and_cut_off_games_are_counted_apart_and_no_seat_looks_weak():
    found = rulekit.simulate(lottery(), 60_000, 1)
    outcomes, seats = found["outcomes"], found["seats"]
    assert sum(outcomes.values()) == found["games"] == 60_000
    assert outcomes["unfinished"] == pytest.approx(10_000, rel=0.05)
    assert outcomes["no_winner"] == pytest.approx(10_000, rel=0.05)
    assert sum(seat["wins"] for seat in seats) == outcomes["won"]
    assert 2 * outcomes["shared"] <= sum(seat["shared"] for seat in seats) <= 3 * outcomes["shared"] > 0
    assert max(seat["win_rate"]["low"] for seat in seats) < min(seat["win_rate"]["high"] for seat in seats)


@pytest.mark.parametrize("bots", ["random", "greedy,casual,random"])
def test_the_number_of_threads_changes_nothing(bots):
    runs = [rulekit.simulate(lottery(faulty=True), 20_001, 3, bots=bots, rotate=True, jobs=jobs) for jobs in (1, 5)]
    assert [one["run"]["jobs"] for one in runs] == [1, 5]
    assert outside_run(runs[0]) == outside_run(runs[1])


@pytest.mark.parametrize("lost", [False, True])
def test_the_interpreter_plays_in_processes_and_survives_losing_them(monkeypatch, capsys, lost):
    monkeypatch.setattr(simulation, "_START_SECONDS", 1e-6)
    monkeypatch.setattr(simulation, "_TRIAL_SECONDS", 0)
    started, start = [], processes._start

    def watched():
        started.append(start())
        if lost:
            started[-1].kill()
        return started[-1]

    monkeypatch.setattr(processes, "_start", watched)
    settings = {"games": 500, "seed": 3, "bots": "greedy,casual,random", "rotate": True, "jobs": 2}
    found = rulekit.simulate(lottery("interpreter", True), **settings)
    assert found["run"]["jobs"] == len(started) == 2
    assert all(process.returncode is not None for process in started)
    assert ("worker process was lost" in capsys.readouterr().err) == lost
    assert outside_run(found) == outside_run(rulekit.simulate(lottery("native", True), **settings))


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        "import rulekit.analysis.simulate.simulation as simulation, rulekit\n"
        "simulation._START_SECONDS, simulation._TRIAL_SECONDS = 1e-6, 0\n"
        "print('started')\n"
        "print(rulekit.simulate(rulekit.load('pig', backend='interpreter'), 50, jobs=2)['run']['jobs'])\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("started\n2\n", "")


def test_rotating_credits_the_bot_and_evens_out_the_seats():
    found = rulekit.simulate(lottery(), 30_000, 1, bots="random,greedy,random", rotate=True)
    one, greedy, other = found["by_bot"]
    assert [bot["bot"] for bot in found["by_bot"]] == found["bots"]
    assert greedy["win_rate"]["low"] > 1.5 * max(one["win_rate"]["high"], other["win_rate"]["high"])
    rates = [seat["win_rate"] for seat in found["seats"]]
    assert max(rate["low"] for rate in rates) < min(rate["high"] for rate in rates)
    assert "by_bot" not in rulekit.simulate(lottery(), 10, 1)


def test_the_csv_holds_the_games_of_the_statistics(tmp_path):
    (tmp_path / "g.yaml").write_text(rules_text(LOTTERY))
    options = "-n 3001 --seed 2 --set faulty=true --bots greedy,casual,random --rotate --json --csv out.csv"
    done = called("simulate", "g.yaml", *options.split(), cwd=tmp_path)
    found, text = json.loads(done.stdout), (tmp_path / "out.csv").read_text()
    rows = list(csv.DictReader(io.StringIO(text)))
    assert text.partition("\n")[0] == (
        "index,outcome,winners,p1.bot,p2.bot,p3.bot,turns,actions,decisions,metrics.index,p1.payoff,p2.payoff,p3.payoff"
    )
    assert [int(row["index"]) for row in rows] == list(range(3001))
    assert Counter(row["outcome"] for row in rows) == found["outcomes"]
    sound, faulty = ([row for row in rows if (row["outcome"] == "error") == wanted] for wanted in (False, True))
    assert {row["turns"] for row in faulty} == {""}
    assert fmean(int(row["metrics.index"]) for row in sound) == pytest.approx(found["metrics"]["index"]["mean"])
    for bot in found["by_bot"]:
        seated = [(row, seat) for row in sound for seat in ("p1", "p2", "p3") if row[f"{seat}.bot"] == bot["bot"]]
        won = Counter(row["outcome"] for row, seat in seated if seat in row["winners"].split())
        payoffs = [int(row[f"{seat}.payoff"]) for row, seat in seated]
        assert (bot["wins"], bot["shared"]) == (won["won"], won["shared"])
        assert (bot["payoff"]["mean"], bot["payoff"]["sd"]) == pytest.approx((fmean(payoffs), stdev(payoffs)))

    # The command that it offers plays the faulty game, with the bots where they sat.
    first = faulty[0]
    assert (done.returncode, found["first_error"]["index"]) == (1, int(first["index"]))
    assert f"--bots {first['p1.bot']},{first['p2.bot']},{first['p3.bot']} --seed 2" in done.stderr
    again = called(*done.stderr.split("To see it: rulekit ")[1].split(), cwd=tmp_path)
    assert again.returncode == 1
    assert found["first_error"]["code"] in again.stderr


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r=1"])
def test_text_in_the_csv_is_no_formula(text):
    def bot(decision):
        return decision.actions[0]

    bot.__name__ = text
    run, file = Run(lottery("interpreter"), 1, 1, bot, rotate=True), io.StringIO()
    RowWriter(run.lineup, file).add(next(run.play(rows=True)))
    cell = list(csv.reader(io.StringIO(file.getvalue())))[1][3]
    assert cell == safe_cell(text)
    assert cell[0] in "'\ufffd"


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        for _ in Run(lottery(), games, 1, jobs=1).play(rows=True):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(3_000_000) < 10_000_000  # their rows would take 108 MB


def test_sums_do_not_overflow():
    game = game_from(LOTTERY.replace("-fate", "2147483647 - fate % 2"), "native")
    found = rulekit.simulate(game, 3_000_000, 1)["metrics"]["index"]
    assert found["mean"] - 2147483646 == pytest.approx(0.5, abs=0.01)
    assert found["sd"] == pytest.approx(0.5, abs=0.01)
