"""Value numbering: expressions that are written alike are one object, so facts about them can be looked up."""

from collections.abc import Hashable, Mapping, Sequence
from math import prod

from rulekit.backends.native.optimiser.speculation import Unsuitable
from rulekit.ir.expressions import (
    OPERATIONS,
    Array,
    Binary,
    Const,
    Expr,
    Load,
    Operand,
    Select,
    Storage,
    bare,
    binary,
    lift,
    select,
)

COMPARISONS = ("==", "!=", "<", "<=")
# The most cases for which a value is worked out before play.
_MOST_CASES = 1_024


def is_truth(value: Expr) -> bool:
    return value.low >= 0 and value.high <= 1


def children(value: Expr) -> tuple[Expr, ...]:
    if type(value) is Binary:
        return value.left, value.right
    if type(value) is Load:
        return (value.index,)
    return (value.condition, value.then, value.otherwise) if type(value) is Select else ()


def is_calculated(value: Expr) -> bool:
    """Whether a value follows from its children alone, in a way that `Grid` can work out."""
    if type(value) is Load:
        return value.array.storage is Storage.TABLE
    return type(value) is Select or (type(value) is Binary and value.op in OPERATIONS)


def cases(values: Sequence[Expr]) -> int:
    return prod(value.high - value.low + 1 for value in values)


class Values:
    """The locals in these expressions never change. No claim of a range is kept, since one holds only in its place."""

    def __init__(self) -> None:
        self._by_key: dict[Hashable, Expr] = {}
        # For each value: a few others with small ranges from which it follows, and in roughly how many instructions.
        self.inputs: dict[Expr, tuple[Expr, ...]] = {}
        self.cost: dict[Expr, int] = {}
        self._negations: dict[Expr, Expr] = {}
        self._grids: dict[Hashable, Grid] = {}
        self.false, self.true = self.of(0), self.of(1)

    def of(self, operand: Operand) -> Expr:
        value = bare(lift(operand))
        if value in self.inputs:
            return value
        parts = tuple(map(self.of, children(value)))
        key: Hashable = value
        if type(value) is Const:
            key = value.value
        elif type(value) is Binary:
            key, value = (value.op, value.high, *parts), Binary(value.op, parts[0], parts[1], value.low, value.high)
        elif type(value) is Load:
            key, value = (value.array, *parts), Load(value.array, parts[0], value.low, value.high)
        elif parts:
            key, value = parts, Select(*parts)
        if key not in self._by_key:
            self._by_key[key] = value
            self._trace(value, parts)
        return self._by_key[key]

    def _trace(self, value: Expr, parts: tuple[Expr, ...]) -> None:
        self.inputs[value], self.cost[value] = () if type(value) is Const else (value,), 0
        if not is_calculated(value):
            return
        own = 4 if type(value) is Binary and value.op in "/%" else 2 if type(value) is not Binary else 1
        deep = tuple(dict.fromkeys(one for part in parts for one in self.inputs[part]))
        near = tuple(dict.fromkeys(part for part in parts if type(part) is not Const))
        if cases(deep) <= _MOST_CASES:
            self.inputs[value], self.cost[value] = deep, min(own + sum(self.cost[part] for part in parts), 100)
        elif cases(near) <= _MOST_CASES:
            self.inputs[value], self.cost[value] = near, own

    def binary(self, op: str, left: Operand, right: Operand) -> Expr:
        a, b = self.of(left), self.of(right)
        if op in ("and", "or"):
            a, b = self.truth(a), self.truth(b)
        if a is b and op in (*COMPARISONS, "-"):
            return self.of(op in ("==", "<="))
        if a is b and op in ("and", "or", "min", "max"):
            return a
        if op in ("==", "!=") and type(a) is Const:
            a, b = b, a
        if op in ("==", "!=") and type(a) is Binary and type(b) is Const:
            if a.op in COMPARISONS and (op, b.value) in (("==", 0), ("!=", 1)):
                return self.of(~a)
            if a.op == "+" and type(a.right) is Const:
                return self.binary(op, a.left, b.value - a.right.value)
        return self.of(binary(op, a, b))

    def load(self, array: Array, index: Expr) -> Expr:
        return self.of(array[index])

    def truth(self, value: Expr) -> Expr:
        return value if is_truth(value) else self.of(value.ne(0))

    def negation(self, value: Expr) -> Expr:
        if value not in self._negations:
            self._negations[value] = self.binary("==", value, 0)
        return self._negations[value]

    def select(self, condition: Expr, then: Expr, otherwise: Expr) -> Expr:
        """As `and` or `or`, where that is what the code spelt out."""
        condition = self.truth(condition)
        if then is not otherwise and is_truth(then) and is_truth(otherwise):
            unless = self.negation(condition)
            if otherwise is condition or otherwise is self.false:
                return self.binary("and", condition, then)
            if then is condition or then is self.true:
                return self.binary("or", condition, otherwise)
            if then is unless or then is self.false:
                return self.binary("and", unless, otherwise)
            if otherwise is unless or otherwise is self.true:
                return self.binary("or", unless, then)
        return self.of(select(condition, then, otherwise))

    def rebuilt(self, value: Expr, parts: Sequence[Expr]) -> Expr:
        """The same operation on other values."""
        if type(value) is Binary:
            if value.op in OPERATIONS:
                return self.binary(value.op, *parts)
            return self.of(Binary(value.op, parts[0], parts[1], value.low, value.high))
        return self.load(value.array, parts[0]) if type(value) is Load else self.select(*parts)

    def replaced(self, value: Expr, changes: dict[Expr, Expr]) -> Expr:
        """With some parts changed. `changes` learns what became of the others."""
        if value not in changes:
            parts = children(value)
            new = tuple(self.replaced(part, changes) for part in parts)
            changes[value] = value if new == parts else self.rebuilt(value, new)
        return changes[value]

    def grid(self, ranges: Mapping[Expr, range]) -> "Grid":
        key = tuple(ranges.items())
        if key not in self._grids:
            self._grids[key] = Grid(ranges)
        return self._grids[key]


class Grid:
    """Works out values for every combination of some inputs, the last changing fastest."""

    def __init__(self, ranges: Mapping[Expr, range]) -> None:
        self.size = rest = prod(map(len, ranges.values()))
        self._columns: dict[Expr, list[int]] = {}
        for value, numbers in ranges.items():
            before, rest = self.size // rest, rest // len(numbers)
            self._columns[value] = [number for number in numbers for _ in range(rest)] * before

    def column(self, value: Expr) -> list[int]:
        """Where the rules would not have got as far as the value, the column may hold anything."""
        if value not in self._columns:
            self._columns[value] = self._worked_out(value)
        return self._columns[value]

    def _worked_out(self, value: Expr) -> list[int]:
        if type(value) is Const:
            return [value.value] * self.size
        if not is_calculated(value):
            raise Unsuitable
        parts = list(map(self.column, children(value)))
        if type(value) is Binary:
            return list(map(OPERATIONS[value.op], *parts))
        if type(value) is Load:
            listed, last = value.array.values, len(value.array.values) - 1
            return [listed[0 if at < 0 else last if at > last else at] for at in parts[0]]
        return [one if condition else other for condition, one, other in zip(*parts, strict=True)]
