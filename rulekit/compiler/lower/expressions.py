"""Lowers expressions, checking their names and types on the way."""

from dataclasses import replace
from typing import assert_never

from rulekit.compiler import builtins
from rulekit.compiler.abilities import hooks
from rulekit.compiler.builtins import boards
from rulekit.compiler.cards import zones
from rulekit.compiler.lower import amounts, attributes, convert, names, operators, sequences, variables
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import lower_all
from rulekit.compiler.lower.values import INT, Items, Num, Place, Stream, Value, Zone, describe
from rulekit.compiler.resolve import hints
from rulekit.diagnostics import Problem
from rulekit.ir.expressions import FALSE, Array, Const, Storage
from rulekit.ir.types import INT_MAX, INT_MIN, Kind
from rulekit.language import syntax
from rulekit.language.habits import method_hint
from rulekit.model.data import Code, Constant, Function, Member


def lower(cx: Context, node: syntax.Expression) -> Value:
    return read(cx, target(cx, node))


def read(cx: Context, value: Value) -> Value:
    if isinstance(value, Place):
        return variables.read(cx, value)
    return replace(value, expr=cx.keep(value.expr)) if isinstance(value, Num) and value.expr.depth > 16 else value


def target(cx: Context, node: syntax.Expression) -> Value:
    """An expression's value, but a variable of `state` as its `Place`, which can be written too."""
    cx.spend()
    match node:
        case syntax.Name():
            return names.resolve(cx, node)
        case syntax.Literal(value=value):
            if value and not INT_MIN <= value <= INT_MAX:
                raise Problem.at(node.span, "E308", "this number is too large", f"Numbers run up to {INT_MAX:,}.")
            return convert.from_constant(cx, value, node.span)
        case syntax.Shifted():
            return names.shifted(cx, node)
        case syntax.Attribute():
            return attributes.lookup(cx, node)
        case syntax.Index():
            return _index(cx, node)
        case syntax.Call():
            return _call(cx, node)
        case syntax.Unary():
            return operators.unary(cx, node)
        case syntax.Arithmetic():
            return operators.arithmetic(cx, node)
        case syntax.Comparison():
            return operators.comparison(cx, node)
        case syntax.Logic():
            return operators.logic(cx, node)
        case syntax.Conditional():
            return operators.conditional(cx, node)
        case syntax.Range():
            low, high = (convert.typed(cx, end.value, INT, end.span) for end in lower_all(cx, [node.low, node.high]))
            return sequences.counting(cx, low.expr, high.expr, INT)
        case syntax.List():
            return _list(cx, node)
        case syntax.Amounts():
            return amounts.written(cx, node)
        case syntax.Comprehension():
            return sequences.comprehension(cx, node)
        case _:
            assert_never(node)


def _call(cx: Context, node: syntax.Call) -> Value:
    name = node.function.text
    symbol = names.symbol(cx, node.function)
    if isinstance(symbol, Function):
        return hooks.call(cx, symbol, node)
    if isinstance(symbol, Code) and cx.scope.base:
        return cx.scope.base(node)
    if isinstance(built_in := symbol, builtins.BuiltIn):
        split = builtins.cards.split_by_zone(built_in, node)
        return operators.conditional(cx, split) if split else builtins.call(cx, built_in, node)
    hint = hints.for_function(name, [*cx.model.functions, *builtins.BUILT_INS])
    hint = method_hint(name, convert.quote(node.arguments[0].span) if node.arguments else "xs") or hint
    if name == "base":
        hint = "`base()` runs the code that a variant replaces, and this code replaces none."
    raise names.unknown(cx, node.function.span, "E204", f"unknown function `{name}`", hint, name)


def _index(cx: Context, node: syntax.Index) -> Value:
    owner, *indices = lower_all(cx, [node.owner, *node.indices])
    value = owner.value
    if isinstance(value, Num) and value.type is cx.model.board:
        return boards.space_at(cx, owner, indices)
    is_local = isinstance(node.owner, syntax.Name) and node.owner.text in cx.scope.names
    if isinstance(value, Items) and value.axis and value.place and not is_local:
        value = value.place
    for index in indices:
        if isinstance(value, Place) and value.given < len(value.variable.per):
            value = variables.index(cx, value, index.value, index.span)
        elif isinstance(value, Stream) and value.rows:
            value = value.rows[1](variables.list_index(cx, value.rows[0], index.value, index.span))
        elif isinstance(value, Items | Stream):
            items = sequences.listed(cx, value, owner.span)
            at = amounts.entry(cx, items, index)
            value = Num(items.at(variables.list_index(cx, items.length, at, index.span)), items.type)
        elif isinstance(value, Zone) and value.slots.shape == "pile":
            value = zones.look(cx, value, cx.keep(convert.typed(cx, index.value, INT, index.span).expr), node.span)
        else:
            hint = "Lists, piles, boards and variables with a `per` can."
            raise Problem.at(index.span, "E301", f"{describe(value)} cannot be indexed", hint)
    return value


def _list(cx: Context, node: syntax.List) -> Value:
    operands = lower_all(cx, node.items)
    inner = [found.value.constant for found in operands if isinstance(found.value, Items)]
    if inner and len(inner) == len(operands) and None not in inner:
        return convert.from_constant(cx, tuple(inner), node.span)
    items = convert.unify(cx, [found.value for found in operands], [found.span for found in operands])
    if all(isinstance(item.expr, Const) for item in items):
        return convert.from_constant(cx, tuple(_constant(item) for item in items), node.span)
    low, high = min(item.expr.low for item in items), max(item.expr.high for item in items)
    array = Array(Storage.LOCAL, len(items), min(low, 0), max(high, 0), length=cx.variable(len(items), 0, len(items)))
    for place, item in enumerate(items):
        cx.store(array, place, item.expr)
    return Items(array, FALSE, Const(len(items)), items[0].type, low, high)


def _constant(item: Num) -> Constant:
    number = item.expr.low
    if isinstance(item.type, Kind):
        return Member(item.type, number) if number else None
    return None if item.type is None else number if item.type is INT else bool(number)


def place_named(cx: Context, name: syntax.Name) -> Place | None:
    """The variable of the game or turn that a bare name means, if it means one."""
    variable = None if name.text in cx.scope.names else cx.model.state.get((None, name.text))
    return variables.place(cx, variable) if variable else None
