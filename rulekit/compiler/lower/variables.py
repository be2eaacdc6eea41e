"""Reading and writing the variables of `state`."""

from dataclasses import replace

from rulekit.compiler.cards import copies
from rulekit.compiler.lower import amounts, convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import INT, Items, Num, Place, Value, Zone
from rulekit.compiler.secrets import determinization
from rulekit.compiler.secrets.secrecy import NOBODY, Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir.expressions import FALSE, Const, Expr, within
from rulekit.ir.statements import Watch
from rulekit.ir.types import Kind, bounds, domain
from rulekit.model.data import Variable


def place(cx: Context, variable: Variable, owner: Expr | None = None) -> Place:
    """A variable of the game, or of one member of its kind."""
    player = cx.simple(owner) if owner and variable.owner is cx.model.player else None
    if player and cx.can_change(player):
        player = cx.keep(player)
    member = player or owner
    if variable not in layout(cx).slots:  # it did not fit, which is reported
        raise Problem
    return Place(variable, layout(cx).slots[variable], member - 1 if member else FALSE, player)


def index(cx: Context, outer: Place, value: Value, span: Span) -> Place:
    """Gives the next index of a variable's `per`."""
    axis = outer.variable.per[outer.given]
    found, values = convert.typed(cx, value, axis, span), domain(axis)
    if isinstance(axis, Kind):
        at = copies.face(cx, axis, convert.present(cx, found, span))
    else:
        text = f"`{outer.variable.name}` has no entry {{}}: its entries are {values[0]}..{values[-1]}"
        at = cx.fit(found.expr, values[0], values[-1], span, "E609", text, "Check the index first, or widen `per`.")
    return replace(outer, instance=outer.instance * len(values) + (at - values.start), given=outer.given + 1)


def read(cx: Context, found: Place) -> Value:
    """What a place holds; or the place itself, if it still needs an index."""
    variable, slots = found.variable, found.slots
    axis = amounts.axis_of(found)
    if found.given < len(variable.per) and not axis:
        return found
    if slots.shape in ("hand", "pile"):
        return Zone(
            variable, slots, cx.simple(found.instance) if found.instance.depth > 1 else found.instance, found.owner
        )
    reveal = None
    if slots.visible != "all":
        cx.note(found.owner if slots.visible in ("owner", "team") else NOBODY, slots)
        reveal = determinization.revealer(cx, found)
    type = convert.general(slots.type)
    if axis:
        count = len(axis.members)
        return Items(
            slots.values, found.instance * count, Const(count), type, *bounds(slots.type), axis=axis, place=found
        )
    if slots.shape == "value":
        return Num(slots.values[found.instance], type, reveal=reveal, place=found)
    start, length = found.instance * slots.capacity, slots.sizes[found.instance]
    return Items(slots.values, start, length, type, *bounds(slots.type), reveal=reveal, place=found)


def write(cx: Context, found: Place, value: Value, span: Span, secrecy: Secrecy, kept: Expr = FALSE) -> None:
    """Assigns to a variable, after any `kept` items of a list. `secrecy` is that of the value and of the place."""
    variable, slots = found.variable, found.slots
    if axis := amounts.axis_of(found):
        entries = sequences.copy(cx, amounts.over(cx, axis, value, span), span)
        with cx.count(1, len(axis.members) + 1) as member:
            write(cx, index(cx, found, Num(member, axis), span), Num(entries.at(member - 1), INT), span, secrecy)
        return
    if found.given < len(variable.per):
        hint = f"Say which one to change, as in `{variable.name}[...] = ...`."
        raise Problem.at(span, "E303", f"`{variable.name}` has a `per`, so it cannot be set as a whole", hint)
    if slots.shape in ("hand", "pile"):
        hint = "Use `move`, `draw` or `move_all`."
        raise Problem.at(span, "E303", f"`{variable.name}` is a zone, and cards only move", hint)
    instance = cx.simple(found.instance) if slots.shape == "list" or slots.visible != "all" else found.instance
    if slots.shape == "value":
        value = convert.typed(cx, value, slots.type, span)
        cx.store(slots.values, instance, convert.fitted(cx, value.expr, slots.type, span, variable.name))
    else:
        value = sequences.copy(cx, value, span)
        _write_list(cx, replace(found, instance=instance), value, span, kept)
    if cx.scope.trial:
        return
    cx.unshow(slots)
    if slots.visible == "all" and value.reveal:
        with cx.instrument(Watch.KNOWLEDGE):
            value.reveal(cx.everyone)
    determinization.record_write(cx, replace(found, instance=instance), value.redo, span, secrecy)


def _write_list(cx: Context, found: Place, items: Items, span: Span, kept: Expr) -> None:
    slots = found.slots
    text = f"`{slots.name}` would hold {{}} values, but its `max` is {slots.capacity}"
    length = cx.fit(items.length + kept, 0, slots.capacity, span, "E609", text, "Raise its `max`, or add fewer values.")
    start = found.instance * slots.capacity
    with cx.count(length, slots.sizes[found.instance]) as unused:
        cx.store(slots.values, start + unused, 0)
    if items.capacity:
        with cx.count(0, within(items.length, 0, slots.capacity)) as at:
            value = convert.typed(cx, Num(items.at(at), items.type), slots.type, span)
            cx.store(slots.values, start + kept + at, convert.fitted(cx, value.expr, slots.type, span, slots.name))
    cx.store(slots.sizes, found.instance, length)


def list_index(cx: Context, length: Expr, value: Value, span: Span) -> Expr:
    """An index checked against the length of a list."""
    at = cx.simple(convert.typed(cx, value, INT, span).expr)
    text, hint = "there is no item {} in a list of {}", "Items count from 0. Check the index against `len(...)` first."
    cx.fail_if((at < 0) | (at >= length), span, "E609", text, hint, Num(at, INT), Num(length, INT))
    return within(at, 0, max(length.high - 1, 0))
