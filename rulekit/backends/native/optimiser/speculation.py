"""Makes an expression safe to evaluate where the rules would not have evaluated it.

There, what earlier checks have shown does not hold. So ranges are worked out afresh from the variables, and an index or
a shift that could then be out of bounds is clamped. Wherever the rules do evaluate it, the value is the same.
"""

from collections.abc import Mapping

from rulekit.backends.native.optimiser import bits
from rulekit.ir.expressions import Binary, Expr, Load, Local, Select, Storage, Within, binary, select

# What stands for some locals. Any other has been assigned, and so lies in its range.
Known = Mapping[Local, Expr]


class Unsuitable(Exception):
    """A rewrite does not apply to this code, which then stays as it is."""


def clamped(value: Expr, low: int, high: int) -> Expr:
    return binary("min", binary("max", value, low), high)


def truth(value: Expr) -> Expr:
    return value if value.low >= 0 and value.high <= 1 else value.ne(0)


def safe(value: Expr, known: Known) -> Expr:
    if isinstance(value, Local):
        return known.get(value, value)
    if isinstance(value, Within):
        return safe(value.value, known)
    if isinstance(value, Load):
        if value.array.storage is Storage.LOCAL:
            raise Unsuitable  # beyond its length, it may hold anything
        return value.array[clamped(safe(value.index, known), 0, value.array.size - 1)]
    if isinstance(value, Select):
        return select(*(safe(part, known) for part in (value.condition, value.then, value.otherwise)))
    if isinstance(value, Binary):
        return operation(value.op, safe(value.left, known), safe(value.right, known))
    return value


def operation(op: str, left: Expr, right: Expr) -> Expr:
    if op in ("and", "or"):
        left, right = truth(left), truth(right)
    elif op in ("/", "%") and right.low >= 0:
        right = binary("max", right, 1)
    elif op in ("<<", ">>"):
        right = clamped(right, 0, bits.MOST_BITS - 1)
    if op in bits.NAMES or (op in ("/", "%") and right.low <= 0 <= right.high):
        raise Unsuitable
    if op in ("&", "|", "^", "<<", ">>") and min(left.low, right.low) < 0:
        raise Unsuitable
    result = binary(op, left, right)
    # Only a bit set may fill all 64 bits, and a set is never added or put in order.
    limit = 2**64 if op in ("&", "|", "^", "<<", ">>", "==", "!=") else 2**62
    if max(max(-one.low, one.high) for one in (left, right, result)) >= limit:
        raise Unsuitable
    return result
