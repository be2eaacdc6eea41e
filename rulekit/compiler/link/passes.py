"""Passes over the whole lowered game, which need to know who calls whom."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from rulekit.compiler.lower.context import MOST_CALLS, Context
from rulekit.ir import simplify, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Expr, Late, Load, Local, Operand, binary, lift, within

MOST_STEPS = 1_000_000
# A loop or call that is sure to take fewer steps than this is counted by the loop around it, at its worst case.
_UNCOUNTED = 256
# A counted loop that is sure to take fewer than this is charged for all its rounds at once, before it starts. The
# second limit is for one that may be left early, and so is charged too much.
_CHARGED_AT_ONCE, _CHARGED_IF_LEFT_EARLY = 32_768, 2_048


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
    result: set[ir.Function] = set()
    while found:
        function = found.pop()
        if function not in result:
            result.add(function)
            found += callers.get(function, [])
    return result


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
    """The sets of functions that call each other, callees before their callers (Tarjan's algorithm)."""
    groups: list[list[ir.Function]] = []
    reach: dict[ir.Function, int] = {}
    stack: list[ir.Function] = []

    def visit(function: ir.Function) -> None:
        place = reach[function] = len(stack)
        stack.append(function)
        for callee in walk.called(function.body):
            if callee not in reach:
                visit(callee)
            reach[function] = min(reach[function], reach[callee])
        if reach[function] == place:
            groups.append(stack[place:])
            reach.update(dict.fromkeys(stack[place:], len(functions)))
            del stack[place:]

    for function in functions:
        if function not in reach:
            visit(function)
    return groups


def is_recursive(group: list[ir.Function]) -> bool:
    return len(group) > 1 or group[0] in walk.called(group[0].body)


def limit_depth(cx: Context, functions: list[ir.Function], groups: list[list[ir.Function]]) -> None:
    """Gives each function that can call itself a parameter that counts how deep it is."""
    depths = {function: (Local(0, MOST_CALLS), group) for group in groups if is_recursive(group) for function in group}
    text = f"calls are nested more than {MOST_CALLS} deep, which is the limit"
    hint = "Two functions or effects may be calling each other without end. Add a condition that stops them."
    for function in functions if depths else ():
        depth, group = depths.get(function, (None, []))

        def change(call: ir.Statement, depth: Local | None = depth, group: list[ir.Function] = group) -> ir.Block:
            if not isinstance(call, ir.Call) or call.function not in depths:
                return [call]
            if not depth or depths[call.function][1] is not group:
                return [replace(call, arguments=(*call.arguments, FALSE))]
            if not call.written:
                return [replace(call, arguments=(*call.arguments, depth))]
            check = ir.If(depth >= MOST_CALLS, [cx.fault(call.span, "E607", text, hint)], [])
            return [check, replace(call, arguments=(*call.arguments, depth + 1))]

        function.body = walk.rewrite(function.body, change)
        function.parameters += [depth] if depth else []


def _is_charged_at_once(loop: ir.For, most_steps: int) -> bool:
    if not _UNCOUNTED < most_steps <= _CHARGED_AT_ONCE:
        return False
    exits = (found for found in walk.statements(loop.body) if isinstance(found, ir.Break | ir.Return))
    return most_steps <= _CHARGED_IF_LEFT_EARLY or not any(exits)


class StepCounter:
    """Adds the counting of steps, so that no loop or call can run for ever. Instrumentation is not counted."""

    def __init__(self, cx: Context) -> None:
        self._cx = cx
        self._costs: dict[ir.Function, int] = {}

    def count(self, groups: list[list[ir.Function]]) -> None:
        for group in groups:
            recursive = is_recursive(group)
            for function in group:
                body, cost = self._block(function.body)
                if recursive or cost > _UNCOUNTED:
                    body, cost = [*self._tick(cost + 1, function), *body], 0
                function.body, self._costs[function] = body, cost

    def _tick(self, steps: Operand, place: ir.Function | ir.For | ir.Loop) -> ir.Block:
        counter = self._cx.steps
        text = f"this has run for more than {MOST_STEPS:,} steps with no choice and no new turn, which is the limit"
        fault = self._cx.fault(place.span, "E606", text, "It is probably an endless loop. Check what should end it.")
        # Other code gets some slack, so that an endless `while` is blamed and not the harmless loops inside it.
        limit = MOST_STEPS if isinstance(place, ir.Loop) and place.most is None else MOST_STEPS * 5 // 4
        total = counter[0] + binary("min", steps, limit)
        return [ir.Store(counter, FALSE, total), ir.If(counter[0] > limit, [fault], [])]

    def _block(self, block: ir.Block) -> tuple[ir.Block, int]:
        """The block with its ticks, and the most steps that it takes without counting them itself."""
        result: ir.Block = []
        total = 0
        for statement in block:
            match statement:
                case ir.If():
                    (then, one), (otherwise, other) = self._block(statement.then), self._block(statement.otherwise)
                    statement, cost = ir.If(statement.condition, then, otherwise), max(one, other)
                case ir.For() | ir.Loop():
                    body, cost = self._block(statement.body)
                    most = (
                        statement.stop.high - statement.start.low if isinstance(statement, ir.For) else statement.most
                    )
                    if isinstance(statement, ir.For) and _is_charged_at_once(statement, (most or 0) * (cost + 1)):
                        result += self._tick(binary("max", statement.stop - statement.start, 0) * (cost + 1), statement)
                        most = 0
                    elif most is None or (most > 1 and most * (cost + 1) > _UNCOUNTED):
                        body, most = [*self._tick(cost + 1, statement), *body], 0
                    statement, cost = replace(statement, body=body), max(most, 0) * (cost + 1)
                case ir.Choose():
                    offers, cost = self._block(statement.offers)
                    statement = replace(statement, offers=offers)
                case ir.Call():
                    cost = self._costs.get(statement.function, 0) + 1
                case ir.Chance():
                    cost = statement.width // 16
                case _:
                    cost = 0
            result.append(statement)
            total += cost
        return result, total
