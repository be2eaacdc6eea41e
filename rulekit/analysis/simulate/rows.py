"""A run as CSV, one row a game."""

import csv
from collections.abc import Iterable
from functools import lru_cache
from typing import TextIO

from rulekit.backends.machine import ERROR, Totals, column_count
from rulekit.bots.lineup import Lineup
from rulekit.bots.seating import bots_by_seat
from rulekit.diagnostics import printable
from rulekit.engine.state import OUTCOMES
from rulekit.ir.types import Int, spell


def safe_cell(cell: str) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\n")) else cell


@lru_cache(maxsize=1024)
def _seats(winners: int) -> str:
    return " ".join(f"p{seat + 1}" for seat in range(winners.bit_length()) if winners >> seat & 1)


class RowWriter:
    """Writes the heads at once, and then takes the batches of `Run.play(rows=True)` in their order."""

    def __init__(self, lineup: Lineup, file: TextIO) -> None:
        program, own = lineup.rules.program, ["index", "outcome", "winners"]
        seats = [f"p{seat + 1}" for seat in range(program.players)]
        heads = [
            *own,
            *(f"{seat}.bot" for seat in seats if lineup.rotate),
            *(f"metrics.{name}" if name in own else name for name in program.counter_names),
            *(f"{seat}.payoff" for seat in seats if program.payoffs),
        ]
        self._bots, self._by = list(map(safe_cell, lineup.names)) if lineup.rotate else [], program.by_type
        self._by_columns = range(program.counters.size - program.players, program.counters.size)
        self._width, self._written = 2 + column_count(program), 0
        self._writer = csv.writer(file, lineterminator="\n")
        self._writer.writerow(map(safe_cell, heads))

    def add(self, batch: Totals) -> None:
        outcomes, winners, *numbers = (batch.rows[place :: self._width] for place in range(self._width))
        games = range(self._written, self._written + len(outcomes))
        columns: list[Iterable[object]] = [games, map(OUTCOMES.__getitem__, outcomes), map(_seats, winners)]
        if self._bots:
            seatings = (bots_by_seat(len(self._bots), game) for game in games)
            columns += ([self._bots[bot] for bot in seat] for seat in zip(*seatings, strict=True))
        for place, values in enumerate(numbers):
            column: Iterable[object] = values
            if self._by and not isinstance(self._by, Int) and place in self._by_columns:
                column = [safe_cell(spell(self._by, value)) for value in values]
            # A game with a fault has no numbers, and a 0 would pass for one.
            blanked = (None if outcome == ERROR else n for outcome, n in zip(outcomes, column, strict=True))
            columns.append(list(blanked) if batch.outcomes[ERROR] else column)
        self._writer.writerows(zip(*columns, strict=True))
        self._written = games.stop
