"""The players of a run, grouped by the value of `--by` at the end of each game."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.analysis.figures import ratio
from rulekit.backends.machine import ERROR, UNFINISHED, Totals, column_count
from rulekit.ir.program import Program
from rulekit.ir.types import spell
from rulekit.model import SettingError

MOST_GROUPS = 100
# Shares are summed in these units, which any few winners split evenly, so that no sum depends on the batches.
_WHOLE = 720_720


def results_of(rows: NDArray[np.int32], players: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """By game and seat: 1 for a winner, and the share of the win. A game that nobody wins is split evenly."""
    won = ((rows[:, 1:2] >> np.arange(players) & 1) * (rows[:, :1] < UNFINISHED)).astype(float)
    winners = won.sum(1, keepdims=True)
    return won, np.where(winners, won / np.maximum(winners, 1), 1 / players)


def too_many(by: str | None) -> SettingError:
    hint = "Group by a kind, a condition such as `me.gold > 9`, or a rounded number such as `me.gold / 10`."
    return SettingError(f"`--by {by}` gives more than {MOST_GROUPS} groups. {hint}")


class Groups:
    """For each value, the sums of `figures.ratio` for its players' wins and for their shares."""

    def __init__(self, program: Program, by: str, sums: dict[int, list[int]] | None = None) -> None:
        self._program, self._by, self._sums = program, by, sums or {}

    def plus(self, batch: Totals) -> "Groups":
        """With the rows of some more games. Raises `SettingError`."""
        program, sums = self._program, dict(self._sums)
        rows = np.array(batch.rows, np.int32).reshape(-1, 2 + column_count(program))
        rows, end = rows[rows[:, 0] != ERROR], 2 + program.counters.size
        values, (won, shares) = rows[:, end - program.players : end], results_of(rows, program.players)
        present = np.unique(values).tolist()
        if len({*sums, *present}) > MOST_GROUPS:
            raise too_many(self._by)
        for value in present:
            count = (values == value).sum(1)
            more = [np.count_nonzero(count), count.sum(), count @ count]
            for results in (won, shares):
                own = np.round(_WHOLE * results * (values == value)).astype(np.int64).sum(1)
                more += [own.sum(), sum(part * part for part in own.tolist()), own @ count]
            sums[value] = [int(a) + b for a, b in zip(more, sums.get(value, [0] * len(more)), strict=True)]
        return Groups(program, self._by, sums)

    def document(self) -> list[dict[str, Any]]:
        assert self._program.by_type
        found = []
        for value, (games, players, player_squares, *rest) in sorted(self._sums.items()):
            group: dict[str, Any] = {"by": self._by, "name": spell(self._program.by_type, value), "players": players}
            for key, (total, squares, products) in (("wins", rest[:3]), ("share", rest[3:])):
                sums = total / _WHOLE, players, squares / _WHOLE**2, products / _WHOLE, player_squares
                group[key] = ratio(*sums, games, True).document()
            found.append(group)
        return found
