"""Findings on how games go: whether they end, how long they take, how early they are decided, and what skill does."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from rulekit.analysis.figures import Figure
from rulekit.analysis.playtest.experiment import BY_FORECAST, BY_SCORE, PAY, SHARE, TENTHS, WINS
from rulekit.analysis.playtest.judging import Finding, Judge, number, percent, spelt
from rulekit.analysis.playtest.sample import Sample
from rulekit.analysis.playtest.study import on_games
from rulekit.backends.machine import NO_WINNER, SHARED, UNFINISHED, WON
from rulekit.engine.phrases import counted, series

# The leader is looked at after three tenths of the game. In a race of pure luck between two, 68% of those win.
EARLY = 3
# From a fair share, which is 0, to a sure win, which is 1: how safe an early lead must be to be a finding.
_RUNAWAY = 0.62
_FEWEST_ROUNDS = 4


def stall_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    study, main, model = judge.study, judge.main, judge.study.rules.model
    unfinished = on_games(lambda sample: sample.outcome(UNFINISHED))
    if main.cut_off.any():
        share = study.figure(unfinished)
        assert share
        by_actions = main.column("actions")[main.cut_off].max() >= model.action_limit
        unit, limit = ("actions", model.action_limit) if by_actions else ("turns", model.turn_limit)
        detail = f"{spelt(share)} of games were still going at the limit of {limit:,} {unit}."
        step = f"Add a rule that forces an end, or if they only need longer, raise `limits.{unit}`."
        is_common = share.value >= 0.005
        headline, weight = ("Games stall.", 45 + 200 * share.value) if is_common else ("A few games stall.", 14)
        yield Finding("stalls", headline, detail, weight, step, **judge.check(unfinished, 0))
        return
    if stalled := [(play, share) for play in study.plays if (share := unfinished(play)) and share.value >= 0.005]:
        play, share = max(stalled, key=lambda pair: pair[1].value)
        who = play.described
        detail = f"With {who}, {spelt(share)} of games reached the limit. With the best play found, none did."
        step = "If people might play so, add a rule that forces an end."
        yield Finding("stalls", "Games can stall.", detail, 16 + 20 * share.value, step, "depends_on_play")
        return
    lengths = main.column(f"{judge.unit}s")
    usual, long = np.quantile(lengths, [0.5, 0.98], method="lower")
    if long > max(12 * usual, 100):
        detail = (
            f"Half are over within {counted(int(usual), judge.unit)}, but one in fifty takes {int(long):,} or more."
        )
        yield Finding("stalls", "Some games drag on.", detail, 40, "Add a rule that forces an end.")
    else:
        sound.append("Every game came to an end.")


def length_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    study, name, main = judge.study, f"{judge.unit}s", judge.main
    length, lengths = on_games(lambda sample: sample.metric(name)), main.column(name)
    mean, at_random = study.figure(length), length(study.random)
    assert mean and at_random
    if main.cut_off.all():
        return
    if lengths.min() == lengths.max():
        headline, detail = f"Every game takes {counted(int(lengths[0]), judge.unit)}.", ""
    else:
        low, high = (int(end) for end in np.quantile(lengths, [0.05, 0.95], method="nearest"))
        headline = f"A game takes {'at least ' * bool(main.cut_off.mean() > 0.005)}{number(mean.value)} {name}."
        least, most = map(number, mean.ends)
        detail = f"The mean lies between {least} and {most}." * (least != most)
        seeds = [number(found.value) for play in study.peers if (found := length(play))]
        if seeds and mean.ends[0] < 0.8 * mean.value:
            detail = f"With other training seeds it takes {series(seeds)}."
        if judge.players > 1 and judge.unit == "turn":
            detail += f" That is {number(mean.value / judge.players)} for each player."
        detail += f" Nine games in ten take {low:,} to {high:,}." * (low < high)
    if abs(at_random.value - mean.value) > 0.15 * mean.value:
        detail += f" Random play takes {number(at_random.value)}."
    yield Finding("length", headline, detail.strip(), 7.5)
    if not judge.is_team and judge.scale != PAY and (study.beats_random or not study.is_fixed):
        yield from _draws(judge)


def _draws(judge: Judge) -> Iterator[Finding]:
    def drawn(sample: Sample) -> Figure:
        nobody, shared = sample.outcome(NO_WINNER), sample.outcome(SHARED)
        value = min(nobody.value + shared.value * (judge.scale == SHARE), 1.0)
        return Figure(value, max(sqrt(value * (1 - value) / sample.games), 1 / sample.games), True)

    share = judge.study.figure(on_games(drawn))
    if share and share.value >= 0.1:
        detail = f"{spelt(share)} of games end with a shared win or with no winner."
        if judge.study.is_fixed:
            detail += " With no chance in the game, copies of one bot repeat a few lines, so people may tie far less."
        elif share.value > 0.5 and judge.study.beats_random:
            detail += " Copies of one bot tie more often than people do."
        step = "If one player should win, add a tie-breaker under `end.rank`."
        headline = f"{'Most' if share.value > 0.5 else 'Many'} games are drawn."
        yield Finding("draws", headline, detail, 8 + 25 * share.value, step, **judge.check(on_games(drawn)))


def team_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    study = judge.study
    if not judge.is_team or judge.main.cut_off.all():
        return
    result = on_games(lambda sample: sample.result(sample.everyone(), judge.scale))
    own, at_random, who = study.figure(result), result(study.random), "team" if judge.players > 1 else "player"
    assert own and at_random
    detail = f"{judge.play} {judge.gets(own)}."
    others = [play for play in study.plays if play is not study.best and play.kind != "other"]
    found = {play: figure for play in others if (figure := result(play))}
    seeds = [judge.level(figure.value) for play, figure in found.items() if play.kind == "trained"]
    check = f"{'Trained bots' if study.best.kind == 'other' else 'Other training seeds'} get {series(seeds)}. "
    check *= bool(seeds)
    check += f"Random play gets {judge.level(at_random.value)}." * (study.random in found)
    differs = any(abs((gap := own - figure).value) > 2 * gap.error + 0.1 * judge.spread for figure in found.values())
    if judge.scale == PAY:
        headline, step = f"The {who} scores {number(own.value)}.", ""
    else:
        headline = f"The {who} wins {percent(own.value)} of games."
        step = "To aim at another rate, use `rulekit tune --goal team=40%`."
        if not own.value and study.has_choices:
            step = "Check that it can be won: write a strategy that wins, or raise `--effort`."
    weight = 30 if judge.scale == WINS and not 0.05 < own.value < 0.9 else 14.9
    yield Finding("team", headline, detail, weight, step, "depends_on_play" if differs else "firm", check.strip())


def lead_measure(judge: Judge) -> int | None:
    """The score, if it usually has a leader early on, and else the forecast of the bots. Most games need one winner."""
    course = judge.main.course
    if judge.is_team or judge.study.is_fixed or judge.main.outcome(WON).value < 0.5:
        return None
    if course["rounds"] < _FEWEST_ROUNDS * course["games"] or course["games"] < 50:
        return None
    return next((lead for lead in (BY_SCORE, BY_FORECAST) if course["led"][lead][EARLY] >= 0.4 * course["games"]), None)


def leader_share(sample: Sample, lead: int, tenth: int) -> Figure | None:
    """The share of the wins of whoever leads alone, so far into the game."""
    games = float(sample.course["led"][lead][tenth])
    if games < 20:
        return None
    share = float(sample.course["leader_shares"][lead][tenth]) / games
    return Figure(share, max(sqrt(max(share * (1 - share), 0) / games), 1 / games), True)


def lead_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    lead, fair = lead_measure(judge), 1 / judge.players
    if lead is None:
        return
    early = judge.study.figure(on_games(lambda sample: leader_share(sample, lead, EARLY)))
    assert early
    changes = float(judge.main.course["lead_changes"][lead] / judge.main.course["games"])
    who = "Whoever leads" if lead == BY_SCORE else "Whoever the bots favour"
    detail = (
        f"{who} after {EARLY * 100 // (TENTHS - 1)}% of the game takes {spelt(early)} of the wins, and the lead "
        f"changes hands {changes:.1f} times a game."
    )

    def beyond_luck(sample: Sample) -> Figure | None:
        found = leader_share(sample, lead, EARLY)
        return found and Figure((found.value - fair) / (1 - fair) - 0.4, found.error / (1 - fair))

    safety = (early.value - fair) / (1 - fair)
    # A seat that nearly always wins is known to win from the start, which is the finding on seats again.
    seats = judge.main.results[SHARE].mean(0).max()
    if safety >= _RUNAWAY and early.value > seats + 0.1 * (1 - fair):
        headline = "An early leader runs away with the game." if lead == BY_SCORE else "The winner is known early."
        step = "Let a lead feed itself less, give those behind a way back, or end the game sooner."
        yield Finding("lead", headline, detail, 60 * safety, step, **judge.check(on_games(beyond_luck), 3))
    elif (early.ends[1] - fair) / (1 - fair) < _RUNAWAY and lead == BY_SCORE:
        sound.append(f"An early lead is not safe. {detail}")


def skill_findings(judge: Judge, sound: list[str]) -> Iterator[Finding]:
    study, best = judge.study, judge.study.best
    if not study.has_choices:
        yield Finding("skill", "The game is pure luck.", "No player ever has a choice of two or more options.", 9)
        return
    lead, guest = study.lead(study.random, best), study.random.as_guest
    if best is study.random or not lead or not guest:
        return
    own = guest.result(guest.everyone() if judge.is_team else guest.guests(), judge.scale)
    if study.beats_random:
        if judge.is_team:
            return
        usual = float(guest.results[judge.scale].mean())
        gap = -lead.value / (usual if judge.scale != PAY and usual else judge.spread)
        headline = ("Luck counts for more than skill.", "Skill and luck both count.", "Skill decides the game.")
        where = "against the best bot" if judge.players == 2 else "at a table of the best bots"
        fair = "the average" if judge.scale == PAY else "a fair share"
        detail = f"A random player {where} {judge.gets(own)}, where {fair} is {judge.level(usual)}."
        verdict = "There is no luck in the game." if study.is_fixed else headline[(gap > 0.25) + (gap > 0.85)]
        yield Finding("skill", verdict, detail, 7)
    elif not study.is_given:
        detail = f"A random player {judge.gets(own)}. Either the choices matter little, or the bots have not found how "
        detail += "to play, and then no figure here says anything about good play."
        step = "Raise `--effort`, or write a strategy as a yardstick."
        which = "The bot behind these figures does not beat" if study.searcher else "Nothing was found that beats"
        yield Finding("skill", f"{which} random play.", detail, 60, step, "unclear")
    if study.searcher:
        detail = "Its search is too slow for so many games, and only checks the findings. It may well play better."
        yield Finding("skill", "These figures are from `learned` without its search.", detail, 6)
