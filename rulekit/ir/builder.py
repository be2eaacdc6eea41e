"""Writes IR statements in order, with `with` blocks for branches and loops."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Const, Expr, Local, Operand, Storage, bare, lift, within


class Builder:
    def __init__(self, span: Span) -> None:
        self.code: ir.Block = []
        # The place in the rules that the next statements come from.
        self.span = span

    def add(self, statement: ir.Statement) -> None:
        self.code.append(statement)

    def local(self, low: int, high: int) -> Local:
        return Local(low, high)

    def variable(self, start: Operand, low: int, high: int) -> Local:
        local = self.local(low, high)
        self.assign(local, start)
        return local

    def keep(self, value: Operand) -> Expr:
        """The value as it is now, whatever later statements change."""
        value = lift(value)
        return value if isinstance(value, Const) else self.variable(value, value.low, value.high)

    def simple(self, value: Expr) -> Expr:
        """The value in a form that is cheap to use several times."""
        return value if isinstance(bare(value), Local) else self.keep(value)

    def scratch(self, size: int, low: int, high: int) -> Array:
        """A local array of zeros."""
        array = Array(Storage.LOCAL, size, low, high, length=self.variable(size, 0, size))
        with self.count(0, size) as index:
            self.store(array, index, 0)
        return array

    def assign(self, target: Local, value: Operand) -> None:
        self.add(ir.Assign(target, lift(value)))

    def store(self, array: Array, index: Operand, value: Operand) -> None:
        self.add(ir.Store(array, lift(index), lift(value)))

    def increase(self, array: Array, index: Operand, amount: Operand) -> None:
        self.store(array, index, array[index] + amount)

    def call(self, function: ir.Function, *arguments: Operand, result: Local | None = None) -> None:
        self.add(ir.Call(result, function, tuple(map(lift, arguments)), self.span))

    def random(self, weights: Array, start: Expr, width: int, total: Expr) -> Local:
        """An index below `width`, picked by the weights from `start` on, with no pause."""
        rest, found = self.local(-total.high, total.high), self.variable(0, 0, width - 1)
        self.add(ir.Random(rest, total))
        with self.loop(width):
            self.assign(rest, rest - weights[start + found])
            self.break_if(rest < 0)
            self.assign(found, found + 1)
        return found

    def branch(self, condition: Expr, then: ir.Block, otherwise: ir.Block | None = None) -> None:
        if isinstance(condition, Const):
            for statement in then if condition.value else otherwise or []:
                self.add(statement)
        elif then or otherwise:
            self.add(ir.If(condition, then, otherwise or []))

    def first_of(self, arms: list[tuple[ir.Block, Expr, ir.Block]]) -> None:
        """An if/elif chain, each arm being what its test needs, the test, and its body. A long one is kept flat."""
        if len(arms) > 8:
            # All tests come first, so that nothing which only they read is live in a body.
            taken = self.variable(len(arms), 0, len(arms))
            for place, (before, condition, _) in enumerate(arms):
                with self.when(taken.eq(len(arms))):
                    self.code += before
                    self.branch(condition, [ir.Assign(taken, Const(place))])
            self.code += self._one_of(taken, [*(body for _, _, body in arms), []], 0)
            return
        rest: ir.Block = []
        for before, condition, body in reversed(arms):
            with self.capture() as chain:
                self.code += before
                self.branch(condition, body, rest)
            rest = chain
        self.code += rest

    def _one_of(self, taken: Expr, bodies: list[ir.Block], first: int) -> ir.Block:
        if len(bodies) == 1:
            return bodies[0]
        half = len(bodies) // 2
        below, above = self._one_of(taken, bodies[:half], first), self._one_of(taken, bodies[half:], first + half)
        return [ir.If(taken < first + half, below, above)]

    def break_if(self, condition: Expr) -> None:
        self.branch(condition, [ir.Break()])

    @contextmanager
    def capture(self) -> Iterator[ir.Block]:
        """Collects the statements written in the block, in place of adding them."""
        outer, self.code = self.code, []
        try:
            yield self.code
        finally:
            self.code = outer

    @contextmanager
    def when(self, condition: Expr) -> Iterator[None]:
        with self.capture() as body:
            yield
        self.branch(condition, body)

    @contextmanager
    def count(self, start: Operand, stop: Operand) -> Iterator[Expr]:
        """A loop over `start <= i < stop`."""
        first, end = lift(start), self.keep(stop)
        counter = self.local(first.low, max(first.high, end.high))
        span = self.span
        with self.capture() as body:
            yield within(counter, first.low, max(first.low, end.high - 1))
        if first.low < end.high:
            self.add(ir.For(counter, first, end, body, span))

    @contextmanager
    def loop(self, most: int | None = None) -> Iterator[None]:
        span = self.span
        with self.capture() as body:
            yield
        self.add(ir.Loop(body, span, most))

    @contextmanager
    def instrument(self, watch: ir.Watch) -> Iterator[None]:
        with self.capture() as body:
            yield
        if body:
            self.add(ir.Instrumentation(watch, body))
