"""The page for one simulation. It holds no time and no name of a machine, so one command always gives one page."""

from dataclasses import dataclass
from functools import cached_property

from rulekit.analysis.simulate.patterns import Record, patterns_of
from rulekit.analysis.simulate.simulation import Run
from rulekit.engine.access import rules_of
from rulekit.engine.views import as_text
from rulekit.report import charts, rates
from rulekit.report.board import Picture
from rulekit.report.charts import Chart
from rulekit.report.findings import findings_of, middle
from rulekit.report.probes import Probes
from rulekit.report.rates import Document, Rate
from rulekit.report.templating import render

_MOST_CHARTED, _MOST_LISTED, _MOST_SPREADS = 12, 200, 18


@dataclass
class Standing:
    """Win rates with their chart. `more` counts those that did not fit the table."""

    rates: list[Rate]
    chart: Chart
    charted: int
    more: int = 0


@dataclass
class Metric:
    name: str
    summary: Document
    middle: tuple[int, int] | None
    chart: Chart | None


class Report:
    """All that the templates say about one run. Each part is worked out when first asked for."""

    def __init__(self, run: Run, share: float = 1.0) -> None:
        self.model, self.document, self.patterns = rules_of(run.game).model, run.document(), patterns_of(run, share)
        self.findings = findings_of(self.document, self.patterns)
        self.meaning = rates.meaning(self.document)

    def _standing(self, found: list[Rate]) -> Standing:
        usual = rates.average(found) if len(found) > 1 else None
        return Standing(found, charts.win_rates(found, usual, self.meaning, bars=True), len(found))

    @cached_property
    def seats(self) -> Standing:
        return self._standing(rates.of_seats(self.document))

    @cached_property
    def bots(self) -> Standing | None:
        found = rates.of_bots(self.document)
        return self._standing(found) if found else None

    def _ranking(self, records: dict[str, Record]) -> Standing | None:
        found = rates.of_records(records, self.document)
        if len(found) < 2 or not any(rate.value for rate in found):
            return None

        def commonest(most: int) -> list[Rate]:
            # Picked by use and not by win rate, since the extremes of many rare things are mostly luck.
            kept = set(sorted(found, key=lambda rate: (-rate.count, rate.name))[:most])
            return [rate for rate in found if rate in kept]

        charted, listed = commonest(_MOST_CHARTED), commonest(_MOST_LISTED)
        chart = charts.win_rates(charted, rates.average(found), self.meaning, bars=False)
        return Standing(listed, chart, len(charted), len(found) - len(listed))

    @cached_property
    def openings(self) -> Standing | None:
        return self._ranking(self.patterns.openings)

    @cached_property
    def cards(self) -> Standing | None:
        return self._ranking(self.patterns.cards)

    @cached_property
    def metrics(self) -> list[Metric]:
        found: list[Metric] = []
        drawn: list[list[int]] = []
        for name, summary in self.document["metrics"].items():
            values, chart = self.patterns.metrics[name], None
            if len(set(values)) > 1 and values not in drawn and len(drawn) < _MOST_SPREADS:
                chart = charts.spread(name, [(name, values)])
                drawn.append(values)
            found.append(Metric(name, summary, middle(values), chart))
        return found

    @cached_property
    def choices(self) -> Chart | None:
        return charts.choices([("", self.patterns.turns)]) if any(self.patterns.turns) else None

    @cached_property
    def picture(self) -> Picture | None:
        """The heat map, or the plain board if nothing is known to happen on it."""
        if not self.model.boards:
            return None
        heat = {space: count / self.patterns.board_games for space, count in self.patterns.heat.items()}
        return Picture(self.model, Probes(self.model).pose(), heat or None)

    @property
    def busiest(self) -> list[tuple[str, float]]:
        games, names = self.patterns.board_games, self.model.space.members
        return [(names[space - 1], count / games) for space, count in self.patterns.heat.most_common(8)]

    @property
    def params(self) -> list[tuple[str, str, str]]:
        return [(name, as_text(value), self.model.params[name].doc) for name, value in self.document["params"].items()]


def assumptions(runs: list[Run]) -> dict[str, list[str]]:
    """For each reason, the components that it is given for."""
    found: dict[str, dict[str, None]] = {}
    for run in runs:
        for assumption in rules_of(run.game).model.assumptions:
            found.setdefault(assumption.why, {})[assumption.component] = None
    return {why: list(components) for why, components in found.items()}


def simulation_page(run: Run, command: str) -> str:
    """The page for the games that a run has played. `command` makes it again."""
    return render("simulation.html", report=Report(run), assumptions=assumptions([run]), command=command)
