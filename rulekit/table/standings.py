"""The end of a game, as a ranking."""

import re
from typing import Any

from rulekit.backends.machine import Faulted, Machine
from rulekit.engine.phrases import capital, verdict
from rulekit.table.reel import Moment
from rulekit.table.stage import Stage

# `me.gold`, `-me.score`, `points(me)` and `columns_taken()` each have a name.
_NAMED = re.compile(r"(-?)\s*(?:me\.(\w+)|(\w+)\((?:me)?\))")


def final(stage: Stage, moment: Moment, discreet: bool) -> dict[str, Any] | None:
    """With `discreet`, a key of `end.rank` that reads a secret is left out."""
    result, model, program = moment.result, stage.rules.model, stage.rules.program
    if not result:
        return None
    text = capital(verdict(result.outcome, result.winners)).replace("P", "p", bool(result.winners))
    if fault := moment.faults[discreet]:
        return {"text": text, "fault": f"{fault.message} (line {fault.line})", "winners": [], "heads": [], "rows": []}
    entry = "rank" if discreet or "rank" in program.entries else "secret rank"
    seats, heads = range(program.players), []
    keys: list[list[int | None]] = [[] for _ in seats]
    shown: list[list[float | None]] = [[] for _ in seats]
    for place, code in enumerate(model.end.rank if entry in program.entries else ()):
        found = _NAMED.fullmatch(code.text.strip())
        lowest = bool(found and found[1])
        name = stage.appearance.title(found[2] or found[3], "Player") if found else "Tie-break" if place else "Rank"
        heads.append(f"{name} (lowest wins)" if lowest else name)
        for seat in seats:
            keys[seat].append(value := _key(moment.machine, entry, seat, place))
            shown[seat].append(-value if lowest and value else value)
    if program.payoffs:
        heads.append("Payoff")
        for seat in seats:
            shown[seat].append(result.payoffs[seat])
    order = {seat: (seat in result.winners, [-(2**31) if key is None else key for key in keys[seat]]) for seat in seats}
    rows = [
        {"seat": seat, "place": 1 + sum(other > order[seat] for other in order.values()), "values": shown[seat]}
        for seat in sorted(seats, key=order.__getitem__, reverse=True)
    ]
    return {"text": text, "winners": list(result.winners), "heads": heads, "rows": rows}


def _key(machine: Machine, entry: str, seat: int, place: int) -> int | None:
    try:
        return machine.copy().call(entry, seat + 1, place)
    except Faulted:  # the rules never needed it, as for a player who is not eligible
        return None
