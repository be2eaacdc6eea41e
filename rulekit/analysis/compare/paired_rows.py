"""Several runs as one CSV: for each game, a row for each run, with the columns that any of them has."""

import csv
import io
from array import array
from collections.abc import Iterator, Sequence
from typing import TextIO

from rulekit.analysis.compare.pairing import Rows
from rulekit.analysis.simulate.rows import RowWriter, safe_cell
from rulekit.analysis.simulate.simulation import Run
from rulekit.backends.machine import ERROR, Totals
from rulekit.engine.access import rules_of


class _Side:
    """The rows of one run, as `simulate --csv` words them."""

    def __init__(self, run: Run, label: str) -> None:
        self._program, self._label, self._text = rules_of(run.game).program, safe_cell(label), io.StringIO()
        self._writer = RowWriter(run.lineup, self._text)
        self.heads = ["run", *("metrics.run" if head == "run" else head for head in next(self._take()))]

    def _take(self) -> Iterator[list[str]]:
        text = self._text.getvalue()
        self._text.seek(0)
        self._text.truncate()
        return csv.reader(io.StringIO(text))

    def rows(self, rows: Rows) -> Iterator[dict[str, str]]:
        batch = Totals.empty(self._program)
        batch.rows, batch.outcomes[ERROR] = array("i", rows.tobytes()), int((rows[:, 0] == ERROR).sum())
        self._writer.add(batch)
        return (dict(zip(self.heads, (self._label, *row), strict=True)) for row in self._take())


class PairedRowWriter:
    """Writes the heads at once, and then takes the stretches of `Comparison.play` in their order."""

    def __init__(self, runs: Sequence[Run], labels: Sequence[str], file: TextIO) -> None:
        self._sides = [_Side(run, label) for run, label in zip(runs, labels, strict=True)]
        heads = dict.fromkeys(head for side in self._sides for head in side.heads)
        self._writer = csv.DictWriter(file, list(heads), extrasaction="ignore", lineterminator="\n")
        self._writer.writeheader()

    def add(self, stretch: list[Rows]) -> None:
        for game in zip(*(side.rows(rows) for side, rows in zip(self._sides, stretch, strict=True)), strict=True):
            self._writer.writerows(game)
