"""The games of one experiment, and the figures that they give."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.analysis.figures import Figure, ratio
from rulekit.analysis.playtest.experiment import CHANGED, COURSE, ITEM_SUMS, PAY, SHARE, WINS, Observed
from rulekit.analysis.playtest.subjects import Item, Subjects
from rulekit.analysis.simulate.groups import MOST_GROUPS, results_of
from rulekit.backends.machine import ERROR, SHARED, UNFINISHED, WON, column_count
from rulekit.bots.seating import seats_by_bot
from rulekit.engine.rules import Rules
from rulekit.engine.state import level_payoff
from rulekit.ir.types import Scalar

Numbers = NDArray[np.float64]
# With fewer games in which an item came up, its spread is not known.
_FEWEST_PICKS = 10


@dataclass(frozen=True)
class Grouping:
    """`values` has the value of each seat in each game."""

    by: str
    type: Scalar
    values: NDArray[np.int32]

    @cached_property
    def members(self) -> list[int]:
        return [int(value) for value in np.unique(self.values)]


def mean_of(values: Numbers, weights: Numbers | None = None, is_share: bool = False) -> Figure:
    """The sum of a value for each game, divided by the games or by the sum of their weights."""
    weights = np.ones(len(values)) if weights is None else weights
    sums = values.sum(), weights.sum(), values @ values, values @ weights, weights @ weights
    total, weight, squares, products, weight_squares = map(float, sums)
    return ratio(total, weight, squares, products, weight_squares, int(np.count_nonzero(weights)), is_share)


class Sample:
    """Games 0 to `played - 1`. Those with a fault count in `played` and `faults` alone.

    The `items` of the last batch are the sums of all.
    """

    def __init__(self, subjects: Subjects, batches: list[Observed]) -> None:
        self.subjects, self._program = subjects, subjects.rules.program
        self.players = self._program.players
        rows = np.concatenate([batch.rows for batch in batches]).reshape(-1, 2 + column_count(self._program))
        self._sound = rows[:, 0] != ERROR
        self.played, self.rows = len(rows), rows[self._sound]
        self.games, self.faults = len(self.rows), len(rows) - len(self.rows)
        self.fault = next((batch.fault for batch in batches if batch.fault), None)
        self._traits = np.concatenate([batch.traits for batch in batches])[self._sound]
        self.items: Any = batches[-1].items.view(ITEM_SUMS)
        self.course: Any = np.sum([batch.course for batch in batches], axis=0).view(COURSE)[0]
        self.covered = np.any([batch.covered for batch in batches], axis=0)

    @cached_property
    def results(self) -> Numbers:
        """By scale, game and seat."""
        won, shares = results_of(self.rows, self.players)
        paid = self.rows[:, -self.players :] if self._program.payoffs else np.zeros_like(won)
        return np.array([shares, won, np.where(self.cut_off[:, None], level_payoff(self.subjects.rules), paid)], float)

    @cached_property
    def cut_off(self) -> NDArray[np.bool_]:
        return np.asarray(self.rows[:, 0] == UNFINISHED)

    def column(self, name: str) -> Numbers:
        return np.array(self.rows[:, 2 + self._program.counter_names.index(name)], float)

    def metric(self, name: str) -> Figure:
        return mean_of(self.column(name))

    def outcome(self, outcome: int) -> Figure:
        return mean_of(np.equal(self.rows[:, 0], outcome).astype(float), is_share=True)

    def seats(self, seat: int) -> NDArray[np.bool_]:
        """These masks pick some of the players of each game."""
        return np.broadcast_to(np.arange(self.players) == seat, (self.games, self.players))

    def everyone(self) -> NDArray[np.bool_]:
        return np.ones((self.games, self.players), bool)

    def guests(self) -> NDArray[np.bool_]:
        """Where the first of rotating bots sat."""
        return np.equal(seats_by_bot(self.players, 0, self.played)[self._sound, :1], np.arange(self.players))

    def spread(self, scale: int) -> float:
        """The standard deviation of a player's result. A rate near 0 or 1 must not make a trifle look large."""
        found = float(self.results[scale].std())
        return (found or 1.0) if scale == PAY else max(found, 0.3)

    def result(self, who: NDArray[np.bool_], scale: int) -> Figure:
        return mean_of((self.results[scale] * who).sum(1), who.sum(1).astype(float), scale != PAY)

    def edge(self, who: NDArray[np.bool_], scale: int) -> Figure:
        """How much better these players do than players do on average."""
        results, count = self.results[scale], who.sum(1)
        own, games = self.result(who, scale), np.count_nonzero(count)
        if games < _FEWEST_PICKS:
            return Figure(0.0, inf)
        influence = ((results - own.value) * who).sum(1) / count.mean() - results.mean(1)
        error = mean_of(influence).error
        return Figure(own.value - float(results.mean()), max(error, (scale != PAY) / games))

    def effect(self, item: Item, scale: int) -> Figure | None:
        """Against an average draw, or an average option. None if it was never among the candidates."""
        sums = self.items[item.number]
        if not sums["chance"]:
            return None
        total, squares, products = (float(sums[name][scale]) for name in ("sum", "squares", "products"))
        picks, chances = int(sums["picked"]), float(sums["chance"])
        found = ratio(total, chances, squares, products, float(sums["chance_squares"]), picks, False)
        return Figure(found.value, max(found.error, (scale != PAY) / picks) if picks >= _FEWEST_PICKS else inf)

    def taken(self, item: Item) -> tuple[float, int]:
        """How often an option was taken where there was another, and the number of such choices."""
        sums = self.items[item.number]
        return float(sums["taken"] / max(sums["offered"], 1)), int(sums["offered"])

    def came_up(self, item: Item) -> bool:
        return bool(self.items["picked"][item.number] or self.items["taken"][item.number])

    def gains(self) -> set[str]:
        """The verbs by which a player gets a card, such as buying or drafting, and does not use or lose one."""
        verbs = [(item.name, self.items[item.number]) for item in self.subjects.of_kind("verb")]
        return {name for name, sums in verbs if sums["gained"] > sums["moved"] / 2}

    def grouping(self, by: str) -> Grouping:
        """By the expression of `--by`, or by a trait."""
        if by == self.subjects.rules.setting.by:
            assert self._program.by_type
            end = 2 + self._program.counters.size
            return Grouping(by, self._program.by_type, self.rows[:, end - self.players : end])
        place = [name for name, _ in self.subjects.traits].index(by)
        return Grouping(by, self.subjects.traits[place][1], self._traits[:, place])

    def lasts(self, trait: str) -> bool:
        return not (self.grouping(trait).values == CHANGED).any()

    def assigned(self) -> list[str]:
        """The traits that last the game, and that tell more than the seat does."""
        found, seen = list[str](), list[NDArray[np.int32]]()
        for place, (name, _) in enumerate(self.subjects.traits):
            values = self._traits[:, place]
            kinds = len(np.unique(values))
            if (values == CHANGED).any() or (values == values[:1]).all() or kinds > MOST_GROUPS:
                continue
            # A trait that follows from an earlier one, such as a faction's bonus, would only repeat it.
            if not any(
                len(np.unique(other + (values.astype(np.int64) << 32))) == len(np.unique(other)) for other in seen
            ):
                found.append(name)
                seen.append(values)
        return found


def is_team(rules: Rules, samples: list[Sample]) -> bool:
    """Whether all players have always fared alike, and not merely because every game was a draw."""
    end, results = rules.model.end, [sample.results for sample in samples if sample.games]
    if rules.program.players == 1:
        return True
    if any(np.ptp(one[WINS:], axis=2).any() for one in results) or (end.payoff and end.payoff.sum is not None):
        return False
    return bool(end.payoff) or (not (end.rank or end.score) and any(one[WINS].any() for one in results))


def scale_of(rules: Rules, samples: list[Sample]) -> int:
    """What players are after: the game's payoff if it says more than who won, and else winning."""
    if rules.program.payoffs:
        share, won, paid = np.hstack([one.results[:, ~one.cut_off].reshape(3, -1)[:, :5000] for one in samples])
        if len(np.unique([share, won, paid], axis=1).T) > len(np.unique([share, won], axis=1).T):
            return PAY
    shared, alone = (sum(np.count_nonzero(one.rows[:, 0] == kind) for one in samples) for kind in (SHARED, WON))
    # Where sides of different sizes win together, a share of the win would make the smaller side look strong.
    return WINS if is_team(rules, samples) or (rules.program.players > 2 and shared > alone / 2) else SHARE
