"""A choice as the page asks for it: what can be clicked next, and why something else cannot."""

from collections.abc import Sequence
from itertools import islice, product
from typing import Any

from rulekit.backends.machine import Machine
from rulekit.diagnostics import Span
from rulekit.engine.faults import failed_condition
from rulekit.engine.phrases import capital, spaced
from rulekit.engine.views import build_sight, knows_the_way
from rulekit.ir.actions import Argument, Verb
from rulekit.ir.statements import Status
from rulekit.ir.types import Bool, Int, Kind
from rulekit.model.data import Member
from rulekit.present.parts import DONE, Step, part_of, verb_part
from rulekit.table.pieces import Piece
from rulekit.table.stage import Stage

_MOST_TRIALS, _MOST_PREVIEWS, _MOST_ADDED = 12, 8, 40
_MOVABLE = ("disc", "stack", "figure", "chessman")
_COLUMN, _ROW = ("column", "col", "file", "x"), ("row", "rank", "y")


def prompt(stage: Stage, machine: Machine, parts: Sequence[str], steps: list[Step]) -> dict[str, Any]:
    return {"parts": list(parts), "verbs": [_verb(stage, machine, step) for step in steps]}


def _name(stage: Stage, argument: Argument, value: int) -> str:
    if isinstance(argument.type, Kind) and value:
        return stage.appearance.name(Member(argument.type, argument.type.face(value)))
    return (
        ("No", "Yes")[value]
        if isinstance(argument.type, Bool)
        else capital(stage.appearance.word(argument.type, value))
    )


def _verb(stage: Stage, machine: Machine, step: Step) -> dict[str, Any]:
    verb, argument = step.verb, step.argument
    pairs = zip(verb.arguments, (*step.given, step.picked), strict=False)
    so_far = [" + ".join(_name(stage, one, value) for value in values) for one, values in pairs]
    found: dict[str, Any] = {"part": verb_part(verb), "label": capital(spaced(verb.name)), "given": so_far}
    if argument:
        cards = argument.type in stage.appearance.decks
        short = len(argument.name) < 3 and isinstance(argument.type, Kind | Int)
        noun = "card" if cards else argument.type.name.lower() if isinstance(argument.type, Kind) else "number"
        previews = _previews(stage, machine, step)
        found |= {
            "asks": f"{noun}s" if argument.most is not None else spaced(noun if short else argument.name),
            "many": argument.most is not None,
            "done": DONE if step.can_end else None,
            "zones": sorted(stage.furniture.sources.get((verb.name, len(step.given)), ())) if cards else [],
            "values": [
                {
                    "part": part_of(argument.type, value),
                    "label": _name(stage, argument, value),
                    **(previews.get(value) or _aim(stage, machine.player - 1, step, value)),
                }
                for value in step.values
            ],
        }
    return found


def _aim(stage: Stage, seat: int, step: Step, value: int) -> dict[str, list[str]]:
    """The `spaces` that stand for a value, such as a whole column; or the `way` that a direction leads."""
    model, argument = stage.rules.model, step.argument
    assert argument
    # Behind screens, a secret move is made on one's own copy of the board, and an open one on the other.
    side = seat if step.verb.name in stage.furniture.secret_verbs else 1 - seat

    def parts(*spaces: int | None) -> list[str]:
        return [part_of(model.space, stage.pieces.on_copy(space, side)) for space in spaces if space]

    grids = [board for board in model.boards if board.shape == "grid"]
    if isinstance(argument.type, Int) and len(grids) == 1 and argument.name in (*_COLUMN, *_ROW):
        axis = argument.name in _ROW
        return {"spaces": parts(*(space for at, space in grids[0].cells.items() if at[axis] == value))}
    if argument.type is model.space and stage.pieces.screened:
        return {"spaces": parts(value)}
    if argument.type is model.direction and (spaces := _spaces_given(stage, step)):
        onward = next((one.steps.get(value, {}) for one in model.boards if spaces[-1] in one.spaces), {})
        first = onward.get(spaces[-1], 0)
        return {"way": parts(first, onward.get(first))}
    return {}


def _spaces_given(stage: Stage, step: Step) -> list[int]:
    pairs = zip(step.verb.arguments, step.given, strict=False)
    return [values[0] for one, values in pairs if one.type is stage.rules.model.space and values]


def _previews(stage: Stage, machine: Machine, step: Step) -> dict[int, dict[str, Any]]:
    """What a number does, where it ends a move from a space: the piece lands on other `spaces`, or it `adds` marks.

    It plays each move on a copy, so the game must have no secrets. Play pauses before any die or card.
    """
    verb, argument, given = step.verb, step.argument, _spaces_given(stage, step)
    ends = argument is verb.arguments[-1] and argument.most is None and isinstance(argument.type, Int | Bool)
    covered = any(one.visible != "all" and one.shape != "pile" for one in stage.rules.program.variables)
    if not (ends and given and stage.is_open) or covered or len(step.values) > _MOST_PREVIEWS:
        return {}

    def pieces(of: Machine) -> list[Piece]:
        return list(stage.pieces.seen_in(build_sight(stage.rules.program, of, machine.player - 1)).values())

    before, added = pieces(machine), {}
    for value in step.values:
        (after := machine.copy()).step(_first_action(verb, (*step.given, (value,))))
        added[value] = [] if after.status == Status.FAULT else [one for one in pieces(after) if one not in before]
    moving = {one["colour"] for one in before if one["at"] == given[-1] and one["shape"] in _MOVABLE}
    moving &= {stage.appearance.colour(Member(stage.rules.model.player, machine.player))}
    goals = [{one["at"] for one in new if one["colour"] in moving} - {given[-1]} for new in added.values()]
    if not moving:
        return {value: {"adds": new} for value, new in added.items() if 0 < len(new) <= _MOST_ADDED}
    if any(len(one) != 1 for one in goals) or len(set().union(*goals)) < len(goals):
        return {}
    return {
        value: {"spaces": [part_of(stage.rules.model.space, *one)]} for value, one in zip(added, goals, strict=True)
    }


def _first_action(verb: Verb, given: tuple[tuple[int, ...], ...]) -> int:
    return verb.first + sum(verb.arguments[n].encode(values) * verb.stride(n) for n, values in enumerate(given))


def why_not(stage: Stage, machine: Machine, steps: list[Step], part: str, fresh: bool) -> str:
    """Why a part cannot follow `steps`. A `fresh` choice could have begun with a verb that has no option at all."""
    program = stage.rules.program
    offered = {step.verb for step in steps}
    closed = [verb for verb in program.verbs if verb not in offered and verb.arguments] if fresh else []
    for step in [*steps, *(Step(verb, (), (), verb.arguments[0], [], False) for verb in closed)]:
        argument = step.argument
        if not argument or part.rpartition(":")[0] != part_of(argument.type, 0).rpartition(":")[0]:
            continue
        number = part.rpartition(":")[2]
        value = int(number) if number.removeprefix("-").isdecimal() and len(number) < 12 else argument.low - 1
        if not argument.low <= value <= argument.high:
            continue
        given, verb = (*step.given, (*step.picked, value)), step.verb
        start = f"You cannot {spaced(verb.name)} {_name(stage, argument, value)} now"
        if len(given[-1]) > (argument.most or 1):
            return f"{start}: {argument.most} is the most that you can pick."
        known = knows_the_way(program, machine, machine.player - 1)
        if reason := known and _reason(stage, machine, verb, given):
            return f"{start}. {_explained(stage, reason)}"
        if verb in offered:
            return f"{start}: no move goes on from there."
    return "That is no part of a move now. What you can choose is lit."


def _reason(stage: Stage, machine: Machine, verb: Verb, given: tuple[tuple[int, ...], ...]) -> Span | None:
    """The condition that fails however the move goes on, as far as some trials show."""
    start = _first_action(verb, given)
    later = [(place, one) for place, one in enumerate(verb.arguments) if place >= len(given)]
    codes = [range(0, one.size * verb.stride(place), verb.stride(place)) for place, one in later]
    endings = islice(product(*(one[:: len(one) // _MOST_TRIALS + 1] for one in codes)), _MOST_TRIALS)
    reasons = {failed_condition(stage.rules.program, machine, start + sum(ending)) for ending in endings}
    reason = reasons.pop() if len(reasons) == 1 else None
    about_later = reason and any(reason.text.startswith(f"{one.name} in ") for _, one in later)
    return None if about_later else reason


def _explained(stage: Stage, reason: Span) -> str:
    text = " ".join(reason.text.split())
    functions = stage.rules.document.root.entries.get("functions")
    name = text.removeprefix("not ").partition("(")[0]
    entry = getattr(functions and functions.value, "entries", {}).get(name)
    doc = stage.appearance.prose.at(entry.key.span) if entry else ""
    return f"The rules ask for `{text[:200]}`. {doc}".strip()
