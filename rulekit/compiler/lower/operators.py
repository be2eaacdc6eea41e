"""Arithmetic, comparison and logic."""

from dataclasses import replace

from rulekit.compiler.cards import copies, sight, zones
from rulekit.compiler.lower import amounts, convert, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand, lower_all, saved
from rulekit.compiler.lower.values import (
    BOOL,
    INT,
    Ambiguous,
    Item,
    Items,
    Num,
    Stream,
    Value,
    Visit,
    Void,
    Zone,
    describe,
)
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, TRUE, Const, Expr, Local, binary, select, within
from rulekit.ir.types import INT_MAX, INT_MIN, Bool, bounds
from rulekit.language import syntax


def checked(cx: Context, value: Expr, span: Span) -> Expr:
    """A result that must fit 32 bits."""
    text = f"the result {{}} is outside the range of numbers, {INT_MIN:,} to {INT_MAX:,}"
    value = cx.fit(value, INT_MIN, INT_MAX, span, "E602", text, "Keep the numbers smaller.")
    return cx.shallow(value)


def arithmetic(cx: Context, node: syntax.Arithmetic) -> Value:
    first, *rest = node.operands
    total = lower_all(cx, [first])[0]
    for operator, operand in zip(node.operators, rest, strict=True):
        effects = cx.effects
        with cx.capture() as code:
            right = lower_all(cx, [operand])[0]
        if cx.effects != effects:
            total = saved(cx, total)
        cx.code += code
        total = Operand(combine(cx, operator.text, total, right, operator.span), first, total.secrecy)
    return total.value


def combine(cx: Context, operator: str, left: Operand, right: Operand, span: Span) -> Value:
    if amounts.axis_of(left.value) or amounts.axis_of(right.value):
        return amounts.combine(cx, operator, left, right, span)
    if sequences.has_items(cx, left.value) and operator in "+-":
        if not sequences.has_items(cx, right.value):
            raise convert.mismatch(right.span, "a list", right.value, "Put a single item in brackets: `[x]`.")
        return (_join if operator == "+" else without)(cx, left, right)
    a, b = (convert.typed(cx, side.value, INT, side.span).expr for side in (left, right))
    if operator in "/%" and b.low <= 0 <= b.high:
        b = cx.simple(b)
        cx.fail_if(b.eq(0), span, "E602", "this divides by zero", "Test the divisor first.")
        b = within(b, b.low + (b.low == 0), b.high - (b.high == 0))
    return Num(checked(cx, binary(operator, a, b), span), INT)


def _join(cx: Context, left: Operand, right: Operand) -> Items:
    result = sequences.NewList(cx)
    for side in (left, right):
        if not (isinstance(side.value, Items) and side.value.type is None and side is left and side.value.high):
            result.extend(sequences.tabled(side.value), side.span)
        else:
            # A list that started as `[]` takes the type of what is added to it.
            added = sequences.copy(cx, right.value, right.span)
            result.extend(_as_type(side.value, added), side.span)
            result.extend(added, right.span)
            break
    return result.done()


def _as_type(items: Items, like: Items | Num) -> Items:
    if items.type or not like.type:
        return items
    return Items(items.array, items.offset, items.length, like.type, *bounds(like.type))


def without(cx: Context, left: Operand, right: Operand) -> Items:
    """The first list less one copy for each item of the second, which may hold items that the first does not."""
    unwanted = sequences.copy(cx, right.value, right.span)
    items = _as_type(sequences.listed(cx, left.value, left.span), unwanted)
    if items.capacity and unwanted.capacity:
        convert.unify(cx, [Num(items.at(0), items.type), Num(unwanted.at(0), unwanted.type)], [left.span, right.span])
    spent, result = cx.scratch(unwanted.capacity + 1, 0, 1), sequences.NewList(cx, items.capacity)
    with cx.count(0, items.length) as index:
        stays = cx.variable(1, 0, 1)
        with (
            cx.count(0, unwanted.length) as other,
            cx.when(stays & ~spent[other] & copies.same(cx, Num(items.at(index), items.type), unwanted.at(other))),
        ):
            cx.store(spent, other, 1)
            cx.assign(stays, 0)
        result.add(Num(items.at(index), items.type), stays)
    return result.done(items.distinct)


def comparison(cx: Context, node: syntax.Comparison) -> Value:
    sides = lower_all(cx, node.operands)
    result: Expr = TRUE
    for operator, left, right in zip(node.operators, sides, sides[1:], strict=False):
        if "in" not in operator.text and (amounts.axis_of(left.value) or amounts.axis_of(right.value)):
            result = result & amounts.compare(cx, operator, left, right)
        else:
            result = result & _compare(cx, operator.text, left, right)
        result = cx.shallow(result)
    return Num(result, BOOL)


def _compare(cx: Context, operator: str, left: Operand, right: Operand) -> Expr:
    if operator in ("in", "not in"):
        found = contains(cx, right.value, left.value, right.span, left.span)
        return found if operator == "in" else ~found
    if operator in ("==", "!="):
        if (lies_there := copies.is_zone(cx, left.value, right.value, right.span)) is not None:
            equal = lies_there
        elif isinstance(left.value, Items | Stream | Zone) or _are_lists(cx, left.value, right.value):
            a_list, b_list = (sequences.listed(cx, side.value, side.span) for side in (left, right))
            equal = _equal_lists(cx, a_list, b_list, [left.span, right.span])
        else:
            a, b = convert.unify(cx, [left.value, right.value], [left.span, right.span])
            equal = copies.same(cx, a, b.expr)
        return equal if operator == "==" else ~equal
    x, y = (sequences.rank(side.value, side.span) for side in (left, right))
    return {"<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}[operator]


def _are_lists(cx: Context, one: Value, other: Value) -> bool:
    """Beside a list, a board or a zone stands for its items."""
    return isinstance(one, Items | Stream) or (sequences.has_items(cx, one) and isinstance(other, Items | Stream))


def _equal_lists(cx: Context, a: Items, b: Items, spans: list[Span]) -> Expr:
    equal = cx.variable(a.length.eq(b.length), 0, 1)
    if a.capacity and b.capacity:
        with cx.count(0, binary("min", a.length, b.length)) as index:
            x, y = convert.unify(cx, [Num(a.at(index), a.type), Num(b.at(index), b.type)], spans)
            cx.assign(equal, equal & copies.same(cx, x, y.expr))
    return equal


def contains(cx: Context, source: Value, value: Value, source_span: Span, span: Span) -> Expr:
    if isinstance(source, Zone):
        sequences.note_contents(cx, source)
        card = convert.typed(cx, value, source.kind, span).expr
        if card.low:
            return zones.copies(cx, source, card) > 0
        card = cx.simple(card)
        return card.ne(0) & (zones.copies(cx, source, binary("max", card, 1)) > 0)
    if isinstance(source, Stream) and source.ends:
        number = cx.simple(convert.typed(cx, value, INT, span).expr)
        return (number >= source.ends[0]) & (number <= source.ends[1])
    if isinstance(value, Num):
        value = sequences.frozen(cx, value, span) if value.expr.depth else value
        source = _as_type(source, value) if isinstance(source, Items) and isinstance(value, Num) else source
    found = cx.variable(0, 0, 1)

    def body(item: Item) -> None:
        if isinstance(value, Items) and isinstance(item.value, Items):
            equal = _equal_lists(cx, item.value, value, [source_span, span])
        else:
            one, wanted = convert.unify(cx, [item.value, value], [source_span, span])
            equal = copies.same(cx, one, wanted.expr)
        settle_on(cx, found, item.guard & equal, item)

    sequences.each(cx, source, source_span, Visit(body, found, ordered=False))
    return found


def settle_on(cx: Context, flag: Local, condition: Expr, item: Item) -> None:
    """Sets a flag if a condition holds for an item. A short loop runs on, since a branch would cost more."""
    if item.rounds <= 8:
        cx.assign(flag, flag | condition)
    else:
        cx.branch(condition, [ir.Assign(flag, TRUE), ir.Break()])


def logic(cx: Context, node: syntax.Logic) -> Value:
    is_and = node.operator == "and"
    result: Expr = Const(is_and)
    for operand in node.operands:
        if isinstance(result, Const) and result.value != is_and:
            cx.skip(operand)
            continue
        with cx.capture() as code, cx.inside(cx.scope.child()):
            value = _side(cx, operand)
        if code and not isinstance(result, Const):
            flag = cx.variable(result, 0, 1)
            cx.branch(flag if is_and else ~flag, [*code, ir.Assign(flag, value)])
            result = value if isinstance(value, Const) and value.value != is_and else flag
        else:
            cx.code += code
            result = cx.shallow(result & value if is_and else result | value)
    return Num(result, BOOL)


def _side(cx: Context, node: syntax.Expression) -> Expr:
    """One side of `and` or `or`. In `x == 1 or 2`, the usual hint would lead to `2 > 0`, which always holds."""
    value = cx.value(node)
    if isinstance(value, Num) and isinstance(value.expr, Const) and value.type and not isinstance(value.type, Bool):
        hint = "Each side is a whole condition, as in `me.gold == 1 or me.gold == 2`. Or write `me.gold in [1, 2]`."
        raise convert.mismatch(node.span, "true or false", value, hint)
    return convert.typed(cx, value, BOOL, node.span).expr


def conditional(cx: Context, node: syntax.Conditional) -> Value:
    condition = convert.truth(cx, node.condition)
    if isinstance(condition, Const):
        taken, dropped = (node.then, node.otherwise) if condition.value else (node.otherwise, node.then)
        cx.skip(dropped)
        cx.usage.reached.add(taken.span)
        return cx.value(taken)
    cx.usage.reached.update((node.then.span, node.otherwise.span))
    with cx.capture() as then_code, cx.inside(cx.scope.child()):
        then = cx.value(node.then)
    with cx.capture() as other_code, cx.inside(cx.scope.child()):
        other = cx.value(node.otherwise)
    arms, spans = ((then_code, then), (other_code, other)), [node.then.span, node.otherwise.span]
    if isinstance(then, Void) and isinstance(other, Void):
        cx.branch(condition, then_code, other_code)
        return then
    if _are_lists(cx, then, other):
        if amounts.axis_of(then) is not amounts.axis_of(other):
            raise convert.mismatch(spans[1], describe(then), other)
        result = sequences.NewList(cx)
        for (code, value), span in zip(arms, spans, strict=True):
            with cx.capture() as filling:
                result.extend(value, span)
            code += filling
        cx.branch(condition, then_code, other_code)
        return replace(result.done(), axis=amounts.axis_of(then))
    if isinstance(then, Zone) and isinstance(other, Zone) and then.slots is other.slots:
        instance = _either(cx, condition, then_code, then.instance, other_code, other.instance)
        return sight.instance_of(cx, then, instance)
    if not isinstance(then, Num | Ambiguous):
        hint = "Use an `if` statement, with one line for each case."
        raise Problem.at(node.span, "E301", "`a if c else b` picks between values, lists, or copies of one zone", hint)
    a, b = convert.unify(cx, [then, other], spans)
    return Num(_either(cx, condition, then_code, a.expr, other_code, b.expr), a.type)


def _either(cx: Context, condition: Expr, then_code: ir.Block, a: Expr, other_code: ir.Block, b: Expr) -> Expr:
    if not then_code and not other_code:
        return select(condition, a, b)
    result = cx.local(min(a.low, b.low), max(a.high, b.high))
    cx.branch(condition, [*then_code, ir.Assign(result, a)], [*other_code, ir.Assign(result, b)])
    return result


def unary(cx: Context, node: syntax.Unary) -> Value:
    if node.operator == "not":
        return Num(~convert.truth(cx, node.operand), BOOL)
    return Num(checked(cx, FALSE - convert.number(cx, node.operand), node.span), INT)
