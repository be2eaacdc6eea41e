"""Drops the counting of steps from a game that can never reach the limit on them."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Binary, Const, Expr, Load, bare

Bodies = dict[ir.Function, ir.Block]


class Growth(NamedTuple):
    """After some code, the count is at most `added` more than before, or else at most `afresh`."""

    added: float = 0
    afresh: float = -inf

    def then(self, other: "Growth") -> "Growth":
        return Growth(_plus(self.added, other.added), max(_plus(self.afresh, other.added), other.afresh))

    def either(self, other: "Growth") -> "Growth":
        return Growth(max(self.added, other.added), max(self.afresh, other.afresh))


def _plus(a: float, b: float) -> float:
    return -inf if -inf in (a, b) else a + b


_NEVER = Growth(-inf, -inf)
# By where control goes: onwards, to a jump's target, or to any place at all.
Outcomes = dict[object, Growth]
_ONWARDS, _ANYWHERE = "onwards", "anywhere"


def limit_in(statement: ir.Statement, steps: Array) -> int | None:
    """The limit, if this is the check of the count."""
    test = bare(statement.condition) if isinstance(statement, ir.If) else None
    if isinstance(test, Binary) and test.op == "<" and isinstance(test.left, Const) and _is_count(test.right, steps):
        return test.left.value
    return None


def _is_count(value: Expr, steps: Array) -> bool:
    value = bare(value)
    return isinstance(value, Load) and value.array is steps


def uncounted(body: ir.Block, steps: Array) -> ir.Block:
    def change(statement: ir.Statement) -> ir.Block:
        counts = isinstance(statement, ir.Store) and statement.array is steps
        return [] if counts or limit_in(statement, steps) is not None else [statement]

    return walk.rewrite(body, change)


def without_steps(bodies: Bodies, main: ir.Function, entries: Iterable[ir.Function], steps: Array) -> Bodies:
    """`entries` may be called at any pause, and share the count."""
    counter = Counter(bodies, steps)
    peak = max(counter.function(main)[_ANYWHERE])
    calls = [counter.function(entry) for entry in entries]
    # One that adds to the count without starting afresh could do so time and again.
    peaks = [inf if call[_ONWARDS].added > 0 else max(Growth(-inf, peak).then(call[_ANYWHERE])) for call in calls]
    if max([peak, *peaks]) > counter.lowest_limit:
        return bodies
    return {function: uncounted(body, steps) for function, body in bodies.items()}


class Counter:
    def __init__(self, bodies: Bodies, steps: Array) -> None:
        self.bodies, self.steps = bodies, steps
        self.lowest_limit = 2**62
        self._functions: dict[ir.Function, Outcomes] = {}

    def function(self, function: ir.Function) -> Outcomes:
        if function not in self._functions:
            self._functions[function] = dict.fromkeys((_ONWARDS, _ANYWHERE), Growth(inf, inf))  # if it calls itself
            found = self.block(self.bodies.get(function, function.body))
            onwards = found[_ONWARDS].either(found.get(ir.Return, _NEVER))
            self._functions[function] = {_ONWARDS: onwards, _ANYWHERE: found[_ANYWHERE]}
        return self._functions[function]

    def block(self, block: ir.Block) -> Outcomes:
        result: Outcomes = {_ONWARDS: Growth(), _ANYWHERE: Growth()}
        for statement in block:
            if (outcomes := self._statement(statement)) is not None:
                before, result[_ONWARDS] = result[_ONWARDS], _NEVER
                for target, growth in outcomes.items():
                    result[target] = result.get(target, _NEVER).either(before.then(growth))
        return result

    def _statement(self, statement: ir.Statement) -> Outcomes | None:
        match statement:
            case ir.Store(array=self.steps):
                value, growth = bare(statement.value), Growth(-inf, statement.value.high)
                if isinstance(value, Binary) and value.op == "+" and _is_count(value.left, self.steps):
                    growth = Growth(max(value.right.high, 0))
                return {_ONWARDS: growth, _ANYWHERE: growth}
            case ir.If():
                if (limit := limit_in(statement, self.steps)) is not None:
                    self.lowest_limit = min(self.lowest_limit, limit)
                    return None
                one, other = self.block(statement.then), self.block(statement.otherwise)
                return {target: one.get(target, _NEVER).either(other.get(target, _NEVER)) for target in one | other}
            case ir.For() | ir.Loop():
                return self._loop(statement)
            case ir.Call():
                return self.function(statement.function)
            case ir.Choose() | ir.Candidate():
                return self.block(walk.blocks(statement)[0])
            case ir.Break() | ir.Continue() | ir.Return() | ir.Fail() | ir.Stop():
                return {type(statement): Growth()}
        return None

    def _loop(self, loop: ir.For | ir.Loop) -> Outcomes:
        body = self.block(loop.body)
        once = body.pop(_ONWARDS).either(body.pop(ir.Continue, _NEVER))
        rounds = (
            loop.stop.high - loop.start.low if isinstance(loop, ir.For) else inf if loop.most is None else loop.most
        )
        all_rounds = Growth(max(rounds, 1) * once.added if once.added > 0 else 0)
        head = all_rounds.either(Growth(-inf, once.afresh).then(all_rounds))
        result = {target: head.then(growth) for target, growth in body.items()}
        result[_ONWARDS] = result.pop(ir.Break, _NEVER).either(head if isinstance(loop, ir.For) else _NEVER)
        return result
