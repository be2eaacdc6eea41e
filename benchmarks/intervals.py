"""How often 95% intervals cover exact values, and how often a change that does not affect play is called significant.

Usage: python benchmarks/intervals.py [SEEDS]
"""

import sys
from typing import Any

import rulekit
from rulekit.analysis.compare.comparison import Comparison
from rulekit.analysis.simulate.simulation import Run
from rulekit.analysis.solve import solve

SIZES = (100, 1000)


def compare(games: list[rulekit.Game], count: int, seed: int) -> dict[str, Any]:
    comparison = Comparison([Run(game, count, seed, jobs=1) for game in games], ["first", "other"])
    for _ in comparison.play():
        pass
    return comparison.document()


def exact(game: rulekit.Game) -> dict[str, float]:
    solved = solve(game)
    return {"win_rate.p1": solved["seats"][0]["win"], **solved["metrics"]}


def coverage(seeds: int) -> None:
    games = [rulekit.load("pig", 2, {"target": target}) for target in (20, 22)]
    first, other = map(exact, games)
    for size in SIZES:
        values, differences = dict.fromkeys(first, 0), dict.fromkeys(first, 0)
        for seed in range(seeds):
            document = compare(games, size, seed)
            run = document["runs"][0]
            for name, found in {"win_rate.p1": run["seats"][0]["win_rate"], **run["metrics"]}.items():
                values[name] += found["low"] <= first[name] <= found["high"]
            for found in document["differences"]:
                if (name := found["metric"]) in first:
                    differences[name] += found["low"] <= other[name] - first[name] <= found["high"]
        for name in first:
            shares = f"value {values[name] / seeds:.1%}, difference {differences[name] / seeds:.1%}"
            print(f"pig to 20 and to 22, {size:,} games, {name}: covered: {shares}")


def false_alarms(seeds: int) -> None:
    for name, params in (("pig", {"target": 20}), ("hugo", {})):
        # One roll that nothing uses gives other games from the same seed, with the same odds.
        setup = "let unused = roll(die)" if name == "pig" else "|\n  let unused = roll(die)\n  base()"
        games = [rulekit.load(name, params=params), rulekit.load(name, params={**params, "setup": setup})]
        for size in SIZES:
            runs = [compare(games, size, seed)["differences"] for seed in range(seeds)]
            assert all(any(found["verdict"] != "identical" for found in run) for run in runs)
            alarms = sum(any(found["significant"] for found in run) for run in runs)
            plain = sum(any(not found["low"] <= 0 <= found["high"] for found in run) for run in runs)
            print(f"{name}, idle roll, {size:,} games: alarms {alarms / seeds:.1%}, uncorrected {plain / seeds:.1%}")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    coverage(count)
    false_alarms(count)
