"""Passes over the whole lowered game, which need to know who calls whom."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from rulekit.compiler.lower.context import MOST_CALLS, Context
from rulekit.compiler.resolve.graphs import reachable, strong_components
from rulekit.diagnostics import Span, listing
from rulekit.ir import simplify, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Expr, Late, Load, Local, lift, within


def fold(functions: Iterable[ir.Function], known: Callable[[Expr], Expr]) -> None:
    """Replaces expressions, and drops the branches that become constant."""
    for function in functions:
        function.body = simplify.folded(function.body, known)


def settle_late(value: Expr) -> Expr:
    return within(lift(value.make()), value.low, value.high) if isinstance(value, Late) else value


def drop_idle(cx: Context, functions: list[ir.Function]) -> None:
    """Drops the bookkeeping of a game that has no secrets, and the slots that never change."""

    def needed(statement: ir.Statement) -> ir.Block:
        idle = (
            isinstance(statement, ir.Instrumentation) and statement.watch is ir.Watch.KNOWLEDGE and not cx.has_secrets
        )
        return [] if idle else [statement]

    zero = simplify.always_zero(cx.arrays, (function.body for function in functions))
    for function in functions:
        function.body = simplify.without_arrays(walk.rewrite(function.body, needed), zero)


def spread(
    functions: list[ir.Function], has: Callable[[ir.Statement], bool], through: Callable[[ir.Call], bool]
) -> set[ir.Function]:
    """The functions that hold a certain statement, or call one that does."""
    callers: dict[ir.Function, list[ir.Function]] = {}
    found = []
    for function in functions:
        for statement in walk.statements(function.body):
            if has(statement):
                found.append(function)
            elif isinstance(statement, ir.Call) and through(statement):
                callers.setdefault(statement.function, []).append(function)
    return set(reachable(found, lambda function: callers.get(function, ())))


def unwind_turns(cx: Context, functions: list[ir.Function]) -> None:
    """Makes `end turn` leave every call up to the turn."""

    def ends(statement: ir.Statement) -> bool:
        if isinstance(statement, ir.If):
            return isinstance(statement.condition, Load) and statement.condition.array is cx.leaving
        return isinstance(statement, ir.Store) and statement.array is cx.leaving and bool(statement.value.high)

    leaving = spread(functions, ends, lambda call: call not in cx.deferred_exits)

    def change(statement: ir.Statement) -> ir.Block:
        if isinstance(statement, ir.Call) and statement.function in leaving and statement not in cx.deferred_exits:
            return [statement, ir.If(cx.leaving[0], [ir.Return(FALSE)], [])]
        return [statement]

    for function in functions:
        function.body = walk.rewrite(function.body, change)


def call_groups(functions: list[ir.Function]) -> list[list[ir.Function]]:
    return strong_components(functions, lambda function: walk.called(function.body))


def is_recursive(group: list[ir.Function]) -> bool:
    return len(group) > 1 or group[0] in walk.called(group[0].body)


def limit_depth(cx: Context, functions: list[ir.Function], groups: list[list[ir.Function]]) -> None:
    """Gives each function that can call itself a parameter that counts how deep it is."""
    depths = {function: (Local(0, MOST_CALLS), group) for group in groups if is_recursive(group) for function in group}
    for function in functions if depths else ():
        depth, group = depths.get(function, (None, []))

        def change(call: ir.Statement, depth: Local | None = depth, group: list[ir.Function] = group) -> ir.Block:
            if not isinstance(call, ir.Call) or call.function not in depths:
                return [call]
            if not depth or depths[call.function][1] is not group:
                return [replace(call, arguments=(*call.arguments, FALSE))]
            if not call.written:
                return [replace(call, arguments=(*call.arguments, depth))]
            check = ir.If(depth >= MOST_CALLS, [_too_deep(cx, call.span)], [])
            return [check, replace(call, arguments=(*call.arguments, depth + 1))]

        function.body = walk.rewrite(function.body, change)
        function.parameters += [depth] if depth else []


def _too_deep(cx: Context, call: Span) -> ir.Fail:
    names = cx.resolved.cycle(call)
    text = f"calls are nested more than {MOST_CALLS} deep, which is the limit"
    if names:
        text += f": {listing(names, most=8)} " + ("keep calling each other" if names[1:] else "keeps calling itself")
    return cx.fault(call, "E607", text, "Add a condition that stops the calls, or use a loop.")
