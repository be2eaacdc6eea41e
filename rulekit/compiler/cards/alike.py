"""Copies that are alike in all else offer one action."""

from collections.abc import Callable
from dataclasses import replace

from rulekit.compiler.cards import copies
from rulekit.compiler.lower import sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Binding, Item, Items, Num, Value
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Expr, within
from rulekit.ir.types import Kind


def each_once(cx: Context, source: Value, span: Span, body: Callable[[Item], None]) -> None:
    """Loops over the different items of an argument, and passes over a copy that is like one with an offer."""
    if not any(kind.copies for kind in layout(cx).decks):
        sequences.distinct(cx, source, span, body)
        return
    offered, around = sequences.NewList(cx), list(cx.scope.names.values())

    def unless_alike(item: Item) -> None:
        value = item.value
        own = copies.of_deck(cx, value.type) if isinstance(value, Num) else None
        held = [one for one in around if own and _may_hold_a_copy(one.value, own.kind)]
        if not (own and isinstance(value, Num) and value.expr.high > len(own.kind.members) and _is_open(cx, own, held)):
            body(item)
            return
        copy, fresh, any_offer = cx.keep(value.expr), cx.variable(item.guard, 0, 1), cx.variable(0, 0, 1)
        offered.widen(value.type, copy.low, copy.high)
        offered.capacity = item.rounds
        with cx.count(0, within(offered.length, 0, item.rounds)) as index:
            other = cx.keep(offered.array[index])
            with cx.when(fresh & (copy > len(own.kind.members)) & own.face(other).eq(own.face(copy))):
                cx.assign(fresh, _differ(cx, own, copy, other, held))
        with cx.capture() as code:
            body(replace(item, value=Num(copy, value.type), guard=fresh))

        def noting(found: ir.Statement) -> ir.Block:
            return (
                [found, ir.Assign(any_offer, any_offer | found.condition)] if isinstance(found, ir.Offer) else [found]
            )

        cx.code += walk.rewrite(code, noting)
        offered.add(Num(copy, value.type), any_offer)
        offered.done()

    sequences.distinct(cx, source, span, unless_alike)


def _may_hold_a_copy(value: Value | None, kind: Kind) -> bool:
    if not isinstance(value, Num | Items) or value.type is not kind:
        return False
    return (value.expr.high if isinstance(value, Num) else value.high) > len(kind.members)


def _is_open(cx: Context, own: copies.InPlay, held: list[Binding]) -> bool:
    """Which copies are alike must not tell a secret."""
    variables = (slots for slots in layout(cx).slots.values() if slots.shape in ("value", "list"))
    hidden = any(slots.type is own.kind and slots.visible != "all" for slots in variables)
    return not hidden and all(one.secrecy.known_to(cx.scope.me) for one in held)


def _differ(cx: Context, own: copies.InPlay, one: Expr, other: Expr, held: list[Binding]) -> Expr:
    """Whether two copies of a card differ in their state, or a variable or local holds just one of them."""

    def write(first: Expr, second: Expr) -> None:
        differ, all_slots = cx.variable(0, 0, 1), layout(cx).slots
        built_in = [all_slots[own.declared.zone], all_slots[own.declared.owner]]
        for slots in own.state() + built_in:
            is_zone = slots.shape in ("hand", "pile")
            for array in {"value": [slots.values], "list": [slots.values, slots.sizes]}.get(slots.shape, [slots.sizes]):
                for index in own.entries(array, first):
                    theirs = array[index + (second - first) * (array.size // own.highest)]
                    cx.assign(differ, differ | ((array[index] + theirs > 0) if is_zone else array[index].ne(theirs)))
        for slots in all_slots.values():
            if slots.type is own.kind and slots.shape in ("value", "list") and slots.name != "host":
                with cx.count(0, slots.values.size) as index:
                    cx.assign(differ, differ | slots.values[index].eq(first) | slots.values[index].eq(second))
        cx.add(ir.Return(differ))

    differ = cx.local(0, 1)
    cx.call(cx.helper((own, _differ), [own.ranges["value"]] * 2, write), one, other, result=differ)
    for value in (binding.value for binding in held):
        if isinstance(value, Num):
            cx.assign(differ, differ | value.expr.eq(one) | value.expr.eq(other))
        elif isinstance(value, Items):
            balance = cx.variable(0, -value.capacity, value.capacity)
            with cx.count(0, value.length) as index:
                cx.assign(balance, balance + value.at(index).eq(one) - value.at(index).eq(other))
            cx.assign(differ, differ | balance.ne(0))
    return differ
