"""The page of a playtest: its findings, and then their evidence. All figures come from its JSON document."""

from dataclasses import dataclass, field
from itertools import groupby

from rulekit.analysis.playtest.judging import STANDINGS, basis_of, number
from rulekit.engine.rules import Rules
from rulekit.engine.views import as_text
from rulekit.report import charts, palette
from rulekit.report.charts import Chart, Estimate
from rulekit.report.rates import Document
from rulekit.report.settings import changed_settings
from rulekit.report.templating import percent, render

_MOST_CHARTED = 24
_HEADS = {"share": "Share of the wins", "wins": "Wins", "payoff": "Payoff"}


@dataclass
class Exhibit:
    """A chart and the table of its figures. A long table is folded away."""

    title: str
    chart: Chart | None
    heads: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


@dataclass
class Section:
    """`topics` are those of the findings that point here."""

    title: str
    topics: tuple[str, ...]
    note: str
    exhibits: list[Exhibit]


def _points(value: float) -> str:
    return f"{100 * value:+z.1f}".replace("-", "−")


def _number(value: float) -> str:
    return number(value).replace("-", "−")


class _Page:
    def __init__(self, document: Document) -> None:
        self._document, self._key = document, document["judged_by"]
        self._is_paid, self._is_team = self._key == "payoff", document["team"] is not None
        self._level = _number if self._is_paid else percent
        self._change = _number if self._is_paid else _points

    def sections(self) -> list[Section]:
        parts = self._seats, self._groups, self._cards, self._options, self._length, self._course, self._skill
        return [section for part in parts if (section := part()).exhibits]

    def _cells(self, figure: Document, form: charts.Form) -> list[str]:
        return [
            form(figure["value"]),
            "–" if figure["low"] is None else f"{form(figure['low'])} to {form(figure['high'])}",
        ]

    def _results(self, title: str, head: str, named: list[tuple[str, Document]], usual: float | None = None) -> Exhibit:
        figures = [(name, one[self._key]) for name, one in named]
        colours = [palette.strong(place if head == "Seat" else 0) for place in range(len(named))]
        chart = charts.ranking(_HEADS[self._key], _estimates(figures), self._level, usual, colours, not self._is_paid)
        rows = [[name, *self._cells(figure, self._level)] for name, figure in figures]
        return Exhibit(title, chart, [head, _HEADS[self._key], "95% interval"], rows)

    def _usual(self, seats: list[Document]) -> float:
        return float(sum(seat[self._key]["value"] for seat in seats) / len(seats))

    def _seats(self) -> Section:
        counts = self._document["by_players"] or [self._document]
        if self._is_team:
            named = [(f"{one['players']} playing", one["seats"][0]) for one in counts]
            return Section("Winning", ("team",), "All players fare alike.", [self._results("", "Players", named)])
        exhibits = [
            self._results(
                f"{one['players']} players" * (len(counts) > 1),
                "Seat",
                [(f"p{place}", seat) for place, seat in enumerate(one["seats"], 1)],
                self._usual(one["seats"]),
            )
            for one in counts
        ]
        note = "The dashed line is a fair share."
        note += " A shared win is split among its winners, and a game without one among all." * (self._key == "share")
        return Section("Seats", ("seats",), note, exhibits)

    def _groups(self) -> Section:
        exhibits = []
        for by, own in groupby(self._document["groups"], lambda group: group["by"]):
            named = sorted(((one["name"], one) for one in own), key=lambda pair: -pair[1][self._key]["value"])
            exhibits.append(self._results(f"By {by}", "Group", named, self._usual(self._document["seats"])))
            cells = {
                (one["name"], one["against"]): one[self._key] for one in self._document["matchups"] if one["by"] == by
            }
            if cells:
                order = [name for name, _ in named]
                rows = [
                    [a, *(self._level(cells[a, b]["value"]) if (a, b) in cells else "–" for b in order)] for a in order
                ]
                word = "against" if self._document["players"] == 2 and not self._is_team else "with"
                exhibits.append(Exhibit("Matchups", None, ["Group", *(f"{word} {name}" for name in order)], rows))
        return Section("Groups", ("groups", "matchups"), "The dashed line is the average of all players.", exhibits)

    def _effects(self, title: str, head: str, entries: list[Document], uses: bool = False) -> Exhibit:
        key, unit = ("payoff_effect", "Effect on payoff") if self._is_paid else ("effect", "Effect in points")
        known = [
            (one["name"], one[key]) for one in entries if one[key]["low"] is not None and one["effect"]["high"] < 1
        ]
        if len(known) > _MOST_CHARTED:
            # The extremes of many rare things are mostly luck, so those are picked whose interval lies furthest from 0.
            clearest = sorted(known, key=lambda row: min(-row[1]["low"], row[1]["high"]))[:_MOST_CHARTED]
            known, title = [row for row in known if row in clearest], f"{title}: the {_MOST_CHARTED} clearest"
        chart = charts.ranking(unit, _estimates(known), self._change, 0) if known else None
        rows = [[one["name"], *self._cells(one[key], self._change)] for one in entries]
        for row, one in zip(rows, entries if uses else (), strict=False):
            row.append("–" if one["taken"] is None else percent(one["taken"]))
        return Exhibit(title, chart, [head, unit, "95% interval", *["Taken"] * uses], rows)

    def _cards(self) -> Section:
        decks: dict[str, list[Document]] = {}
        for card in self._document["cards"]:
            how = "Drawing from" if card["from"] == "draw" else f"Choosing to {card['from']} from"
            decks.setdefault(f"{how} {card['deck']}", []).append(card)
        note = (
            "What getting a card does to a player's result, against an average draw or option. Each draw is a trial by "
            "chance, and a few choices were made at random, so these are causes. Among many intervals, one in twenty "
            "misses 0 by luck; the findings allow for that."
        )
        return Section("Cards", ("cards",), note, [self._effects(title, "Card", own) for title, own in decks.items()])

    def _options(self) -> Section:
        document, exhibits = self._document, []
        if document["options"]:
            exhibits.append(self._effects("Actions", "Action", document["options"], uses=True))
        if len(document["openings"]) > 2:
            exhibits.append(self._effects("Openings", "Opening", document["openings"]))
        note = (
            "About once a game, each player was made to choose at random. The effect of an action is what taking it "
            "then did, against an average option. Taken is how often the bot takes it when it may choose."
        )
        return Section("Choices", ("options", "openings"), note, exhibits)

    def _length(self) -> Section:
        lengths = self._document["lengths"]
        unit = next(key for key in lengths[0] if key != "games")
        values = [one[unit] for one in lengths for _ in range(one["games"])]
        chart = charts.spread(unit, [(unit, values)]) if len(lengths) > 1 else None
        rows = [[name, *self._cells(figure, _number)] for name, figure in self._document["metrics"].items()]
        exhibits = [Exhibit(f"The {unit} of a game" * bool(chart), chart, ["Metric", "Mean", "95% interval"], rows)]
        words = {
            "won": "with one winner",
            "shared": "shared",
            "no_winner": "with no winner",
            "unfinished": "unfinished",
        }
        ends = [
            f"{percent(one['value'])} {words[key]}" for key, one in self._document["outcomes"].items() if one["value"]
        ]
        return Section("Length", ("length", "stalls", "draws"), f"Games: {', '.join(ends)}.", exhibits)

    def _course(self) -> Section:
        document, exhibits, note = self._document, [], "Means at each tenth of a game."
        if lead := document["lead"]:
            line = [(one["at"], one["share"]["value"]) for one in lead["leaders"]]
            chart = charts.course(
                "The leader's share of the wins", [("the leader", line)], percent, 1 / document["players"]
            )
            exhibits.append(Exhibit("How often the leader goes on to win", chart))
            who = "the bots favour" if lead["by"] == "forecast" else f"is ahead by `{lead['by']}`"
            note += (
                f" The leader is whoever {who} as a round begins. The lead changes {lead['changes']:.1f} times a game."
            )
        for curve in document["curves"]:
            names = (
                {"winners": "won", "others": "lost"} if self._is_team else {"winners": "winners", "others": "others"}
            )
            lines = [
                (word, [(at / 10, value) for at, value in enumerate(curve[key])])
                for key, word in names.items()
                if curve[key]
            ]
            exhibits.append(Exhibit(curve["name"], charts.course(curve["name"], lines, _number)))
        if document["scores"]:
            keys = "mean", "winners", "others"
            rows = [
                [one["category"], *("–" if one[key] is None else _number(one[key]) for key in keys)]
                for one in document["scores"]
            ]
            exhibits.append(Exhibit("Final score by category", None, ["Category", "All", "Winners", "Others"], rows))
        return Section("The course of a game", ("lead", "scores"), note, exhibits)

    def _skill(self) -> Section:
        document = self._document
        key = "payoff" if self._is_paid else self._key
        rungs = [(rung["bot"], {key: rung.get(key, rung["share"])}) for rung in document["ladder"][::-1]]
        usual = None if self._is_team else self._usual(document["seats"])
        note = (
            "Each bot takes all seats."
            if self._is_team
            else f"Each bot takes one seat after another, with `{document['best']['bot']}` in the rest."
        )
        return Section("Skill", ("skill",), note, [self._results("", "Bot", rungs, usual)] if len(rungs) > 1 else [])


def _estimates(figures: list[tuple[str, Document]]) -> list[tuple[str, Estimate]]:
    return [(name, (figure["value"], figure["low"], figure["high"])) for name, figure in figures]


def playtest_page(rules: Rules, document: Document, command: str) -> str:
    """`command` makes the page again."""
    sections, model = _Page(document).sections() if document["best"] else [], rules.model
    return render(
        "playtest.html",
        model=model,
        document=document,
        basis=basis_of(document),
        standings=STANDINGS,
        parts=sections,
        anchors={topic: place for place, section in enumerate(sections, 1) for topic in section.topics},
        changed=changed_settings(rules),
        params=[(name, as_text(value), model.params[name].doc) for name, value in document["params"].items()],
        command=command,
    )
