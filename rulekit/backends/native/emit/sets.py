"""Boards kept as bit sets too: for a short array of few values, the set of the entries that hold each value.

Scanning an array just after a store to it stalls the processor, and a board is looked at just after each move. The
sets are no part of a position. They are worked out whenever play is taken up, and each store keeps them in step.
"""

from collections.abc import Iterable

from rulekit.backends.native.optimiser import bits
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Binary, Expr, Load, Storage

_MOST_VALUES = 8
_FEWEST_ENTRIES = 5


def board_of(value: Expr) -> Array | None:
    """The array, if this is a scan that one of its sets could stand for."""
    if not (isinstance(value, Binary) and value.op == bits.SCANS["=="] and isinstance(value.left, Load)):
        return None
    array = value.left.array
    whole = value.left.index.high == 0 and value.high.bit_length() == array.size >= _FEWEST_ENTRIES
    few = 0 <= array.low <= value.right.low and value.right.high <= array.high < _MOST_VALUES
    return array if whole and few and array.storage is Storage.POSITION else None


def boards(bodies: Iterable[ir.Block]) -> dict[Array, str]:
    """The arrays to keep sets of, each with the name of its sets."""
    statements = (statement for body in bodies for statement in walk.statements(body))
    parts = (part for statement in statements for part in walk.parts(*walk.operands(statement)))
    found = dict.fromkeys(filter(None, map(board_of, parts)))
    return {array: f"g->sets[{number}]" for number, array in enumerate(found)}


def working_out(array: Array, name: str, sets: str) -> list[str]:
    first = f"(int8_t *)g + offsetof(Machine, {name.removeprefix('g->')})"
    values = range(array.low, array.high + 1)
    return [f"{sets}[{value}] = bytes_equal({first}, {value}, {array.size});" for value in values]


def storing(name: str, sets: str, index: str, value: str) -> str:
    moves = f"{sets}[{name}[at]] ^= 1LL << at; {sets}[to] ^= 1LL << at;"
    return f"{{ const int64_t at = {index}, to = {value}; {moves} {name}[at] = to; }}"
