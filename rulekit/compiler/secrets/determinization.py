"""Guesses: a position that a seat cannot tell from the real one, made from its knowledge and a random stream alone.

Unseen cards are dealt afresh (see `knowledge`). A hidden variable can be guessed if all that it is given is public,
or is a secret roll or pick as it came, which is then made again. Any other secret marks the game as one with clues,
whose guesses are whole histories: see `engine/histories.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from rulekit.compiler.cards import copies, knowledge
from rulekit.compiler.lower import sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Items, Num, Place, Redo
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Expr, Storage, binary, table
from rulekit.ir.program import CLUE, Slots
from rulekit.ir.types import bounds, domain


@dataclass(eq=False)
class _Hidden:
    """For each instance of a hidden variable: the seats that know it, and which redo gave it, for which player."""

    told: Array
    how: Array
    knower: Array
    redos: list[Redo] = field(default_factory=list)


def _all_hidden(cx: Context) -> dict[Slots, _Hidden]:
    return cx.once(_Hidden, dict)


def _hidden(cx: Context, slots: Slots) -> _Hidden:
    known = _all_hidden(cx)
    if slots not in known:
        count = (slots.values if slots.shape == "value" else slots.sizes).size
        told = cx.array(Storage.KNOWLEDGE, count, 0, cx.everyone.value, [cx.everyone.value] * count)
        how, knower = (cx.array(Storage.KNOWLEDGE, count, 0, high) for high in (32767, cx.model.player_count))
        known[slots] = _Hidden(told, how, knower)
    return known[slots]


def revealer(cx: Context, place: Place) -> Callable[[Expr], None]:
    def reveal(audience: Expr) -> None:
        told = _hidden(cx, place.slots).told
        cx.store(told, place.instance, binary("|", told[place.instance], audience))

    return reveal


def _deciding(cx: Context) -> Secrecy:
    """All that decides whether play gets to the current statement."""
    return Secrecy(cx.control, cx.routine.exits, cx.routine.callers)


def remembered(cx: Context, value: Num | Items) -> Num | Items:
    """A copy of a hidden variable. Showing the copy later reveals the variable only if that still holds the same."""
    if not (value.place and value.reveal):
        return value
    if isinstance(value, Items):
        return replace(value, reveal=None)
    place, held = replace(value.place, instance=cx.keep(value.place.instance)), cx.keep(value.expr)

    def reveal(audience: Expr) -> None:
        with cx.when(place.slots.values[place.instance].eq(held)):
            revealer(cx, place)(audience)

    return replace(value, reveal=reveal)


def record_write(cx: Context, place: Place, redo: Redo | None, span: Span, secrecy: Secrecy) -> None:
    """Keeps track of who knows a hidden variable after it is set."""
    is_team = (place.slots.owner, place.slots.name) == (cx.model.player, "team")
    if is_team and any(variable.visible == "team" for variable in cx.model.variables):
        hint = (
            "Set it with `start`. For teams that form in play, make it `visible: owner`, and `show` it to the others."
        )
        raise Problem.at(span, "E303", "`team` cannot change, because something is `visible: team`", hint)
    copies.check_change(cx, place, span)
    if place.slots.visible == "all":
        return
    hidden = _hidden(cx, place.slots)
    if redo and (redo.kept or cx.scope.loops > redo.loops):
        _mark(cx, span)
    with cx.instrument(ir.Watch.KNOWLEDGE):
        cx.store(hidden.told, place.instance, knowledge.bit(redo.knower) if redo else cx.everyone)
        if redo:
            redo.kept = True
            hidden.redos.append(redo)
            cx.store(hidden.how, place.instance, len(hidden.redos))
            cx.store(hidden.knower, place.instance, redo.knower)
    record_clue(cx, span, _deciding(cx) if redo else Secrecy(_deciding(cx), secrecy))


def record_clue(cx: Context, span: Span, inputs: Secrecy) -> None:
    """Something is shown or hidden that may be worked out from a secret. The bookkeeping here cannot follow that."""
    cx.later.append(lambda: None if inputs.level is None else _mark(cx, span))


def _mark(cx: Context, span: Span) -> None:
    cx.site(CLUE, span)


def record_reset(cx: Context, slots: Slots) -> None:
    """A variable is back at its start, which everyone knows."""
    if slots.visible != "all":
        told = _hidden(cx, slots).told
        with cx.instrument(ir.Watch.KNOWLEDGE), cx.count(0, told.size) as instance:
            cx.store(told, instance, cx.everyone)


def record_change(cx: Context, place: Place, span: Span, secrecy: Secrecy) -> None:
    """Notes a change to a part of a hidden variable. Everyone can follow it if the rest is public too."""
    copies.check_change(cx, place, span)
    if place.slots.visible != "all":
        hidden, inputs = _hidden(cx, place.slots), Secrecy(_deciding(cx), secrecy)
        cx.later.append(lambda: _mark(cx, span) if inputs.level or hidden.redos else None)


def write_guess(cx: Context, player: Expr) -> None:
    """The body of the entry `guess`."""
    knowledge.write_redeal(cx, player)
    for slots, hidden in _all_hidden(cx).items():
        if not hidden.redos:
            continue
        each_owner = hidden.told.size // len(domain(slots.axes[0])) if slots.axes else 1
        with cx.count(0, hidden.told.size) as instance:
            unseen = ~hidden.told[instance].has_bit(player - 1)
            if slots.viewers:
                unseen &= ~table(slots.viewers)[instance // each_owner].has_bit(player - 1)
            for number, redo in enumerate(hidden.redos, 1):
                with cx.when(unseen & hidden.how[instance].eq(number)):
                    _redo(cx, slots, instance, redo, hidden.knower[instance])


def _redo(cx: Context, slots: Slots, instance: Expr, redo: Redo, knower: Expr) -> None:
    low, high = bounds(slots.type)

    def value() -> Expr:
        return binary("max", binary("min", redo.again(knower), high), low)

    if slots.shape == "value":
        cx.store(slots.values, instance, value())
        return
    fresh = sequences.NewList(cx, slots.capacity)
    with cx.count(0, slots.sizes[instance]):
        fresh.add(Num(cx.keep(value()), slots.type))
    items = fresh.done()
    sequences.sort(cx, items)
    with cx.count(0, items.length) as at:
        cx.store(slots.values, instance * slots.capacity + at, items.at(at))
