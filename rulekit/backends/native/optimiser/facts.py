"""What is known at one place in a function: the values of locals, their bounds, and what arrays hold."""

from dataclasses import dataclass, field
from typing import Self

from rulekit.backends.native.optimiser.values import COMPARISONS, Values
from rulekit.ir.expressions import Array, Binary, Const, Expr, Local, Within, range_of

Bounds = tuple[int, int]


@dataclass(eq=False)
class Contents:
    """What an array holds between two changes. With nothing more known of it, it is only equal to itself."""

    # The contents before, and the index and value that were stored.
    stored: "tuple[Contents, Expr, Expr] | None" = None
    # Another array, its contents, and the index from which on they were copied here.
    copied: "tuple[Array, Contents, Expr] | None" = None


@dataclass
class Facts:
    values: Values
    # For a value that is merged from several ways in: what it is on each, and the bounds known there.
    origins: dict[Expr, list[tuple[Expr, dict[Expr, Bounds]]]] = field(default_factory=dict)
    first_contents: dict[Array, Contents] = field(default_factory=dict)
    locals: dict[Local, Expr] = field(default_factory=dict)
    bounds: dict[Expr, Bounds] = field(default_factory=dict)
    # The new locals that hold values, entries and claims.
    holders: dict[object, Local] = field(default_factory=dict)
    memory: dict[Array, Contents] = field(default_factory=dict)
    # The lengths of lists, where they are known before play.
    lengths: dict[Local | None, int] = field(default_factory=dict)

    def copy(self) -> Self:
        own = self.locals.copy(), self.bounds.copy(), self.holders.copy(), self.memory.copy(), self.lengths.copy()
        return type(self)(self.values, self.origins, self.first_contents, *own)

    def contents(self, array: Array) -> Contents:
        return self.memory.get(array) or self.first_contents.setdefault(array, Contents())

    def range(self, value: Expr) -> Bounds:
        return self.bounds.get(value) or (value.low, value.high)

    def ranged(self, value: Expr) -> Expr:
        """A stand-in with the bounds that the value has here."""
        return Within(value, *self.bounds[value]) if value in self.bounds else value

    def narrowed(self, value: Expr, low: int, high: int) -> Expr:
        """Notes bounds of a value, and gives it, or the constant that it must be."""
        old = self.range(value)
        low, high = max(low, old[0]), min(high, old[1])
        if low > high:
            return value  # play never gets here
        if (low, high) != old:
            self.bounds[value] = low, high
        return self.values.of(low) if low == high else value

    def current(self, value: Expr) -> Expr:
        low, high = self.range(value)
        return self.values.of(low) if low == high else value

    def decided(self, condition: Expr, depth: int = 4) -> Expr:
        """A condition with what was learnt since it was worked out."""
        if type(condition) is Binary and depth and condition.op in (*COMPARISONS, "and", "or"):
            left, right = (self.ranged(self.decided(part, depth - 1)) for part in (condition.left, condition.right))
            return self.narrowed(condition, *range_of(condition.op, left, right))
        return self.current(condition)

    def assume(self, condition: Expr, holds: bool, depth: int = 12) -> None:
        if type(condition) is Const or not depth:
            return
        test = self.values.truth(condition)
        self.narrowed(test, int(holds), int(holds))
        self.narrowed(self.values.negation(test), 1 - holds, 1 - holds)
        if type(test) is Binary and test.op == ("and" if holds else "or"):
            self.assume(test.left, holds, depth - 1)
            self.assume(test.right, holds, depth - 1)
        elif type(test) is Binary and test.op in COMPARISONS:
            true = test if holds else ~test
            if type(true) is Binary and true.op in COMPARISONS:
                self._compared(true.op, true.left, true.right)
            if test.op in ("==", "!=") and test.right is self.values.false and test.left is not condition:
                self.assume(test.left, holds == (test.op == "!="), depth - 1)
        self._trace_back(condition, holds, depth)

    def _compared(self, op: str, left: Expr, right: Expr) -> None:
        (a, b), (c, d) = self.range(left), self.range(right)
        if op == "==":
            self.narrowed(left, c, d)
            self.narrowed(right, a, b)
        elif op == "!=" and c == d:
            self.narrowed(left, a + (a == c), b - (b == c))
        elif op != "!=":
            self.narrowed(left, a, d - (op == "<"))
            self.narrowed(right, a + (op == "<"), d)

    def _trace_back(self, merged: Expr, holds: bool, depth: int) -> None:
        """If only one way in can have given a merged value this truth, play came that way."""
        possible = []
        for value, bounds in self.origins.get(merged, ()):
            low, high = bounds.get(value) or (value.low, value.high)
            if (low, high) != (0, 0) if holds else low <= 0 <= high:
                possible.append((value, bounds))
        if len(possible) == 1:
            value, bounds = possible[0]
            for other, (low, high) in bounds.items() - self.bounds.items():
                self.narrowed(other, low, high)
            self.assume(value, holds, depth - 1)
