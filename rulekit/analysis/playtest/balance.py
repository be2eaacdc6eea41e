"""Findings on seats, groups and matchups."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.analysis.figures import Figure, bar_for
from rulekit.analysis.playtest.effects import best_cards_of
from rulekit.analysis.playtest.experiment import PAY
from rulekit.analysis.playtest.judging import RISK, SMALL, Finding, Judge, Standing, names, percent
from rulekit.analysis.playtest.sample import Sample
from rulekit.analysis.playtest.study import Measure, on_games
from rulekit.engine.phrases import series
from rulekit.ir.types import Kind, spell

Who = Callable[[Sample], NDArray[np.bool_]]
# Seats or groups count as even if none can be further from the rest than this, in standard deviations of a result.
_EVEN = 0.06
_MOST_MATCHED = 12
_UNTOLD = "Whether the seats are even cannot be told."


def seats_of(judge: Judge) -> dict[str, Who]:
    def who(seat: int) -> Who:
        return lambda sample: sample.seats(seat)

    return {f"p{seat + 1}": who(seat) for seat in range(judge.players)}


def groupings_of(judge: Judge) -> list[str]:
    """What `--by` names, and the traits that setup assigns."""
    by = judge.study.rules.setting.by
    return list(dict.fromkeys([*filter(None, [by]), *judge.main.assigned()]))


def groups_of(judge: Judge, by: str) -> dict[str, Who]:
    def who(value: int) -> Who:
        return lambda sample: np.equal(sample.grouping(by).values, value)

    grouping = judge.main.grouping(by)
    return {spell(grouping.type, value): who(value) for value in grouping.members}


def matchups_of(judge: Judge, by: str) -> dict[tuple[str, str], Who]:
    """The players of one group, in the games that have one of another."""

    def who(one: Who, other: Who) -> Who:
        return lambda sample: one(sample) & other(sample).any(1, keepdims=True)

    groups = groups_of(judge, by)
    if not 2 < len(groups) <= _MOST_MATCHED or judge.players == 1:
        return {}
    found = {(a, b): who(groups[a], groups[b]) for a in groups for b in groups if a != b}
    return {pair: players for pair, players in found.items() if players(judge.main).any()}


def result_of(judge: Judge, who: Who, scale: int) -> Figure:
    found = judge.study.figure(on_games(lambda sample: sample.result(who(sample), scale)))
    assert found
    return found


def _edge(judge: Judge, who: Who, sign: int = 1) -> Measure:
    def edge(sample: Sample) -> Figure:
        found = sample.edge(who(sample), judge.scale)
        return found if sign > 0 else -found

    return on_games(edge)


class _Contest:
    """Who is ahead of the rest and who behind, the furthest first."""

    def __init__(self, judge: Judge, entrants: dict[str, Who], families: int = 1) -> None:
        main, self._judge, self._entrants = judge.main, judge, entrants
        self.bar = bar_for((len(entrants) if len(entrants) > 2 else 1) * families, RISK)
        self.edges = {name: main.edge(who(main), judge.scale) for name, who in entrants.items()}
        clear = [
            name
            for name, edge in sorted(self.edges.items(), key=lambda pair: -abs(pair[1].value))
            if abs(edge.value) > max(self.bar * edge.error, SMALL * judge.spread)
        ]
        self.ahead = [name for name in clear if self.edges[name].value > 0]
        self.behind = [name for name in clear if name not in self.ahead]
        # Of two, the one is behind because the other is ahead. Of more, the odd one out is the news.
        is_weak = bool(self.behind) and (not self.ahead or self.size(self.behind[0]) > 1.5 * self.size(self.ahead[0]))
        self.sign, self.named = (
            (-1, self.behind) if is_weak and (len(entrants) > 2 or not self.ahead) else (1, self.ahead)
        )
        self.named = [name for name in self.named if self.size(name) > self.size(self.named[0]) / 2]

    def size(self, name: str) -> float:
        return abs(self.edges[name].value)

    @property
    def reach(self) -> float:
        """How far from the rest anyone could be."""
        return max(abs(edge.value) + self.bar * edge.error for edge in self.edges.values())

    @property
    def is_disputed(self) -> bool:
        """Whether the training seeds disagree so much that the first one named may have no edge at all."""
        edge = self._judge.study.figure(_edge(self._judge, self._entrants[self.named[0]], self.sign))
        return bool(edge and not edge.exceeds(0))

    def detail(self, who: Callable[[str], str] = "`{}`".format) -> str:
        judge, first = self._judge, self.named[0]
        last = min(self.edges, key=lambda name: self.sign * self.edges[name].value)
        own, other = (result_of(judge, self._entrants[name], judge.scale) for name in (first, last))
        usual = "the average" if judge.is_team or judge.scale == PAY else "a fair share"
        return (
            f"{who(first)} {judge.gets(own)}, where {usual} is {judge.level(judge.usual)}. "
            f"{who(last)} has {judge.level(other.value)}."
        )

    def check(self) -> dict[str, Any]:
        return self._judge.check(_edge(self._judge, self._entrants[self.named[0]], self.sign), self.bar)


def _within(judge: Judge, reach: float) -> str:
    return judge.change(Figure(reach, 0), interval=False).removeprefix("+") + " in payoff" * (judge.scale == PAY)


def seat_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    if judge.is_team or judge.main.cut_off.all():
        return
    contest, cut_off = _Contest(judge, seats_of(judge)), float(judge.main.cut_off.mean())
    # How far the unfinished games could move a seat, had they all gone one way.
    open_ = cut_off * float(np.ptp(judge.main.results[judge.scale]) if judge.scale == PAY else 1 - 1 / judge.players)
    if contest.named and contest.size(contest.named[0]) > open_ and contest.is_disputed:
        yield _disputed(judge, contest.named[0], min(6 + judge.weight(contest.size(contest.named[0])), 19))
    elif contest.named and contest.size(contest.named[0]) > open_:
        which = f"Seat {names(contest.named)} is" if len(contest.named) == 1 else f"Seats {names(contest.named)} are"
        size = contest.size(contest.named[0])
        slightly = "slightly " * (size < 0.1 * judge.spread)
        headline = f"{which} {slightly}{'favoured' if contest.sign > 0 else 'at a disadvantage'}."
        step = "Give the weaker seats a head start, and let `rulekit tune --goal fair` find its size."
        found = Finding("seats", headline, contest.detail(), 12 + judge.weight(size), step, **contest.check())
        if found.is_habit:
            detail = f"{found.detail} {found.check} So it may only be a weakness of this bot."
            yield Finding("seats", _UNTOLD, detail, 10, "Raise `--effort`.", "unclear")
        else:
            yield _unproven(found) if judge.study.is_fixed else found
    elif open_ > SMALL * judge.spread:
        detail = f"The {percent(cut_off)} of games that did not finish could overturn any verdict."
        yield Finding("seats", _UNTOLD, detail, 10, standing="unclear")
    elif contest.reach > 2 * _EVEN * judge.spread:
        detail = (
            f"An edge of up to {_within(judge, contest.reach)} could have been missed in {judge.main.games:,} games."
        )
        yield Finding("seats", "No seat is shown to be favoured.", detail, 10, "Raise `--effort`.", "unclear")
    elif judge.study.is_fixed and judge.study.best.kind != "random":
        sound.append("These bots do equally well from each seat.")
    elif tilted := _tilted_elsewhere(judge):
        yield tilted
    else:
        sound.append(f"The seats are even, to within {_within(judge, contest.reach + open_)}.")


def _unproven(found: Finding) -> Finding:
    detail = f"{found.detail} The game has no chance, so this is how these bots' few favourite lines end, and no proof."
    step = "`rulekit solve --optimal` settles it for a small game. A swap rule or a head start can even the seats."
    standing: Standing = "unclear" if found.standing == "unclear" else "depends_on_play"
    return replace(found, detail=detail, step=step, standing=standing)


def _disputed(judge: Judge, seat: str, weight: float) -> Finding:
    who = seats_of(judge)[seat]
    result = on_games(lambda sample: sample.result(who(sample), judge.scale))
    own, *others = (figure for play in (judge.study.best, *judge.study.peers) if (figure := result(play)))
    levels = series([judge.level(figure.value) for figure in others])
    detail = f"With one trained bot `{seat}` {judge.gets(own)}. With other training seeds it has {levels}."
    step = "The bots settle on different habits, and so may people. See whether a higher `--effort` makes them agree."
    return Finding("seats", "Which seat is favoured depends on the players.", detail, weight, step, "depends_on_play")


def _tilted_elsewhere(judge: Judge) -> Finding | None:
    """Seats that are even under the best play may not be under another."""
    study, seats = judge.study, seats_of(judge)
    others = [(play, play.games) for play in study.plays if play is not study.best and play.games and play.games.games]
    bar = bar_for(len(others) * len(seats), RISK)
    edges = [
        (edge.value, name, play, sample)
        for play, sample in others
        for name, who in seats.items()
        if (edge := sample.edge(who(sample), judge.scale)).exceeds(_EVEN * judge.spread + sample.cut_off.mean(), bar)
    ]
    if not edges:
        return None
    size, name, play, sample = max(edges, key=lambda one: one[0])
    detail = f"With {play.described}, `{name}` {judge.gets(sample.result(seats[name](sample), judge.scale))}."
    headline = "The seats are even under the best play found, but not under all play."
    return Finding("seats", headline, detail, min(judge.weight(size) / 2, 14), standing="depends_on_play")


def group_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    groupings = groupings_of(judge)
    for by in groupings:
        groups = groups_of(judge, by)
        if len(groups) < 2:
            yield Finding("groups", f"`{by}` makes only one group.", f"It is {names(list(groups))} for everyone.", 10)
            continue
        contest = _Contest(judge, groups, len(groupings))
        if contest.named:
            yield _uneven(judge, by, contest)
        elif contest.reach <= 2 * _EVEN * judge.spread:
            sound.append(f"The values of `{by}` do equally well, to within {_within(judge, contest.reach)}.")
        if not judge.is_team and judge.players == 2:
            yield from _lopsided(judge, by, contest)


def _uneven(judge: Judge, by: str, contest: _Contest) -> Finding:
    kind = judge.main.grouping(by).type
    label = (lambda name: name) if isinstance(kind, Kind) else lambda name: f"{by} == {name}"
    size, subject = contest.size(contest.named[0]), names(list(map(label, contest.named)))
    detail = contest.detail(lambda name: f"{'A team with ' * (judge.is_team and judge.players > 1)}`{label(name)}`")
    if by not in judge.main.assigned():
        headline = f"{subject} goes with {'winning' if contest.sign > 0 else 'losing'}."
        detail += f" Chance does not assign `{by}` in setup, so this may be a result of the game and not a cause."
        return Finding("groups", headline, detail, 10 + min(judge.weight(size), 20), **contest.check())
    if contest.sign > 0 and isinstance(kind, Kind) and contest.named[0] in kind.members:
        first, _, rest = detail.rpartition(". ")
        detail = " ".join(filter(None, [f"{first}.", best_cards_of(judge, kind, contest.named[0]), rest]))
    word = ("strong", "weak")[contest.sign < 0]
    degree = f"too {word}" if size >= 0.1 * judge.spread else f"slightly {word}er than the rest"
    headline = f"{subject} {'is' if len(contest.named) == 1 else 'are'} {degree}."
    step = f"Change what sets it apart, and let `rulekit tune --goal fair={by}` find the numbers."
    return Finding("groups", headline, detail, 12 + judge.weight(size), step, **contest.check())


def _lopsided(judge: Judge, by: str, contest: _Contest) -> Iterator[Finding]:
    """The most one-sided matchup that the strength of its two groups does not explain."""
    matchups, main = matchups_of(judge, by), judge.main
    pairs = [pair for two in combinations(contest.edges, 2) for pair in (two, two[::-1]) if pair in matchups]
    bar, found = bar_for(len(pairs), RISK), []
    for one, other in pairs:
        edge = main.edge(matchups[one, other](main), judge.scale)
        expected = max(contest.edges[one].value - contest.edges[other].value, 0)
        if edge.exceeds(expected + 0.15 * judge.spread, bar):
            found.append((edge.value - expected, one, other))
    if found:
        size, one, other = max(found)
        who = matchups[one, other]
        detail = f"In that matchup it {judge.gets(result_of(judge, who, judge.scale))}."
        detail += f" Of the other matchups, {len(found) - 1} are one-sided too." * (len(found) > 2)
        step = f"If that is not meant, give `{other}` an answer to it."
        checked = judge.check(_edge(judge, who), bar)
        yield Finding("matchups", f"`{one}` counters `{other}`.", detail, min(judge.weight(size), 30), step, **checked)
