"""Built-ins that pick from lists, or make new ones."""

from collections.abc import Mapping
from dataclasses import replace
from math import comb

from rulekit.compiler.builtins.registry import Arguments, a_list, an_item, built_in
from rulekit.compiler.cards import copies, knowledge, zones
from rulekit.compiler.lower import amounts, convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Item, Items, Num, Stream, Value, Visit, Zone
from rulekit.compiler.resolve.types import AmountsOf, Type
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Array, Const, Expr, Local, Storage, binary, within
from rulekit.ir.types import INT_MAX, INT_MIN, Kind
from rulekit.model.data import Model


def _pick(cx: Context, args: Arguments, name: str) -> Num:
    """The first item; for `best`, the first of those with the highest keys."""
    source, found, result = args["items"], cx.variable(0, 0, 1), cx.variable(0, 0, 0)
    picked = convert.NONE
    best: list[Local] = []

    def body(item: Item) -> None:
        nonlocal picked
        picked = convert.scalar(item.value, source.span)
        result.low, result.high = min(picked.expr.low, 0), max(picked.expr.high, 0)
        taken: ir.Block = [ir.Assign(result, picked.expr), ir.Assign(found, TRUE)]
        if name == "first":
            cx.branch(item.guard, [*taken, ir.Break()])
            return
        keys = tuple(map(cx.keep, item.keys or (sequences.rank(picked, source.span),)))
        best.extend(cx.local(INT_MIN, INT_MAX) for _ in keys)
        taken += [ir.Assign(local, key) for local, key in zip(best, keys, strict=True)]
        cx.branch(item.guard & (~found | sequences.outranks(keys, tuple(best))), taken)

    with cx.capture() as loop:
        sequences.each(cx, source.value, source.span, Visit(body, found if name == "first" else FALSE), name == "best")
    for local in best:
        cx.assign(local, 0)
    cx.code += loop
    if picked.type is None or isinstance(picked.type, Kind):
        return Num(result if result.high else FALSE, picked.type)
    cx.fail_if(~found, args.span, "E609", f"`{name}` is given an empty list", "Test with `any(...)` first.")
    return Num(within(result, picked.expr.low, picked.expr.high), picked.type)


@built_in("first", "items")
def first(cx: Context, args: Arguments) -> Value:
    """The first item. Of members, `none` if there is none."""
    source = args["items"].value
    if isinstance(source, Zone) and source.slots.shape == "pile":
        return zones.look(cx, source, FALSE, args.span)
    picked = _pick(cx, args, "first")
    return knowledge.held_in(cx, source, picked) if isinstance(source, Zone) else picked


@built_in("best", "items")
def best(cx: Context, args: Arguments) -> Value:
    """The first item with the highest `by`, as in `best(p for p in players by p.score)`. Of no members, `none`."""
    return _pick(cx, args, "best")


@built_in("sorted", "items", gives=a_list(an_item))
def sorted_(cx: Context, args: Arguments) -> Value:
    """The items from low to high, or by their `by`. Members come in the order of their kind."""
    source, items = args["items"], sequences.NewList(cx)
    keys: list[sequences.NewList] = []

    def body(item: Item) -> None:
        if not item.keys and isinstance(card := item.value, Num) and isinstance(card.type, Kind) and card.type.copies:
            item = replace(item, keys=(copies.face(cx, card.type, card.expr),))
        outer, cx.code = cx.code, before
        keys.extend(sequences.NewList(cx, item.capacity) for _ in item.keys)
        cx.code, items.capacity = outer, item.capacity
        items.add(convert.scalar(item.value, source.span), item.guard, item.times)
        for column, key in zip(keys, item.keys, strict=True):
            column.add(Num(key, None), item.guard, item.times)

    before = cx.code
    with cx.capture() as loop:
        sequences.each(cx, source.value, source.span, Visit(body), keyed=True)
    cx.code += loop
    result = items.done()
    sequences.sort(cx, result, tuple(column.done() for column in keys))
    return result


@built_in("distinct", "items", gives=a_list(an_item))
def distinct(cx: Context, args: Arguments) -> Value:
    """Each different item once, in the order in which they first come."""
    source, result = args["items"], sequences.NewList(cx)

    def body(item: Item) -> None:
        result.capacity = min(item.rounds, item.capacity)
        result.add(convert.scalar(item.value, source.span), item.guard)

    sequences.distinct(cx, source.value, source.span, body)
    return result.done(distinct=True)


def _picked(model: Model, given: Mapping[str, Type]) -> Type:
    items = given.get("items")
    return items.kind if isinstance(items, AmountsOf) else an_item(model, given)


@built_in("subsets", "items size=", gives=a_list(a_list(_picked)))
def subsets(cx: Context, args: Arguments) -> Value:
    """Each unordered pick of the items once, as a sorted list. `size` is a number or a range; by default any."""
    source = args["items"].value
    if isinstance(source, Items) and source.axis:
        source = amounts.spelt_out(cx, source, _sizes(cx, args, INT_MAX)[1])
    items = sequences.copy(cx, source, args["items"].span)
    sequences.sort(cx, items)
    fewest, most = _sizes(cx, args, items.capacity)
    most = cx.keep(binary("min", most, items.capacity))
    return Stream(lambda visit: _each_subset(cx, items, fewest, most, visit), stable=True, pool=(items, fewest, most))


def _sizes(cx: Context, args: Arguments, room: int) -> tuple[Expr, Expr]:
    if size := args.get("size"):
        return getattr(size.value, "ends", None) or (cx.keep(args.number("size")),) * 2
    return FALSE, Const(room)


def _each_subset(cx: Context, items: Items, fewest: Expr, most: Expr, visit: Visit) -> None:
    """A depth-first walk over rising places in a sorted list, which passes over equal items at each depth."""
    room, end = max(most.high, 0), items.length
    size, started = cx.variable(0, 0, room), cx.variable(0, 0, 1)
    places = Array(Storage.LOCAL, room + 1, 0, items.capacity, length=size)
    picked = Array(Storage.LOCAL, room + 1, min(items.low, 0), max(items.high, 0), length=size)
    last = within(size - 1, 0, room)
    kinds = min(items.high - items.low + 1, 2**20)
    rounds = (
        2**31 if room > 64 else min(comb(kinds + room, room), sum(comb(items.capacity, k) for k in range(room + 1)))
    )
    with cx.loop(rounds + 1):
        with cx.when(started):
            next_place = cx.variable(0, 0, items.capacity)
            with cx.when(size > 0):
                cx.assign(next_place, places[last] + 1)
            with cx.loop(room + 1):
                cx.break_if((size < most) & (next_place < end) & (end - next_place >= fewest - size))
                with cx.when(size.eq(0)):
                    cx.assign(started, 0)
                    cx.add(ir.Break())
                cx.assign(next_place, places[last] + 1)
                with cx.loop(1):
                    cx.break_if(next_place >= end)
                    cx.break_if(items.at(next_place).ne(picked[last]))
                    cx.assign(next_place, next_place + 1)
                cx.assign(size, size - 1)
            cx.break_if(~started)
            # Straight on to the fewest items, for which there is room.
            with cx.loop(room):
                cx.store(places, size, next_place)
                cx.store(picked, size, items.at(next_place))
                cx.assign(size, size + 1)
                cx.break_if((size >= fewest) | (size >= most))
                cx.assign(next_place, next_place + 1)
        cx.assign(started, 1)
        value = replace(items, array=picked, length=size, pick=True, redo=None)
        visit.body(Item(value, rounds, rounds, True, (size >= fewest) & (size <= most)))
