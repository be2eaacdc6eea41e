"""Works out a condition for all rounds of a loop at once, as a bit set.

`and`, `or` and `not` become operations on sets. A test of a row of bytes, such as the cards of a hand, is one scan.
A test of constant attributes is looked up in a table of sets, by whatever else it depends on.
"""

from itertools import product
from math import prod

from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.rounds import Rounds, scanned
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable, clamped, safe, truth
from rulekit.ir import statements as ir
from rulekit.ir.expressions import (
    FALSE,
    Binary,
    Const,
    Expr,
    Load,
    Local,
    Select,
    bare,
    binary,
    table,
)

_MOST_CELLS = 8_000
# Up to this many rounds, a test that fits no pattern is written out for each.
_MOST_WRITTEN_OUT = 9
_FEWEST_SCANNED = 4


class Masks(Rounds):
    """For a loop with a constant start and few enough rounds."""

    def __init__(self, scope: Scope, loop: ir.For) -> None:
        super().__init__(scope, loop)
        if not isinstance(loop.start, Const) or not 2 <= self.width <= bits.MOST_BITS:
            raise Unsuitable
        self.everything = Const(bits.full(self.width))
        # Of the tests so far: whether all were worked out, whether any tells rounds apart, and whether any was slow.
        self.exact, self.selective, self.written_out = True, False, False

    def of(self, condition: Expr) -> Expr:
        """The rounds in which a condition holds; and, unless `exact` stays true, perhaps more."""
        found = self._set(condition, True)
        if isinstance(self.loop.stop, Const):
            return found
        rounds = clamped(self.loop.stop - self.loop.start, 0, self.width)
        return bits.both(found, binary("<<", 1, rounds) - 1, self.width)

    def _set(self, condition: Expr, generous: bool) -> Expr:
        """What cannot be worked out counts as true if `generous`, and else as false."""
        test, width = bare(condition), self.width
        if not self.varies(test) and self.is_steady(test):
            return self._test(test, generous)
        if isinstance(test, Binary) and test.op in ("and", "or"):
            join = bits.both if test.op == "and" else bits.either
            return join(self._set(test.left, generous), self._set(test.right, generous), width)
        if (
            isinstance(test, Binary)
            and test.op == "=="
            and _is_logical(test.left)
            and test.right.high == 0 == test.right.low
        ):
            return bits.others(self._set(test.left, not generous), width)
        if isinstance(test, Select):
            one = bits.both(self._set(test.condition, generous), self._set(test.then, generous), width)
            unless = bits.others(self._set(test.condition, not generous), width)
            return bits.either(one, bits.both(unless, self._set(test.otherwise, generous), width), width)
        return self._test(test, generous)

    def _test(self, test: Expr, generous: bool) -> Expr:
        for way in (self._looked_up, self._scanned, self._written_out) if self.is_steady(test) else ():
            try:
                found = way(test)
            except Unsuitable:
                continue
            self.selective |= self.varies(test)
            return found
        self.exact = False
        return self.everything if generous else FALSE

    def inputs(self, value: Expr) -> list[Expr]:
        """The largest parts of a value that are the same in every round, but for constants."""
        if not self.varies(value):
            return [] if isinstance(value, Const) else [value]
        value = bare(value)
        if isinstance(value, Load):
            return self.inputs(value.index)
        if isinstance(value, Select):
            return [found for part in (value.condition, value.then, value.otherwise) for found in self.inputs(part)]
        return self.inputs(value.left) + self.inputs(value.right) if isinstance(value, Binary) else []

    def cases(self, value: Expr) -> tuple[Expr, list[list[int]]]:
        """A value's column for each combination of its inputs, and the number of the combination at hand."""
        inputs = list(dict.fromkeys(self.inputs(value)))
        values = [safe(one, self.known) for one in inputs]
        if prod(one.high - one.low + 1 for one in values) * self.width > _MOST_CELLS:
            raise Unsuitable
        case: Expr = FALSE
        for one in values:
            case = case * (one.high - one.low + 1) + (one - one.low)
        combinations = product(*(range(one.low, one.high + 1) for one in values))
        return case, [self.column(value, dict(zip(inputs, given, strict=True))) for given in combinations]

    def _looked_up(self, test: Expr) -> Expr:
        if not self.varies(test):
            return truth(safe(test, self.known)) * self.everything
        case, columns = self.cases(test)
        return table(sum(bool(holds) << place for place, holds in enumerate(column)) for column in columns)[case]

    def _scanned(self, test: Expr) -> Expr:
        entry, sign, value = self.comparison(test)
        start, offset = self._split(entry.index)
        steps = self.column(offset)
        if self.width < _FEWEST_SCANNED or steps != list(range(steps[0], steps[0] + self.width)):
            raise Unsuitable
        first = safe(start, self.known) + steps[0]
        if steps[0] + start.low < 0:
            raise Unsuitable  # the rounds that count might begin later than the first
        return scanned(Load(entry.array, clamped(first, 0, entry.array.size - 1), 0, 0), self.width, sign, value)

    def _split(self, index: Expr) -> tuple[Expr, Expr]:
        """A sum as what is the same in every round, and the rest."""
        if not self.varies(index):
            return index, FALSE
        index = bare(index)
        if isinstance(index, Binary) and index.op == "+":
            (a, b), (c, d) = self._split(index.left), self._split(index.right)
            return a + c, b + d
        return FALSE, index

    def _written_out(self, test: Expr) -> Expr:
        if self.width > _MOST_WRITTEN_OUT:
            raise Unsuitable
        found: Expr = FALSE
        for place, index in enumerate(self.rounds):
            known: dict[Local, Expr] = {**self.known, self.loop.counter: Const(index)}
            found = found + truth(safe(test, known)) * (1 << place)
        self.written_out = True
        return found


def _is_logical(value: Expr) -> bool:
    value = bare(value)
    return isinstance(value, Select) or (isinstance(value, Binary) and value.op in ("and", "or", "==", "!=", "<", "<="))
