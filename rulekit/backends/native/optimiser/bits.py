"""Operations that only optimised code has. Each is the function of that name in `runtime/bits.h`.

A bit set has one bit for each round of a loop, the first round lowest. Alone among values, it may fill all 64 bits.
"""

from rulekit.ir.expressions import FALSE, Array, Binary, Const, Expr, Load, Operand, Storage, binary, lift

MOST_BITS = 64
SCANS = {"==": "bytes_equal", "<": "bytes_below", ">": "bytes_above"}
HINTS = ("opaque", "rarely", "mostly")
NAMES = frozenset({"bit_count", "lowest_bit", "nth_bit", "low_bits", "rotated", "kept_sum", *HINTS, *SCANS.values()})
_OPPOSITE = {"!=": "==", "<=": ">", ">=": "<"}


def full(width: int) -> int:
    return (1 << width) - 1


def count(bits: Expr) -> Expr:
    if isinstance(bits, Const):
        return Const(bits.value.bit_count())
    return Binary("bit_count", bits, FALSE, 0, bits.high.bit_length())


def lowest(bits: Expr) -> Expr:
    """The place of the lowest bit; for an empty set, the highest place that a bit could have."""
    last = max(bits.high.bit_length() - 1, 0)
    return Binary("lowest_bit", bits, Const(last), 0, last)


def without_lowest(bits: Expr) -> Expr:
    """Of a set that is not empty."""
    return binary("&", bits, Binary("-", bits, Const(1), 0, bits.high))


def nth(bits: Expr, place: Expr) -> Expr:
    """The place of the bit that has so many others below it. There must be one."""
    if isinstance(bits, Const) and bits.value == full(bits.value.bit_length()):
        return place
    return Binary("nth_bit", bits, place, 0, max(bits.high.bit_length() - 1, 0))


def low(number: Expr) -> Expr:
    """The set of the lowest bits, from none to all 64."""
    return (
        Const(full(number.low))
        if isinstance(number, Const)
        else Binary("low_bits", number, FALSE, 0, full(number.high))
    )


def rotated(bits: Expr, places: Expr) -> Expr:
    """Each bit so many places lower, going round from the lowest place to the highest."""
    return bits if places.low == places.high == 0 else Binary("rotated", bits, places, 0, full(MOST_BITS))


def scan(first: Load, width: int, sign: str, operand: Operand) -> Expr:
    """Compares `width` entries, from `first` on, with a value that fits one. They may run past the array's end."""
    value = lift(operand)
    # Where a test tells one end of the range from the rest, `==` does too, and the sets of an array can answer that.
    if isinstance(value, Const) and (sign, value.value) in ((">", first.array.low), ("<", first.array.high)):
        sign = "!="
    elif isinstance(value, Const) and (sign, value.value) in (("<=", first.array.low), (">=", first.array.high)):
        sign = "=="
    if (
        sign == "!="
        and isinstance(value, Const)
        and (first.array.low, first.array.high) == (0, 1)
        and value.value in (0, 1)
    ):
        sign, value = "==", Const(1 - value.value)
    found = Binary(SCANS[_OPPOSITE.get(sign, sign)], first, value, 0, full(width))
    return binary("^", found, full(width)) if sign in _OPPOSITE else found


def kept_sum(array: Array, terms: Array) -> Expr:
    """The sum of `terms[place * (array.high + 1) + entry]` over all entries of an array, which `emit/sums.py` keeps."""
    ends = min(terms.low, 0) * array.size, max(terms.high, 0) * array.size
    return Binary("kept_sum", Load(array, FALSE, 0, 0), Load(terms, FALSE, 0, 0), *ends)


def reads_a_table(value: Expr) -> bool:
    """Whether an operation takes a row of a table, whose first entry must not be mistaken for a value."""
    if type(value) is Binary and value.op in SCANS.values():
        return type(value.left) is Load and value.left.array.storage is Storage.TABLE
    return type(value) is Binary and value.op == "kept_sum"


def opaque(value: Expr) -> Expr:
    """The value, with its origin hidden from the C compiler, which would turn arithmetic on it back into a branch."""
    return value if isinstance(value, Const) else Binary("opaque", value, FALSE, value.low, value.high)


def expected(condition: Expr, holds: bool) -> Expr:
    return Binary("mostly" if holds else "rarely", condition, FALSE, 0, 1)
