"""Amounts: a number for each member of a kind, such as a cost or a stock. They are a list with an `axis`."""

from rulekit.compiler.cards import copies
from rulekit.compiler.lower import convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand, lower_all
from rulekit.compiler.lower.values import INT, Item, Items, Num, Place, Stream, Value, Visit, Zone
from rulekit.diagnostics import Problem, Span
from rulekit.ir.expressions import FALSE, TRUE, Array, Const, Expr, Storage, binary
from rulekit.ir.types import INT_MAX, INT_MIN, Int, Kind
from rulekit.language import syntax
from rulekit.model.amounts import kind_of_amounts


def axis_of(value: Value) -> Kind | None:
    """The kind that some amounts count, or that a variable of numbers still needs an index of."""
    if isinstance(value, Place) and value.slots.shape == "value" and isinstance(value.slots.type, Int):
        rest = value.variable.per[value.given :]
        return rest[0] if len(rest) == 1 and isinstance(rest[0], Kind) else None
    return value.axis if isinstance(value, Items) else None


def _fresh(cx: Context, axis: Kind, low: int, high: int) -> Items:
    count = len(axis.members)
    return Items(cx.scratch(count + 1, min(low, 0), max(high, 0)), FALSE, Const(count), INT, low, high, axis=axis)


def _place(cx: Context, axis: Kind, member: Value, span: Span) -> Expr:
    """Where a member has its entry. The copies of a card share one."""
    return copies.face(cx, axis, convert.present(cx, convert.typed(cx, member, axis, span), span)) - 1


def nothing(cx: Context, axis: Kind) -> Items:
    return _fresh(cx, axis, 0, 0)


def written(cx: Context, node: syntax.Amounts) -> Items:
    axis = kind_of_amounts(cx.model, node.names)
    numbers = [convert.typed(cx, found.value, INT, found.span).expr for found in lower_all(cx, node.values)]
    result = _fresh(cx, axis, min(0, *(one.low for one in numbers)), max(0, *(one.high for one in numbers)))
    for name, number in zip(node.names, numbers, strict=True):
        cx.store(result.array, axis.members.index(name.text), number)
    return result


def over(cx: Context, axis: Kind, value: Value, span: Span) -> Items:
    """A value as amounts of a kind. A list of its members counts each as one."""
    if isinstance(value, Items) and value.axis is axis:
        return value
    if not isinstance(value, Items | Stream | Zone) or axis_of(value):
        hint = f"Write amounts like `{{{axis.members[0]}: 2}}`, or a list of members."
        raise convert.mismatch(span, f"amounts of `{axis.name}`", value, hint)
    members = sequences.copy(cx, value, span)
    result = _fresh(cx, axis, 0, members.capacity)

    def count(item: Item) -> None:
        cx.increase(result.array, _place(cx, axis, item.value, span), 1)

    sequences.each(cx, members, span, Visit(count))
    return result


def entry(cx: Context, items: Items, index: Operand) -> Value:
    """An index of a list: for amounts, the place of a member."""
    if not items.axis:
        return index.value
    return Num(_place(cx, items.axis, index.value, index.span), INT)


def combine(cx: Context, operator: str, left: Operand, right: Operand, span: Span) -> Items:
    axis = axis_of(left.value) or axis_of(right.value)
    assert axis
    if operator in "+-":
        a, b = (over(cx, axis, side.value, side.span) for side in (left, right))
    elif operator == "*" or (operator == "/" and axis_of(left.value)):
        table, number = (left, right) if axis_of(left.value) else (right, left)
        a, factor = over(cx, axis, table.value, span), cx.keep(convert.typed(cx, number.value, INT, number.span).expr)
        if operator == "/":
            cx.fail_if(factor.eq(0), span, "E602", "this divides by zero", "Test the divisor first.")
    else:
        raise Problem.at(span, "E301", f"amounts have no `{operator}`", "Work on one entry, as in `cost[wood]`.")
    with cx.capture() as loop, cx.count(0, len(axis.members)) as place:
        value = binary(operator, a.at(place), b.at(place) if operator in "+-" else factor)
        text = "the result {} is outside the range of numbers"
        value = cx.fit(value, INT_MIN, INT_MAX, span, "E602", text, "Keep the numbers smaller.")
        count = len(axis.members)
        array = Array(Storage.LOCAL, count + 1, min(value.low, 0), max(value.high, 0), length=cx.local(0, count))
        cx.store(array, place, value)
    assert array.length
    cx.assign(array.length, count)
    cx.code += loop
    return Items(array, FALSE, Const(count), INT, value.low, value.high, axis=axis)


def compare(cx: Context, operator: syntax.Name, left: Operand, right: Operand) -> Expr:
    """It holds if it does for every entry."""
    axis, sign = axis_of(left.value) or axis_of(right.value), operator.text
    assert axis
    if sign in ("<", ">"):
        message = f"`{sign}` between amounts could mean for some entry, or for all"
        hint = "To ask whether a stock pays a cost, write `stock >= cost`. For the opposite, put `not` in front."
        raise Problem.at(operator.span, "E301", message, hint)
    a, b = (over(cx, axis, side.value, side.span) for side in (left, right))
    holds = cx.variable(1, 0, 1)
    with cx.count(0, len(axis.members)) as place:
        x, y = a.at(place), b.at(place)
        cx.assign(holds, holds & (x >= y if sign == ">=" else x <= y if sign == "<=" else x.eq(y)))
    return ~holds if sign == "!=" else holds


def spelt_out(cx: Context, items: Items, most: Expr) -> Items:
    """Each member as often as its amount says, but no more often than `most`."""
    assert items.axis
    count = len(items.axis.members)
    result = sequences.NewList(cx, count * max(min(items.high, most.high), 0))
    with cx.count(1, count + 1) as member:
        result.add(Num(member, items.axis), TRUE, cx.keep(binary("min", items.at(member - 1), most)))
    return result.done()
