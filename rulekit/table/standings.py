"""The end of a game, as a ranking."""

import re
from collections.abc import Sequence
from typing import Any

from rulekit.engine.phrases import capital, verdict
from rulekit.present.scores import TOTAL, ranks, scores
from rulekit.table.reel import Moment
from rulekit.table.stage import Stage

# `me.gold`, `-me.score`, `points(me)` and `columns_taken()` each have a name.
_NAMED = re.compile(r"(-?)\s*(?:me\.(\w+)|(\w+)\((?:me)?\))")


def _scores(stage: Stage, moment: Moment, discreet: bool) -> dict[str, list[int | None]]:
    """A lone category would only repeat the total."""
    found = scores(stage.rules, moment.machine, discreet)
    return {TOTAL: found[TOTAL]} if len(found) == 2 else found


def final(stage: Stage, moment: Moment, discreet: bool) -> dict[str, Any] | None:
    """With `discreet`, a key of `end.rank` that reads a secret is left out."""
    result, model, program = moment.result, stage.rules.model, stage.rules.program
    if not result:
        return None
    text = capital(verdict(result.outcome, result.winners)).replace("P", "p", bool(result.winners))
    if fault := moment.faults[discreet]:
        return {"text": text, "fault": f"{fault.message} (line {fault.line})", "winners": [], "heads": [], "rows": []}
    seats, keys = range(program.players), ranks(stage.rules, moment.machine, discreet)
    columns: list[tuple[str, Sequence[float | None]]] = []
    for name, values in _scores(stage, moment, discreet).items():
        columns.append(("Score" if name == TOTAL else stage.appearance.title(name), values))
    totals = [list(values) for _, values in columns[-1:]]
    for place, (code, values) in enumerate(zip(model.end.rank, keys, strict=False)):
        found = _NAMED.fullmatch(code.text.strip())
        name = stage.appearance.title(found[2] or found[3], "Player") if found else "Tie-break" if place else "Rank"
        if found and found[1]:
            columns.append((f"{name} (lowest wins)", [value and -value for value in values]))
        elif [values] != totals:
            columns.append((name, values))
    columns += [("Payoff", result.payoffs)] if program.payoffs else []
    by = [[-(2**31) if (key := values[seat]) is None else key for values in keys or totals] for seat in seats]
    order = {seat: (seat in result.winners, by[seat]) for seat in seats}
    rows = [
        {
            "seat": seat,
            "place": 1 + sum(other > order[seat] for other in order.values()),
            "values": [values[seat] for _, values in columns],
        }
        for seat in sorted(seats, key=order.__getitem__, reverse=True)
    ]
    return {"text": text, "winners": list(result.winners), "heads": [name for name, _ in columns], "rows": rows}


def running(stage: Stage, moment: Moment, discreet: bool) -> dict[str, Any]:
    """For the scene: each seat's total, and its categories in words."""
    found, scene = _scores(stage, moment, discreet), dict[str, Any]()
    for seat, total in enumerate(found.pop(TOTAL, ())):
        parts = (f"{stage.appearance.title(name)} {values[seat]}" for name, values in found.items() if values[seat])
        scene[f"score{seat}"], scene[f"parts{seat}"] = total, " · ".join(parts)
    return scene
