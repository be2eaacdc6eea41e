"""A study as `rulekit playtest --json` prints it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rulekit.analysis.figures import Figure
from rulekit.analysis.playtest import balance, course, effects
from rulekit.analysis.playtest.experiment import BY_SCORE, PAY, SHARE, TENTHS, WINS
from rulekit.analysis.playtest.judging import Finding, Judge
from rulekit.analysis.playtest.sample import Sample
from rulekit.analysis.playtest.study import Play, on_games
from rulekit.analysis.playtest.subjects import Item
from rulekit.bots.learning.trained import Trained
from rulekit.engine.state import OUTCOMES

Document = dict[str, Any]
_FINDERS = (
    course.stall_findings,
    balance.seat_findings,
    balance.group_findings,
    course.team_findings,
    effects.card_findings,
    effects.option_findings,
    course.lead_findings,
    course.length_findings,
    course.skill_findings,
)


def findings_of(judge: Judge, sound: list[str]) -> list[Finding]:
    """What was looked into and found to be in order is added to `sound`."""
    found = [finding for find in _FINDERS for finding in find(judge, sound)] if judge.main.games else []
    return [finding for finding in found if not finding.is_habit]


def no_evidence() -> Document:
    """The keys of `evidence_of`, for a game of which nothing could be measured."""
    lists = "seats", "groups", "matchups", "cards", "options", "openings", "ladder", "scores", "curves", "lengths"
    return {
        **{key: [] for key in lists},
        **dict.fromkeys(("turns", "team", "lead", "judged_by", "best")),
        **{key: {} for key in ("outcomes", "metrics")},
    }


def evidence_of(judge: Judge) -> Document:
    study, main, program = judge.study, judge.main, judge.study.rules.program
    groupings, unit = balance.groupings_of(judge), f"{judge.unit}s"
    per_seat = [name for name in program.counter_names if "." in name]
    metrics = {name: _metric(judge, name) for name in program.counter_names if name not in per_seat}
    values, counts = np.unique(main.column(unit), return_counts=True)
    return {
        "best": {
            "bot": study.best.name,
            "games": main.played,
            "plays": _how(study.best),
            "is_best": not (study.is_given or study.searcher) and study.best is not study.random,
        },
        "judged_by": {SHARE: "share", WINS: "wins", PAY: "payoff"}[judge.scale],
        "seats": seats_of(judge),
        "turns": metrics["turns"],
        "team": balance.result_of(judge, Sample.everyone, WINS).document() if judge.is_team else None,
        "groups": [
            {"by": by, "name": name, "players": int(who(main).sum()), **_results(judge, who)}
            for by in groupings
            for name, who in balance.groups_of(judge, by).items()
        ],
        "matchups": [
            {"by": by, "name": one, "against": other, **_results(judge, who)}
            for by in groupings
            for (one, other), who in balance.matchups_of(judge, by).items()
        ],
        "cards": [
            {"deck": item.deck, "name": item.card, "from": item.verb or "draw", **found}
            for item, found in _effects(judge, effects.card_items(study.subjects, study.best))
        ],
        "options": _options(judge),
        "openings": [{"name": item.name, **found} for item, found in _effects(judge, effects.openings_of(judge))],
        "ladder": _ladder(judge),
        "outcomes": {name: main.outcome(number).document() for number, name in enumerate(OUTCOMES[:-1])},
        "metrics": metrics,
        "lengths": [{unit: int(value), "games": int(count)} for value, count in zip(values, counts, strict=True)],
        "lead": _lead(judge),
        **_curves(judge),
    }


def seats_of(judge: Judge) -> list[Document]:
    return [_results(judge, who) for who in balance.seats_of(judge).values()]


def _how(play: Play) -> str:
    return (
        str(play.bot.report.get("plays", "net") if play.name == "learned" else "net")
        if isinstance(play.bot, Trained)
        else play.name
    )


def _scales(judge: Judge) -> dict[str, int]:
    return {"share": SHARE, "wins": WINS, **({"payoff": PAY} if judge.study.rules.program.payoffs else {})}


def _results(judge: Judge, who: balance.Who) -> Document:
    return {key: balance.result_of(judge, who, scale).document() for key, scale in _scales(judge).items()}


def _metric(judge: Judge, name: str) -> Document:
    found = judge.study.figure(on_games(lambda sample: sample.metric(name)))
    assert found
    figure, is_count = found.document(), judge.main.column(name).min() >= 0
    return figure | {"low": 0.0} if is_count and (figure["low"] or 0) < 0 else figure


def _bounded(effect: Figure) -> Document:
    """An effect on a share lies between -1 and 1, however few the games."""
    found = effect.document()
    low, high = (end if found[key] is None else found[key] for key, end in (("low", -1.0), ("high", 1.0)))
    return {
        key: min(max(value or 0.0, -1.0), 1.0) for key, value in zip(found, (found["value"], low, high), strict=True)
    }


def _effects(judge: Judge, items: list[Item]) -> Iterable[tuple[Item, Document]]:
    winning = effects.effects_of(judge, items, WINS if judge.is_team or judge.scale == WINS else SHARE)
    paid = effects.effects_of(judge, items, PAY) if judge.study.rules.program.payoffs else {}
    for item in paid if judge.scale == PAY else winning:
        yield item, {"effect": _bounded(winning[item]), **({"payoff_effect": paid[item].document()} if paid else {})}


def _options(judge: Judge) -> list[Document]:
    found = []
    for item, own in _effects(judge, judge.study.subjects.of_kind("verb", "detail")):
        (taken, offers), loss = judge.main.taken(item), effects.loss_of(judge, item, insists=False)
        use = {"offers": offers, "taken": round(taken, 6) if offers else None}
        found.append({"name": item.name, "verb": item.verb, **use, **own, "without": loss and (-loss).document()})
    return found


def _ladder(judge: Judge) -> list[Document]:
    """Weakest first. Each rung is a guest among the best, or with no rivals, has all seats."""
    study, rungs = judge.study, list[Document]()
    for play in study.plays:
        sample = play.as_guest or (play.games if play is study.best else None)
        if sample and sample.games:
            who = sample.guests() if play.as_guest and not judge.is_team else sample.everyone()
            scales = _scales(judge) | ({"share": WINS} if judge.is_team else {})
            figures = {key: sample.result(who, scale).document() for key, scale in scales.items()}
            rungs.append({"bot": play.name, "games": sample.played, **figures})
    key = "payoff" if judge.scale == PAY else "share"
    # Training has already set its bot against a search, which is too slow to play twice.
    report = study.best.bot.report if isinstance(study.best.bot, Trained) and not study.searcher else {}
    known = (
        report.get("ladder", ())
        if judge.is_team != report.get("competitive") and (judge.is_team or judge.scale != WINS)
        else ()
    )
    for rung in (rung for rung in known if rung["bot"] == "mcts"):
        rungs.append({name: rung[name] for name in ("bot", "games", "share", "payoff") if name in rung})
    return sorted(rungs, key=lambda rung: (rung[key]["value"], rung["bot"] == study.best.name))


def _lead(judge: Judge) -> Document | None:
    lead, sums = course.lead_measure(judge), judge.main.course
    if lead is None:
        return None
    shares = {tenth: course.leader_share(judge.main, lead, tenth) for tenth in range(1, TENTHS - 1)}
    return {
        "by": judge.study.subjects.gauges[0].name if lead == BY_SCORE else "forecast",
        "changes": round(float(sums["lead_changes"][lead] / sums["games"]), 6),
        "leaders": [{"at": tenth / 10, "share": share.document()} for tenth, share in shares.items() if share],
    }


def _curves(judge: Judge) -> Document:
    """Means at each tenth of a game, for those who go on to win and for the rest."""
    sums, curves, scores = judge.main.course, list[Document](), list[Document]()
    for gauge, totals in zip(judge.study.subjects.gauges, sums["gauges"], strict=False):
        lines = {
            key: np.round(totals[side] / sums["weights"][side], 6).tolist() if sums["weights"][side] else None
            for key, side in (("winners", 1), ("others", 0))
        }
        if gauge.kind == "category" and sums["games"]:
            ends = {key: line and line[-1] for key, line in lines.items()}
            mean = round(float(totals[:, -1].sum() / sums["weights"].sum()), 6)
            scores.append({"category": gauge.name, "mean": mean, **ends})
        moves = any(len(set(line[:-1])) > 1 for line in lines.values() if line)
        if moves:
            # The standing is often just one of the variables, whose name says more.
            curves = [one for one in curves if {**one, "name": ""} != {**lines, "name": ""}]
            curves.append({"name": gauge.name, **lines})
    return {"scores": scores, "curves": curves if sums["rounds"] >= 3 * sums["games"] else []}
