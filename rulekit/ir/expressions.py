"""Integer expressions of the IR.

An expression has no effect and cannot fail: the compiler puts checks before it, as statements. Each one knows the
range of its value, which is how checks are dropped and branches folded. Build them with the operators and functions
here, which fold constants. Values fit 64 bits; a truth value is 0 or 1.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto


class Storage(Enum):
    POSITION = auto()  # part of the position, and so of its key
    BESIDE = auto()  # belongs to one game in progress, but not to its position
    KNOWLEDGE = auto()  # what each seat has seen; only instrumentation and guesses touch it
    TABLE = auto()  # constant
    LOCAL = auto()  # belongs to one call


class Expr:
    __slots__ = ("depth", "high", "low")
    low: int
    high: int
    depth: int

    def __add__(self, other: "Operand") -> "Expr":
        return binary("+", self, other)

    def __sub__(self, other: "Operand") -> "Expr":
        return binary("-", self, other)

    def __mul__(self, other: "Operand") -> "Expr":
        return binary("*", self, other)

    def __floordiv__(self, other: "Operand") -> "Expr":
        return binary("/", self, other)

    def __mod__(self, other: "Operand") -> "Expr":
        return binary("%", self, other)

    def __and__(self, other: "Operand") -> "Expr":
        return binary("and", self, other)

    def __or__(self, other: "Operand") -> "Expr":
        return binary("or", self, other)

    def __invert__(self) -> "Expr":
        if isinstance(self, Binary) and self.op in ("==", "!="):
            return binary("!=" if self.op == "==" else "==", self.left, self.right)
        if isinstance(self, Binary) and self.op in ("<", "<="):
            return binary("<=" if self.op == "<" else "<", self.right, self.left)
        return self.eq(0)

    def __lt__(self, other: "Operand") -> "Expr":
        return binary("<", self, other)

    def __le__(self, other: "Operand") -> "Expr":
        return binary("<=", self, other)

    def __gt__(self, other: "Operand") -> "Expr":
        return binary("<", other, self)

    def __ge__(self, other: "Operand") -> "Expr":
        return binary("<=", other, self)

    def eq(self, other: "Operand") -> "Expr":
        return binary("==", self, other)

    def ne(self, other: "Operand") -> "Expr":
        return binary("!=", self, other)

    def has_bit(self, bit: "Operand") -> "Expr":
        return binary("&", binary(">>", self, bit), 1)


Operand = Expr | int


class Const(Expr):
    __slots__ = ("value",)

    def __init__(self, value: int) -> None:
        self.value = self.low = self.high = int(value)
        self.depth = 0


class Local(Expr):
    """A variable of one call. Every value assigned to it lies in its range."""

    __slots__ = ()

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high, self.depth = low, high, 0


@dataclass(eq=False)
class Array:
    storage: Storage
    size: int
    low: int
    high: int
    # The first contents; missing entries are 0.
    values: list[int] = field(default_factory=list, repr=False)
    # How much of a local array is in use. The array is live exactly when this is.
    length: Local | None = None

    def __getitem__(self, index: Operand) -> Expr:
        at = lift(index)
        if self.storage is not Storage.TABLE:
            return Load(self, at, self.low, self.high)
        reach = self.values[max(at.low, 0) : max(at.high + 1, 0)] if at.high - at.low < 256 else (self.low, self.high)
        low, high = min(reach, default=0), max(reach, default=0)
        return Const(low) if low == high else Load(self, at, low, high)


class Load(Expr):
    __slots__ = ("array", "index")

    def __init__(self, array: Array, index: Expr, low: int, high: int) -> None:
        self.array, self.index = array, index
        self.low, self.high, self.depth = low, high, index.depth + 1


class Binary(Expr):
    """`/` and `%` round down, and never divide by 0. `and` and `or` take truth values, and may evaluate both."""

    __slots__ = ("left", "op", "right")

    def __init__(self, op: str, left: Expr, right: Expr, low: int, high: int) -> None:
        self.op, self.left, self.right = op, left, right
        self.low, self.high, self.depth = low, high, max(left.depth, right.depth) + 1


class Select(Expr):
    """One of two values. Both must be safe to evaluate."""

    __slots__ = ("condition", "otherwise", "then")

    def __init__(self, condition: Expr, then: Expr, otherwise: Expr) -> None:
        self.condition, self.then, self.otherwise = condition, then, otherwise
        self.low, self.high = min(then.low, otherwise.low), max(then.high, otherwise.high)
        self.depth = max(condition.depth, then.depth, otherwise.depth) + 1


class Within(Expr):
    """A value that the code before it has shown to lie in a narrower range."""

    __slots__ = ("value",)

    def __init__(self, value: Expr, low: int, high: int) -> None:
        self.value, self.low, self.high, self.depth = value, low, high, value.depth


class Late(Expr):
    """A value that is only known when the whole game is lowered. No finished program holds one."""

    __slots__ = ("make",)

    def __init__(self, make: Callable[[], Operand], low: int, high: int) -> None:
        self.make, self.low, self.high, self.depth = make, low, high, 2


FALSE, TRUE = Const(0), Const(1)

MOST_LOT = 2**61 - 1


def lot(key: int, action: int) -> int:
    """A number that looks random for each key and action. It is mixed as the random streams are."""
    value = key + action * 0xA0761D6478BD642F & 2**64 - 1
    value *= value ^ 0xE7037ED1A0B428DB
    return (value >> 64 ^ value) & MOST_LOT


OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a // b if b else 0,
    "%": lambda a, b: a % b if b else 0,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    "and": operator.and_,
    "or": operator.or_,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda a, b: a << min(max(b, 0), 64),
    ">>": lambda a, b: a >> max(b, 0),
    "min": min,
    "max": max,
    "lot": lot,
}


def lift(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else Const(value)


def table(values: Iterable[int]) -> Array:
    listed = [int(value) for value in values] or [0]
    return Array(Storage.TABLE, len(listed), min(listed), max(listed), listed)


def within(value: Expr, low: int, high: int) -> Expr:
    if low <= value.low and value.high <= high:
        return value
    low, high = (low, high) if value.high < low or value.low > high else (max(low, value.low), min(high, value.high))
    return Const(low) if low >= high else Within(bare(value), low, high)


def bare(value: Expr) -> Expr:
    return value.value if isinstance(value, Within) else value


def same(a: Expr, b: Expr) -> bool:
    """Whether two expressions are plainly one variable or one constant."""
    return bare(a) is bare(b) or (isinstance(a, Const) and isinstance(b, Const) and a.value == b.value)


def select(condition: Expr, then: Operand, otherwise: Operand) -> Expr:
    a, b = lift(then), lift(otherwise)
    if isinstance(condition, Const):
        return a if condition.value else b
    return a if same(a, b) else Select(condition, a, b)


def binary(op: str, left: Operand, right: Operand) -> Expr:
    a, b = lift(left), lift(right)
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(OPERATIONS[op](a.value, b.value))
    low, high = range_of(op, a, b)
    if low == high:
        return Const(low)
    if isinstance(a, Const) and op in ("+", "*", "and", "or", "|", "==", "!=", "min", "max"):
        a, b = b, a
    return (isinstance(b, Const) and _with_constant(op, a, b.value)) or Binary(op, a, b, low, high)


def _with_constant(op: str, a: Expr, b: int) -> Expr | None:
    if b == {"+": 0, "-": 0, "*": 1, "/": 1, "and": 1, "or": 0, "|": 0}.get(op):
        return a
    if (op == "%" and 0 <= a.low <= a.high < b) or (op == "min" and a.high <= b) or (op == "max" and a.low >= b):
        return a
    if (a.low, a.high) == (0, 1) and (op, b) in (("==", 1), ("!=", 0)):
        return a
    if op == "-":
        return a + -b
    if op == "+" and isinstance(a, Binary) and a.op == "+" and isinstance(a.right, Const):
        return a.left + (a.right.value + b)
    return None


def range_of(op: str, a: Expr, b: Expr) -> tuple[int, int]:
    if op in ("==", "!="):
        return (0, 1) if a.low <= b.high and b.low <= a.high else (int(op == "!="),) * 2
    if op == "lot":
        return 0, MOST_LOT
    if op == "%":
        return (0, min(b.high - 1, a.high)) if a.low >= 0 and b.low > 0 else (min(b.low + 1, 0), max(b.high - 1, 0))
    if op == "/" and b.low <= 0 <= b.high:
        return -max(-a.low, a.high), max(-a.low, a.high)
    if op == "&":
        return 0, min(a.high, b.high)
    if op in ("|", "^"):
        return 0, (1 << max(a.high, b.high).bit_length()) - 1
    corners = [int(OPERATIONS[op](x, y)) for x in (a.low, a.high) for y in (b.low, b.high)]
    return min(corners), max(corners)
