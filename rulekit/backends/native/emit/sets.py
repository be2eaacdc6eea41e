"""Boards and hands kept as bit sets too: for an array of few values, the set of the entries that hold each value.

Scanning an array just after a store to it stalls the processor, and a board is looked at just after each move. The
sets are no part of a position. They are worked out whenever play is taken up, and each store keeps them in step.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from rulekit.backends.native.optimiser import bits
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Binary, Expr, Load, Storage

_MOST_VALUES = 8
_FEWEST_ENTRIES = 5
_MOST_WORDS = 48


@dataclass(frozen=True)
class Sets:
    """Where the sets of one array lie in `Machine.sets`. An array of truths has only the set of those that hold."""

    array: Array
    first: int

    @property
    def words(self) -> int:
        return -(-self.array.size // 64)

    @property
    def values(self) -> range:
        return range(self.array.high == 1, self.array.high + 1)

    @property
    def stop(self) -> int:
        return self.first + len(self.values) * self.words

    def _of(self, value: str) -> str:
        return f"(g->sets + {self.first}" + (")" if self.array.high == 1 else f" + {value} * {self.words})")

    def scan(self, first: str, value: str, width: int) -> str:
        found = f"bits_from({self._of(value)}, {first}, {width}, {self.words})"
        return f"({found} ^ low_bits({width}, 0) * !{value})" if self.array.high == 1 else found

    def storing(self, name: str, index: str, value: str) -> str:
        word = "[at >> 6]" if self.words > 1 else "[0]"
        if self.array.high == 1:
            moves = f"{self._of('')}{word} ^= (uint64_t)({name}[at] ^ to) << (at & 63);"
        else:
            moves = " ".join(f"{self._of(one)}{word} ^= 1ULL << (at & 63);" for one in (f"{name}[at]", "to"))
        return f"{{ const int64_t at = {index}, to = {value}; {moves} {name}[at] = to; }}"

    def working_out(self, name: str) -> list[str]:
        first, size = f"(int8_t *)g + offsetof(Machine, {name.removeprefix('g->')})", self.array.size
        return [
            f"{self._of(str(value))}[{at // 64}] = bytes_equal({first} + {at}, {value}, {min(size - at, 64)});"
            for value in self.values
            for at in range(0, size, 64)
        ]


def array_of(value: Expr) -> Array | None:
    """The array, if this is a scan that one of its sets could stand for."""
    if not (isinstance(value, Binary) and value.op == bits.SCANS["=="] and isinstance(value.left, Load)):
        return None
    array = value.left.array
    few = array.low >= 0 and value.right.low >= 0 and value.right.high <= array.high < _MOST_VALUES
    small = array.size >= _FEWEST_ENTRIES and Sets(array, 0).stop <= _MOST_WORDS
    return array if few and small and array.storage is Storage.POSITION else None


def kept(bodies: Iterable[ir.Block]) -> dict[Array, Sets]:
    """The arrays to keep sets of."""
    found: dict[Array, Sets] = {}
    first = 0
    for statement in (statement for body in bodies for statement in walk.statements(body)):
        for array in map(array_of, walk.parts(*walk.operands(statement))):
            if array and array not in found:
                found[array] = Sets(array, first)
                first = found[array].stop
    return found
