"""What functions give back: a value with `return`, or a set with `yield`.

A list travels through an array beside the position, which the caller copies at once.
"""

from dataclasses import replace

from rulekit.compiler.lower import amounts, convert, sequences
from rulekit.compiler.lower.context import MOST_SLOTS, Collector, Context, Routine
from rulekit.compiler.lower.values import INT, Ambiguous, Item, Items, Num, Stream, Value, Visit, Void, describe
from rulekit.compiler.resolve.types import scalar
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Array, Const, Expr, Local, Storage, within
from rulekit.ir.types import INT_MAX, INT_MIN, Int, Kind, bounds


def send(cx: Context, items: Items, box: Array) -> None:
    box.size = max(box.size, items.capacity)
    box.low, box.high = min(box.low, items.low), max(box.high, items.high)
    with cx.count(0, items.length) as index:
        cx.store(box, index, items.at(index))


def give(cx: Context, value: Value, span: Span, secrecy: Secrecy) -> None:
    """Returns a value from the current function."""
    routine, earlier = cx.routine, cx.routine.result
    for source in (secrecy, cx.control):
        routine.secrecy.follow(source)
    if routine.guessed and not routine.declared:
        # It has called itself for a value whose type the resolver could not tell.
        if isinstance(value, Items | Stream):
            raise _list_needs_itself(routine, span)
        first = convert.scalar(value, span)
        if not first.type:
            cx.add(ir.Return(first.expr))
            return
        routine.declared = first.type
    if routine.declared or isinstance(earlier, Num) or (earlier is None and isinstance(value, Num | Ambiguous)):
        assert not isinstance(earlier, Items)
        like = routine.declared or (earlier and earlier.type)
        found = convert.typed(cx, value, like, span) if like else convert.scalar(value, span)
        if earlier and not like and found.type and not isinstance(found.type, Kind):
            raise convert.mismatch(span, "a member, since an earlier `return` gives `none`", found)
        result = (
            convert.fitted(cx, found.expr, routine.declared, span, routine.name) if routine.declared else found.expr
        )
        ends = [result, *([earlier.expr] if earlier else [])]
        routine.result = Num(Local(min(end.low for end in ends), max(end.high for end in ends)), found.type)
        cx.add(ir.Return(result))
    elif isinstance(value, Items | Stream):
        items = sequences.listed(cx, value, span)
        if earlier and earlier.axis and not items.capacity:
            items = amounts.nothing(cx, earlier.axis)
        if earlier and earlier.type and items.type and earlier.type is not items.type:
            raise Problem.at(span, "E301", "this list holds other things than the one before", "Give them one type.")
        if earlier and earlier.axis is not items.axis:
            raise convert.mismatch(span, describe(earlier), items, "Give the same with every `return`.")
        both = [items, *([earlier] if earlier else [])]
        box = earlier.array if earlier else cx.array(Storage.BESIDE, 1, 0, 0)
        send(cx, items, box)
        low, high = min(one.low for one in both), max(one.high for one in both)
        length = Local(0, max(one.capacity for one in both))
        type = items.type or (earlier.type if earlier else None)
        routine.result = Items(box, FALSE, length, type, low, high, all(one.distinct for one in both), axis=items.axis)
        cx.add(ir.Return(items.length))
    else:
        hint = "A function of several lines gives single values, or lists. A function of one line may give a zone."
        raise Problem.at(span, "E301", f"`{routine.name}` cannot give {describe(value)} here", hint)


def _list_needs_itself(routine: Routine, span: Span) -> Problem:
    hint = "Build the list with `yield` and `yield from`."
    return Problem.at(span, "E310", f"`{routine.name}` gives a list, so it cannot call itself", hint)


def give_empty(cx: Context) -> None:
    """Returns 0, false, `none`, an empty list or amounts of nothing, whichever the function gives."""
    result = cx.routine.result
    if isinstance(result, Items) and result.axis:
        give(cx, amounts.nothing(cx, result.axis), cx.span, Secrecy())
        return
    if isinstance(result, Num):
        cx.routine.result = Num(Local(min(result.expr.low, 0), max(result.expr.high, 0)), result.type)
    cx.add(ir.Return(FALSE))


def receive(cx: Context, routine: Routine, arguments: list[Expr], wanted: bool, span: Span) -> Value:
    """Calls a function, and gives its result. For one that is calling itself, the result may have to be guessed."""
    result = routine.result
    if not routine.finished and not routine.collector and (wanted or result):
        if isinstance(result, Items):
            raise _list_needs_itself(routine, span)
        type = routine.declared or (result and result.type) or scalar(cx.model, routine.foreseen())
        routine.declared = type
        routine.guessed = True
        result = Num(Local(*bounds(type or INT)), convert.general(type))
    call = ir.Call(None, routine.function, tuple(arguments), span, written=cx.scope.code is not None)
    if result is None:
        cx.add(call)
        return Void()
    returned = result.length if isinstance(result, Items) else result.expr
    target = cx.local(returned.low, returned.high)
    cx.add(replace(call, target=target))
    if isinstance(result, Items):
        return sequences.copy(cx, replace(result, length=target), span)
    return Num(Const(target.low) if target.low == target.high else target, result.type)


def new_collector(cx: Context) -> Collector:
    size, marks = (cx.array(Storage.BESIDE, 1, 0, high) for high in (MOST_SLOTS, 1))
    return Collector(cx.array(Storage.BESIDE, 1, INT_MIN, INT_MAX), size, marks)


def collect(cx: Context, value: Value, guard: Expr, span: Span) -> None:
    """Adds a value to the set that the current function yields."""
    collector = cx.routine.collector
    assert collector
    found = convert.typed(cx, value, collector.type, span) if collector.type else convert.scalar(value, span)
    items, size, item = collector.items, collector.size, cx.simple(found.expr)
    if found.type is None:
        raise convert.mismatch(span, "a value of a known type", found)
    if found.type is INT:
        earlier = collector.type if isinstance(collector.type, Int) else Int(item.low, item.high)
        collector.type = Int(min(earlier.low, item.low), max(earlier.high, item.high))
        fresh = cx.variable(guard, 0, 1)
        with cx.count(0, size[0]) as index:
            cx.assign(fresh, fresh & items[index].ne(item))
    else:
        collector.type = found.type
        collector.marks.size = bounds(found.type)[1] + 1
        fresh = cx.variable(guard & ~collector.marks[item], 0, 1)
        cx.store(collector.marks, item, collector.marks[item] | fresh)
    low, high = bounds(collector.type)
    if high - low > 32_767:
        hint = "Bound it, as in `max(0, min(x, 99))`, or give a range to the parameters that it comes from."
        raise Problem.at(span, "E307", "a number that is yielded needs bounds that are known before play", hint)
    items.size = high - low + 2
    cx.store(items, size[0], item)
    cx.increase(size, 0, fresh)
    collector.has_none |= item.low == 0


def collect_all(cx: Context, source: Value, span: Span) -> None:
    def body(item: Item) -> None:
        collect(cx, item.value, item.guard, span)

    sequences.each(cx, source, span, Visit(body))


def take_collected(cx: Context, collector: Collector) -> Items:
    """Moves what a yielding function has built into a local list."""
    result = sequences.NewList(cx)
    if collector.type:
        low, high = bounds(collector.type)
        low += isinstance(collector.type, Kind) and not collector.has_none
        result.capacity = high - low + 1
        with cx.count(0, within(collector.size[0], 0, result.capacity)) as index:
            item = cx.keep(within(collector.items[index], low, high))
            result.add(Num(item, convert.general(collector.type)))
            if not isinstance(collector.type, Int):
                cx.store(collector.marks, item, 0)
        cx.store(collector.size, 0, 0)
    return result.done(distinct=True)
