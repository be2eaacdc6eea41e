"""What a finding is, how sure it is, and how its figures are put into words."""

from dataclasses import dataclass
from math import floor, inf, log10
from typing import Any, Literal

from rulekit.analysis.figures import Figure
from rulekit.analysis.playtest.experiment import PAY, SHARE
from rulekit.analysis.playtest.study import Measure, Play, Study
from rulekit.analysis.statistics import Z
from rulekit.engine.phrases import counted, series

Standing = Literal["firm", "depends_on_play", "unclear"]
# The chance of a false alarm in each of seats, groups, cards, options and openings. Together they keep to 5%.
RISK = 0.01
# An edge or an effect below this many standard deviations of a result is not worth a word: 1.5 points between two.
SMALL = 0.03
STANDINGS = {"firm": "firm", "depends_on_play": "depends on play", "unclear": "unclear"}
_DISCOUNTS = {"firm": 1.0, "depends_on_play": 0.75, "unclear": 0.4}


@dataclass(frozen=True)
class Finding:
    """A name in `backticks` is code. `weight` sorts the findings: from about 20 on, one calls for a change."""

    topic: str
    headline: str
    detail: str
    weight: float
    step: str = ""
    standing: Standing = "firm"
    # Under which play it holds.
    check: str = ""
    # Whether it seems to be no more than a habit of the one bot. It is then not reported.
    is_habit: bool = False

    @property
    def importance(self) -> float:
        return self.weight * _DISCOUNTS[self.standing]

    def document(self) -> dict[str, Any]:
        parts = {"headline": self.headline, "detail": self.detail, "check": self.check, "next": self.step}
        level = "fault" if self.weight >= 500 else "concern" if self.importance >= 15 else "note"
        text = " ".join(filter(None, parts.values()))
        return {"topic": self.topic, "text": text, "standing": self.standing, "level": level, **parts}


def percent(share: float) -> str:
    """Never rounds a rare thing to 0%, or an almost sure one to 100%."""
    return "under 0.1%" if 0 < share < 0.0005 else "over 99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def number(value: float, signed: bool = False) -> str:
    """To about three digits."""
    places = min(max(2 - floor(log10(abs(value))), 0), 3) if value and value != int(value) else 0
    return f"{value:{'+' * signed}z,.{places}f}"


def spelt(figure: Figure) -> str:
    """A share or a mean, with its interval unless that is too narrow to show."""
    form = percent if figure.is_share else number
    if figure.error == inf:
        return form(figure.value)
    low, high = map(form, figure.ends)
    return form(figure.value) + (f" ({low} to {high})" if low != high else "")


def names(labels: list[str], most: int = 4) -> str:
    quoted = [f"`{label}`" for label in labels]
    return series(quoted if len(quoted) <= most else [*quoted[: most - 1], f"{len(quoted) - most + 1} more"])


def basis_of(document: dict[str, Any]) -> str:
    """What play a report's figures rest on."""
    best, cut = document["best"], "This playtest was cut short. " * (not document["complete"])
    if not best:
        return f"{cut}No game could be measured."
    games = counted(best["games"], "game")
    if best["bot"] == "random" and not document["metrics"]["decisions"]["value"]:
        return f"{cut}Figures are from {games}, with 95% intervals in brackets."
    who = f"`{best['bot']}`" + ", the best play found" * best["is_best"]
    return f"{cut}Figures are from {games} by {who}, with 95% intervals in brackets. People may play otherwise."


class Judge:
    """Weighs and words the results of one study, on the scale that its players are after."""

    def __init__(self, study: Study) -> None:
        self.study, self.main, self.scale, self.is_team = study, study.main, study.scale, study.is_team
        self.players, self.spread = self.main.players, self.main.spread(self.scale)
        self.unit = "turn" if study.subjects.counts_turns and self.main.column("turns").any() else "action"

    @property
    def usual(self) -> float:
        return float(self.main.results[self.scale].mean())

    @property
    def play(self) -> str:
        """What the best play is called at the start of a sentence."""
        study = self.study
        if study.best.kind == "random":
            return "Random play"
        is_good = study.beats_random and study.best.kind != "other"
        return "Good play" if is_good else f"`{study.best.name}`"

    def weight(self, size: float) -> float:
        return 100 * abs(size) / self.spread

    def gets(self, figure: Figure) -> str:
        """A player's result, as a predicate."""
        if self.scale == PAY:
            return f"has a mean payoff of {spelt(figure)}"
        if self.scale == SHARE:
            return f"takes {spelt(figure)} of the wins"
        return f"{'wins' if self.is_team else 'is on the winning side in'} {spelt(figure)} of games"

    def level(self, value: float) -> str:
        return number(value) if self.scale == PAY else percent(value)

    def change(self, figure: Figure, interval: bool = True) -> str:
        """An effect, with its sign."""
        texts = [
            number(value, True) if self.scale == PAY else f"{100 * value:+z.1f}"
            for value in (figure.value, *(figure.ends if interval and figure.error < inf else ()))
        ]
        return (
            texts[0]
            + " points" * (self.scale != PAY)
            + (" ({} to {})".format(*texts[1:]) if len(set(texts)) > 1 else "")
        )

    @property
    def goal(self) -> str:
        if self.scale == PAY:
            return "a player's payoff"
        if self.is_team:
            return "the chance of winning"
        return "a player's share of the wins" if self.scale == SHARE else "a player's chance of winning"

    def _elsewhere(self, measure: Measure) -> dict[Play, Figure]:
        return {play: found for play in self.study.plays if play is not self.study.best and (found := measure(play))}

    def failures(self, measure: Measure) -> list[Play]:
        """The other plays under which a figure is surely smaller, and under a third as large."""
        own, others = measure(self.study.best), self._elsewhere(measure).items()
        return [play for play, found in others if own and found.value < own.value / 3 and (own - found).exceeds(0)]

    def check(self, measure: Measure, bar: float = Z) -> dict[str, Any]:
        """The `standing`, `check` and `is_habit` of a finding that claims that a figure is above 0.

        To be firm, it must fail nowhere, point the same way wherever there are games enough, and be confirmed by some
        other play.
        """
        study = self.study
        own = measure(study.best)
        if not own or not own.exceeds(0, bar):
            return {"standing": "unclear", "check": "This could be luck: a higher `--effort` plays more games."}
        others, fails = self._elsewhere(measure), self.failures(measure)
        holds = [play for play, found in others.items() if play not in fails and found.exceeds(0)]
        parts = [f"holds {_under(holds, 'and')}"] * bool(holds)
        parts += [f"does not hold {_under(fails, 'or')}"] * bool(fails)
        check = f"It {', but '.join(parts)}." if parts else ""
        if fails:
            is_habit = study.searcher in fails or (not holds and any(play in fails for play in study.peers))
            standing = "depends_on_play" if study.beats_random else "unclear"
            return {"standing": standing, "check": check, "is_habit": is_habit}
        at_random = others.get(study.random)
        if at_random and not study.beats_random and (own - at_random).exceeds(own.value / 4):
            return {"standing": "unclear", "check": "It is smaller under random play, which this bot does not beat."}
        telling = [found for found in others.values() if found.error < own.value / 2]
        if others and not (holds and all(found.value > 0 for found in telling)):
            return {
                "standing": "unclear",
                "check": f"{check} Too few games of other play were left to confirm it.".strip(),
            }
        return {"standing": "firm", "check": check}


def _under(plays: list[Play], last: str) -> str:
    seeds = sum(play.kind == "trained" for play in plays)
    parts = ["under random play" for play in plays if play.kind == "random"]
    parts += ["with a search" for play in plays if play.kind == "search"]
    if seeds:
        which = "the other training seeds" if seeds > 1 else "one other training seed"
        parts.append(f"with {which}")
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
