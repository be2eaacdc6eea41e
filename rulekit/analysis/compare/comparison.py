"""What differs between runs on the same seeds: paired differences, their intervals, and which can be trusted."""

from collections.abc import Generator, Sequence
from contextlib import closing
from math import ceil, erfc, sqrt
from statistics import NormalDist
from typing import Any

from rulekit.analysis.compare.pairing import Kind, Paired, Rows, add_pairs, in_step, measures
from rulekit.analysis.compare.rare import jackpot_of, reaches
from rulekit.analysis.results import FORMAT
from rulekit.analysis.simulate.simulation import Run
from rulekit.analysis.statistics import Z, deviation, student
from rulekit.engine.access import rules_of

# The chance that a comparison calls anything changed which is not.
RISK = 0.05
# A difference is too small to matter below this: for a share, and for a metric in standard deviations.
SMALL_SHARE, SMALL_SPREAD = 0.02, 0.05
# The games that are asked for settle a question four times in five.
_POWER, _POWER_BOTH_SIDES = NormalDist().inv_cdf(0.8), NormalDist().inv_cdf(0.9)


class Comparison:
    """Each later run against the first. The runs must have the same seed and the same number of games."""

    def __init__(self, runs: Sequence[Run], labels: Sequence[str], over: str | None = None) -> None:
        self.runs, self.labels, self.over = list(runs), list(labels), over
        self.played, self._sums = 0, dict[tuple[int, str], Paired]()

    def play(self) -> Generator[list[Rows], None, None]:
        """Plays the games, and gives each run's rows for one stretch of games after another."""
        with closing(in_step(self.runs)) as stretches:
            for rows in stretches:
                # Both are replaced at once, so that Ctrl-C cannot leave a stretch half counted.
                self._sums, self.played = (
                    add_pairs(self._sums, self.runs, rows, self.played),
                    self.played + len(rows[0]),
                )
                yield rows

    def document(self) -> dict[str, Any]:
        """As `compare --json` prints it."""
        known = [measures(run) for run in self.runs]
        sums = {key: paired for key, paired in self._sums.items() if not _idle(key[1], paired)}
        jackpots = [jackpot_of(rules_of(run.game)) for run in self.runs]
        differences = [
            {"run": run, "metric": name, **difference(known[0][name][0], paired, max(jackpots[0], jackpots[run]))}
            for (run, name), paired in sums.items()
        ]
        _judge(differences, list(sums.values()))
        unmatched = [
            {"run": run, "metric": name, "only_in": side}
            for run in range(1, len(known))
            for side, opposite in ((0, run), (run, 0))
            for name in known[side]
            if name not in known[opposite]
        ]
        return {
            "format": FORMAT,
            "labels": self.labels,
            "over": self.over,
            "seed": self.runs[0].seed,
            "games": self.played,
            "runs": [run.document() for run in self.runs],
            "differences": differences,
            "unmatched": unmatched,
        }


def _idle(name: str, paired: Paired) -> bool:
    """Whether this is an outcome that no game had, or that all had."""
    return name.startswith("outcomes.") and paired.first == paired.other and paired.first in (0, paired.count)


def difference(kind: Kind, paired: Paired, jackpot: int = 0) -> dict[str, Any]:
    """The mean difference with its 95% interval: Bonett and Price's for a share, and else Student's, or wider."""
    count, total = paired.count, paired.other - paired.first
    found: dict[str, Any] = {"kind": kind, **dict.fromkeys(("first", "other", "value", "low", "high"))}
    if count:
        found |= {"first": paired.first / count, "other": paired.other / count, "value": total / count}
    if kind == "share":
        # One more game is counted on each side, which keeps the interval honest when few games differ.
        centre = total / (count + 2)
        half = Z * sqrt(((paired.squares + 2) / (count + 2) - centre**2) / (count + 2))
        found |= {"low": max(centre - half, -1.0), "high": min(centre + half, 1.0)}
    elif count > 1:
        half = student(count - 1) * deviation(count, total, paired.squares) / sqrt(count)
        down, up = reaches(paired, half, jackpot)
        found |= {"low": total / count - down, "high": total / count + up}
    return found


def _p_value(paired: Paired) -> float:
    """How often so large a sum comes about if each difference could as well have the other sign.

    For a share this is McNemar's test. Unlike a t-test, it is not fooled by a few games that differ alike.
    """
    return erfc(abs(paired.other - paired.first) / sqrt(2 * paired.squares))


def _judge(differences: list[dict[str, Any]], sums: list[Paired]) -> None:
    """Adds the verdicts, with Holm's correction over all differences. One that is 0 in every game is no test."""
    tests = sorted((_p_value(paired), place) for place, paired in enumerate(sums) if paired.squares)
    passed = set()
    for rank, (chance, place) in enumerate(tests):
        if chance > RISK / (len(tests) - rank):
            break
        passed.add(place)
    bar = NormalDist().inv_cdf(1 - RISK / 2 / max(len(tests), 1))
    for place, (found, paired) in enumerate(zip(differences, sums, strict=True)):
        low, high, small = found["low"], found["high"], _small(found["kind"], paired)
        leans = low is not None and (low > 0 or high < 0)
        if place in passed and leans:
            verdict = "changed"
        elif paired.count and not paired.squares:
            verdict = "identical"
        elif low is not None and not leans and max(-low, high) <= small:
            verdict = "unchanged"
        else:
            verdict = "unclear"
        needed = _games_needed(paired, 0 if leans else small, bar) if verdict == "unclear" else None
        found |= {"significant": verdict == "changed", "verdict": verdict, "games_needed": needed}


def _small(kind: Kind, paired: Paired) -> float:
    if kind == "share":
        return SMALL_SHARE
    sides = (paired.first, paired.first_squares), (paired.other, paired.other_squares)
    return SMALL_SPREAD * max(deviation(paired.count, *side) for side in sides)


def _games_needed(paired: Paired, small: float, bar: float) -> int | None:
    """About how many games in all would show this difference to be real, or else to be small, if it stays as it is."""
    if paired.count < 2:
        return None
    size, spread = abs(paired.other - paired.first) / paired.count, sqrt(paired.squares / paired.count)
    ways = [(bar + _POWER) / size] if size else []
    ways += [(Z + _POWER) / (small - size)] if size < small else []
    if not ways:
        return None
    # While the interval includes 0, the size may be luck, and the games must also do for a true difference of 0.
    least = (Z + _POWER_BOTH_SIDES) / small if small else 0
    games = max(ceil((max(min(ways), least) * spread) ** 2), 2 * paired.count)
    unit: int = 10 ** max(len(str(games)) - 2, 0)
    return -(-games // unit) * unit
