"""Operations that only optimised code has. Each is the function of that name in `runtime/bits.h`.

A bit set has one bit for each round of a loop, the first round lowest.
"""

from rulekit.ir.expressions import FALSE, Binary, Const, Expr, Load, Operand, binary, lift

# So that a set, and the difference of two, fit a signed 64-bit number.
MOST_BITS = 62
SCANS = {"==": "bytes_equal", "<": "bytes_below", ">": "bytes_above"}
NAMES = frozenset({"bit_count", "lowest_bit", "nth_bit", "opaque", "rarely", "mostly", *SCANS.values()})


def full(width: int) -> int:
    return (1 << width) - 1


def both(a: Expr, b: Expr, width: int) -> Expr:
    if isinstance(a, Const):
        a, b = b, a
    return a if isinstance(b, Const) and b.value == full(width) else binary("&", a, b)


def either(a: Expr, b: Expr, width: int) -> Expr:
    return Const(full(width)) if full(width) in (a.low, b.low) else binary("|", a, b)


def others(bits: Expr, width: int) -> Expr:
    return Const(full(width)) - bits


def count(bits: Expr) -> Expr:
    if isinstance(bits, Const):
        return Const(bits.value.bit_count())
    return Binary("bit_count", bits, FALSE, 0, bits.high.bit_length())


def lowest(bits: Expr) -> Expr:
    """The place of the lowest bit of a set that is not empty."""
    return Binary("lowest_bit", bits, FALSE, 0, max(bits.high.bit_length() - 1, 0))


def nth(bits: Expr, place: Expr) -> Expr:
    """The place of the bit that has so many others below it. There must be one."""
    if isinstance(bits, Const) and bits.value == full(bits.value.bit_length()):
        return place
    return Binary("nth_bit", bits, place, 0, max(bits.high.bit_length() - 1, 0))


def scan(first: Load, width: int, test: str, value: Operand) -> Expr:
    """Compares `width` bytes, from `first` on, with a value that fits a byte. They may run past the array's end."""
    return Binary(SCANS[test], first, lift(value), 0, full(width))


def opaque(value: Expr) -> Expr:
    """The value, with its origin hidden from the C compiler, which would turn arithmetic on it back into a branch."""
    return value if isinstance(value, Const) else Binary("opaque", value, FALSE, value.low, value.high)


def expected(condition: Expr, holds: bool) -> Expr:
    return Binary("mostly" if holds else "rarely", condition, FALSE, 0, 1)
