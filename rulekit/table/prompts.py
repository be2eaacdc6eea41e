"""A choice as the page asks for it: what can be clicked next, and why something else cannot."""

from collections.abc import Sequence
from itertools import islice, product
from typing import Any

from rulekit.backends.machine import Machine
from rulekit.diagnostics import Span
from rulekit.engine.faults import failed_condition
from rulekit.engine.phrases import capital, spaced
from rulekit.engine.views import knows_the_way
from rulekit.ir.actions import Argument, Verb
from rulekit.ir.types import Bool, Int, Kind
from rulekit.model.data import Member
from rulekit.present.parts import DONE, Step, part_of, verb_part
from rulekit.table.stage import Stage

_MOST_TRIALS = 12
_COLUMN, _ROW = ("column", "col", "file", "x"), ("row", "rank", "y")


def prompt(stage: Stage, parts: Sequence[str], steps: list[Step]) -> dict[str, Any]:
    return {"parts": list(parts), "verbs": [_verb(stage, step) for step in steps]}


def _name(stage: Stage, argument: Argument, value: int) -> str:
    if isinstance(argument.type, Kind) and value:
        return stage.appearance.name(Member(argument.type, argument.type.face(value)))
    return (
        ("No", "Yes")[value]
        if isinstance(argument.type, Bool)
        else capital(stage.appearance.word(argument.type, value))
    )


def _verb(stage: Stage, step: Step) -> dict[str, Any]:
    verb, argument = step.verb, step.argument
    pairs = zip(verb.arguments, (*step.given, step.picked), strict=False)
    so_far = [" + ".join(_name(stage, one, value) for value in values) for one, values in pairs]
    found: dict[str, Any] = {"part": verb_part(verb), "label": capital(spaced(verb.name)), "given": so_far}
    if argument:
        cards = argument.type in stage.appearance.decks
        short = len(argument.name) < 3 and isinstance(argument.type, Kind | Int)
        noun = "card" if cards else argument.type.name.lower() if isinstance(argument.type, Kind) else "number"
        found |= {
            "asks": spaced(noun if short else argument.name),
            "many": argument.most is not None,
            "done": DONE if step.can_end else None,
            "zones": sorted(stage.furniture.sources.get((verb.name, len(step.given)), ())) if cards else [],
            "values": [
                {
                    "part": part_of(argument.type, value),
                    "label": _name(stage, argument, value),
                    **_aim(stage, step, value),
                }
                for value in step.values
            ],
        }
    return found


def _aim(stage: Stage, step: Step, value: int) -> dict[str, list[str]]:
    """The spaces that stand for a value that is not one: a whole `column`, or the `way` that a direction leads."""
    model, argument = stage.rules.model, step.argument
    assert argument
    grids = [board for board in model.boards if board.shape == "grid"]
    if isinstance(argument.type, Int) and len(grids) == 1 and argument.name in (*_COLUMN, *_ROW):
        axis = argument.name in _ROW
        return {"column": [part_of(model.space, space) for at, space in grids[0].cells.items() if at[axis] == value]}
    pairs = zip(step.verb.arguments, step.given, strict=False)
    spaces = [values[0] for one, values in pairs if one.type is model.space and values]
    if argument.type is model.direction and spaces:
        onward = next((one.steps.get(value, {}) for one in model.boards if spaces[-1] in one.spaces), {})
        first = onward.get(spaces[-1], 0)
        return {"way": [part_of(model.space, space) for space in (first, onward.get(first)) if space]}
    return {}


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
    start = verb.first + sum(verb.arguments[n].encode(values) * verb.stride(n) for n, values in enumerate(given))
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
