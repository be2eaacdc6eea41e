"""Plays several runs side by side, and adds up how each game differs from the same game of the first run."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rulekit.analysis.simulate.simulation import Run
from rulekit.backends.machine import ERROR, WON, column_count
from rulekit.bots.seating import seats_by_bot
from rulekit.engine.access import rules_of
from rulekit.engine.state import OUTCOMES

Rows = NDArray[np.int32]
Kind = Literal["metric", "share"]


@dataclass(frozen=True)
class Paired:
    """Sums over pairs of games: of each side's value and its square, and of the difference's square and cube."""

    count: int = 0
    first: int = 0
    other: int = 0
    first_squares: int = 0
    other_squares: int = 0
    squares: int = 0
    cubes: int = 0

    def plus(self, first: NDArray[Any], other: NDArray[Any]) -> "Paired":
        return Paired(
            self.count + len(first),
            self.first + int(first.sum()),
            self.other + int(other.sum()),
            self.first_squares + _powers(first, 2),
            self.other_squares + _powers(other, 2),
            self.squares + _powers(other - first, 2),
            self.cubes + _powers(other - first, 3),
        )


def _powers(values: NDArray[np.int64], power: int) -> int:
    if int(np.abs(values).max(initial=0)) ** power * len(values) < 2**63:
        return int(values @ (values if power == 2 else values * values))
    return sum(value**power for value in values.tolist())


def measures(run: Run, rows: Rows | None = None, first: int = 0) -> dict[str, tuple[Kind, NDArray[np.int64]]]:
    """All that can be compared, by name, with its value in each of some games from `first` on."""
    program = rules_of(run.game).program
    table = np.zeros((0, 2 + column_count(program)), np.int32) if rows is None else rows
    outcomes, winners, *columns = np.ascontiguousarray(table.T, np.int64)
    seats, counted = range(program.players), len(program.counter_names)
    alone, payoffs = winners * (outcomes == WON), columns[counted:]
    found: dict[str, tuple[Kind, NDArray[np.int64]]] = {}
    games = np.arange(len(table))
    seated = seats_by_bot(len(seats), first, len(table)).T if run.lineup.rotate else ()
    places = {f"bot{bot}": place for bot, place in enumerate(seated, 1)}
    for seat in seats:
        found[f"win_rate.p{seat + 1}"] = "share", alone >> seat & 1
    for name, place in places.items():
        found[f"win_rate.{name}"] = "share", alone >> place & 1
    for seat, payoff in enumerate(payoffs):
        found[f"payoff.p{seat + 1}"] = "metric", payoff
    for name, place in places.items() if payoffs else ():
        found[f"payoff.{name}"] = "metric", np.array(payoffs)[place, games]
    for number, name in enumerate(OUTCOMES):
        found[f"outcomes.{name}"] = "share", (outcomes == number).astype(np.int64)
    for name, column in zip(program.counter_names, columns, strict=False):
        found[name] = "metric", column
    return found


def add_pairs(
    sums: dict[tuple[int, str], Paired], runs: Sequence[Run], rows: Sequence[Rows], first: int
) -> dict[tuple[int, str], Paired]:
    """The sums by run and measure, with some more games. A game with a fault on either side has only its shares."""
    base, sums = measures(runs[0], rows[0], first), dict(sums)
    for number in range(1, len(runs)):
        sound = (rows[0][:, 0] != ERROR) & (rows[number][:, 0] != ERROR)
        kept = slice(None) if sound.all() else sound
        for name, (kind, values) in measures(runs[number], rows[number], first).items():
            if name in base:
                games = kept if kind == "metric" else slice(None)
                sums[number, name] = sums.get((number, name), Paired()).plus(base[name][1][games], values[games])
    return sums


def in_step(runs: Sequence[Run]) -> Generator[list[Rows], None, None]:
    """The rows of the same games in every run, a stretch at a time. No run gets more than a batch ahead."""
    widths = [2 + column_count(rules_of(run.game).program) for run in runs]
    with ExitStack() as stack:
        batches = [stack.enter_context(closing(run.play(rows=True))) for run in runs]
        waiting: list[Rows] = [np.zeros((0, width), np.int32) for width in widths]
        while True:
            for number, width in enumerate(widths):
                while not len(waiting[number]):
                    batch = next(batches[number], None)
                    if batch is None:
                        return
                    waiting[number] = np.array(batch.rows, np.int32).reshape(-1, width)
            count = min(map(len, waiting))
            yield [rows[:count] for rows in waiting]
            waiting = [rows[count:] for rows in waiting]
