"""The page for one simulation. It holds no time and no name of a machine, so one command always gives one page."""

from dataclasses import dataclass
from functools import cached_property

from rulekit.analysis.results import assumptions_of
from rulekit.analysis.simulate.caveats import what_play_shows
from rulekit.analysis.simulate.patterns import patterns_of
from rulekit.analysis.simulate.simulation import Run
from rulekit.engine.access import rules_of
from rulekit.engine.views import as_text
from rulekit.report import charts, rates
from rulekit.report.board import Picture
from rulekit.report.charts import Chart
from rulekit.report.findings import findings_of, middle
from rulekit.report.probes import Probes
from rulekit.report.rates import Document, Rate
from rulekit.report.settings import changed_settings
from rulekit.report.templating import percent, render

_MOST_SPREADS = 18


@dataclass
class Standing:
    """Win rates with their chart."""

    rates: list[Rate]
    chart: Chart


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
        self.meaning, self.caveat = rates.meaning(self.document), what_play_shows(self.document)
        self.changed = changed_settings(rules_of(run.game))

    def _standing(self, found: list[Rate], label: str = "") -> Standing:
        usual = rates.average(found) if len(found) > 1 else None
        rows = [(rate.name, (rate.value, rate.low, rate.high)) for rate in found]
        colours = [rate.colour for rate in found]
        return Standing(found, charts.ranking(label or self.meaning, rows, percent, usual, colours, bars=True))

    @cached_property
    def seats(self) -> Standing:
        return self._standing(rates.of_seats(self.document))

    @cached_property
    def bots(self) -> Standing | None:
        found = rates.of_bots(self.document)
        return self._standing(found) if found else None

    @cached_property
    def groups(self) -> Standing | None:
        found = rates.of_groups(self.document)
        return self._standing(found, "" if rates.in_teams(self.document) else "share of the wins") if found else None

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


def simulation_page(run: Run, command: str) -> str:
    """The page for the games that a run has played. `command` makes it again."""
    return render(
        "simulation.html", report=Report(run), assumptions=assumptions_of([rules_of(run.game).model]), command=command
    )
